#include "language/stages/search.h"

#include "core/graph/arithmetic.h"
#include "runtime/counts.h"

Tables tables_of(Node *entries, const int *lengths, int units)
{
    Graph *graph = entries->graph;
    Tensor *start_table = tensor_named(graph->arena, "start", entries->type, units);
    Tensor *length_table = tensor_named(graph->arena, "length", entries->type, units);
    int longest = 0;
    size_t start = 0;
    for (int unit = 0; unit < units; start += lengths[unit++]) {
        tensor_set(start_table, unit, 0, (double)start);
        tensor_set(length_table, unit, 0, lengths[unit]);
        longest = LARGER(lengths[unit], longest);
    }
    return (Tables){entries, graph_tensor(graph, start_table), graph_tensor(graph, length_table),
                    longest};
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
    Node *position = node_number(x, 0);
    for (; stride > 0; stride /= 2) {
        Node *next = node_plus(position, stride);
        Node *reached = node_map(OP_AT_MOST, tables_entry(tables, next), x, NULL);
        position = node_select(node_mul(node_less(next, tables->lengths), reached), next, position);
    }
    return position;
}
