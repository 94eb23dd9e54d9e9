#include "language/stages/stage.h"

#include <string.h>

static const Choices *const families[] = {
    &basic_stages,    &scaling_stages, &impute_stages,   &category_stages,   &class_stages,
    &calendar_stages, &layer_stages,   &interval_stages, &loss_stages,       &rank_stages,
    &feature_stages,  &shaping_stages, &ordinal_stages,  &projection_stages, &glyph_stages,
    &entropy_stages,  &screen_stages,  &sign_stages,     &supervised_stages, &lag_stages,
    &window_stages,   &mean_stages,    &quantile_stages, &monotone_stages,   &text_stages,
};

const Stage *stage_at(size_t index)
{
    for (size_t i = 0; i < COUNT_OF(families); index -= families[i++]->count)
        if (index < families[i]->count)
            return (const Stage *)choices_at(families[i], index);
    return NULL;
}

const Stage *stage_find(const char *name)
{
    for (size_t i = 0; stage_at(i); i++)
        if (strcmp(stage_at(i)->signature.name, name) == 0)
            return stage_at(i);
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
    lowering_mark(lowering, scope, call->signature->name, call->span);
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
