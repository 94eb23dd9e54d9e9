/* Creates graphs, and adds their sources, outputs and assignments. */
#include "core/graph/graph.h"

#include <assert.h>

#include "core/graph/intern.h"
#include "core/graph/layout.h"

Graph *graph_new(Arena *arena)
{
    Graph *graph = ARENA_NEW(arena, Graph);
    *graph = (Graph){.arena = arena, .rows = ROWS, .index = hash_index_new(arena)};
    return graph;
}

Graph *graph_new_for_one_row(Arena *arena)
{
    Graph *graph = graph_new(arena);
    graph->rows = 1;
    return graph;
}

static Node *row_source(Graph *graph, NodeKind kind, ElementType type, int units, int index)
{
    assert(units > 0);
    return graph_intern(
        graph, (Node){.kind = kind, .type = type, .extent = {units, graph->rows}, .index = index});
}

Node *graph_input(Graph *graph, ElementType type, int units, Order order)
{
    Node *node = row_source(graph, NODE_INPUT, type, units, (int)graph->inputs.count);
    LIST_PUSH(graph->arena, graph->inputs, (Port){node, order});
    return node;
}

Node *graph_random(Graph *graph, ElementType type, int units)
{
    return row_source(graph, NODE_RANDOM, type, units, graph->random_sites++);
}

void graph_output(Graph *graph, Node *node, Order order)
{
    node = node_broadcast(node, node->type, node->extent[0], ROWS);
    LIST_PUSH(graph->arena, graph->outputs, (Port){node, order});
}

void graph_assign(Graph *graph, const Tensor *tensor, Node *value)
{
    graph_tensor(graph, tensor);
    /* Even a value that is already in memory gets a node, for some kernel to compute and store. */
    value = node_broadcast(value, tensor->type, tensor->extent[0], tensor->extent[1]);
    Node copy = {.kind = NODE_BROADCAST,
                 .type = tensor->type,
                 .extent = {tensor->extent[0], tensor->extent[1]},
                 .args = &value,
                 .arg_count = 1};
    LIST_PUSH(graph->arena, graph->assignments, (Assignment){tensor, graph_intern(graph, copy)});
}

const bool *graph_live_nodes(Arena *arena, const Graph *graph)
{
    bool *live = ARENA_ARRAY(arena, bool, graph->nodes.count);
    for (size_t i = 0; i < graph->outputs.count; i++)
        live[graph->outputs.items[i].node->id] = true;
    for (size_t i = 0; i < graph->assignments.count; i++)
        live[graph->assignments.items[i].value->id] = true;
    for (size_t i = graph->nodes.count; i-- > 0;)
        for (int k = 0; k < graph->nodes.items[i]->arg_count && live[i]; k++)
            live[graph->nodes.items[i]->args[k]->id] = true;
    return live;
}

Node *graph_tensor(Graph *graph, const Tensor *tensor)
{
    return graph_intern(graph, (Node){.kind = NODE_TENSOR,
                                      .type = tensor->type,
                                      .extent = {tensor->extent[0], tensor->extent[1]},
                                      .tensor = tensor});
}

Node *graph_iota(Graph *graph, ElementType type, int units)
{
    Tensor *counts = tensor_named(graph->arena, "iota", type, units);
    for (int i = 0; i < units; i++)
        tensor_set(counts, i, 0, i);
    return graph_tensor(graph, counts);
}
