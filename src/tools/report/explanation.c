/* Reports which columns a model relies on, and how its answers depend on them. */
#include <string.h>

#include "runtime/counts.h"
#include "tools/explain/dependence.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { TARGETS_IN_TEXT = 6, COLUMNS_SHOWN = 20 };
enum { DEPENDENCES_SHOWN = 4, CLASSES_SHOWN = 5 };
enum { BAR_WIDTH = 30, CLASS_WIDTH = 12, VALUE_WIDTH = 10 };

static const AnswerRange no_range = {INFINITY, -INFINITY};

/* The answers to show along a column: a number, the positive class, or the classes that it moves
 * most. */
typedef struct {
    const char *measure;
    int count;
    int answers[CHART_COLOURS];
    const char *names[CHART_COLOURS];
} ShownAnswers;

static ShownAnswers shown_answers(Arena *arena, const Target *target, const Dependence *dependence,
                                  int most)
{
    if (!has_classes(target))
        return (ShownAnswers){"mean prediction", 1, {target->explained}, {target->name}};
    if (positive_class(target))
        return (ShownAnswers){"mean probability", 1, {target->explained}, {positive_class(target)}};
    double *swings = ARENA_ARRAY(arena, double, target->classes.count);
    for (int i = 0; i < target->classes.count; i++) {
        AnswerRange range = range_along(dependence, target->probabilities + i, no_range);
        swings[i] = range.most - range.least;
    }
    ShownAnswers shown = {.measure = "mean probability"};
    for (int i = 0; i < target->classes.count && shown.count < most; i++) {
        int ahead = 0;
        for (int k = 0; k < target->classes.count && ahead < most; k++)
            ahead += swings[k] > swings[i] || (swings[k] == swings[i] && k < i);
        if (ahead < most) {
            shown.answers[shown.count] = target->probabilities + i;
            shown.names[shown.count++] = target->classes.names[i];
        }
    }
    return shown;
}

/* The order in which to show the points: a category's levels by falling effect, else as they are.
 */
static RowSet shown_order(Arena *arena, const Dependence *dependence, const ShownAnswers *shown)
{
    RowSet order = rows_in_order(arena, dependence->points.count);
    if (dependence->field->kind != KIND_CATEGORY)
        return order;
    double *falls = ARENA_ARRAY(arena, double, order.count);
    for (size_t i = 0; i < order.count; i++)
        falls[i] = -dependence->points.items[i].answers[shown->answers[0]];
    return rows_sorted(arena, order, falls);
}

static bool has_levels(const Dependence *dependence)
{
    return dependence->field->kind == KIND_CATEGORY || dependence->part == PART_WEEKDAY;
}

static const struct {
    const char *name, *words;
} parts[] = {
    [PART_WHOLE] = {NULL, ""},
    [PART_DAY] = {"day", ": the date"},
    [PART_WEEKDAY] = {"weekday", ": the day of the week"},
    [PART_TIME] = {"time", ": the time of day"},
};

static const char *title_of(Arena *arena, const Dependence *dependence)
{
    return string_format(arena, "%s%s", dependence->field->name, parts[dependence->part].words);
}

/* A value with a mark on a scale that all columns share. */
static void add_marked_value(Text *out, double value, AnswerRange range)
{
    static const char dots[BAR_WIDTH + 1] = "..............................";
    double span = range.most - range.least;
    text_addf(out, " %*s  %.*so", VALUE_WIDTH, number_text(out->arena, value, span),
              span > 0 ? (int)lround(BAR_WIDTH * (value - range.least) / span) : 0, dots);
}

/* One answer is marked on a scale, and several classes make a table. */
static void add_dependence(Text *out, const Target *target, const Dependence *dependence,
                           AnswerRange range, size_t width)
{
    ShownAnswers shown = shown_answers(out->arena, target, dependence, CLASSES_SHOWN);
    bool is_table = shown.count > 1;
    text_addf(out, "\n  %s", string_escaped(out->arena, title_of(out->arena, dependence)));
    if (is_table)
        text_addf(out, "\n    %*s", (int)width, "");
    for (int k = 0; is_table && k < shown.count; k++) {
        text_add(out, " ");
        add_fitted(out, shown.names[k], CLASS_WIDTH - 1, true);
    }
    RowSet order = shown_order(out->arena, dependence, &shown);
    size_t count = order.count;
    for (size_t i = 0; i < count; i++) {
        /* Every level is shown, but every other point of a number is enough. */
        if (!has_levels(dependence) && count > 7 && i % 2 == 1 && i + 1 < count)
            continue;
        const DependencePoint *point = &dependence->points.items[order.items[i]];
        text_add(out, "\n    ");
        add_fitted(out, point->label, width, true);
        if (!is_table)
            add_marked_value(out, point->answers[target->explained], range);
        for (int k = 0; is_table && k < shown.count; k++)
            text_addf(out, "%*.3f", CLASS_WIDTH, point->answers[shown.answers[k]]);
    }
}

static void add_dependences(Text *out, const Explanation *explanation, const Target *target,
                            const Ranking *ranking)
{
    LIST(const Dependence *) shown = {0};
    AnswerRange range = no_range;
    size_t width = 0;
    for (size_t i = 0; i < ranking->columns.count && i < DEPENDENCES_SHOWN; i++) {
        for (size_t k = 0; k < explanation->dependences.count; k++) {
            const Dependence *it = &explanation->dependences.items[k];
            if (it->field != ranking->columns.items[i].field)
                continue;
            LIST_PUSH(out->arena, shown, it);
            range = range_along(it, target->explained, range);
            for (size_t point = 0; point < it->points.count; point++)
                width = widened(width, it->points.items[point].label);
        }
    }

    if (shown.count == 0)
        return;
    text_addf(out, "\n%s: the mean ", string_escaped(out->arena, target->name));
    if (positive_class(target))
        text_addf(out, "probability of %s", string_escaped(out->arena, positive_class(target)));
    else
        text_add(out, has_classes(target) ? "probabilities" : "prediction");
    text_addf(out, " with one column set, over %s",
              count_of(out->arena, explanation->dependence_rows,
                       explanation->counts_windows ? "window" : "row"));
    for (size_t i = 0; i < shown.count; i++)
        add_dependence(out, target, shown.items[i], range, width);
    text_add(out, "\n");
}

static void add_history_remark(Text *out, const Model *model)
{
    int time = model->bound->series->time;
    text_add(out, "A channel's history moves with it");
    if (time != NO_FIELD && time < model->inputs.count &&
        model->inputs.fields[time].kind == KIND_DATE)
        text_addf(out, ", and %s stands for the calendar",
                  string_escaped(out->arena, model->inputs.fields[time].name));
    text_add(out, "\n");
}

static void add_explanation(const Report *report, const Model *model,
                            const Explanation *explanation)
{
    Text *out = report->text;
    Arena *arena = out->arena;
    text_addf(out, "Shuffled each column %d times among ", explanation->shuffles);
    if (explanation->sample_count < explanation->row_count)
        text_addf(out, "a sample of %s of the ", count_text(arena, explanation->sample_count));
    text_addf(out, "%s\n", count_of(arena, explanation->row_count, row_noun(arena, model, "row")));
    if (explanation->has_histories)
        add_history_remark(out, model);
    if (explanation->screened_out > 0)
        text_addf(out, "Left out %s that mattered least when shuffled in groups\n",
                  count_of(arena, (size_t)explanation->screened_out, "column"));

    for (size_t i = 0; i < model->targets.count && i < TARGETS_IN_TEXT; i++) {
        const Target *target = &model->targets.items[i];
        const Ranking *ranking = &explanation->rankings[i];
        text_addf(out, "\n%s: the rise in %s, from %s, when a column is shuffled\n",
                  string_escaped(arena, target->name), error_words(target),
                  number_text(arena, ranking->error, ranking->error));
        add_importance_bars(out, ranking, COLUMNS_SHOWN, report->colour);
        if (ranking->columns.count > COLUMNS_SHOWN)
            text_addf(out, "  and %zu more%s\n", ranking->columns.count - COLUMNS_SHOWN,
                      option_advice(report->diags, ", which `{json}` gives"));
        if (explanation->by_lag) {
            text_addf(out, "\n%s: the same when only some lags are shuffled, within each series\n",
                      string_escaped(arena, target->name));
            add_importance_bars(out, &explanation->by_lag[i], COLUMNS_SHOWN, report->colour);
        }
        add_dependences(out, explanation, target, ranking);
    }
    if (model->targets.count > TARGETS_IN_TEXT)
        text_add(out, option_advice(report->diags, "\n`{json}` explains all %zu outputs.\n",
                                    model->targets.count));
}

static json_t *ranking_json(const Ranking *ranking)
{
    json_t *columns = json_array();
    for (size_t i = 0; i < ranking->columns.count; i++) {
        const Importance *it = &ranking->columns.items[i];
        json_push(columns, json_pack("{ss so so}", "column", it->field->name, "mean",
                                     number_json(it->mean), "spread", number_json(it->spread)));
    }
    return json_pack("{ss so so}", "metric", ranking->metric, "error", number_json(ranking->error),
                     "columns", columns);
}

static json_t *lags_json(const Ranking *ranking)
{
    json_t *lags = json_array();
    for (size_t i = 0; i < ranking->columns.count; i++) {
        const Importance *it = &ranking->columns.items[i];
        json_push(lags,
                  json_pack("{si si so so}", "first", it->lags.first, "last", it->lags.end - 1,
                            "mean", number_json(it->mean), "spread", number_json(it->spread)));
    }
    return lags;
}

static json_t *means_json(const Dependence *dependence, int answer)
{
    json_t *means = json_array();
    for (size_t i = 0; i < dependence->points.count; i++)
        json_push(means, number_json(dependence->points.items[i].answers[answer]));
    return means;
}

static json_t *dependence_json(const Model *model, const Dependence *dependence)
{
    json_t *values = json_array();
    for (size_t i = 0; i < dependence->points.count; i++) {
        const DependencePoint *point = &dependence->points.items[i];
        json_push(values, dependence->field->kind == KIND_NUMBER ? number_json(point->value)
                                                                 : json_string(point->label));
    }
    json_t *means = json_object();
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        json_t *own = has_classes(target) ? json_object() : means_json(dependence, target->answer);
        json_put(means, target->name, own);
        for (int k = 0; k < target->classes.count; k++)
            json_put(own, target->classes.names[k],
                     means_json(dependence, target->probabilities + k));
    }
    return json_pack("{ss ss* so so}", "column", dependence->field->name, "part",
                     parts[dependence->part].name, "values", values, "mean", means);
}

static json_t *explanation_json(const Model *model, const Explanation *explanation)
{
    json_t *importance = json_object();
    for (size_t i = 0; i < model->targets.count; i++) {
        json_t *ranking = ranking_json(&explanation->rankings[i]);
        if (explanation->by_lag)
            json_put(ranking, "lags", lags_json(&explanation->by_lag[i]));
        json_put(importance, model->targets.items[i].name, ranking);
    }
    json_t *dependence = json_array();
    for (size_t i = 0; i < explanation->dependences.count; i++)
        json_push(dependence, dependence_json(model, &explanation->dependences.items[i]));
    return json_pack("{s{sI sI sI} si si so so}", "rows", "all", (json_int_t)explanation->row_count,
                     "importance", (json_int_t)explanation->sample_count, "dependence",
                     (json_int_t)explanation->dependence_rows, "shuffles", explanation->shuffles,
                     "screened_out", explanation->screened_out, "importance", importance,
                     "dependence", dependence);
}

/* One target's figures, which share their reference and the least span of their scales. */
typedef struct {
    const Target *target;
    const double *mean; /* the answers with no column set */
    double least_span;
} DependenceFigures;

static const char *measure_of(Arena *arena, const Target *target, const ShownAnswers *shown)
{
    return positive_class(target)
               ? string_format(arena, "%s of %s", shown->measure, positive_class(target))
               : shown->measure;
}

static void draw_levels(Text *page, const DependenceFigures *figures, const Dependence *dependence)
{
    Arena *arena = page->arena;
    const Target *target = figures->target;
    ShownAnswers shown = shown_answers(arena, target, dependence, CHART_COLOURS);
    double mean = figures->mean[shown.answers[0]];
    AnswerRange range = range_along(dependence, shown.answers[0], (AnswerRange){mean, mean});
    double lacking = fmax(figures->least_span - (range.most - range.least), 0);
    BarScale scale = {range.least - lacking / 2, range.most + lacking / 2};
    bool lacks_levels = dependence->points.count < (size_t)dependence->field->levels.count;
    figure_open(page, FIGURE_HALF, title_of(arena, dependence),
                string_format(arena, "The %s%s.%s", measure_of(arena, target, &shown),
                              lacks_levels ? ", for the commonest values" : "",
                              shown.count == 1 ? " Bars start at that of all rows." : ""));
    text_add(page, shown.count == 1 ? "<table><tr><th><td>" : "<table><tr><th>");
    for (int k = 0; k < shown.count; k++)
        table_cell(page, shown.names[k]);
    RowSet order = shown_order(arena, dependence, &shown);
    for (size_t i = 0; i < order.count; i++) {
        const DependencePoint *point = &dependence->points.items[order.items[i]];
        table_row(page, point->label);
        if (shown.count == 1)
            table_step(page, scale, mean, point->answers[shown.answers[0]]);
        for (int k = 0; k < shown.count; k++)
            table_score(page, point->answers[shown.answers[k]], has_classes(target));
    }
    table_close(page);
}

static void draw_lines(Text *page, const Model *model, const DependenceFigures *figures,
                       const Dependence *dependence)
{
    Arena *arena = page->arena;
    const Target *target = figures->target;
    ShownAnswers shown = shown_answers(arena, target, dependence, CHART_COLOURS);
    Chart chart = {arena, title_of(arena, dependence),
                   string_format(arena, "The %s.%s", measure_of(arena, target, &shown),
                                 shown.count == 1 ? " The dashed line is that of all rows." : ""),
                   axis_for(dependence->field, ""),
                   .y = axis_for(&model->answers.fields[shown.answers[0]], shown.measure)};
    if (dependence->part == PART_TIME)
        chart.x.counts = AXIS_TIMES_OF_DAY;
    chart.x.is_whole = dependence->field->kind == KIND_NUMBER && dependence->field->whole;
    chart.y.may_be_skewed = false;
    chart.y.is_share = has_classes(target);
    chart.y.least_span = figures->least_span;
    for (int k = 0; k < shown.count; k++) {
        ChartSeries *line =
            chart_series(&chart, SERIES_LINE, k, shown.count > 1 ? shown.names[k] : NULL);
        for (size_t i = 0; i < dependence->points.count; i++)
            series_add(line, dependence->points.items[i].value,
                       dependence->points.items[i].answers[shown.answers[k]]);
    }
    ChartRange x = chart_range(&chart, false);
    double mean = figures->mean[shown.answers[0]];
    if (shown.count == 1)
        chart_guide(&chart, (Dot){x.least, mean}, (Dot){x.most, mean});
    draw_chart(page, &chart);
}

/* A scale of its own would make the slightest effect look as large as the largest. */
static double least_span(const Explanation *explanation, const Target *target)
{
    int first = has_classes(target) ? target->probabilities : target->explained;
    double widest = 0;
    for (size_t i = 0; i < explanation->dependences.count; i++) {
        for (int answer = first; answer < first + LARGER(target->classes.count, 1); answer++) {
            AnswerRange range = range_along(&explanation->dependences.items[i], answer, no_range);
            widest = fmax(widest, range.most - range.least);
        }
    }
    return widest / 4;
}

static void draw_explanation(const Report *report, const Model *model, const Scores *scores,
                             const Explanation *explanation)
{
    Text *page = report->page;
    page_element(
        page, "p",
        "After the scores and the importance, each figure shows the mean prediction when one "
        "column is set to a value in every row. These describe the model, not causes.");
    for (size_t i = 0, count = page_target_count(report, model->targets.count); i < count; i++) {
        const Target *target = &model->targets.items[i];
        draw_overview(page, model, scores, i,
                      scores_heading(page->arena, model, scores, i, "row", NULL), explanation);
        if (explanation->by_lag)
            draw_lag_importance(page, explanation, i);
        DependenceFigures figures = {target, explanation->mean, least_span(explanation, target)};
        const Ranking *ranking = &explanation->rankings[i];
        for (size_t rank = 0; rank < ranking->columns.count; rank++) {
            for (size_t k = 0; k < explanation->dependences.count; k++) {
                const Dependence *it = &explanation->dependences.items[k];
                if (it->field == ranking->columns.items[rank].field && has_levels(it))
                    draw_levels(page, &figures, it);
                else if (it->field == ranking->columns.items[rank].field)
                    draw_lines(page, model, &figures, it);
            }
        }
    }
    draw_model(page, model, NULL);
}

void report_explanation(const Report *report, const Model *model, const Scores *scores,
                        const Explanation *explanation)
{
    if (report->text)
        add_explanation(report, model, explanation);
    if (report->json)
        report_json(report, explanation_json(model, explanation));
    if (report->page)
        draw_explanation(report, model, scores, explanation);
}
