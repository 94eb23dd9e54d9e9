#include "tools/export/c/learning.h"

#include <zlib.h>

#include "pipeline/device/learning.h"

/* A member for each tensor.  The struct's id changes with the model, and with these members. */
static CState describe_weights(const CCode *code, const CModule *module, TemplateValues *values)
{
    Arena *arena = code->arena;
    StateTensors tensors = module->learning->state;
    const char **members = ARENA_ARRAY(arena, const char *, tensors.count);
    Dictionary *taken = dictionary_new(arena);
    Text layout = {.arena = arena};
    text_add(&layout, module->id);
    for (size_t i = 0; i < tensors.count; i++) {
        const Tensor *tensor = tensors.items[i];
        size_t length = (size_t)tensor->extent[0] * (size_t)tensor->extent[1];
        members[i] = c_claim(arena, taken, c_words(arena, tensor->name, NULL));
        template_setf(template_add_item(values, "learnt"), "array", "%s[%zu]", members[i], length);
        text_addf(&layout, " %s %zu", members[i], length);
    }
    template_setf(values, "weights_id", "%08lx",
                  crc32_z(0, (const Bytef *)layout.bytes, layout.length));
    return (CState){string_format(arena, "%s_weights", code->prefix), "weights", tensors, members};
}

CState c_add_learning(CCode *code, const CModule *module, TemplateValues *values)
{
    static const CPort inputs[] = {{.name = "inputs"}, {.name = "actual"}, {.name = "rate"}};
    static const CPort outputs[] = {{"invalid", .is_integer = true, .is_check = true}};
    const Learning *learning = module->learning;
    CState state = describe_weights(code, module, values);
    CGraph start = {"start_weights", "Copies the trained weights, and clears the optimiser's sums.",
                    specialize_with_state(learning->start, (Precision){0}, learning->state),
                    .state = state, .needs_no_scratch = true};
    template_set(values, "start_weights", c_add_graph(code, &start));
    CGraph step = {"take_step",
                   "One step of training, which changes nothing if the row is invalid.",
                   specialize_with_state(learning->step, module->precision, learning->state),
                   inputs,
                   outputs,
                   .state = state};
    template_set(values, "take_step", c_add_graph(code, &step));
    template_set(values, "rate", c_number(code->arena, learning->rate, C_FLOAT));
    template_set(values, "layers", learning->is_whole ? "every layer" : "the output layer");
    return state;
}
