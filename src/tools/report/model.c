/* Reports what a model is: its targets, the sizes of its lines and layers, and a diagram. */
#include <string.h>

#include "language/stages/threshold.h"
#include "runtime/counts.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { TARGETS_NAMED = 4, WIDTHS_SHOWN = 12, NAMES_IN_TEXT = 3, NAMES_ON_PAGE = 4 };
enum { LINES_DRAWN = 30, STAGES_DRAWN = 24, LAYERS_DRAWN = 10, UNITS_DRAWN = 9 };
enum { WIDTH = 440, HEIGHT = 240, UNIT_GAP = 22 };

typedef LIST(int) LayerWidths;

static LayerWidths hidden_widths(Arena *arena, const Model *model)
{
    LayerWidths widths = {0};
    for (size_t i = 0; i < model->inventory.layers.count; i++)
        if (call_has(model->inventory.layers.items[i].call, TRAIT_HIDDEN))
            LIST_PUSH(arena, widths, model->inventory.layers.items[i].width);
    return widths;
}

static void add_targets(Text *out, const Model *model)
{
    for (size_t i = 0; i < model->targets.count && i < TARGETS_NAMED; i++) {
        const Target *target = &model->targets.items[i];
        text_addf(out, "%s%s", list_separator(i, model->targets.count),
                  string_escaped(out->arena, target->name));
        if (has_classes(target))
            text_addf(out, " (%d classes)", target->classes.count);
        else
            text_add(out, " (a number)");
    }
    if (model->targets.count > TARGETS_NAMED)
        text_addf(out, " and %zu more", model->targets.count - TARGETS_NAMED);
}

const char *widths_text(Arena *arena, const Model *model)
{
    Text text = {.arena = arena};
    text_addf(&text, "%d", model->network_input_width);
    LayerWidths hidden = hidden_widths(arena, model);
    for (size_t i = 0; i < hidden.count && i <= WIDTHS_SHOWN; i++)
        text_addf(&text, i < WIDTHS_SHOWN ? "-%d" : "-...", hidden.items[i]);
    text_addf(&text, "-%d", model->network_output_width);
    return text_string(&text);
}

void add_model_summary(Text *out, const Model *model, bool says_origin)
{
    text_add(out, "Predicting ");
    add_targets(out, model);
    text_addf(out, " from %s\n", count_of(out->arena, (size_t)model->inputs.count, "column"));
    if (model->bound->series)
        text_addf(out, "%s\n%s\n", string_escaped(out->arena, series_sentence(out->arena, model)),
                  rhythm_sentence(out->arena, model));
    text_addf(out, "Network: %s units, ", widths_text(out->arena, model));
    if (model->member_count > 1)
        text_addf(out, "%d members, ", model->member_count);
    text_add(out, count_of(out->arena, model_parameter_count(model), "parameter"));
    if (model->text_weight_count > 0)
        text_addf(out, " and %s for text", count_text(out->arena, model->text_weight_count));
    text_addf(out, "%s\n",
              !says_origin                   ? ""
              : model->bound->program.recipe ? ", from the default recipe"
                                             : ", as written");
}

const char *threshold_sentence(Arena *arena, const Model *model, const Target *target)
{
    const char *positive = positive_class(target);
    if (!positive)
        return NULL;
    Threshold threshold = threshold_of(target->head, &model->tensors);
    const Call *rule = threshold.rows > 0 ? threshold_rule(target->head) : NULL;
    if (threshold.value == EVEN_ODDS && !rule)
        return NULL;
    Text text = {.arena = arena};
    text_addf(&text, "Predicts %s as %s above a probability of %.4g", target->name, positive,
              threshold.value);
    if (rule)
        text_addf(&text, ", for %s on %s (%s positive)", threshold_goal_words(arena, rule),
                  count_of(arena, threshold.rows, "validation row"),
                  count_text(arena, threshold.positives));
    return text_string(&text);
}

void add_thresholds(Text *out, const Model *model)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        const char *sentence = threshold_sentence(out->arena, model, &model->targets.items[i]);
        if (sentence)
            text_addf(out, "%s\n", string_escaped(out->arena, sentence));
    }
}

static void add_selectors(Text *out, const Line *line, size_t most)
{
    for (size_t i = 0; i < line->selectors.count && i < most; i++)
        text_addf(out, "%s%s", i ? ", " : "", line->selectors.items[i].name);
}

static const char *line_text(Arena *arena, const Line *line)
{
    Text text = {.arena = arena};
    if (line->formula)
        text_add(&text, line->name);
    else
        add_selectors(&text, line, NAMES_IN_TEXT);
    if (!line->formula && line->selectors.count > NAMES_IN_TEXT)
        text_addf(&text, " and %zu more", line->selectors.count - NAMES_IN_TEXT);
    for (size_t i = 0; i < line->stages.count; i++)
        text_addf(&text, " | %s", call_summary(arena, line->stages.items[i]));
    return text_string(&text);
}

/* A line or a layer, and what comes out of it. */
typedef struct {
    const char *block, *text;
    size_t width, parameters;
} StepSize;

typedef LIST(StepSize) StepSizes;

static StepSizes steps_of(Arena *arena, const Model *model)
{
    const Program *program = &model->bound->program;
    StepSizes steps = {0};
    for (size_t i = 0; i < program->inputs.count; i++)
        LIST_PUSH(arena, steps,
                  (StepSize){"inputs", line_text(arena, &program->inputs.items[i]),
                             .width = signal_expanded_width(&model->input_lines[i])});
    for (size_t i = 0; i < model->inventory.layers.count; i++) {
        const LayerShape *layer = &model->inventory.layers.items[i];
        LIST_PUSH(arena, steps,
                  (StepSize){"network", call_summary(arena, layer->call), (size_t)layer->width,
                             layer->parameter_count});
    }
    for (size_t i = 0; i < program->outputs.count; i++)
        LIST_PUSH(arena, steps,
                  (StepSize){"outputs", line_text(arena, &program->outputs.items[i]),
                             .width = (size_t)model->heads[i].unit_count});
    return steps;
}

static void add_steps(Text *out, const Model *model)
{
    StepSizes steps = steps_of(out->arena, model);
    text_addf(out, "\n%-8s %7s %11s\n", "", "width", "parameters");
    for (size_t i = 0; i < steps.count; i++) {
        const StepSize *step = &steps.items[i];
        bool opens_block = i == 0 || strcmp(step->block, step[-1].block) != 0;
        text_addf(out, "%-8s %7s %11s   %s\n", opens_block ? step->block : "",
                  count_text(out->arena, step->width),
                  step->parameters ? count_text(out->arena, step->parameters) : "",
                  string_escaped(out->arena, step->text));
    }
}

static json_t *steps_json(Arena *arena, const Model *model)
{
    StepSizes steps = steps_of(arena, model);
    json_t *list = json_array();
    for (size_t i = 0; i < steps.count; i++) {
        const StepSize *step = &steps.items[i];
        json_push(list,
                  json_pack("{ss ss sI sI}", "block", step->block, "step", step->text, "width",
                            (json_int_t)step->width, "parameters", (json_int_t)step->parameters));
    }
    return with_series(
        arena,
        json_pack("{sI so}", "parameters", (json_int_t)model_parameter_count(model), "steps", list),
        model);
}

void report_sizes(const Report *report, const RunResult *run)
{
    const Model *model = run->model;
    const Dataset *data = run->experiment.data;
    if (report->text) {
        add_model_summary(report->text, model, true);
        add_footprint(report->text, model, &run->footprint);
        if (run->search)
            text_add(report->text, "That is the full model; `netc run` searches for a smaller one "
                                   "that fits the device\n");
        add_split(report, data);
        add_steps(report->text, model);
    }
    if (report->json)
        report_json(report, with_footprint(
                                with_split(report->arena, steps_json(report->arena, model), data),
                                model, &run->footprint));
}

static void add_saved_model(Text *out, const Model *model, const Footprint *footprint,
                            const char *program)
{
    add_model_summary(out, model, false);
    add_footprint(out, model, footprint);
    add_thresholds(out, model);
    text_add(out, "\n");
    add_schema(out, &model->inputs);
    text_add(out, "\n");
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        text_addf(out, "predicts %s as %s%s", string_escaped(out->arena, target->name),
                  has_classes(target) ? "one of" : "a ",
                  has_classes(target) ? "" : kind_name(target->kind));
        add_levels(out, &target->classes, NULL);
        text_add(out, "\n");
    }
    add_steps(out, model);
    text_addf(out, "\n%s", program);
}

static json_t *target_json(const Model *model, const Target *target)
{
    if (!has_classes(target))
        return json_pack("{ss ss}", "name", target->name, "type", kind_name(target->kind));
    return json_pack("{ss ss so ss* so*}", "name", target->name, "type", "classes", "classes",
                     strings_json(target->classes.names, (size_t)target->classes.count), "positive",
                     positive_class(target), "threshold",
                     positive_class(target)
                         ? number_json(threshold_of(target->head, &model->tensors).value)
                         : NULL);
}

static json_t *saved_model_json(Arena *arena, const Model *model, const char *program)
{
    json_t *json = steps_json(arena, model), *outputs = json_array();
    json_put(json, "members", json_integer(model->member_count));
    json_put(json, "columns", schema_json(arena, &model->inputs));
    json_put(json, "outputs", outputs);
    for (size_t i = 0; i < model->targets.count; i++)
        json_push(outputs, target_json(model, &model->targets.items[i]));
    json_put(json, "program", json_string(program));
    json_put(json, "source", json_string(model->bound->program.source->text));
    return json;
}

void report_saved_model(const Report *report, const Model *model)
{
    Text program = {.arena = report->arena};
    program_print(&program, &model->bound->program);
    Footprint footprint = {0};
    if (model->integer || model_settings(model)->device.arithmetic == ARITHMETIC_FLOAT32)
        model_footprint(report->arena, model, &footprint, diagnostics_new(report->arena));
    if (report->text)
        add_saved_model(report->text, model, &footprint, text_string(&program));
    if (report->json)
        report_json(report,
                    with_footprint(saved_model_json(report->arena, model, text_string(&program)),
                                   model, &footprint));
}

static void draw_chain(Text *page, const char *start, const Pipeline *stages)
{
    text_add(page, "<p class=\"flow\">");
    page_element(page, "b", "%s", start);
    for (size_t i = 0; i < stages->count && i <= STAGES_DRAWN; i++) {
        text_add(page, "&rarr;&nbsp;");
        page_element(page, "span", "%.200s",
                     i < STAGES_DRAWN ? call_summary(page->arena, stages->items[i]) : "...");
    }
    text_add(page, "</p>\n");
}

static const char *columns_of(Arena *arena, const Line *line)
{
    Text names = {.arena = arena};
    text_addf(&names, "%s%s", line->name ? line->name : "", line->name ? ", from " : "");
    add_selectors(&names, line, NAMES_ON_PAGE);
    if (line->selectors.count > NAMES_ON_PAGE)
        text_addf(&names, " and %s more", count_text(arena, line->selectors.count - NAMES_ON_PAGE));
    return text_string(&names);
}

static void draw_lines(Text *page, const char *title, const Lines *lines)
{
    page_element(page, "small", "%s", title);
    for (size_t i = 0; i < lines->count && i < LINES_DRAWN; i++)
        draw_chain(page, columns_of(page->arena, &lines->items[i]), &lines->items[i].stages);
    if (lines->count > LINES_DRAWN)
        page_element(page, "p", "and %s",
                     count_of(page->arena, lines->count - LINES_DRAWN, "more line"));
}

/* A column of circles, which stand for more units when there are many. */
typedef struct {
    int width, circles;
    double x;
} UnitStack;

static double circle_y(UnitStack stack, int circle)
{
    return (HEIGHT - 30) / 2.0 + (circle - (stack.circles - 1) / 2.0) * UNIT_GAP;
}

static void draw_stacks(Text *page, UnitStack *stacks, size_t count)
{
    text_addf(page,
              "<svg viewBox=\"0 0 %d %d\" role=\"img\" aria-label=\"Network\">\n<path "
              "class=\"links\" d=\"",
              WIDTH, HEIGHT);
    for (size_t i = 0; i < count; i++) {
        stacks[i].x = WIDTH * ((double)i + 0.5) / (double)count;
        stacks[i].circles =
            (int)fmin(fmin(stacks[i].width, 2 + log2(stacks[i].width)), UNITS_DRAWN);
        for (int to = 0; i > 0 && to < stacks[i].circles; to++)
            for (int from = 0; from < stacks[i - 1].circles; from++)
                text_addf(page, "M%.0f %.0fL%.0f %.0f", stacks[i - 1].x,
                          circle_y(stacks[i - 1], from), stacks[i].x, circle_y(stacks[i], to));
    }
    text_add(page, "\"/>\n");
    for (size_t i = 0; i < count; i++) {
        for (int circle = 0; circle < stacks[i].circles; circle++)
            text_addf(page, "<circle class=\"c%d\" cx=\"%.0f\" cy=\"%.0f\" r=\"6\"/>",
                      i == 0 ? 2 : i + 1 == count, stacks[i].x, circle_y(stacks[i], circle));
        text_addf(page, "<text x=\"%.0f\" y=\"%d\">%d</text>\n", stacks[i].x, HEIGHT - 8,
                  stacks[i].width);
    }
    text_add(page, "</svg>\n");
}

static void draw_network(Text *page, const Model *model)
{
    LayerWidths hidden = hidden_widths(page->arena, model);
    size_t count = SMALLER(hidden.count, LAYERS_DRAWN) + 2;
    UnitStack stacks[LAYERS_DRAWN + 2] = {{.width = model->network_input_width}};
    for (size_t i = 1; i < count; i++)
        stacks[i].width = i + 1 < count ? hidden.items[i - 1] : model->network_output_width;

    Text note = {.arena = page->arena};
    text_addf(&note, "Units in each layer; %s in all",
              count_of(page->arena, model_parameter_count(model), "parameter"));
    if (model->member_count > 1)
        text_addf(&note, ", in %d such networks, which are averaged", model->member_count);
    if (hidden.count > LAYERS_DRAWN)
        text_addf(&note, ". The first %d of %zu hidden layers are drawn", LAYERS_DRAWN,
                  hidden.count);
    text_add(&note, ".");
    figure_open(page, FIGURE_HALF, "Network", text_string(&note));
    draw_stacks(page, stacks, count);
    figure_close(page);
}

void draw_model(Text *page, const Model *model, const Chart *training)
{
    const Program *program = &model->bound->program;
    fold_open(page, "How the model is built");
    figure_open(page, FIGURE_WHOLE, "Pipeline", NULL);
    draw_lines(page, "inputs", &program->inputs);
    page_element(page, "small", "network");
    draw_chain(page, count_of(page->arena, (size_t)model->network_input_width, "input"),
               &program->network);
    draw_lines(page, "outputs", &program->outputs);
    figure_close(page);
    draw_network(page, model);
    if (training)
        draw_chart(page, training);
    fold_close(page);
}
