#include "core/graph/verify.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "core/graph/layout.h"

static bool belongs(const Graph *graph, const Node *node)
{
    return node->id < graph->nodes.count && graph->nodes.items[node->id] == node;
}

static bool has_shape(const Node *node, int extent0, int extent1)
{
    return node_has_shape(node, (int[]){extent0, extent1});
}

static bool has_arity(const Node *node)
{
    static const int arities[] = {
        [NODE_BROADCAST] = 1, [NODE_DETACH] = 1, [NODE_CAST] = 1,     [NODE_LOOKUP] = 2,
        [NODE_MATMUL] = 2,    [NODE_SUM] = 1,    [NODE_MAX] = 1,      [NODE_GATHER] = 3,
        [NODE_SCATTER] = 3,   [NODE_SLICE] = 1,  [NODE_TRANSPOSE] = 1};
    if (node->kind == NODE_CONCAT)
        return node->arg_count > 1;
    return node->arg_count ==
           (node->kind == NODE_MAP ? op_info[node->op].arity : arities[node->kind]);
}

/* Whether each operand has the node's extent or 1.  Only a broadcast may be larger than all. */
static bool broadcasts(const Node *node, int axis)
{
    bool reached = node->kind == NODE_BROADCAST;
    for (int k = 0; k < node->arg_count; k++) {
        int extent = node->args[k]->extent[axis];
        if (extent != 1 && extent != node->extent[axis])
            return false;
        reached |= extent == node->extent[axis];
    }
    return reached;
}

static bool is_well_shaped(const Node *node)
{
    Node *const *args = node->args;
    int units = node->extent[0], columns = node->extent[1], index = node->index;
    switch (node->kind) {
    case NODE_NUMBER:
        return has_shape(node, 1, 1);
    case NODE_TENSOR:
        return node_has_shape(node, node->tensor->extent);
    case NODE_INPUT:
    case NODE_RANDOM:
        return columns == node->graph->rows;
    case NODE_MAP:
    case NODE_BROADCAST:
    case NODE_DETACH:
    case NODE_CAST:
        return broadcasts(node, 0) && broadcasts(node, 1);
    case NODE_LOOKUP:
        return units == args[1]->extent[0] && broadcasts(node, 1);
    case NODE_MATMUL:
        return units == args[0]->extent[0] && has_shape(args[1], args[0]->extent[1], columns);
    case NODE_SUM:
    case NODE_MAX:
        return (index == 0 || index == 1) && node->extent[index] == 1 &&
               node->extent[!index] == args[0]->extent[!index];
    case NODE_GATHER:
    case NODE_SCATTER:
        return units == args[0]->extent[0] && node_has_shape(args[1], args[2]->extent) &&
               args[1]->extent[1] == (node->kind == NODE_GATHER ? columns : args[0]->extent[1]);
    case NODE_SLICE:
        return index >= 0 && index + units <= args[0]->extent[0] && columns == args[0]->extent[1];
    case NODE_TRANSPOSE:
        return has_shape(args[0], columns, units);
    case NODE_CONCAT:
        for (int k = 0; k < node->arg_count; units -= args[k++]->extent[0])
            if (args[k]->extent[1] != columns)
                return false;
    }
    return units == 0;
}

static const char *tensor_fault(const Node *node)
{
    const Tensor *tensor = node->tensor;
    Tensor usual =
        layout_padded(node->type, node->extent, layout_inner_axis(node->extent), 0).tensor;
    if (tensor->type != usual.type || tensor->stride[0] != usual.stride[0] ||
        tensor->stride[1] != usual.stride[1] || !tensor->data)
        return "has a tensor that is not laid out as kernels expect";
    return NULL;
}

static const char *node_fault(const Graph *graph, const Node *node, size_t id)
{
    if (node->graph != graph || node->id != id)
        return "is out of its place";
    if (!has_arity(node))
        return "has the wrong number of operands";
    for (int k = 0; k < node->arg_count; k++) {
        const Node *arg = node->args[k];
        if (!belongs(graph, arg) || arg->id >= id)
            return "has an operand that does not come before it";
        if (arg->kind != NODE_NUMBER && (arg->type == node->type) == (node->kind == NODE_CAST))
            return "has an operand of the wrong type";
    }
    for (int axis = 0; axis < 2; axis++)
        if (node->extent[axis] < 1 && node->extent[axis] != graph->rows)
            return "has an extent that is neither positive nor the graph's rows";
    if (!is_well_shaped(node))
        return "has the wrong shape";
    if (node->kind == NODE_INPUT && ((size_t)node->index >= graph->inputs.count ||
                                     graph->inputs.items[node->index].node != node))
        return "is not the input of its port";
    if (node->kind == NODE_RANDOM && node->index >= graph->random_sites)
        return "has a random site that may be given out again";
    return node->kind == NODE_TENSOR ? tensor_fault(node) : NULL;
}

const char *graph_fault(Arena *arena, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        const char *fault = node_fault(graph, graph->nodes.items[i], i);
        if (fault)
            return string_format(arena, "node %zu %s", i, fault);
    }
    for (size_t i = 0; i < graph->outputs.count; i++) {
        const Node *node = graph->outputs.items[i].node;
        if (!belongs(graph, node) || node->extent[1] != graph->rows)
            return string_format(arena, "output %zu is not a node with the graph's rows", i);
    }
    for (size_t i = 0; i < graph->assignments.count; i++) {
        Assignment it = graph->assignments.items[i];
        if (!belongs(graph, it.value) || it.value->type != it.tensor->type ||
            !node_has_shape(it.value, it.tensor->extent))
            return string_format(arena, "assignment %zu does not fit its tensor", i);
        for (size_t k = 0; k < i; k++)
            if (graph->assignments.items[k].tensor == it.tensor)
                return string_format(arena, "assignments %zu and %zu have one tensor", k, i);
    }
    return NULL;
}

bool verifying(void)
{
    return getenv("NETC_VERIFY") != NULL;
}

void abort_on_fault(const char *fault, const char *pass)
{
    if (fault) {
        fprintf(stderr, "netc: internal error after %s: %s\n", pass, fault);
        abort();
    }
}

void graph_verify(const Graph *graph, const char *pass)
{
    if (verifying())
        abort_on_fault(graph_fault(graph->arena, graph), pass);
}
