/* Elementary functions in float32, as plain arithmetic, good to a few units in the last place.
 * Coefficients are minimax fits for relative error, lowest power first.
 *
 * The interpreter includes this to compute them, and the planner to write them out as instructions
 * for the JIT.  Each defines the types `Formula` and `Real32`, the storage class `FORMULA`, and
 * `formula_number` and `formula_map`, which make a value. */

FORMULA Real32 unary(Formula *code, Op op, Real32 x)
{
    return formula_map(code, op, x, 0, 0);
}

FORMULA Real32 binary(Formula *code, Op op, Real32 a, Real32 b)
{
    return formula_map(code, op, a, b, 0);
}

FORMULA Real32 with_number(Formula *code, Op op, Real32 x, double number)
{
    return binary(code, op, x, formula_number(code, number));
}

FORMULA Real32 from_number(Formula *code, Op op, double number, Real32 x)
{
    return binary(code, op, formula_number(code, number), x);
}

/* `number` where the condition holds, and `x` elsewhere. */
FORMULA Real32 unless(Formula *code, Real32 condition, double number, Real32 x)
{
    return formula_map(code, OP_SELECT, condition, formula_number(code, number), x);
}

FORMULA Real32 at_most(Formula *code, Real32 x, double limit)
{
    Real32 bound = formula_number(code, limit);
    return formula_map(code, OP_SELECT, binary(code, OP_LESS, bound, x), bound, x);
}

FORMULA Real32 at_least(Formula *code, Real32 x, double limit)
{
    Real32 bound = formula_number(code, limit);
    return formula_map(code, OP_SELECT, binary(code, OP_LESS, x, bound), bound, x);
}

FORMULA Real32 multiply_add(Formula *code, Real32 x, double factor, Real32 term)
{
    return binary(code, OP_ADD, with_number(code, OP_MUL, x, factor), term);
}

FORMULA Real32 horner(Formula *code, Real32 x, const double *coefficients, size_t count)
{
    Real32 sum = formula_number(code, coefficients[count - 1]);
    UNROLL
    for (size_t i = 2; i <= count; i++)
        sum = with_number(code, OP_ADD, binary(code, OP_MUL, sum, x), coefficients[count - i]);
    return sum;
}

#define TERMS(coefficients) (sizeof(coefficients) / sizeof *(coefficients))
#define POLYNOMIAL(code, x, coefficients) horner(code, x, coefficients, TERMS(coefficients))

/* x * P(x^2) / Q(x^2) */
FORMULA Real32 odd_rational(Formula *code, Real32 x, const double *p, const double *q, size_t count)
{
    Real32 square = binary(code, OP_MUL, x, x);
    Real32 numerator = binary(code, OP_MUL, x, horner(code, square, p, count));
    return binary(code, OP_DIV, numerator, horner(code, square, q, count));
}

/* `y`, but exactly 1 or -1 where `x` is beyond `limit`. */
FORMULA Real32 saturate(Formula *code, Real32 x, double limit, Real32 y)
{
    y = unless(code, from_number(code, OP_LESS, limit, x), 1, y);
    return unless(code, with_number(code, OP_LESS, x, -limit), -1, y);
}

/* floor(x * factor + offset) */
FORMULA Real32 scaled_floor(Formula *code, Real32 x, double factor, double offset)
{
    Real32 scaled = with_number(code, OP_MUL, x, factor);
    return unary(code, OP_FLOOR, with_number(code, OP_ADD, scaled, offset));
}

/* e^x is power * (1 + rest). */
typedef struct {
    Real32 power, rest;
} Exponential;

FORMULA Exponential exponential(Formula *code, Real32 x)
{
    static const double series[] = {0.499999996, 0.166665773, 0.0416668534, 0.00836314493,
                                    0.00139012868};
    x = at_least(code, at_most(code, x, 89), -88);
    Real32 twos = scaled_floor(code, x, M_LOG2E, 0.5);
    /* The first part of log 2 is short enough for its product to be exact. */
    Real32 r = multiply_add(code, twos, -0.693359375, x);
    r = multiply_add(code, twos, 0.693359375 - M_LN2, r);
    Real32 square = binary(code, OP_MUL, r, r);
    Real32 rest =
        binary(code, OP_ADD, binary(code, OP_MUL, square, POLYNOMIAL(code, r, series)), r);
    return (Exponential){unary(code, OP_POWER_OF_TWO, twos), rest};
}

FORMULA Real32 expand_exp(Formula *code, Real32 x)
{
    Exponential e = exponential(code, x);
    return binary(code, OP_MUL, e.power, with_number(code, OP_ADD, e.rest, 1));
}

FORMULA Real32 expand_expm1(Formula *code, Real32 x)
{
    Exponential e = exponential(code, x);
    Real32 whole = with_number(code, OP_SUB, e.power, 1);
    Real32 sum = binary(code, OP_ADD, binary(code, OP_MUL, e.power, e.rest), whole);
    return unless(code, from_number(code, OP_LESS, 88.3, x), INFINITY, sum);
}

FORMULA Real32 expand_log(Formula *code, Real32 x)
{
    static const double series[] = {2, 0.666668161, 0.399747803, 0.299260604};
    /* x is m * 2^twos with m between the root of a half and the root of 2. */
    Real32 twos =
        at_most(code, unary(code, OP_EXPONENT, with_number(code, OP_MUL, x, M_SQRT2)), 127);
    Real32 scale = unary(code, OP_POWER_OF_TWO, from_number(code, OP_SUB, 1, twos));
    Real32 m = with_number(code, OP_MUL, binary(code, OP_MUL, x, scale), 0.5);
    Real32 above = with_number(code, OP_SUB, m, 1);
    Real32 s = binary(code, OP_DIV, above, with_number(code, OP_ADD, m, 1));
    Real32 square = binary(code, OP_MUL, s, s);
    Real32 y =
        multiply_add(code, twos, M_LN2, binary(code, OP_MUL, s, POLYNOMIAL(code, square, series)));
    y = unless(code, with_number(code, OP_EQUAL, x, INFINITY), INFINITY, y);
    y = unless(code, with_number(code, OP_EQUAL, x, 0), -INFINITY, y);
    return unless(code, with_number(code, OP_LESS, x, 0), NAN, y);
}

/* The ratio undoes the rounding of 1 + x. */
FORMULA Real32 expand_log1p(Formula *code, Real32 x)
{
    Real32 sum = with_number(code, OP_ADD, x, 1);
    Real32 rounded = with_number(code, OP_SUB, sum, 1);
    Real32 exact = binary(code, OP_EQUAL, x, rounded);
    Real32 ratio = unless(code, exact, 1, binary(code, OP_DIV, x, rounded));
    Real32 y = binary(code, OP_MUL, expand_log(code, sum), ratio);
    return formula_map(code, OP_SELECT, rounded, y, x);
}

FORMULA Real32 expand_pow(Formula *code, Real32 base, Real32 exponent)
{
    Real32 y = expand_exp(code, binary(code, OP_MUL, exponent, expand_log(code, base)));
    return unless(code, with_number(code, OP_EQUAL, exponent, 0), 1, y);
}

FORMULA Real32 expand_sigmoid(Formula *code, Real32 x)
{
    Real32 e = expand_exp(code, unary(code, OP_NEG, x));
    return from_number(code, OP_DIV, 1, with_number(code, OP_ADD, e, 1));
}

FORMULA Real32 expand_tanh(Formula *code, Real32 x)
{
    static const double p[] = {0.999999985, 0.134004613, 0.00351873766, 2.09937314e-05,
                               1.38974971e-08};
    static const double q[] = {1, 0.467337815, 0.0259648695, 0.000332363772, 7.99647113e-07};
    return saturate(code, x, 7.9, odd_rational(code, x, p, q, TERMS(p)));
}

FORMULA Real32 expand_erf(Formula *code, Real32 x)
{
    static const double p[] = {1.12837915,    0.1896667,     0.0526680616,
                               0.00373833987, 0.00028506193, 2.0664723e-06};
    static const double q[] = {
        1, 0.501420518, 0.113818903, 0.0149142641, 0.00115737446, 3.82699974e-05};
    return saturate(code, x, 3.6, odd_rational(code, x, p, q, TERMS(p)));
}

/* sin(x + shift * pi), for a shift of 0 or a half. */
FORMULA Real32 expand_sin(Formula *code, Real32 x, double shift)
{
    static const double series[] = {0.999999994, -0.166666562, 0.00833301299, -0.000198065418,
                                    2.59994666e-06};
    /* The first two parts of pi are short enough for their products to be exact. */
    static const double pi_parts[] = {3.140625, 0x1.fb4p-11, M_PI - 3.140625 - 0x1.fb4p-11};
    Real32 turns = scaled_floor(code, x, M_1_PI, 0.5 + shift);
    Real32 taken = shift ? with_number(code, OP_SUB, turns, shift) : turns;
    UNROLL
    for (size_t i = 0; i < TERMS(pi_parts); i++)
        x = multiply_add(code, taken, -pi_parts[i], x);
    /* A huge x leaves rounding error alone, which must not overflow the series. */
    x = at_least(code, at_most(code, x, 1.58), -1.58);
    Real32 square = binary(code, OP_MUL, x, x);
    Real32 y = binary(code, OP_MUL, x, POLYNOMIAL(code, square, series));
    Real32 half = with_number(code, OP_MUL, turns, 0.5);
    Real32 even = binary(code, OP_EQUAL, half, unary(code, OP_FLOOR, half));
    return formula_map(code, OP_SELECT, even, y, unary(code, OP_NEG, y));
}

FORMULA Real32 expand_atan(Formula *code, Real32 x)
{
    static const double p[] = {0.999999999, 1.12905475, 0.286152263, 0.00889600013};
    static const double q[] = {1, 1.46238796, 0.573617621, 0.0504582303};
    Real32 large = from_number(code, OP_LESS, 1, unary(code, OP_ABS, x));
    Real32 small = formula_map(code, OP_SELECT, large, from_number(code, OP_DIV, -1, x), x);
    Real32 y = odd_rational(code, small, p, q, TERMS(p));
    Real32 negative = with_number(code, OP_LESS, x, 0);
    Real32 limit = unless(code, negative, -M_PI_2, formula_number(code, M_PI_2));
    return formula_map(code, OP_SELECT, large, binary(code, OP_ADD, limit, y), y);
}

/* Needs: an operation for which `op_is_elementary` holds. */
FORMULA Real32 elementary(Formula *code, Op op, Real32 a, Real32 b)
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
        return a;
    }
}
