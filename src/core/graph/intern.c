#include "core/graph/intern.h"

#include "base/numbers.h"
#include "base/random.h"

static uint32_t hash_node(const Node *node)
{
    Random hash = {number_bits(node->number) + (uintptr_t)node->tensor};
    hash.state = random_bits(&hash) + node->kind + 32 * (node->op + 32 * (uint64_t)node->index);
    hash.state = random_bits(&hash) + (uint64_t)node->extent[0];
    for (int k = 0; k < node->arg_count; k++)
        hash.state = random_bits(&hash) + node->args[k]->id;
    return (uint32_t)random_bits(&hash);
}

static bool is_node(const void *key, size_t id)
{
    const Node *a = key;
    const Node *b = a->graph->nodes.items[id];
    if (a->kind != b->kind || a->type != b->type || !node_has_shape(a, b->extent) ||
        a->op != b->op || a->index != b->index || a->tensor != b->tensor ||
        number_bits(a->number) != number_bits(b->number) || a->arg_count != b->arg_count)
        return false;
    for (int k = 0; k < a->arg_count; k++)
        if (a->args[k] != b->args[k])
            return false;
    return true;
}

Node *graph_intern(Graph *graph, Node node)
{
    node.graph = graph;
    uint32_t hash = hash_node(&node);
    node.id = hash_find(graph->index, hash, is_node, &node);
    if (node.id == HASH_ABSENT) {
        node.id = hash_add(graph->index, hash);
        node.args = ARENA_COPY(graph->arena, Node *, node.args, node.arg_count);
        LIST_PUSH(graph->arena, graph->nodes, ARENA_COPY(graph->arena, Node, &node, 1));
    }
    return graph->nodes.items[node.id];
}
