/* Reports which columns a model relies on, and how its answers depend on them. */
#include <string.h>

#include "runtime/counts.h"
#include "tools/explain/dependence.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { TARGETS_IN_TEXT = 6, COLUMNS_SHOWN = 20, COLUMNS_ON_PAGE = 30 };
enum { DEPENDENCES_SHOWN = 4, CLASSES_SHOWN = 5 };
enum { BAR_WIDTH = 30, NAME_WIDTH = 26, CLASS_WIDTH = 12, VALUE_WIDTH = 10 };

static const AnswerRange no_range = {INFINITY, -INFINITY};

/* Add a user's text in `width` cells, cut short with a ~ if need be. */
static void add_fitted(Text *out, const char *text, size_t width, bool align_right)
{
    enum { MOST_BYTES_IN_CELL = 4, CONTINUATION_MASK = 0xc0, CONTINUATION = 0x80 };
    const char *shown = text;
    for (size_t length = strnlen(text, MOST_BYTES_IN_CELL * width); display_width(shown) > width;
         length--)
        if ((text[length] & CONTINUATION_MASK) != CONTINUATION)
            shown = string_format(out->arena, "%.*s~", (int)length, text);
    add_padded(out, shown, width, align_right);
}

static size_t widened(size_t width, const char *name)
{
    size_t needed = SMALLER(display_width(name), NAME_WIDTH);
    return needed > width ? needed : width;
}

/* With as many decimals as give `scale` three digits, so that a column of them lines up. */
static const char *number_text(Arena *arena, double value, double scale)
{
    if (scale < 1e-5 || scale >= 1e9 || fabs(value) >= 1e12)
        return string_format(arena, "%.3g", value);
    int decimals = (int)fmax(0, 2 - floor(log10(scale)));
    return string_format(arena, "%.*f", decimals, fabs(value) < pow(10, -decimals) / 2 ? 0 : value);
}

static void add_bar(Text *out, double share, bool colour)
{
    static const char bar[BAR_WIDTH + 1] = "##############################";
    int length = share > 0 ? (int)lround(BAR_WIDTH * fmin(share, 1)) : 0;
    if (length > 0)
        text_addf(out, colour ? "  \033[36m%.*s\033[0m" : "  %.*s", length, bar);
}

void add_importance_bars(Text *out, const Ranking *ranking, size_t most, bool colour)
{
    const Importance *columns = ranking->columns.items;
    size_t count = SMALLER(ranking->columns.count, most);
    double scale = fmax(columns->mean, columns->spread);
    size_t name_width = 0;
    int spread_width = 0;
    for (size_t i = 0; i < count; i++) {
        name_width = widened(name_width, columns[i].field->name);
        int width = (int)strlen(number_text(out->arena, columns[i].spread, scale));
        if (columns[i].spread > 0 && width > spread_width)
            spread_width = width;
    }
    for (size_t i = 0; i < count; i++) {
        text_add(out, "  ");
        add_fitted(out, columns[i].field->name, name_width, false);
        text_addf(out, " %*s", VALUE_WIDTH, number_text(out->arena, columns[i].mean, scale));
        if (spread_width > 0)
            text_addf(out, " +- %*s", spread_width,
                      number_text(out->arena, columns[i].spread, scale));
        add_bar(out, columns->mean > 0 ? columns[i].mean / columns->mean : 0, colour);
        text_add(out, "\n");
    }
}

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
    text_addf(out, "\n  %s", string_escaped(out->arena, dependence->field->name));
    if (is_table)
        text_addf(out, "\n    %*s", (int)width, "");
    for (int k = 0; is_table && k < shown.count; k++) {
        text_add(out, " ");
        add_fitted(out, shown.names[k], CLASS_WIDTH - 1, true);
    }
    size_t count = dependence->points.count;
    for (size_t i = 0; i < count; i++) {
        /* Every level is shown, but every other point of a number is enough. */
        if (dependence->field->kind != KIND_CATEGORY && count > 7 && i % 2 == 1 && i + 1 < count)
            continue;
        const DependencePoint *point = &dependence->points.items[i];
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

    text_addf(out, "\n%s: the mean ", string_escaped(out->arena, target->name));
    if (positive_class(target))
        text_addf(out, "probability of %s", string_escaped(out->arena, positive_class(target)));
    else
        text_add(out, has_classes(target) ? "probabilities" : "prediction");
    text_addf(out, " with one column set, over %s",
              count_of(out->arena, explanation->dependence_rows, "row"));
    for (size_t i = 0; i < shown.count; i++)
        add_dependence(out, target, shown.items[i], range, width);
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
    text_addf(out, "%s\n", count_of(arena, explanation->row_count, "row"));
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
    return json_pack("{ss so so}", "column", dependence->field->name, "values", values, "mean",
                     means);
}

static json_t *explanation_json(const Model *model, const Explanation *explanation)
{
    json_t *importance = json_object();
    for (size_t i = 0; i < model->targets.count; i++)
        json_put(importance, model->targets.items[i].name, ranking_json(&explanation->rankings[i]));
    json_t *dependence = json_array();
    for (size_t i = 0; i < explanation->dependences.count; i++)
        json_push(dependence, dependence_json(model, &explanation->dependences.items[i]));
    return json_pack("{s{sI sI sI} si si so so}", "rows", "all", (json_int_t)explanation->row_count,
                     "importance", (json_int_t)explanation->sample_count, "dependence",
                     (json_int_t)explanation->dependence_rows, "shuffles", explanation->shuffles,
                     "screened_out", explanation->screened_out, "importance", importance,
                     "dependence", dependence);
}

static void draw_ranking(Text *page, const Ranking *ranking)
{
    size_t count = SMALLER(ranking->columns.count, COLUMNS_ON_PAGE);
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
        table_score(page, column->mean, false);
        table_score(page, column->spread, false);
    }
    table_close(page);
}

static void draw_levels(Text *page, const Target *target, const Dependence *dependence)
{
    ShownAnswers shown = shown_answers(page->arena, target, dependence, CHART_COLOURS);
    AnswerRange range = range_along(dependence, shown.answers[0], (AnswerRange){0, 0});
    figure_open(page, FIGURE_HALF, dependence->field->name, shown.measure);
    text_add(page, shown.count == 1 ? "<table><tr><th><td>" : "<table><tr><th>");
    for (int k = 0; k < shown.count; k++)
        table_cell(page, shown.names[k]);
    for (size_t i = 0; i < dependence->points.count; i++) {
        const DependencePoint *point = &dependence->points.items[i];
        table_row(page, point->label);
        if (shown.count == 1)
            table_bar(page, point->answers[shown.answers[0]], 0, range.least, range.most);
        for (int k = 0; k < shown.count; k++)
            table_score(page, point->answers[shown.answers[k]], has_classes(target));
    }
    table_close(page);
}

static void draw_lines(Text *page, const Target *target, const Dependence *dependence)
{
    ShownAnswers shown = shown_answers(page->arena, target, dependence, CHART_COLOURS);
    Chart chart = {page->arena, dependence->field->name, NULL, .x.title = "",
                   .y.title = shown.measure};
    for (int k = 0; k < shown.count; k++) {
        ChartSeries *line = chart_series(&chart, SERIES_LINE, k, shown.names[k]);
        for (size_t i = 0; i < dependence->points.count; i++) {
            const DependencePoint *point = &dependence->points.items[i];
            const char *label = dependence->field->kind == KIND_DATE ? point->label : NULL;
            LIST_PUSH(page->arena, line->dots,
                      (Dot){point->value, point->answers[shown.answers[k]], label});
        }
    }
    draw_chart(page, &chart);
}

static void draw_explanation(const Report *report, const Model *model,
                             const Explanation *explanation)
{
    Text *page = report->page;
    page_element(page, "p",
                 "From %s of %s, with each column shuffled %d times. Each small figure shows the "
                 "answer when one column is set to a value in every row. These describe the model, "
                 "not causes.",
                 count_text(page->arena, explanation->sample_count),
                 count_of(page->arena, explanation->row_count, "row"), explanation->shuffles);
    for (size_t i = 0, count = page_target_count(report, model->targets.count); i < count; i++) {
        const Target *target = &model->targets.items[i];
        page_section(page, target->name);
        draw_ranking(page, &explanation->rankings[i]);
        for (size_t k = 0; k < explanation->dependences.count; k++) {
            const Dependence *it = &explanation->dependences.items[k];
            (it->field->kind == KIND_CATEGORY ? draw_levels : draw_lines)(page, target, it);
        }
    }
    draw_model(page, model);
}

void report_explanation(const Report *report, const Model *model, const Explanation *explanation)
{
    if (report->text)
        add_explanation(report, model, explanation);
    if (report->json)
        report_json(report, explanation_json(model, explanation));
    if (report->page)
        draw_explanation(report, model, explanation);
}
