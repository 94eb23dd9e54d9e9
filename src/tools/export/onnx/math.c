/* The scalar operations.  ONNX has no `log1p` or `expm1`, and runtimes lack `cos`, `atan` and `erf`
 * in double precision, so those are built from the others, to nearly the last digit. */
#include <assert.h>
#include <math.h>

#include "tools/export/onnx/graph.h"

/* Arithmetic in one type. */
typedef struct {
    OnnxBuilder *builder;
    OnnxType type;
} Math;

static const char *number(Math math, double value)
{
    return onnx_scalar(math.builder, math.type, value);
}

static const char *unary(Math math, const char *op, const char *x)
{
    return ONNX(math.builder, op, x);
}

static const char *binary(Math math, const char *op, const char *a, const char *b)
{
    return ONNX(math.builder, op, a, b);
}

static const char *with_number(Math math, const char *op, const char *x, double value)
{
    return binary(math, op, x, number(math, value));
}

/* `value` where the condition holds, and `x` elsewhere. */
static const char *unless(Math math, const char *condition, double value, const char *x)
{
    return ONNX(math.builder, "Where", condition, number(math, value), x);
}

/* Unlike Clip, this is sure to keep a NaN. */
static const char *bounded(Math math, const char *x, double limit)
{
    x = unless(math, with_number(math, "Greater", x, limit), limit, x);
    return unless(math, with_number(math, "Less", x, -limit), -limit, x);
}

/* tanh(x / 2) * (e^x + 1) */
static const char *exp_minus_one(Math math, const char *x)
{
    const char *ratio = unary(math, "Tanh", with_number(math, "Mul", x, 0.5));
    return binary(math, "Mul", ratio, with_number(math, "Add", unary(math, "Exp", x), 1));
}

/* The ratio undoes the rounding of 1 + x. */
static const char *log_of_one_plus(Math math, const char *x)
{
    const char *sum = with_number(math, "Add", x, 1);
    const char *rounded = with_number(math, "Sub", sum, 1);
    const char *exact = binary(math, "Equal", x, rounded);
    const char *ratio = unless(math, exact, 1, binary(math, "Div", x, rounded));
    const char *y = binary(math, "Mul", unary(math, "Log", sum), ratio);
    return ONNX(math.builder, "Where", with_number(math, "Equal", sum, 1), x, y);
}

/* Unlike a runtime's Sigmoid, this keeps the digits of a small result. */
static const char *logistic(Math math, const char *x)
{
    const char *odds = unary(math, "Exp", unary(math, "Neg", x));
    return unary(math, "Reciprocal", with_number(math, "Add", odds, 1));
}

/* 1 - 2 sin^2(x / 2), which unlike sin(x + pi / 2) does not round a large x. */
static const char *cosine(Math math, const char *x)
{
    const char *sine = unary(math, "Sin", with_number(math, "Mul", x, 0.5));
    const char *square = binary(math, "Mul", sine, sine);
    return with_number(math, "Add", with_number(math, "Mul", square, -2), 1);
}

/* The angle y in single precision, plus the tangent of what it lacks:
 * (x cos y - sin y) / (cos y + x sin y). */
static const char *arc_tangent(Math math, const char *x)
{
    x = bounded(math, x, 1e18);
    const char *rough = unary(math, "Atan", onnx_cast(math.builder, x, ONNX_FLOAT));
    const char *y = onnx_cast(math.builder, rough, math.type);
    const char *sine = unary(math, "Sin", y);
    const char *cos = cosine(math, y);
    const char *across = binary(math, "Sub", binary(math, "Mul", x, cos), sine);
    const char *along = binary(math, "Add", cos, binary(math, "Mul", x, sine));
    return binary(math, "Add", y, binary(math, "Div", across, along));
}

/* erf x is 2 / pi times the integral of e^(-t^2) sin(2 x t) / t over t > 0.  The trapezoid rule
 * with step h misses that by erfc(pi / h - |x|), and erfc 6 is below the last digit. */
static const char *error_function(Math math, const char *x)
{
    enum { REACH = 6, TERMS = 23 };
    const double step = M_PI / (2 * REACH);
    double frequencies[TERMS];
    double weights[TERMS];
    for (int n = 1; n <= TERMS; n++) {
        frequencies[n - 1] = 2 * n * step;
        weights[n - 1] = M_2_PI * exp(-n * step * n * step) / n;
    }
    x = bounded(math, x, REACH);
    const char *angles = binary(math, "Unsqueeze", x, ONNX_INTEGERS(math.builder, 2));
    angles = binary(math, "Mul", angles, onnx_vector(math.builder, math.type, frequencies, TERMS));
    const char *sines = unary(math, "Sin", angles);
    const char *sum =
        binary(math, "MatMul", sines, onnx_vector(math.builder, math.type, weights, TERMS));
    return binary(math, "Add", sum, with_number(math, "Mul", x, M_2_PI * step));
}

/* Needs: an operation on numbers, not on truths. */
static const char *arithmetic(Math math, Op op, const char *a, const char *b)
{
    bool single = math.type == ONNX_FLOAT;
    switch (op) {
    case OP_ADD:
        return binary(math, "Add", a, b);
    case OP_SUB:
        return binary(math, "Sub", a, b);
    case OP_MUL:
        return binary(math, "Mul", a, b);
    case OP_DIV:
        return binary(math, "Div", a, b);
    case OP_POW:
        return binary(math, "Pow", a, b);
    case OP_NEG:
        return unary(math, "Neg", a);
    case OP_ABS:
        return unary(math, "Abs", a);
    case OP_SQRT:
        return unary(math, "Sqrt", a);
    case OP_FLOOR:
        return unary(math, "Floor", a);
    case OP_EXP:
        return unary(math, "Exp", a);
    case OP_LOG:
        return unary(math, "Log", a);
    case OP_TANH:
        return unary(math, "Tanh", a);
    case OP_SIN:
        return unary(math, "Sin", a);
    case OP_EXPM1:
        return exp_minus_one(math, a);
    case OP_LOG1P:
        return log_of_one_plus(math, a);
    case OP_SIGMOID:
        return logistic(math, a);
    case OP_COS:
        return single ? unary(math, "Cos", a) : cosine(math, a);
    case OP_ATAN:
        return single ? unary(math, "Atan", a) : arc_tangent(math, a);
    case OP_ERF:
        return single ? unary(math, "Erf", a) : error_function(math, a);
    case OP_LESS:
    case OP_AT_MOST:
    case OP_EQUAL:
    case OP_SELECT:
    case OP_POWER_OF_TWO: /* these two are in plans, never in graphs */
    case OP_EXPONENT:
        break;
    }
    assert(!"the operation is no arithmetic of a graph");
    return NULL;
}

const char *translate_map(Translation *translation, const Node *node)
{
    Math math = {translation->builder, onnx_type(node->type)};
    if (node->op == OP_LESS || node->op == OP_AT_MOST || node->op == OP_EQUAL)
        return truth_as_number(math.builder, translate_truth(translation, node), math.type);

    bool chooses = node->op == OP_SELECT;
    const char *args[3] = {0};
    for (int k = chooses; k < node->arg_count; k++)
        args[k] = translate(translation, node->args[k], node->type);
    if (chooses)
        return translate_choice(math.builder, translate_truth(translation, node->args[0]), args[1],
                                args[2]);
    return arithmetic(math, node->op, args[0], args[1]);
}
