/* Small patterns of primitives in, the operators that a runtime has fast kernels for out. */
#include <math.h>

#include "tools/export/onnx/graph.h"

static const char *apply(Translation *translation, const char *op, const Node *x)
{
    return ONNX(translation->builder, op, translate(translation, x, x->type));
}

/* The number that `x` is multiplied by to give `node`, or else 1; and that `x`. */
static double factor_of(const Node *node, const Node **x)
{
    *x = node;
    for (int k = 0; k < 2 && node_is_map(node, OP_MUL); k++) {
        if (node->args[k]->kind == NODE_NUMBER) {
            *x = node->args[1 - k];
            return node->args[k]->number;
        }
    }
    return 1;
}

/* The `x` of the sum or the largest of x's units, or NULL. */
static const Node *reduced(const Node *node, NodeKind kind)
{
    node = node->kind == NODE_DETACH ? node->args[0] : node;
    return node->kind == kind && node->index == 0 ? node->args[0] : NULL;
}

/* weights * x + bias */
static const char *affine(Translation *translation, const Node *node)
{
    const Node *product = node->args[0];
    if (product->kind != NODE_MATMUL || node->args[1]->kind != NODE_TENSOR ||
        !node_has_shape(product, node->extent))
        return NULL;
    const char *x = translate(translation, product->args[1], node->type);
    const char *weights = translate(translation, product->args[0], node->type);
    return ONNX(translation->builder, "Gemm", x, weights,
                translate(translation, node->args[1], node->type));
}

/* 0 < x ? x : 0, or a multiple of x or of e^x - 1 */
static const char *rectifier(Translation *translation, const Node *node)
{
    const Node *condition = node->args[0];
    const Node *x = node->args[1];
    if (!node_is_map(condition, OP_LESS) || !node_is_number(condition->args[0], 0) ||
        condition->args[1] != x)
        return NULL;
    if (node_is_number(node->args[2], 0))
        return apply(translation, "Relu", x);

    const Node *below;
    double alpha = factor_of(node->args[2], &below);
    bool curved = node_is_map(below, OP_EXPM1) && below->args[0] == x;
    if (below != x && !(curved && translation->facts[node->id].is_hidden))
        return NULL;
    const char *result = apply(translation, curved ? "Elu" : "LeakyRelu", x);
    onnx_set_float(translation->builder, "alpha", (float)alpha);
    return result;
}

/* erf(x * sqrt(1 / 2)), as the division by which runtimes know a GELU */
static const char *normal_integral(Translation *translation, const Node *node)
{
    const Node *x;
    if (factor_of(node->args[0], &x) != M_SQRT1_2)
        return NULL;
    OnnxBuilder *builder = translation->builder;
    const char *value = translate(translation, x, node->type);
    return ONNX(builder, "Erf",
                ONNX(builder, "Div", value, onnx_scalar(builder, ONNX_FLOAT, M_SQRT2)));
}

/* e / sum(e), where e is exp(x - largest(x)) */
static const char *softmax(Translation *translation, const Node *node)
{
    const Node *odds = node->args[0];
    if (!node_is_map(odds, OP_EXP) || reduced(node->args[1], NODE_SUM) != odds)
        return NULL;
    const Node *shifted = odds->args[0];
    const Node *x = node_is_map(shifted, OP_SUB) ? reduced(shifted->args[1], NODE_MAX) : NULL;
    return x && x == shifted->args[0] ? apply(translation, "Softmax", x) : NULL;
}

/* n - 0, n - 1 and so on, for n units */
static bool is_countdown(const Node *node)
{
    int units = node->extent[0];
    bool counts = node_is_map(node, OP_SUB) && node_is_number(node->args[0], units) &&
                  node->args[1]->kind == NODE_TENSOR && node->extent[1] == 1;
    for (int unit = 0; counts && unit < units; unit++)
        counts = tensor_get(node->args[1]->tensor, unit, 0) == unit;
    return counts;
}

/* n - largest((x == largest(x)) * countdown) */
static const char *first_largest(Translation *translation, const Node *node)
{
    const Node *marks = reduced(node->args[1], NODE_MAX);
    if (!marks || !node_is_number(node->args[0], marks->extent[0]) || !node_is_map(marks, OP_MUL) ||
        !node_is_map(marks->args[0], OP_EQUAL) || !is_countdown(marks->args[1]))
        return NULL;
    const Node *x = reduced(marks->args[0]->args[1], NODE_MAX);
    if (!x || x != marks->args[0]->args[0])
        return NULL;
    const char *position = apply(translation, "ArgMax", x);
    onnx_set_integer(translation->builder, "axis", 1);
    return onnx_cast(translation->builder, position, onnx_type(node->type));
}

const char *translate_idiom(Translation *translation, const Node *node)
{
    if (node->kind != NODE_MAP || node->type != TYPE_F32)
        return NULL;
    switch (node->op) {
    case OP_ADD:
        return affine(translation, node);
    case OP_SUB:
        return first_largest(translation, node);
    case OP_DIV:
        return softmax(translation, node);
    case OP_SELECT:
        return rectifier(translation, node);
    case OP_ERF:
        return normal_integral(translation, node);
    case OP_SIGMOID:
        return translation->facts[node->id].is_hidden ? apply(translation, "Sigmoid", node->args[0])
                                                      : NULL;
    default:
        return NULL;
    }
}
