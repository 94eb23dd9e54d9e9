#include "language/stages/series.h"

#include <string.h>

#include "core/series/integer_recall.h"
#include "runtime/counts.h"

Node *recalled(Lowering *lowering, size_t stage_count, Recall recall)
{
    for (size_t i = 0; i < lowering->taps.count; i++)
        if (strcmp(lowering->taps.items[i].scope, lowering->scope) == 0)
            return lowering->taps.items[i].values;
    Graph *graph = lowering->graph;
    if ((double)recall.channels * LARGER(recall.count, recall.length) > MAX_SIGNAL_WIDTH) {
        lowering_fail(lowering, lowering->line->stages.items[lowering->stage]->span,
                      "this reads over %d values", MAX_SIGNAL_WIDTH);
        recall.count = 1;
    }
    if (lowering->integer && !lowering->failed) {
        const Call *call = lowering->line->stages.items[lowering->stage];
        const char *objection =
            recall_in_integers(graph->arena, &recall, lowering->integer, lowering->scope);
        if (objection)
            lowering_fail(lowering, call->span, "integer code can't do `%s`: it %s",
                          call->signature->name, objection);
    }
    Node *values = graph_input(graph, TYPE_F64, recall_width(&recall), ORDER_BY_UNIT);
    LIST_PUSH(graph->arena, lowering->taps,
              (Tap){lowering->line, stage_count, lowering->scope, recall, values});
    return values;
}

const Tap *tap_before(const Lowering *lowering)
{
    if (lowering->stage == 0)
        return NULL;
    const char *scope = stage_scope(lowering->graph->arena, lowering->line, lowering->stage - 1);
    for (size_t i = 0; i < lowering->taps.count; i++)
        if (strcmp(lowering->taps.items[i].scope, scope) == 0)
            return lowering->taps.items[i].recall.kind == RECALL_FILTERS ? NULL
                                                                         : &lowering->taps.items[i];
    return NULL;
}

Node *node_repeated(Node *x, int width)
{
    if (x->extent[0] == 1)
        return node_broadcast(x, x->type, width, x->extent[1]);
    size_t count = (size_t)(width / x->extent[0]);
    Node **parts = ARENA_ARRAY(x->graph->arena, Node *, count);
    for (size_t i = 0; i < count; i++)
        parts[i] = x;
    return node_concat(parts, count);
}

Signal signal_repeated(const Signal *signal, Node *node)
{
    Arena *arena = node->graph->arena;
    int width = node->extent[0];
    const char **names = signal->names ? ARENA_ARRAY(arena, const char *, width) : NULL;
    Levels *levels = signal->levels ? ARENA_ARRAY(arena, Levels, width) : NULL;
    for (int unit = 0; unit < width; unit++) {
        if (names)
            names[unit] = signal->names[unit % signal->width];
        if (levels)
            levels[unit] = signal->levels[unit % signal->width];
    }
    return (Signal){node, width, signal->kind, .names = names, .levels = levels};
}

Signal window_samples(Lowering *lowering, const Signal *window, size_t window_stage)
{
    int length = (int)lowering->line->stages.items[window_stage]->arguments[0].number;
    int *lags = ARENA_ARRAY(lowering->graph->arena, int, length);
    for (int i = 0; i < length; i++)
        lags[i] = length - 1 - i;
    Recall recall = {RECALL_LAGS, window->width, length, length, .lags = lags, .season = 1};
    return signal_repeated(window, recalled(lowering, window_stage, recall));
}

const Call *line_forecast(const Line *line)
{
    for (size_t i = 0; i < line->stages.count; i++)
        if (call_has(line->stages.items[i], TRAIT_FORECASTS))
            return line->stages.items[i];
    return NULL;
}

bool line_recalls(const Line *line)
{
    for (size_t i = 0; i < line->stages.count; i++)
        if (call_has(line->stages.items[i], TRAIT_RECALLS))
            return true;
    return false;
}

int line_warmup(const Line *line)
{
    int steps = 1;
    for (size_t i = 0; i < line->stages.count; i++)
        if (stage_of(line->stages.items[i])->gives == KIND_WINDOW)
            steps += (int)line->stages.items[i]->arguments[0].number - 1;
    return steps;
}
