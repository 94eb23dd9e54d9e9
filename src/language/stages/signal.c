#include "language/stages/signal.h"

#include "core/graph/arithmetic.h"

/* Under one non-zero in this many, a gather beats a product. */
enum { SPARSE_RATIO = 4 };

Signal signal_of(Node *node)
{
    return (Signal){.node = node, .width = node->extent[0], .kind = KIND_NUMBER};
}

static int expanded_width(const Levels *levels)
{
    return levels->count ? levels->count : 1;
}

size_t signal_expanded_width(const Signal *signal)
{
    size_t width = 0;
    for (int unit = 0; unit < signal->width; unit++)
        width += signal->kind == KIND_SLOT ? (size_t)signal->levels[unit].count : 1;
    return width;
}

/* One map: each new unit looks up the packed unit that it comes from, and compares. */
static Node *dense_form(Node *packed, const Levels *levels, int width, bool has_numbers)
{
    Graph *graph = packed->graph;
    if (packed->extent[0] == 1)
        return node_equal(packed, graph_iota(graph, packed->type, width));

    Tensor *sources = tensor_named(graph->arena, "onehot.source", packed->type, width);
    Tensor *slots = tensor_named(graph->arena, "onehot.slot", packed->type, width);
    for (int unit = 0, at = 0; unit < packed->extent[0]; unit++) {
        for (int slot = 0; slot < expanded_width(&levels[unit]); slot++, at++) {
            tensor_set(sources, at, 0, unit);
            tensor_set(slots, at, 0, levels[unit].count ? slot : -1);
        }
    }
    Node *value = node_lookup(packed, graph_tensor(graph, sources));
    Node *slot = graph_tensor(graph, slots);
    Node *hot = node_equal(value, slot);
    return has_numbers ? node_select(node_less(slot, graph_number(graph, 0)), value, hot) : hot;
}

static void add_sparse_form(Signal *signal, Node *packed, const Levels *levels)
{
    Graph *graph = packed->graph;
    Tensor *starts = tensor_named(graph->arena, "onehot.start", packed->type, packed->extent[0]);
    Tensor *coded = tensor_named(graph->arena, "onehot.coded", packed->type, packed->extent[0]);
    for (int unit = 0, at = 0; unit < packed->extent[0]; at += expanded_width(&levels[unit++])) {
        tensor_set(starts, unit, 0, at);
        tensor_set(coded, unit, 0, levels[unit].count > 0);
    }
    Node *zero = graph_number(graph, 0);
    Node *is_slot = graph_tensor(graph, coded);
    Node *slot = node_select(is_slot, node_max(packed, zero), zero);
    signal->sparse_index = node_add(graph_tensor(graph, starts), slot);
    signal->sparse_value = node_select(is_slot, node_map(OP_AT_MOST, zero, packed, NULL), packed);
}

Signal signal_expand(Node *packed, const Levels *levels)
{
    int packed_width = packed->extent[0];
    int width = 0;
    int numbers = 0;
    for (int unit = 0; unit < packed_width; unit++) {
        width += expanded_width(&levels[unit]);
        numbers += levels[unit].count == 0;
    }
    if (numbers == packed_width)
        return signal_of(packed);

    Signal signal = signal_of(dense_form(packed, levels, width, numbers > 0));
    if (packed_width * SPARSE_RATIO < width)
        add_sparse_form(&signal, packed, levels);
    return signal;
}

Signal signal_numbers(const Signal *signal)
{
    if (signal->kind != KIND_SLOT)
        return signal_of(signal->node);
    Signal expanded = signal_expand(signal->node, signal->levels);
    if (!signal->factors)
        return expanded;
    Graph *graph = signal->node->graph;
    Tensor *factors =
        tensor_named(graph->arena, "onehot.factor", signal->node->type, expanded.width);
    for (int unit = 0, at = 0; unit < signal->width; unit++)
        for (int slot = 0; slot < expanded_width(&signal->levels[unit]); slot++)
            tensor_set(factors, at++, 0, tensor_get(signal->factors, unit, 0));
    return signal_of(node_mul(expanded.node, graph_tensor(graph, factors)));
}
