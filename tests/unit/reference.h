/* A graph's values computed the plainest way, node by node in double precision, for plans to be
 * held against. */
#ifndef NETC_TESTS_REFERENCE_H
#define NETC_TESTS_REFERENCE_H

#include <assert.h>
#include <math.h>

#include "base/random.h"
#include "core/graph/graph.h"
#include "core/graph/layout.h"

static inline Tensor *random_tensor(Arena *arena, Random *random, ElementType type, int extent0,
                                    int extent1)
{
    Tensor *tensor = tensor_new(arena, type, extent0, extent1);
    for (int i = 0; i < extent0; i++)
        for (int j = 0; j < extent1; j++)
            tensor_set(tensor, i, j, 2 * random_uniform(random) - 1);
    return tensor;
}

static inline double broadcast_get(const Tensor *tensor, int i, int j)
{
    return tensor_get(tensor, tensor->extent[0] == 1 ? 0 : i, tensor->extent[1] == 1 ? 0 : j);
}

static inline double reference_sum(const Node *node, Tensor *const *args, int i, int j)
{
    double sum = node->kind == NODE_MAX ? -INFINITY : 0;
    if (node->kind == NODE_MATMUL) {
        for (int k = 0; k < args[0]->extent[1]; k++)
            sum += tensor_get(args[0], i, k) * tensor_get(args[1], k, j);
    } else if (node->kind == NODE_GATHER) {
        for (int k = 0; k < args[1]->extent[0]; k++)
            sum += tensor_get(args[0], i, (size_t)tensor_get(args[1], k, j)) *
                   tensor_get(args[2], k, j);
    } else if (node->kind == NODE_SCATTER) {
        for (int row = 0; row < args[1]->extent[1]; row++)
            for (int k = 0; k < args[1]->extent[0]; k++)
                if (tensor_get(args[1], k, row) == j)
                    sum += tensor_get(args[0], i, row) * tensor_get(args[2], k, row);
    } else {
        for (int k = 0; k < args[0]->extent[node->index]; k++) {
            double term = node->index == 0 ? tensor_get(args[0], k, j) : tensor_get(args[0], i, k);
            sum = node->kind == NODE_MAX ? fmax(sum, term) : sum + term;
        }
    }
    return sum;
}

static inline double reference_element(const Node *node, Tensor *const *args, Tensor *const *inputs,
                                       int i, int j)
{
    double values[3] = {0};
    switch (node->kind) {
    case NODE_NUMBER:
        return node->number;
    case NODE_TENSOR:
        return tensor_get(node->tensor, i, j);
    case NODE_INPUT:
        assert(inputs);
        return tensor_get(inputs[node->index], i, j);
    case NODE_MAP:
        for (int k = 0; k < node->arg_count; k++)
            values[k] = broadcast_get(args[k], i, j);
        return op_evaluate(node->op, values[0], values[1], values[2]);
    case NODE_LOOKUP:
        return broadcast_get(args[0], (int)broadcast_get(args[1], i, j), j);
    case NODE_SLICE:
        return tensor_get(args[0], node->index + i, j);
    case NODE_TRANSPOSE:
        return tensor_get(args[0], j, i);
    case NODE_CONCAT:
        for (; i >= (*args)->extent[0]; args++)
            i -= (*args)->extent[0];
        return tensor_get(*args, i, j);
    default:
        return node_is_sum(node) ? reference_sum(node, args, i, j) : broadcast_get(args[0], i, j);
    }
}

/* Each node's value, by its id.  Needs: no random nodes. */
static inline Tensor **reference_values(Arena *arena, const Graph *graph, Tensor *const *inputs,
                                        int rows)
{
    Tensor **values = ARENA_ARRAY(arena, Tensor *, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const Node *node = graph->nodes.items[id];
        Tensor **args = ARENA_ARRAY(arena, Tensor *, node->arg_count);
        for (int k = 0; k < node->arg_count; k++)
            args[k] = values[node->args[k]->id];
        Tensor *value =
            tensor_new(arena, TYPE_F64, node->extent[0] == ROWS ? rows : node->extent[0],
                       node->extent[1] == ROWS ? rows : node->extent[1]);
        for (int i = 0; i < value->extent[0]; i++)
            for (int j = 0; j < value->extent[1]; j++)
                tensor_set(value, i, j, reference_element(node, args, inputs, i, j));
        values[id] = value;
    }
    return values;
}

#endif
