#include "tools/export/onnx/graph.h"

#include <assert.h>

Translation translation_start(const Graph *graph, OnnxBuilder *builder, const char *const *columns)
{
    Translation translation = {graph->arena, builder, columns,
                               .facts = ARENA_ARRAY(graph->arena, NodeFacts, graph->nodes.count)};
    NodeFacts *facts = translation.facts;
    for (size_t i = 0; i < graph->nodes.count; i++)
        facts[i].is_count = holds_counts(&translation, graph->nodes.items[i]);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        bool magnifies = node_is_map(node, OP_LOG) || node_is_map(node, OP_DIV) ||
                         node_is_map(node, OP_POW) || node_is_map(node, OP_SQRT);
        for (int k = 0; k < node->arg_count; k++)
            facts[node->args[k]->id].is_hidden |=
                node->kind == NODE_MATMUL || (facts[i].is_hidden && !magnifies);
    }
    return translation;
}

static const char *operand(Translation *translation, const Node *node, int k)
{
    return translate(translation, node->args[k], node->type);
}

static const char *join(OnnxBuilder *builder, const char *const *parts, size_t count, int axis)
{
    if (count == 1)
        return parts[0];
    const char *result = onnx_apply(builder, "Concat", parts, count);
    onnx_set_integer(builder, "axis", axis);
    return result;
}

static const char *extent_of(Translation *translation, int extent)
{
    OnnxBuilder *builder = translation->builder;
    if (extent != ROWS)
        return ONNX_INTEGERS(builder, extent);
    if (!translation->row_count) {
        translation->row_count = ONNX(builder, "Shape", translation->columns[0]);
        onnx_set_integer(builder, "end", 1);
    }
    return translation->row_count;
}

static const char *expand(Translation *translation, const char *x, int units, int rows)
{
    OnnxBuilder *builder = translation->builder;
    const char *extents[2];
    extents[0] = extent_of(translation, rows);
    extents[1] = extent_of(translation, units);
    return ONNX(builder, "Expand", x, join(builder, extents, 2, 0));
}

/* Units of a concatenation come straight from its parts. */
static const char *units_of_parts(Translation *translation, const Node *node, int first, int count)
{
    LIST(const char *) parts = {0};
    for (int k = 0; count > 0; k++) {
        int width = node->args[k]->extent[0];
        if (first >= width) {
            first -= width;
            continue;
        }
        int taken = count < width - first ? count : width - first;
        const char *part = translate_units(translation, node->args[k], first, taken);
        LIST_PUSH(translation->arena, parts, part);
        count -= taken;
        first = 0;
    }
    return join(translation->builder, parts.items, parts.count, 1);
}

const char *translate_units(Translation *translation, const Node *node, int first, int count)
{
    OnnxBuilder *builder = translation->builder;
    if (count == node->extent[0])
        return translate(translation, node, node->type);
    if (node->kind == NODE_INPUT)
        return join(builder, translation->columns + first, (size_t)count, 1);
    if (node->kind == NODE_CONCAT)
        return units_of_parts(translation, node, first, count);
    return ONNX(builder, "Slice", translate(translation, node, node->type),
                ONNX_INTEGERS(builder, first), ONNX_INTEGERS(builder, first + count),
                ONNX_INTEGERS(builder, 1));
}

/* Any number, NaN too, as a position among `count`: ONNX fails on one that is out of range. */
static const char *position(Translation *translation, const Node *index, int count)
{
    OnnxBuilder *builder = translation->builder;
    const char *whole = onnx_cast(builder, translate(translation, index, index->type), ONNX_INT64);
    return ONNX(builder, "Clip", whole, onnx_scalar(builder, ONNX_INT64, 0),
                onnx_scalar(builder, ONNX_INT64, count - 1));
}

static const char *reshape(OnnxBuilder *builder, const char *x, int rows, int units)
{
    return ONNX(builder, "Reshape", x, ONNX_INTEGERS(builder, rows, units));
}

/* GatherElements, which takes many elements at once, is several times as quick as Gather. */
static const char *lookup(Translation *translation, const Node *node)
{
    OnnxBuilder *builder = translation->builder;
    const Node *table = node->args[0];
    const Node *index = node->args[1];
    const char *entries = operand(translation, node, 0);
    const char *positions = position(translation, index, table->extent[0]);
    bool shared = table->extent[1] == 1;
    if (shared)
        positions = reshape(builder, positions, 1, -1);
    else if (index->extent[1] == 1)
        positions = expand(translation, positions, index->extent[0], table->extent[1]);
    const char *result = ONNX(builder, "GatherElements", entries, positions);
    onnx_set_integer(builder, "axis", 1);
    return shared ? reshape(builder, result, -1, node->extent[0]) : result;
}

/* Either the rows are spelt out and multiplied, or their weights are picked out and summed:
 * whichever takes less room. */
static const char *gather(Translation *translation, const Node *node)
{
    OnnxBuilder *builder = translation->builder;
    int width = node->args[0]->extent[1];
    const char *weights = operand(translation, node, 0);
    const char *positions = position(translation, node->args[1], width);
    const char *values = operand(translation, node, 2);
    if (width <= (int64_t)node->args[1]->extent[0] * node->extent[0]) {
        const char *zero = onnx_scalar(builder, onnx_type(node->type), 0);
        const char *zeros = expand(translation, zero, width, node->extent[1]);
        const char *rows = ONNX(builder, "ScatterElements", zeros, positions, values);
        onnx_set_integer(builder, "axis", 1);
        onnx_set_string(builder, "reduction", "add");
        return ONNX(builder, "MatMul", rows, weights);
    }
    const char *middle = ONNX_INTEGERS(builder, 1);
    const char *picked = ONNX(builder, "Gather", weights, positions);
    const char *sums = ONNX(builder, "MatMul", ONNX(builder, "Unsqueeze", values, middle), picked);
    return ONNX(builder, "Squeeze", sums, middle);
}

static const char *translate_primitive(Translation *translation, const Node *node)
{
    OnnxBuilder *builder = translation->builder;
    const char *result = NULL;
    switch (node->kind) {
    case NODE_TENSOR:
        return onnx_tensor(builder, node->tensor);
    case NODE_INPUT:
        return join(builder, translation->columns, (size_t)node->extent[0], 1);
    case NODE_MAP:
        return translate_map(translation, node);
    case NODE_BROADCAST:
        return expand(translation, operand(translation, node, 0), node->extent[0], node->extent[1]);
    case NODE_DETACH:
        return operand(translation, node, 0);
    case NODE_CAST:
        return onnx_cast(builder, operand(translation, node, 0), onnx_type(node->type));
    case NODE_LOOKUP:
        return lookup(translation, node);
    case NODE_MATMUL:
        result = operand(translation, node, 1);
        return ONNX(builder, "MatMul", result, operand(translation, node, 0));
    case NODE_SUM:
        result = operand(translation, node, 0);
        return ONNX(builder, "ReduceSum", result, ONNX_INTEGERS(builder, 1 - node->index));
    case NODE_MAX:
        result = ONNX(builder, "ReduceMax", operand(translation, node, 0));
        onnx_set_list_of_one(builder, "axes", 1 - node->index);
        return result;
    case NODE_GATHER:
        return gather(translation, node);
    case NODE_SLICE:
        return translate_units(translation, node->args[0], node->index, node->extent[0]);
    case NODE_TRANSPOSE:
        return ONNX(builder, "Transpose", operand(translation, node, 0));
    case NODE_CONCAT:
        return units_of_parts(translation, node, 0, node->extent[0]);
    case NODE_NUMBER:  /* has no type of its own */
    case NODE_RANDOM:  /* only training draws, */
    case NODE_SCATTER: /* or sums over rows */
        break;
    }
    assert(!"a prediction has no such node");
    return result;
}

const char *translate(Translation *translation, const Node *node, ElementType type)
{
    if (node->kind == NODE_NUMBER)
        return onnx_scalar(translation->builder, onnx_type(type), node->number);
    NodeFacts *facts = &translation->facts[node->id];
    if (!facts->value)
        facts->value = translate_idiom(translation, node);
    if (!facts->value)
        facts->value = translate_primitive(translation, node);
    return facts->value;
}
