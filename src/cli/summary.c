#include "cli/summary.h"

#include <math.h>
#include <string.h>

#include "base/render.h"
#include "cli/cli.h"

enum { TARGETS_NAMED = 4, TARGETS_SCORED = 10, WIDTHS_SHOWN = 12, MOST_CLASSES_SHOWN = 10 };
enum { LABEL_WIDTH = 9, VALUE_WIDTH = 10 };

static void add_user_text(Text *out, const char *text)
{
    render_escaped(out, text, strlen(text));
}

static void add_targets(Text *out, const Model *model)
{
    for (size_t i = 0; i < model->targets.count && i < TARGETS_NAMED; i++) {
        const Target *target = &model->targets.items[i];
        text_add(out, i == 0 ? "" : i + 1 < model->targets.count ? ", " : " and ");
        add_user_text(out, target->name);
        if (has_classes(target))
            text_addf(out, " (%d classes)", target->classes.count);
        else
            text_add(out, " (a number)");
    }
    if (model->targets.count > TARGETS_NAMED)
        text_addf(out, " and %zu more", model->targets.count - TARGETS_NAMED);
}

static void add_model(Text *out, const Model *model, const char *origin)
{
    text_add(out, "Predicting ");
    add_targets(out, model);
    text_addf(out, " from %s\nNetwork: %d",
              count_of(out->arena, (size_t)model->inputs.count, "column"),
              model->network_input_width);
    int shown = 0;
    for (size_t i = 0; i < model->inventory.layers.count; i++) {
        const LayerShape *layer = &model->inventory.layers.items[i];
        if (call_has(layer->call, TRAIT_HIDDEN) && shown++ <= WIDTHS_SHOWN)
            text_addf(out, shown <= WIDTHS_SHOWN ? "-%d" : "-...", layer->width);
    }
    text_addf(out, "-%d units, ", model->network_output_width);
    if (model->member_count > 1)
        text_addf(out, "%d members, ", model->member_count);
    text_addf(out, "%s%s\n", count_of(out->arena, model_parameter_count(model), "parameter"),
              origin);
}

void summarize_model(Text *out, const Model *model)
{
    add_model(out, model,
              model->bound->program.recipe ? ", from the default recipe" : ", as written");
}

void summarize_saved_model(Text *out, const Model *model)
{
    add_model(out, model, "");
}

void add_score_headings(Text *out, const char *const *headings, size_t count)
{
    text_addf(out, "  %*s", LABEL_WIDTH, "");
    for (size_t i = 0; i < count; i++)
        text_addf(out, "%*s", VALUE_WIDTH, headings[i]);
    text_add(out, "\n");
}

void add_score_row(Text *out, const char *name, const double *values, size_t count,
                   const char *positive)
{
    text_addf(out, "  %-*s", LABEL_WIDTH, score_label(name));
    for (size_t i = 0; i < count; i++)
        text_addf(out, " %*s", VALUE_WIDTH - 1,
                  score_text(out->arena, values[i], score_is_share(name)));
    text_add(out, "   ");
    add_user_text(out, score_meaning(out->arena, name, positive));
    text_add(out, "\n");
}

static void add_metrics(Text *out, const Target *target, const Scores *scores, size_t position)
{
    const char *headings[] = {"model", scores->linear ? "linear" : "constant", "constant"};
    size_t count = scores->linear ? 3 : 2;
    const Metrics *columns[] = {scores->model, scores->linear ? scores->linear : scores->constant,
                                scores->constant};
    add_score_headings(out, headings, count);
    const Metrics *own = &scores->model[position];
    for (size_t k = 0; k < own->metrics.count; k++) {
        const char *name = own->metrics.items[k].name;
        double values[COUNT_OF(columns)];
        for (size_t i = 0; i < count; i++)
            values[i] = metrics_find(&columns[i][position], name);
        add_score_row(out, name, values, count, positive_class(target));
    }
}

static void add_confusion(Text *out, const Levels *classes, const size_t *confusion)
{
    static const char corner[] = "actual \\ predicted";
    enum { LEAST_WIDTH = 6, GAP = 2 };
    size_t count = (size_t)classes->count;
    size_t side = sizeof corner - 1;
    size_t widths[MOST_CLASSES_SHOWN];
    for (size_t i = 0; i < count; i++) {
        size_t width = display_width(classes->names[i]);
        side = width > side ? width : side;
        widths[i] = GAP + (width > LEAST_WIDTH ? width : LEAST_WIDTH);
    }
    text_addf(out, "\n  %-*s", (int)side, corner);
    for (size_t i = 0; i < count; i++)
        add_padded(out, classes->names[i], widths[i], true);
    for (size_t actual = 0; actual < count; actual++) {
        text_add(out, "\n  ");
        add_padded(out, classes->names[actual], side, false);
        for (size_t i = 0; i < count; i++)
            text_addf(out, " %*zu", (int)widths[i] - 1, confusion[actual * count + i]);
    }
    text_add(out, "\n");
}

void summarize_scores(Text *out, const Model *model, const Scores *scores, const char *rows)
{
    for (size_t i = 0; i < model->targets.count && i < TARGETS_SCORED; i++) {
        const Target *target = &model->targets.items[i];
        const Metrics *metrics = &scores->model[i];
        text_add(out, out->length ? "\n" : "");
        add_user_text(out, target->name);
        text_addf(out, ", on %s\n", count_of(out->arena, scores->row_count, rows));
        add_metrics(out, target, scores, i);
        if (metrics->confusion && target->classes.count <= MOST_CLASSES_SHOWN)
            add_confusion(out, &target->classes, metrics->confusion);
    }
    if (model->targets.count > TARGETS_SCORED)
        text_addf(out, "\n`--json` gives the scores of all %zu outputs.\n", model->targets.count);
}

json_t *number_json(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static void put_confusion(json_t *object, const Levels *classes, const size_t *confusion)
{
    json_t *names = json_array();
    json_t *matrix = json_array();
    json_put(object, "classes", names);
    json_put(object, "confusion", matrix);
    for (int actual = 0; actual < classes->count; actual++) {
        json_t *row = json_array();
        json_push(names, json_string(classes->names[actual]));
        json_push(matrix, row);
        for (int chosen = 0; chosen < classes->count; chosen++)
            json_push(row, json_integer((json_int_t)*confusion++));
    }
}

json_t *metrics_json(const Model *model, const Metrics *metrics)
{
    json_t *all = json_object();
    for (size_t i = 0; metrics && i < model->targets.count; i++) {
        json_t *object = json_object();
        json_put(all, model->targets.items[i].name, object);
        for (size_t k = 0; k < metrics[i].metrics.count; k++)
            json_put(object, metrics[i].metrics.items[k].name,
                     number_json(metrics[i].metrics.items[k].value));
        if (metrics[i].confusion)
            put_confusion(object, &metrics[i].classes, metrics[i].confusion);
    }
    return all;
}

void print_json(Text *out, json_t *json)
{
    enum { DIGITS = 10 };
    json_owned(out->arena, json);
    text_addf(out, "%s\n",
              json_text(out->arena, json, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)));
}
