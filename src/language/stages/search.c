#include "language/stages/search.h"

#include "core/graph/arithmetic.h"
#include "runtime/counts.h"

Tables tables_of(Node *entries, const int *lengths, int units)
{
    Graph *graph = entries->graph;
    Tensor *start_table = tensor_named(graph->arena, "start", entries->type, units);
    Tensor *length_table = tensor_named(graph->arena, "length", entries->type, units);
    int shortest = lengths[0], longest = 0;
    size_t start = 0;
    for (int unit = 0; unit < units; start += lengths[unit++]) {
        tensor_set(start_table, unit, 0, (double)start);
        tensor_set(length_table, unit, 0, lengths[unit]);
        shortest = SMALLER(lengths[unit], shortest);
        longest = LARGER(lengths[unit], longest);
    }
    return (Tables){entries, graph_tensor(graph, start_table), graph_tensor(graph, length_table),
                    shortest, longest};
}

Node *tables_entry(const Tables *tables, Node *position)
{
    return node_lookup(tables->entries, node_add(tables->starts, position));
}

Node *tables_search(const Tables *tables, Node *x)
{
    int stride = 1;
    while (stride <= (tables->longest - 1) / 2)
        stride *= 2;
    bool stays_within = tables->shortest >= 2 * stride;
    Node *ends = node_add(tables->starts, tables->lengths);
    Node *place = tables->starts;
    for (; stride > 0; stride /= 2) {
        Node *next = node_plus(place, stride);
        Node *reached = node_map(OP_AT_MOST, node_lookup(tables->entries, next), x, NULL);
        place = node_select(stays_within ? reached : node_mul(node_less(next, ends), reached), next,
                            place);
    }
    return node_sub(place, tables->starts);
}
