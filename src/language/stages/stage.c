#include "language/stages/stage.h"

#include <string.h>

const Choices *const stage_families[] = {
    &basic_stages,    &scaling_stages, &impute_stages,   &category_stages,   &class_stages,
    &calendar_stages, &layer_stages,   &interval_stages, &loss_stages,       &rank_stages,
    &feature_stages,  &shaping_stages, &ordinal_stages,  &projection_stages, &glyph_stages,
    &entropy_stages,  &screen_stages,  &sign_stages,
};
const size_t stage_family_count = COUNT_OF(stage_families);

const Stage *stage_find(const char *name)
{
    for (size_t i = 0; i < stage_family_count; i++) {
        const Signature *signature = choices_find(stage_families[i], name);
        if (signature)
            return (const Stage *)signature;
    }
    return NULL;
}

Pipeline call_layers(const Call *call)
{
    for (int i = 0; i < signature_param_count(call->signature); i++)
        if (call->arguments[i].kind == VALUE_PIPELINE)
            return call->arguments[i].pipeline;
    return (Pipeline){0};
}

static const char *next_scope(Lowering *lowering, const Call *call)
{
    const char *stage = call->signature->name;
    if (call_has(call, TRAIT_OUTPUT))
        return stage;
    Arena *arena = lowering->graph->arena;
    size_t at = 0;
    while (at < lowering->network.layer_counts.count &&
           strcmp(lowering->network.layer_counts.items[at].stage, stage) != 0)
        at++;
    if (at == lowering->network.layer_counts.count)
        LIST_PUSH(arena, lowering->network.layer_counts, (LayerCount){stage, 0});
    return string_format(arena, "%s%d", stage, ++lowering->network.layer_counts.items[at].count);
}

static void lower_layer(Lowering *lowering, const Call *call, Signal *signal)
{
    Inventory *inventory = lowering->network.inventory;
    Inventory before = inventory ? *inventory : (Inventory){0};
    Node *input = signal->node;

    const char *scope = next_scope(lowering, call);
    lowering_enter(lowering, scope);
    stage_of(call)->layer(lowering, call, signal);
    if (signal->node != input)
        *signal = signal_of(signal->node);

    /* A layer that holds others, as `repeat` does, is listed as those. */
    if (inventory && inventory->layers.count == before.layers.count)
        LIST_PUSH(lowering->graph->arena, inventory->layers,
                  (LayerShape){call, scope, signal->width,
                               inventory->parameter_count - before.parameter_count,
                               before.weights.count});
}

void lower_layers(Lowering *lowering, const Pipeline *layers, Signal *signal)
{
    for (size_t i = 0; i < layers->count && !lowering->failed; i++) {
        if (++lowering->network.layer_total > MAX_LAYERS)
            lowering_fail(lowering, layers->items[i]->span, "the network has over %d layers",
                          MAX_LAYERS);
        else
            lower_layer(lowering, layers->items[i], signal);
    }
}
