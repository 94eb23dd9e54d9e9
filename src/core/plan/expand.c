/* Elementary functions in float32, as plain arithmetic, good to a few units in the last place.
 * Coefficients are minimax fits for relative error, lowest power first. */
#include <math.h>

#include "core/plan/code.h"

static int unary(Code *code, Op op, int x)
{
    return code_map(code, op, x, 0, 0);
}

static int binary(Code *code, Op op, int a, int b)
{
    return code_map(code, op, a, b, 0);
}

static int with_number(Code *code, Op op, int x, double number)
{
    return binary(code, op, x, code_number(code, number));
}

static int from_number(Code *code, Op op, double number, int x)
{
    return binary(code, op, code_number(code, number), x);
}

/* `number` where the condition holds, and `x` elsewhere. */
static int unless(Code *code, int condition, double number, int x)
{
    return code_map(code, OP_SELECT, condition, code_number(code, number), x);
}

static int at_most(Code *code, int x, double limit)
{
    int bound = code_number(code, limit);
    return code_map(code, OP_SELECT, binary(code, OP_LESS, bound, x), bound, x);
}

static int at_least(Code *code, int x, double limit)
{
    int bound = code_number(code, limit);
    return code_map(code, OP_SELECT, binary(code, OP_LESS, x, bound), bound, x);
}

static int multiply_add(Code *code, int x, double factor, int term)
{
    return binary(code, OP_ADD, with_number(code, OP_MUL, x, factor), term);
}

static int horner(Code *code, int x, const double *coefficients, size_t count)
{
    int sum = code_number(code, coefficients[--count]);
    while (count > 0)
        sum = with_number(code, OP_ADD, binary(code, OP_MUL, sum, x), coefficients[--count]);
    return sum;
}

#define POLYNOMIAL(code, x, coefficients) horner(code, x, coefficients, COUNT_OF(coefficients))

/* x * P(x^2) / Q(x^2) */
static int odd_rational(Code *code, int x, const double *p, const double *q, size_t count)
{
    int square = binary(code, OP_MUL, x, x);
    int numerator = binary(code, OP_MUL, x, horner(code, square, p, count));
    return binary(code, OP_DIV, numerator, horner(code, square, q, count));
}

/* `y`, but exactly 1 or -1 where `x` is beyond `limit`. */
static int saturate(Code *code, int x, double limit, int y)
{
    y = unless(code, from_number(code, OP_LESS, limit, x), 1, y);
    return unless(code, with_number(code, OP_LESS, x, -limit), -1, y);
}

/* floor(x * factor + offset) */
static int scaled_floor(Code *code, int x, double factor, double offset)
{
    int scaled = with_number(code, OP_MUL, x, factor);
    return unary(code, OP_FLOOR, with_number(code, OP_ADD, scaled, offset));
}

/* e^x is power * (1 + rest). */
typedef struct {
    int power, rest;
} Exponential;

static Exponential exponential(Code *code, int x)
{
    static const double series[] = {0.499999996, 0.166665773, 0.0416668534, 0.00836314493,
                                    0.00139012868};
    x = at_least(code, at_most(code, x, 89), -88);
    int twos = scaled_floor(code, x, M_LOG2E, 0.5);
    /* The first part of log 2 is short enough for its product to be exact. */
    int r = multiply_add(code, twos, -0.693359375, x);
    r = multiply_add(code, twos, 0.693359375 - M_LN2, r);
    int square = binary(code, OP_MUL, r, r);
    int rest = binary(code, OP_ADD, binary(code, OP_MUL, square, POLYNOMIAL(code, r, series)), r);
    return (Exponential){unary(code, OP_POWER_OF_TWO, twos), rest};
}

static int expand_exp(Code *code, int x)
{
    Exponential e = exponential(code, x);
    return binary(code, OP_MUL, e.power, with_number(code, OP_ADD, e.rest, 1));
}

static int expand_expm1(Code *code, int x)
{
    Exponential e = exponential(code, x);
    int whole = with_number(code, OP_SUB, e.power, 1);
    int sum = binary(code, OP_ADD, binary(code, OP_MUL, e.power, e.rest), whole);
    return unless(code, from_number(code, OP_LESS, 88.3, x), INFINITY, sum);
}

static int expand_log(Code *code, int x)
{
    static const double series[] = {2, 0.666668161, 0.399747803, 0.299260604};
    /* x is m * 2^twos with m between the root of a half and the root of 2. */
    int twos = at_most(code, unary(code, OP_EXPONENT, with_number(code, OP_MUL, x, M_SQRT2)), 127);
    int scale = unary(code, OP_POWER_OF_TWO, from_number(code, OP_SUB, 1, twos));
    int m = with_number(code, OP_MUL, binary(code, OP_MUL, x, scale), 0.5);
    int above = with_number(code, OP_SUB, m, 1);
    int s = binary(code, OP_DIV, above, with_number(code, OP_ADD, m, 1));
    int square = binary(code, OP_MUL, s, s);
    int y =
        multiply_add(code, twos, M_LN2, binary(code, OP_MUL, s, POLYNOMIAL(code, square, series)));
    y = unless(code, with_number(code, OP_EQUAL, x, INFINITY), INFINITY, y);
    y = unless(code, with_number(code, OP_EQUAL, x, 0), -INFINITY, y);
    return unless(code, with_number(code, OP_LESS, x, 0), NAN, y);
}

/* The ratio undoes the rounding of 1 + x. */
static int expand_log1p(Code *code, int x)
{
    int sum = with_number(code, OP_ADD, x, 1);
    int rounded = with_number(code, OP_SUB, sum, 1);
    int exact = binary(code, OP_EQUAL, x, rounded);
    int ratio = unless(code, exact, 1, binary(code, OP_DIV, x, rounded));
    int y = binary(code, OP_MUL, expand_log(code, sum), ratio);
    return code_map(code, OP_SELECT, rounded, y, x);
}

static int expand_pow(Code *code, int base, int exponent)
{
    int y = expand_exp(code, binary(code, OP_MUL, exponent, expand_log(code, base)));
    return unless(code, with_number(code, OP_EQUAL, exponent, 0), 1, y);
}

static int expand_sigmoid(Code *code, int x)
{
    int e = expand_exp(code, unary(code, OP_NEG, x));
    return from_number(code, OP_DIV, 1, with_number(code, OP_ADD, e, 1));
}

static int expand_tanh(Code *code, int x)
{
    static const double p[] = {0.999999985, 0.134004613, 0.00351873766, 2.09937314e-05,
                               1.38974971e-08};
    static const double q[] = {1, 0.467337815, 0.0259648695, 0.000332363772, 7.99647113e-07};
    return saturate(code, x, 7.9, odd_rational(code, x, p, q, COUNT_OF(p)));
}

static int expand_erf(Code *code, int x)
{
    static const double p[] = {1.12837915,    0.1896667,     0.0526680616,
                               0.00373833987, 0.00028506193, 2.0664723e-06};
    static const double q[] = {
        1, 0.501420518, 0.113818903, 0.0149142641, 0.00115737446, 3.82699974e-05};
    return saturate(code, x, 3.6, odd_rational(code, x, p, q, COUNT_OF(p)));
}

/* sin(x + shift * pi), for a shift of 0 or a half. */
static int expand_sin(Code *code, int x, double shift)
{
    static const double series[] = {0.999999994, -0.166666562, 0.00833301299, -0.000198065418,
                                    2.59994666e-06};
    /* The first two parts of pi are short enough for their products to be exact. */
    static const double pi_parts[] = {3.140625, 0x1.fb4p-11, M_PI - 3.140625 - 0x1.fb4p-11};
    int turns = scaled_floor(code, x, M_1_PI, 0.5 + shift);
    int taken = shift ? with_number(code, OP_SUB, turns, shift) : turns;
    for (size_t i = 0; i < COUNT_OF(pi_parts); i++)
        x = multiply_add(code, taken, -pi_parts[i], x);
    /* A huge x leaves rounding error alone, which must not overflow the series. */
    x = at_least(code, at_most(code, x, 1.58), -1.58);
    int square = binary(code, OP_MUL, x, x);
    int y = binary(code, OP_MUL, x, POLYNOMIAL(code, square, series));
    int half = with_number(code, OP_MUL, turns, 0.5);
    int even = binary(code, OP_EQUAL, half, unary(code, OP_FLOOR, half));
    return code_map(code, OP_SELECT, even, y, unary(code, OP_NEG, y));
}

static int expand_atan(Code *code, int x)
{
    static const double p[] = {0.999999999, 1.12905475, 0.286152263, 0.00889600013};
    static const double q[] = {1, 1.46238796, 0.573617621, 0.0504582303};
    int large = from_number(code, OP_LESS, 1, unary(code, OP_ABS, x));
    int small = code_map(code, OP_SELECT, large, from_number(code, OP_DIV, -1, x), x);
    int y = odd_rational(code, small, p, q, COUNT_OF(p));
    int negative = with_number(code, OP_LESS, x, 0);
    int limit = unless(code, negative, -M_PI_2, code_number(code, M_PI_2));
    return code_map(code, OP_SELECT, large, binary(code, OP_ADD, limit, y), y);
}

int code_map_expanded(Code *code, Op op, int a, int b, int c)
{
    switch (op) {
    case OP_EXP:
        return expand_exp(code, a);
    case OP_EXPM1:
        return expand_expm1(code, a);
    case OP_LOG:
        return expand_log(code, a);
    case OP_LOG1P:
        return expand_log1p(code, a);
    case OP_POW:
        return expand_pow(code, a, b);
    case OP_SIGMOID:
        return expand_sigmoid(code, a);
    case OP_TANH:
        return expand_tanh(code, a);
    case OP_SIN:
        return expand_sin(code, a, 0);
    case OP_COS:
        return expand_sin(code, a, 0.5);
    case OP_ATAN:
        return expand_atan(code, a);
    case OP_ERF:
        return expand_erf(code, a);
    default:
        return code_map(code, op, a, b, c);
    }
}
