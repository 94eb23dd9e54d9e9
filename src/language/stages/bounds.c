#include "language/stages/bounds.h"

#include <math.h>
#include <stdlib.h>

#include "language/stages/formula.h"
#include "language/stages/stage.h"

/* The activations are probed on a grid, and far out on both sides. */
enum { PROBES_EACH_SIDE = 400 };
#define PROBE_STEP 0.025
#define FAR_OUT 1e30
#define UNBOUNDED 1e6

static bool is_fixed_activation(const Call *call)
{
    return call_has(call, TRAIT_FUNCTION) && !call->arguments[0].formula->learns;
}

static double probe(Graph *graph, const Pipeline *layers, size_t first, double x)
{
    Node *value = graph_number(graph, x);
    for (size_t i = first; i < layers->count; i++)
        value = formula_lower(&(Lowering){.graph = graph}, layers->items[i]->arguments[0].formula,
                              &value, 1);
    return value->number;
}

Bounds bounds_after(Arena *arena, const Pipeline *layers)
{
    size_t first = layers->count;
    while (first > 0 && is_fixed_activation(layers->items[first - 1]))
        first--;
    if (first == layers->count)
        return (Bounds){-INFINITY, INFINITY, NO_SPAN};

    Bounds bounds = {INFINITY, -INFINITY, layers->items[layers->count - 1]->span};
    for (int i = -PROBES_EACH_SIDE; i <= PROBES_EACH_SIDE; i++) {
        Arena *scratch = arena_new(arena);
        double x = abs(i) == PROBES_EACH_SIDE ? copysign(FAR_OUT, i) : i * PROBE_STEP;
        double y = probe(graph_new(scratch), layers, first, x);
        bounds.least = fmin(bounds.least, y < -UNBOUNDED ? -INFINITY : y);
        bounds.most = fmax(bounds.most, y > UNBOUNDED ? INFINITY : y);
        arena_free(scratch);
    }
    return bounds;
}
