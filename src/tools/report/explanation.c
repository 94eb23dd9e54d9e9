/* The page of `explain`. */
#include <math.h>

#include "base/render.h"
#include "runtime/counts.h"
#include "tools/explain/dependence.h"
#include "tools/report/chart.h"
#include "tools/report/report.h"
#include "tools/report/score_words.h"
#include "tools/report/sections.h"

enum { COLUMNS_RANKED = 30 };

static void add_ranking(Text *page, const Ranking *ranking)
{
    size_t count = SMALLER(ranking->columns.count, COLUMNS_RANKED);
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < count; i++) {
        low = fmin(low, ranking->columns.items[i].mean - ranking->columns.items[i].spread);
        high = fmax(high, ranking->columns.items[i].mean + ranking->columns.items[i].spread);
    }
    figure_open(page, FIGURE_WHOLE, "Importance",
                string_format(
                    page->arena, "How far the %s rises from %s when a column is shuffled.",
                    score_label(ranking->metric), score_text(page->arena, ranking->error, false)));
    text_add(page, "<table><tr><th>column<td><td>rise<td>spread");
    for (size_t i = 0; i < count; i++) {
        const Importance *column = &ranking->columns.items[i];
        table_row(page, column->field->name);
        table_bar(page, column->mean, column->spread, low, high);
        table_cell(page, "%s", score_text(page->arena, column->mean, false));
        table_cell(page, "%s", score_text(page->arena, column->spread, false));
    }
    text_add(page, "</table>");
    figure_close(page);
}

/* The answers that are drawn: a number, the positive class, or the classes that move most. */
typedef struct {
    int count;
    int answers[CHART_COLOURS];
    const char *names[CHART_COLOURS];
    const char *measure;
    bool are_shares;
} Shown;

static double swing(const Dependence *dependence, int answer)
{
    AnswerRange range = range_along(dependence, answer, (AnswerRange){INFINITY, -INFINITY});
    return range.most - range.least;
}

static Shown choose_answers(const Target *target, const Dependence *dependence)
{
    if (!has_classes(target))
        return (Shown){1, {target->answer}, {target->name}, "mean prediction", false};
    Shown shown = {.measure = "mean probability", .are_shares = true};
    for (int which = 0; which < target->classes.count; which++) {
        int answer = target->probabilities + which;
        int slot = shown.count;
        if (positive_class(target) && which != target->positive)
            continue;
        if (slot == CHART_COLOURS) {
            slot = 0;
            for (int i = 1; i < CHART_COLOURS; i++)
                slot = swing(dependence, shown.answers[i]) < swing(dependence, shown.answers[slot])
                           ? i
                           : slot;
            if (swing(dependence, answer) <= swing(dependence, shown.answers[slot]))
                continue;
        } else {
            shown.count++;
        }
        shown.answers[slot] = answer;
        shown.names[slot] = target->classes.names[which];
    }
    return shown;
}

static void add_levels(Text *page, const Dependence *dependence, const Shown *shown)
{
    double low = 0;
    double high = 0;
    for (size_t i = 0; i < dependence->points.count; i++) {
        low = fmin(low, dependence->points.items[i].answers[shown->answers[0]]);
        high = fmax(high, dependence->points.items[i].answers[shown->answers[0]]);
    }
    figure_open(page, FIGURE_HALF, dependence->field->name, shown->measure);
    text_add(page, shown->count == 1 ? "<table><tr><th><td>" : "<table><tr><th>");
    for (int k = 0; k < shown->count; k++)
        table_cell(page, "%s", shown->names[k]);
    for (size_t i = 0; i < dependence->points.count; i++) {
        const DependencePoint *point = &dependence->points.items[i];
        table_row(page, point->label);
        if (shown->count == 1)
            table_bar(page, point->answers[shown->answers[0]], 0, low, high);
        for (int k = 0; k < shown->count; k++)
            table_cell(
                page, "%s",
                score_text(page->arena, point->answers[shown->answers[k]], shown->are_shares));
    }
    text_add(page, "</table>");
    figure_close(page);
}

static void add_lines(Text *page, const Dependence *dependence, const Shown *shown)
{
    Chart chart = {page, dependence->field->name, NULL, .x.title = "", .y.title = shown->measure};
    for (int k = 0; k < shown->count; k++) {
        Series *line = chart_series(&chart, SERIES_LINE, k, shown->names[k]);
        for (size_t i = 0; i < dependence->points.count; i++) {
            const DependencePoint *point = &dependence->points.items[i];
            const char *label = dependence->field->kind == KIND_DATE ? point->label : NULL;
            LIST_PUSH(page->arena, line->dots,
                      (Dot){point->value, point->answers[shown->answers[k]], label});
        }
    }
    chart_draw(&chart);
}

const char *report_explain(Arena *arena, const char *title, const Model *model,
                           const Explanation *explanation)
{
    Text page = page_open(arena, "explain", title);
    page_element(&page, "p",
                 "From %s of %s, with each column shuffled %d times. Each small figure shows the "
                 "answer when one column is set to a value in every row. These describe the model, "
                 "not causes.",
                 count_text(arena, explanation->sample_count),
                 count_of(arena, explanation->row_count, "row"), explanation->shuffles);
    size_t count = targets_reported(&page, model->targets.count);
    for (size_t i = 0; i < count; i++) {
        page_section(&page, "%s", model->targets.items[i].name);
        add_ranking(&page, &explanation->rankings[i]);
        for (size_t k = 0; k < explanation->dependences.count; k++) {
            const Dependence *dependence = &explanation->dependences.items[k];
            Shown shown = choose_answers(&model->targets.items[i], dependence);
            (dependence->field->kind == KIND_CATEGORY ? add_levels : add_lines)(&page, dependence,
                                                                                &shown);
        }
    }
    add_model(&page, model);
    return page_close(&page);
}
