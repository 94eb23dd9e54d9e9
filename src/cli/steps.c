#include "cli/steps.h"

#include <string.h>

#include "base/render.h"

/* A line or a layer, and what comes out of it. */
typedef struct {
    const char *block, *text;
    size_t width, parameters;
} Step;

typedef LIST(Step) Steps;

static const char *line_text(Arena *arena, const Line *line)
{
    enum { NAMES_SHOWN = 3 };
    Text text = {.arena = arena};
    size_t count = line->formula ? 0 : line->selectors.count;
    text_add(&text, line->formula ? line->name : "");
    for (size_t i = 0; i < count && i < NAMES_SHOWN; i++)
        text_addf(&text, "%s%s", i ? ", " : "", line->selectors.items[i].name);
    if (count > NAMES_SHOWN)
        text_addf(&text, " and %zu more", count - NAMES_SHOWN);
    for (size_t i = 0; i < line->stages.count; i++)
        text_addf(&text, " | %s", call_summary(arena, line->stages.items[i]));
    return text_string(&text);
}

static Steps steps_of(Arena *arena, const Model *model)
{
    const Program *program = &model->bound->program;
    Steps steps = {0};
    for (size_t i = 0; i < program->inputs.count; i++)
        LIST_PUSH(arena, steps,
                  (Step){"inputs", line_text(arena, &program->inputs.items[i]),
                         .width = signal_expanded_width(&model->input_lines[i])});
    for (size_t i = 0; i < model->inventory.layers.count; i++) {
        const LayerShape *layer = &model->inventory.layers.items[i];
        LIST_PUSH(arena, steps,
                  (Step){"network", call_summary(arena, layer->call), (size_t)layer->width,
                         layer->parameter_count});
    }
    for (size_t i = 0; i < program->outputs.count; i++)
        LIST_PUSH(arena, steps,
                  (Step){"outputs", line_text(arena, &program->outputs.items[i]),
                         .width = (size_t)model->heads[i].unit_count});
    return steps;
}

void add_steps(Text *out, const Model *model)
{
    Steps steps = steps_of(out->arena, model);
    text_addf(out, "\n%-8s %7s %11s\n", "", "width", "parameters");
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        bool opens_block = i == 0 || strcmp(step->block, step[-1].block) != 0;
        text_addf(out, "%-8s %7s %11s   %s\n", opens_block ? step->block : "",
                  count_text(out->arena, step->width),
                  step->parameters ? count_text(out->arena, step->parameters) : "",
                  string_escaped(out->arena, step->text));
    }
}

json_t *steps_json(Arena *arena, const Model *model)
{
    Steps steps = steps_of(arena, model);
    json_t *list = json_array();
    for (size_t i = 0; i < steps.count; i++) {
        const Step *step = &steps.items[i];
        json_push(list,
                  json_pack("{ss ss sI sI}", "block", step->block, "step", step->text, "width",
                            (json_int_t)step->width, "parameters", (json_int_t)step->parameters));
    }
    return json_pack("{sI so}", "parameters", (json_int_t)model_parameter_count(model), "steps",
                     list);
}
