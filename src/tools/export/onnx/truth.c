/* Conditions.  A graph keeps them as numbers, and ONNX as booleans, which are far quicker there.
 * A row's fault code is only asked whether it is 0, so all of its arithmetic becomes logic. */
#include <math.h>

#include "tools/export/onnx/graph.h"

static bool is_count(const Translation *translation, const Node *node)
{
    return translation->facts[node->id].is_count;
}

static bool is_whole(double value)
{
    return value >= 0 && value <= INT32_MAX && value == floor(value);
}

static bool is_comparison(const Node *node)
{
    return node_is_map(node, OP_LESS) || node_is_map(node, OP_AT_MOST) ||
           node_is_map(node, OP_EQUAL);
}

bool holds_counts(const Translation *translation, const Node *node)
{
    if (node->kind == NODE_NUMBER)
        return is_whole(node->number);
    if (node->kind == NODE_TENSOR) {
        bool whole = node->extent[1] == 1;
        for (int unit = 0; whole && unit < node->extent[0]; unit++)
            whole = is_whole(tensor_get(node->tensor, unit, 0));
        return whole;
    }
    if (node_is_map(node, OP_SELECT))
        return is_count(translation, node->args[1]) && is_count(translation, node->args[2]);
    if (node_is_map(node, OP_ADD) || node_is_map(node, OP_MUL))
        return is_count(translation, node->args[0]) && is_count(translation, node->args[1]);
    if (node->kind == NODE_MAX || node->kind == NODE_BROADCAST)
        return is_count(translation, node->args[0]);
    return is_comparison(node);
}

static Truth negation(Truth truth)
{
    return (Truth){truth.name, !truth.negated};
}

static const char *spelt_out(OnnxBuilder *builder, Truth truth)
{
    return truth.negated ? ONNX(builder, "Not", truth.name) : truth.name;
}

static Truth either(OnnxBuilder *builder, Truth a, Truth b)
{
    if (a.negated && b.negated)
        return (Truth){ONNX(builder, "And", a.name, b.name), true};
    return (Truth){ONNX(builder, "Or", spelt_out(builder, a), spelt_out(builder, b)), false};
}

static Truth both(OnnxBuilder *builder, Truth a, Truth b)
{
    return negation(either(builder, negation(a), negation(b)));
}

const char *translate_choice(OnnxBuilder *builder, Truth truth, const char *yes, const char *no)
{
    return ONNX(builder, "Where", truth.name, truth.negated ? no : yes, truth.negated ? yes : no);
}

const char *truth_as_number(OnnxBuilder *builder, Truth truth, OnnxType type)
{
    return onnx_cast(builder, spelt_out(builder, truth), type);
}

static Truth comparison(Translation *translation, const Node *node)
{
    OnnxBuilder *builder = translation->builder;
    if (node->op == OP_EQUAL && node_is_number(node->args[1], 0))
        return negation(translate_truth(translation, node->args[0]));
    const char *a = translate(translation, node->args[0], node->type);
    if (node->op == OP_EQUAL && node->args[0] == node->args[1])
        return (Truth){ONNX(builder, "IsNaN", a), true};
    const char *b = translate(translation, node->args[1], node->type);
    const char *op = node->op == OP_LESS ? "Less" : node->op == OP_EQUAL ? "Equal" : "LessOrEqual";
    return (Truth){ONNX(builder, op, a, b), false};
}

/* Whether any unit is true.  A product with ones is the quickest way to count them. */
static Truth any_unit(Translation *translation, const Node *node)
{
    OnnxBuilder *builder = translation->builder;
    int units = node->extent[0];
    Truth each = translate_truth(translation, node);
    const char *ones = ONNX(builder, "Expand", onnx_scalar(builder, ONNX_FLOAT, 1),
                            ONNX_INTEGERS(builder, units, 1));
    const char *count = ONNX(builder, "MatMul", onnx_cast(builder, each.name, ONNX_FLOAT), ones);
    const char *none = onnx_scalar(builder, ONNX_FLOAT, each.negated ? units : 0);
    return (Truth){ONNX(builder, "Equal", count, none), true};
}

static bool is_first_of_two(const Node *node)
{
    return node_is_map(node, OP_SELECT) && node->args[0] == node->args[1] &&
           node->args[2]->kind != NODE_NUMBER;
}

/* `a ? a : b`.  These form chains as long as a program, so `a` is followed without recursion. */
static Truth first_of_two(Translation *translation, const Node *node)
{
    Truth truth = translate_truth(translation, node->args[2]);
    for (node = node->args[0]; is_first_of_two(node); node = node->args[0])
        truth = either(translation->builder, truth, translate_truth(translation, node->args[2]));
    return either(translation->builder, truth, translate_truth(translation, node));
}

/* The truth of `a` joined to that of `b`, either of which may be a number other than 0. */
static Truth conjunction(Translation *translation, const Node *a, const Node *b)
{
    if (a->kind == NODE_NUMBER || b->kind == NODE_NUMBER)
        return translate_truth(translation, a->kind == NODE_NUMBER ? b : a);
    Truth first = translate_truth(translation, a);
    return both(translation->builder, first, translate_truth(translation, b));
}

/* The truth of a node that holds counts, from its operands' truths; no name if there is no way. */
static Truth logic(Translation *translation, const Node *node)
{
    Node *const *args = node->args;
    if (is_comparison(node))
        return comparison(translation, node);
    if (node->kind == NODE_MAX && node->index == 0)
        return any_unit(translation, args[0]);
    if (is_first_of_two(node))
        return first_of_two(translation, node);
    if (node_is_map(node, OP_MUL) && !node_is_number(args[0], 0) && !node_is_number(args[1], 0))
        return conjunction(translation, args[0], args[1]);
    if (node_is_map(node, OP_SELECT) && (args[2] == args[0] || node_is_number(args[2], 0))) {
        bool follows = node_is_map(args[1], OP_ADD) && args[1]->args[0] == args[0] &&
                       node_has_shape(args[0], node->extent);
        if (follows)
            return translate_truth(translation, args[0]);
        if (!node_is_number(args[1], 0))
            return conjunction(translation, args[0], args[1]);
    }
    return (Truth){0};
}

Truth translate_truth(Translation *translation, const Node *node)
{
    NodeFacts *facts = &translation->facts[node->id];
    if (!facts->truth.name && facts->is_count)
        facts->truth = logic(translation, node);
    if (!facts->truth.name) {
        const char *value = translate(translation, node, node->type);
        const char *zero = onnx_scalar(translation->builder, onnx_type(node->type), 0);
        facts->truth = (Truth){ONNX(translation->builder, "Equal", value, zero), true};
    }
    return facts->truth;
}
