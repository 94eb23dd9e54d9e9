/* A graph keeps conditions as numbers, and ONNX as booleans, which are far quicker there.  So a
 * node has two translations, which draw on each other: its value, and whether that is not 0. */
#include "tools/export/onnx/translate.h"

#include <assert.h>
#include <math.h>

#include "tools/export/onnx/math.h"

/* A value of booleans, in its node's shape. */
typedef struct {
    const char *name;
    bool negated;
} OnnxCondition;

typedef struct {
    const char *value;       /* NULL until it is asked for */
    OnnxCondition condition; /* the same */
    bool is_count;           /* it counts conditions that hold, so it is whole and never negative */
    bool is_hidden;          /* it goes on into a product, where only absolute errors matter */
} OnnxNodeFacts;

struct OnnxTranslator {
    Arena *arena;
    OnnxBuilder *builder;
    const char *const *columns;
    const char *row_count;
    OnnxNodeFacts *facts; /* by node */
};

static const char *value_of(OnnxTranslator *it, const Node *node);
static OnnxCondition condition_of(OnnxTranslator *it, const Node *node);

static bool is_comparison(const Node *node)
{
    return node_is_map(node, OP_LESS) || node_is_map(node, OP_AT_MOST) ||
           node_is_map(node, OP_EQUAL);
}

static bool is_count(const Node *node, const OnnxNodeFacts *facts)
{
    if (node_is_map(node, OP_SELECT))
        return facts[node->args[1]->id].is_count && facts[node->args[2]->id].is_count;
    if (node_is_map(node, OP_ADD) || node_is_map(node, OP_MUL))
        return facts[node->args[0]->id].is_count && facts[node->args[1]->id].is_count;
    if (node->kind == NODE_MAX || node->kind == NODE_BROADCAST)
        return facts[node->args[0]->id].is_count;
    return is_comparison(node) || node_is_number(node, 0) || node_is_number(node, 1);
}

OnnxTranslator *onnx_translator_new(const Graph *graph, OnnxBuilder *builder,
                                    const char *const *columns)
{
    OnnxNodeFacts *facts = ARENA_ARRAY(graph->arena, OnnxNodeFacts, graph->nodes.count);
    for (size_t i = 0; i < graph->nodes.count; i++)
        facts[i].is_count = is_count(graph->nodes.items[i], facts);
    for (size_t i = graph->nodes.count; i-- > 0;) {
        const Node *node = graph->nodes.items[i];
        bool magnifies = node_is_map(node, OP_LOG) || node_is_map(node, OP_DIV) ||
                         node_is_map(node, OP_POW) || node_is_map(node, OP_SQRT);
        for (int k = 0; k < node->arg_count; k++)
            facts[node->args[k]->id].is_hidden |=
                node->kind == NODE_MATMUL || (facts[i].is_hidden && !magnifies);
    }
    OnnxTranslator it = {graph->arena, builder, columns, .facts = facts};
    return ARENA_COPY(graph->arena, OnnxTranslator, &it, 1);
}

/* A bare number takes the type of the node that uses it. */
static const char *operand(OnnxTranslator *it, const Node *node, int k)
{
    const Node *x = node->args[k];
    return x->kind == NODE_NUMBER ? onnx_scalar(it->builder, onnx_type(node->type), x->number)
                                  : value_of(it, x);
}

/* Conditions */

static OnnxCondition negation(OnnxCondition test)
{
    return (OnnxCondition){test.name, !test.negated};
}

static const char *as_booleans(OnnxBuilder *builder, OnnxCondition test)
{
    return test.negated ? ONNX(builder, "Not", test.name) : test.name;
}

static OnnxCondition either(OnnxBuilder *builder, OnnxCondition a, OnnxCondition b)
{
    if (a.negated && b.negated)
        return (OnnxCondition){ONNX(builder, "And", a.name, b.name), true};
    return (OnnxCondition){ONNX(builder, "Or", as_booleans(builder, a), as_booleans(builder, b)),
                           false};
}

static OnnxCondition comparison(OnnxTranslator *it, const Node *node)
{
    if (node->op == OP_EQUAL && node_is_number(node->args[1], 0))
        return negation(condition_of(it, node->args[0]));
    const char *a = operand(it, node, 0);
    if (node->op == OP_EQUAL && node->args[0] == node->args[1])
        return (OnnxCondition){ONNX(it->builder, "IsNaN", a), true};
    const char *op = node->op == OP_LESS ? "Less" : node->op == OP_EQUAL ? "Equal" : "LessOrEqual";
    return (OnnxCondition){ONNX(it->builder, op, a, operand(it, node, 1)), false};
}

/* Whether any unit is true.  A product with ones is the quickest way to count them. */
static OnnxCondition any_unit(OnnxTranslator *it, const Node *node)
{
    OnnxBuilder *builder = it->builder;
    int units = node->extent[0];
    OnnxCondition each = condition_of(it, node);
    const char *ones = ONNX(builder, "Expand", onnx_scalar(builder, ONNX_FLOAT, 1),
                            ONNX_INTEGERS(builder, units, 1));
    const char *count = ONNX(builder, "MatMul", onnx_cast(builder, each.name, ONNX_FLOAT), ones);
    const char *none = onnx_scalar(builder, ONNX_FLOAT, each.negated ? units : 0);
    return (OnnxCondition){ONNX(builder, "Equal", count, none), true};
}

static bool is_disjunction(const Node *node)
{
    return node_is_map(node, OP_SELECT) && node->args[0] == node->args[1] &&
           node->args[2]->kind != NODE_NUMBER;
}

/* `a ? a : b`.  These form chains as long as a program, so `a` is followed without recursion. */
static OnnxCondition disjunction(OnnxTranslator *it, const Node *node)
{
    OnnxCondition test = condition_of(it, node->args[2]);
    for (node = node->args[0]; is_disjunction(node); node = node->args[0])
        test = either(it->builder, test, condition_of(it, node->args[2]));
    return either(it->builder, test, condition_of(it, node));
}

/* Whether neither is 0.  Needs: that neither is the bare number 0. */
static OnnxCondition conjunction(OnnxTranslator *it, const Node *a, const Node *b)
{
    if (a->kind == NODE_NUMBER || b->kind == NODE_NUMBER)
        return condition_of(it, a->kind == NODE_NUMBER ? b : a);
    OnnxCondition not_a = negation(condition_of(it, a));
    return negation(either(it->builder, not_a, negation(condition_of(it, b))));
}

static OnnxCondition translate_condition(OnnxTranslator *it, const Node *node)
{
    Node *const *args = node->args;
    if (it->facts[node->id].is_count) {
        if (is_comparison(node))
            return comparison(it, node);
        if (node->kind == NODE_MAX && node->index == 0)
            return any_unit(it, args[0]);
        if (is_disjunction(node))
            return disjunction(it, node);
        bool needs_both = node_is_map(node, OP_MUL) ||
                          (node_is_map(node, OP_SELECT) && node_is_number(args[2], 0));
        if (needs_both && !node_is_number(args[0], 0) && !node_is_number(args[1], 0))
            return conjunction(it, args[0], args[1]);
    }
    const char *value = value_of(it, node);
    const char *zero = onnx_scalar(it->builder, onnx_type(node->type), 0);
    return (OnnxCondition){ONNX(it->builder, "Equal", value, zero), true};
}

static OnnxCondition condition_of(OnnxTranslator *it, const Node *node)
{
    OnnxCondition *known = &it->facts[node->id].condition;
    if (!known->name)
        *known = translate_condition(it, node);
    return *known;
}

const char *translate_select(OnnxTranslator *it, const Node *condition, const char *yes,
                             const char *no)
{
    OnnxCondition test = condition_of(it, condition);
    return ONNX(it->builder, "Where", test.name, test.negated ? no : yes, test.negated ? yes : no);
}

/* Primitives */

static const char *join(OnnxBuilder *builder, const char *const *parts, size_t count, int axis)
{
    if (count == 1)
        return parts[0];
    return onnx_with_integer(builder, onnx_apply(builder, "Concat", parts, count), "axis", axis);
}

static const char *extent_of(OnnxTranslator *it, int extent)
{
    if (extent != ROWS)
        return ONNX_INTEGERS(it->builder, extent);
    if (!it->row_count)
        it->row_count =
            onnx_with_integer(it->builder, ONNX(it->builder, "Shape", it->columns[0]), "end", 1);
    return it->row_count;
}

static const char *expand(OnnxTranslator *it, const char *x, int units, int rows)
{
    const char *extents[2] = {extent_of(it, rows)};
    extents[1] = extent_of(it, units);
    return ONNX(it->builder, "Expand", x, join(it->builder, extents, 2, 0));
}

/* Units of a concatenation come straight from its parts. */
static const char *units_of_parts(OnnxTranslator *it, const Node *node, int first, int count)
{
    LIST(const char *) parts = {0};
    for (int k = 0; count > 0; k++) {
        int width = node->args[k]->extent[0];
        if (first >= width) {
            first -= width;
            continue;
        }
        int taken = count < width - first ? count : width - first;
        const char *part = translate_units(it, node->args[k], first, taken);
        LIST_PUSH(it->arena, parts, part);
        count -= taken;
        first = 0;
    }
    return join(it->builder, parts.items, parts.count, 1);
}

const char *translate_units(OnnxTranslator *it, const Node *node, int first, int count)
{
    OnnxBuilder *builder = it->builder;
    if (count == node->extent[0])
        return value_of(it, node);
    if (node->kind == NODE_INPUT)
        return join(builder, it->columns + first, (size_t)count, 1);
    if (node->kind == NODE_CONCAT)
        return units_of_parts(it, node, first, count);
    return ONNX(builder, "Slice", value_of(it, node), ONNX_INTEGERS(builder, first),
                ONNX_INTEGERS(builder, first + count), ONNX_INTEGERS(builder, 1));
}

/* Any number, NaN too, as a position among `count`: ONNX fails on one that is out of range. */
static const char *position(OnnxTranslator *it, const Node *index, int count)
{
    OnnxBuilder *builder = it->builder;
    const char *whole = onnx_cast(builder, value_of(it, index), ONNX_INT64);
    return ONNX(builder, "Clip", whole, onnx_scalar(builder, ONNX_INT64, 0),
                onnx_scalar(builder, ONNX_INT64, count - 1));
}

static const char *reshape(OnnxBuilder *builder, const char *x, int rows, int units)
{
    return ONNX(builder, "Reshape", x, ONNX_INTEGERS(builder, rows, units));
}

/* GatherElements, which takes many elements at once, is several times as quick as Gather. */
static const char *lookup(OnnxTranslator *it, const Node *node)
{
    OnnxBuilder *builder = it->builder;
    const Node *table = node->args[0];
    const Node *index = node->args[1];
    const char *entries = operand(it, node, 0);
    const char *positions = position(it, index, table->extent[0]);
    bool shared = table->extent[1] == 1;
    if (shared)
        positions = reshape(builder, positions, 1, -1);
    else if (index->extent[1] == 1)
        positions = expand(it, positions, index->extent[0], table->extent[1]);
    const char *result = ONNX(builder, "GatherElements", entries, positions);
    onnx_with_integer(builder, result, "axis", 1);
    return shared ? reshape(builder, result, -1, node->extent[0]) : result;
}

/* Either the rows are expanded and multiplied, or their weights are picked out and summed:
 * whichever takes less room. */
static const char *gather(OnnxTranslator *it, const Node *node)
{
    OnnxBuilder *builder = it->builder;
    int width = node->args[0]->extent[1];
    const char *weights = operand(it, node, 0);
    const char *positions = position(it, node->args[1], width);
    const char *values = operand(it, node, 2);
    if (width <= (int64_t)node->args[1]->extent[0] * node->extent[0]) {
        const char *zero = onnx_scalar(builder, onnx_type(node->type), 0);
        const char *zeros = expand(it, zero, width, node->extent[1]);
        const char *rows = ONNX(builder, "ScatterElements", zeros, positions, values);
        onnx_with_integer(builder, rows, "axis", 1);
        onnx_with_text(builder, rows, "reduction", "add");
        return ONNX(builder, "MatMul", rows, weights);
    }
    const char *middle = ONNX_INTEGERS(builder, 1);
    const char *picked = ONNX(builder, "Gather", weights, positions);
    const char *sums = ONNX(builder, "MatMul", ONNX(builder, "Unsqueeze", values, middle), picked);
    return ONNX(builder, "Squeeze", sums, middle);
}

static const char *translate_map(OnnxTranslator *it, const Node *node)
{
    OnnxMath math = {it->builder, onnx_type(node->type)};
    if (is_comparison(node))
        return onnx_cast(math.builder, as_booleans(math.builder, condition_of(it, node)),
                         math.type);
    bool selects = node->op == OP_SELECT;
    const char *args[3] = {0};
    for (int k = selects; k < node->arg_count; k++)
        args[k] = operand(it, node, k);
    return selects ? translate_select(it, node->args[0], args[1], args[2])
                   : onnx_arithmetic(math, node->op, args[0], args[1]);
}

static const char *translate_primitive(OnnxTranslator *it, const Node *node)
{
    OnnxBuilder *builder = it->builder;
    const char *result = NULL;
    switch (node->kind) {
    case NODE_NUMBER:
        return onnx_scalar(builder, onnx_type(node->type), node->number);
    case NODE_TENSOR:
        return onnx_tensor(builder, node->tensor);
    case NODE_INPUT:
        return join(builder, it->columns, (size_t)node->extent[0], 1);
    case NODE_MAP:
        return translate_map(it, node);
    case NODE_BROADCAST:
        return expand(it, operand(it, node, 0), node->extent[0], node->extent[1]);
    case NODE_DETACH:
        return operand(it, node, 0);
    case NODE_CAST:
        return onnx_cast(builder, operand(it, node, 0), onnx_type(node->type));
    case NODE_LOOKUP:
        return lookup(it, node);
    case NODE_MATMUL:
        result = operand(it, node, 1);
        return ONNX(builder, "MatMul", result, operand(it, node, 0));
    case NODE_SUM:
        result = operand(it, node, 0);
        return ONNX(builder, "ReduceSum", result, ONNX_INTEGERS(builder, 1 - node->index));
    case NODE_MAX:
        result = ONNX(builder, "ReduceMax", operand(it, node, 0));
        return onnx_with_list(builder, result, "axes", 1 - node->index);
    case NODE_GATHER:
        return gather(it, node);
    case NODE_SLICE:
        return translate_units(it, node->args[0], node->index, node->extent[0]);
    case NODE_TRANSPOSE:
        return ONNX(builder, "Transpose", operand(it, node, 0));
    case NODE_CONCAT:
        return units_of_parts(it, node, 0, node->extent[0]);
    case NODE_RANDOM:  /* only training draws, */
    case NODE_SCATTER: /* or sums over rows */
        break;
    }
    assert(!"a prediction has no such node");
    return result;
}

/* Idioms: small patterns of primitives that runtimes have one fast operator for.  Each function
 * gives NULL unless the node has its pattern. */

static const char *apply(OnnxTranslator *it, const char *op, const Node *x)
{
    return ONNX(it->builder, op, value_of(it, x));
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
static const char *affine(OnnxTranslator *it, const Node *node)
{
    const Node *product = node->args[0];
    if (product->kind != NODE_MATMUL || node->args[1]->kind != NODE_TENSOR ||
        !node_has_shape(product, node->extent))
        return NULL;
    const char *x = operand(it, product, 1);
    const char *weights = operand(it, product, 0);
    return ONNX(it->builder, "Gemm", x, weights, operand(it, node, 1));
}

/* 0 < x ? x : 0, or a multiple of x or of e^x - 1 */
static const char *rectifier(OnnxTranslator *it, const Node *node)
{
    const Node *condition = node->args[0];
    const Node *x = node->args[1];
    if (!node_is_map(condition, OP_LESS) || !node_is_number(condition->args[0], 0) ||
        condition->args[1] != x)
        return NULL;
    if (node_is_number(node->args[2], 0))
        return apply(it, "Relu", x);

    const Node *below;
    double alpha = factor_of(node->args[2], &below);
    bool curved = node_is_map(below, OP_EXPM1) && below->args[0] == x;
    if (below != x && !(curved && it->facts[node->id].is_hidden))
        return NULL;
    const char *result = apply(it, curved ? "Elu" : "LeakyRelu", x);
    return onnx_with_float(it->builder, result, "alpha", (float)alpha);
}

/* erf(x * sqrt(1 / 2)), as the division by which runtimes know a GELU */
static const char *normal_integral(OnnxTranslator *it, const Node *node)
{
    const Node *x;
    if (factor_of(node->args[0], &x) != M_SQRT1_2)
        return NULL;
    const char *value = value_of(it, x);
    value = ONNX(it->builder, "Div", value, onnx_scalar(it->builder, ONNX_FLOAT, M_SQRT2));
    return ONNX(it->builder, "Erf", value);
}

/* e / sum(e), where e is exp(x - largest(x)) */
static const char *softmax(OnnxTranslator *it, const Node *node)
{
    const Node *odds = node->args[0];
    if (!node_is_map(odds, OP_EXP) || reduced(node->args[1], NODE_SUM) != odds)
        return NULL;
    const Node *shifted = odds->args[0];
    const Node *x = node_is_map(shifted, OP_SUB) ? reduced(shifted->args[1], NODE_MAX) : NULL;
    return x && x == shifted->args[0] ? apply(it, "Softmax", x) : NULL;
}

/* n - 0, n - 1 and so on, for n units */
static bool is_countdown(const Node *node)
{
    int units = node->extent[0];
    bool counts = node->kind == NODE_TENSOR && node->extent[1] == 1;
    for (int unit = 0; counts && unit < units; unit++)
        counts = tensor_get(node->tensor, unit, 0) == units - unit;
    return counts;
}

/* n - largest((x == largest(x)) * countdown) */
static const char *argmax(OnnxTranslator *it, const Node *node)
{
    const Node *marks = reduced(node->args[1], NODE_MAX);
    if (!marks || !node_is_number(node->args[0], marks->extent[0]) || !node_is_map(marks, OP_MUL) ||
        !node_is_map(marks->args[0], OP_EQUAL) || !is_countdown(marks->args[1]))
        return NULL;
    const Node *x = reduced(marks->args[0]->args[1], NODE_MAX);
    if (!x || x != marks->args[0]->args[0])
        return NULL;
    const char *position = onnx_with_integer(it->builder, apply(it, "ArgMax", x), "axis", 1);
    return onnx_cast(it->builder, position, onnx_type(node->type));
}

static const char *translate_idiom(OnnxTranslator *it, const Node *node)
{
    if (node->kind != NODE_MAP || node->type != TYPE_F32)
        return NULL;
    switch (node->op) {
    case OP_ADD:
        return affine(it, node);
    case OP_SUB:
        return argmax(it, node);
    case OP_DIV:
        return softmax(it, node);
    case OP_SELECT:
        return rectifier(it, node);
    case OP_ERF:
        return normal_integral(it, node);
    case OP_SIGMOID:
        return it->facts[node->id].is_hidden ? apply(it, "Sigmoid", node->args[0]) : NULL;
    default:
        return NULL;
    }
}

static const char *value_of(OnnxTranslator *it, const Node *node)
{
    const char **known = &it->facts[node->id].value;
    if (!*known)
        *known = translate_idiom(it, node);
    if (!*known)
        *known = translate_primitive(it, node);
    return *known;
}
