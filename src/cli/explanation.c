#include "cli/explanation.h"

#include <math.h>
#include <string.h>

#include "base/render.h"
#include "cli/cli.h"
#include "cli/summary.h"
#include "tools/explain/dependence.h"

enum { TARGETS_SHOWN = 6, COLUMNS_SHOWN = 20, DEPENDENCES_SHOWN = 4, CLASSES_SHOWN = 5 };
enum { BAR_WIDTH = 30, NAME_WIDTH = 26, CLASS_WIDTH = 12, VALUE_WIDTH = 10 };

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
    size_t needed = display_width(name) < NAME_WIDTH ? display_width(name) : NAME_WIDTH;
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
    int length = share > 0 ? (int)lround(BAR_WIDTH * fmin(share, 1)) : 0;
    if (length == 0)
        return;
    text_add(out, colour ? "  \033[36m" : "  ");
    while (length-- > 0)
        text_add(out, "#");
    text_add(out, colour ? "\033[0m" : "");
}

void add_importance_bars(Text *out, const Ranking *ranking, size_t most, bool colour)
{
    const Importance *columns = ranking->columns.items;
    size_t count = ranking->columns.count < most ? ranking->columns.count : most;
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

static double swing_along(const Dependence *dependence, int answer)
{
    AnswerRange range = range_along(dependence, answer, (AnswerRange){INFINITY, -INFINITY});
    return range.most - range.least;
}

/* Every level is shown, but every other point of a number is enough. */
static bool is_shown(const Dependence *dependence, size_t point)
{
    return dependence->field->kind == KIND_CATEGORY || dependence->points.count <= 7 ||
           point % 2 == 0 || point + 1 == dependence->points.count;
}

static void add_point_label(Text *out, const DependencePoint *point, size_t width)
{
    text_add(out, "\n    ");
    add_fitted(out, point->label, width, true);
}

/* One answer along a column, with a mark on a scale that all columns share. */
static void add_course(Text *out, const Dependence *dependence, int answer, AnswerRange range,
                       size_t width)
{
    static const char dots[BAR_WIDTH + 1] = "..............................";
    double span = range.most - range.least;
    for (size_t i = 0; i < dependence->points.count; i++) {
        if (!is_shown(dependence, i))
            continue;
        double value = dependence->points.items[i].answers[answer];
        add_point_label(out, &dependence->points.items[i], width);
        text_addf(out, " %*s  %.*so", VALUE_WIDTH, number_text(out->arena, value, span),
                  span > 0 ? (int)lround(BAR_WIDTH * (value - range.least) / span) : 0, dots);
    }
}

/* The probabilities of the classes that a column moves most. */
static void add_class_table(Text *out, const Dependence *dependence, const Target *target,
                            size_t width)
{
    int count = target->classes.count;
    bool *shown = ARENA_ARRAY(out->arena, bool, count);
    for (int taken = 0; taken < CLASSES_SHOWN && taken < count; taken++) {
        int best = -1;
        for (int k = 0; k < count; k++)
            if (!shown[k] &&
                (best < 0 || swing_along(dependence, target->probabilities + k) >
                                 swing_along(dependence, target->probabilities + best)))
                best = k;
        shown[best] = true;
    }
    text_addf(out, "\n    %*s", (int)width, "");
    for (int k = 0; k < count; k++) {
        if (shown[k]) {
            text_add(out, " ");
            add_fitted(out, target->classes.names[k], CLASS_WIDTH - 1, true);
        }
    }
    for (size_t i = 0; i < dependence->points.count; i++) {
        if (!is_shown(dependence, i))
            continue;
        add_point_label(out, &dependence->points.items[i], width);
        for (int k = 0; k < count; k++)
            if (shown[k])
                text_addf(out, "%*.3f", CLASS_WIDTH,
                          dependence->points.items[i].answers[target->probabilities + k]);
    }
}

static void add_dependences(Text *out, const Explanation *explanation, const Target *target,
                            const Ranking *ranking)
{
    int answer = target->explained;
    LIST(const Dependence *) shown = {0};
    AnswerRange range = {INFINITY, -INFINITY};
    size_t width = 0;
    for (size_t i = 0; i < ranking->columns.count && i < DEPENDENCES_SHOWN; i++) {
        for (size_t k = 0; k < explanation->dependences.count; k++) {
            const Dependence *it = &explanation->dependences.items[k];
            if (it->field != ranking->columns.items[i].field)
                continue;
            LIST_PUSH(out->arena, shown, it);
            range = range_along(it, answer, range);
            for (size_t point = 0; point < it->points.count; point++)
                width = widened(width, it->points.items[point].label);
        }
    }

    text_addf(out, "\n%s: the mean ", string_escaped(out->arena, target->name));
    if (target->classes.count == 2)
        text_addf(out, "probability of %s",
                  string_escaped(out->arena, target->classes.names[target->positive]));
    else
        text_add(out, has_classes(target) ? "probabilities" : "prediction");
    text_addf(out, " with one column set, over %s",
              count_of(out->arena, explanation->dependence_rows, "row"));
    for (size_t i = 0; i < shown.count; i++) {
        text_addf(out, "\n  %s", string_escaped(out->arena, shown.items[i]->field->name));
        if (target->classes.count > 2)
            add_class_table(out, shown.items[i], target, width);
        else
            add_course(out, shown.items[i], answer, range, width);
    }
    text_add(out, "\n");
}

void summarize_explanation(Text *out, const Model *model, const Explanation *explanation,
                           bool colour)
{
    Arena *arena = out->arena;
    text_addf(out, "Shuffled each column %d times among ", explanation->shuffles);
    if (explanation->sample_count < explanation->row_count)
        text_addf(out, "a sample of %s of the ", count_text(arena, explanation->sample_count));
    text_addf(out, "%s\n", count_of(arena, explanation->row_count, "row"));
    if (explanation->screened_out > 0)
        text_addf(out, "Left out %s that mattered least when shuffled in groups\n",
                  count_of(arena, (size_t)explanation->screened_out, "column"));

    for (size_t i = 0; i < model->targets.count && i < TARGETS_SHOWN; i++) {
        const Target *target = &model->targets.items[i];
        const Ranking *ranking = &explanation->rankings[i];
        text_addf(out, "\n%s: the rise in %s, from %s, when a column is shuffled\n",
                  string_escaped(arena, target->name), error_words(target),
                  number_text(arena, ranking->error, ranking->error));
        add_importance_bars(out, ranking, COLUMNS_SHOWN, colour);
        if (ranking->columns.count > COLUMNS_SHOWN)
            text_addf(out, "  and %zu more, which `--json` gives\n",
                      ranking->columns.count - COLUMNS_SHOWN);
        add_dependences(out, explanation, target, ranking);
    }
    if (model->targets.count > TARGETS_SHOWN)
        text_addf(out, "\n`--json` explains all %zu outputs.\n", model->targets.count);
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

static json_t *course_json(const Dependence *dependence, int answer)
{
    json_t *course = json_array();
    for (size_t i = 0; i < dependence->points.count; i++)
        json_push(course, number_json(dependence->points.items[i].answers[answer]));
    return course;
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
        json_t *own = has_classes(target) ? json_object() : course_json(dependence, target->answer);
        json_put(means, target->name, own);
        for (int k = 0; k < target->classes.count; k++)
            json_put(own, target->classes.names[k],
                     course_json(dependence, target->probabilities + k));
    }
    return json_pack("{ss so so}", "column", dependence->field->name, "values", values, "mean",
                     means);
}

json_t *explanation_json(const Model *model, const Explanation *explanation)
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
