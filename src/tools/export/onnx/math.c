/* ONNX has no `log1p` or `expm1`, and runtimes lack `cos`, `atan` and `erf` in double precision, so
 * those are built from the others, to nearly the last digit. */
#include "tools/export/onnx/math.h"

#include <assert.h>
#include <math.h>

static const char *unary(OnnxMath math, const char *op, const char *x)
{
    return ONNX(math.builder, op, x);
}

static const char *binary(OnnxMath math, const char *op, const char *a, const char *b)
{
    return ONNX(math.builder, op, a, b);
}

static const char *with_number(OnnxMath math, const char *op, const char *x, double value)
{
    return binary(math, op, x, onnx_scalar(math.builder, math.type, value));
}

/* `value` where the condition holds, and `x` elsewhere. */
static const char *unless(OnnxMath math, const char *condition, double value, const char *x)
{
    return ONNX(math.builder, "Where", condition, onnx_scalar(math.builder, math.type, value), x);
}

/* Unlike Clip, this is sure to keep a NaN. */
static const char *bounded(OnnxMath math, const char *x, double limit)
{
    x = unless(math, with_number(math, "Greater", x, limit), limit, x);
    return unless(math, with_number(math, "Less", x, -limit), -limit, x);
}

/* tanh(x / 2) * (e^x + 1) */
static const char *exp_minus_one(OnnxMath math, const char *x)
{
    const char *ratio = unary(math, "Tanh", with_number(math, "Mul", x, 0.5));
    return binary(math, "Mul", ratio, with_number(math, "Add", unary(math, "Exp", x), 1));
}

/* The ratio undoes the rounding of 1 + x. */
static const char *log_of_one_plus(OnnxMath math, const char *x)
{
    const char *sum = with_number(math, "Add", x, 1);
    const char *rounded = with_number(math, "Sub", sum, 1);
    const char *exact = binary(math, "Equal", x, rounded);
    const char *ratio = unless(math, exact, 1, binary(math, "Div", x, rounded));
    const char *y = binary(math, "Mul", unary(math, "Log", sum), ratio);
    return ONNX(math.builder, "Where", with_number(math, "Equal", sum, 1), x, y);
}

/* Unlike a runtime's Sigmoid, this keeps the digits of a small result. */
static const char *logistic(OnnxMath math, const char *x)
{
    const char *odds = unary(math, "Exp", unary(math, "Neg", x));
    return unary(math, "Reciprocal", with_number(math, "Add", odds, 1));
}

/* 1 - 2 sin^2(x / 2), which unlike sin(x + pi / 2) does not round a large x. */
static const char *cosine(OnnxMath math, const char *x)
{
    const char *sine = unary(math, "Sin", with_number(math, "Mul", x, 0.5));
    const char *square = binary(math, "Mul", sine, sine);
    return with_number(math, "Add", with_number(math, "Mul", square, -2), 1);
}

/* The angle y in single precision, plus the tangent of what it lacks:
 * (x cos y - sin y) / (cos y + x sin y). */
static const char *arc_tangent(OnnxMath math, const char *x)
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
static const char *error_function(OnnxMath math, const char *x)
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

const char *onnx_arithmetic(OnnxMath math, Op op, const char *a, const char *b)
{
    static const char *const names[] = {
        [OP_ADD] = "Add",     [OP_SUB] = "Sub", [OP_MUL] = "Mul",   [OP_DIV] = "Div",
        [OP_POW] = "Pow",     [OP_NEG] = "Neg", [OP_ABS] = "Abs",   [OP_SQRT] = "Sqrt",
        [OP_FLOOR] = "Floor", [OP_EXP] = "Exp", [OP_LOG] = "Log",   [OP_TANH] = "Tanh",
        [OP_SIN] = "Sin",     [OP_COS] = "Cos", [OP_ATAN] = "Atan", [OP_ERF] = "Erf",
    };
    bool is_double = math.type == ONNX_DOUBLE;
    if (op == OP_EXPM1)
        return exp_minus_one(math, a);
    if (op == OP_LOG1P)
        return log_of_one_plus(math, a);
    if (op == OP_SIGMOID)
        return logistic(math, a);
    if (op == OP_COS && is_double)
        return cosine(math, a);
    if (op == OP_ATAN && is_double)
        return arc_tangent(math, a);
    if (op == OP_ERF && is_double)
        return error_function(math, a);
    assert(op < COUNT_OF(names) && names[op]);
    return b ? binary(math, names[op], a, b) : unary(math, names[op], a);
}
