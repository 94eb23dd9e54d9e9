/* A number in any usual spelling becomes the nearest double: 1.234,5  1 234  +13%  ($4.50). */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/arena.h"
#include "data/table/plain_number.h"
#include "data/table/value.h"

/* Enough for the exact expansion of any double. */
enum { LONGEST_NUMBER = 1100 };

const double exact_powers_of_ten[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                      1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                      1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* Digits with no decimal mark, so that the locale has no say in what `strtod` makes of them. */
typedef struct {
    char text[LONGEST_NUMBER + 16];
    size_t count;
    int exponent;
} Digits;

static double digits_value(Digits *digits)
{
    if (digits->count <= MOST_PLAIN_DIGITS) {
        uint64_t whole = 0;
        for (size_t i = 0; i < digits->count; i++)
            whole = whole * 10 + (uint64_t)(digits->text[i] - '0');
        return scale_decimal(whole, digits->exponent);
    }
    (void)snprintf(digits->text + digits->count, sizeof digits->text - digits->count, "e%d",
                   digits->exponent);
    return strtod(digits->text, NULL);
}

#ifdef __SIZEOF_INT128__
enum { MOST_FIVES = 27 };

/* Each power of five, and the first 64 bits of its reciprocal. */
#define FIVES(power)                                                                    \
    {                                                                                   \
        power, (uint64_t)(((__uint128_t)1 << (127 - __builtin_clzll(power))) / (power)) \
    }
#define FOUR_FIVES(first) FIVES(first), FIVES((first)*5), FIVES((first)*25), FIVES((first)*125)
static const struct {
    uint64_t power, reciprocal;
} fives[MOST_FIVES + 1] = {
    FOUR_FIVES(1ULL),
    FOUR_FIVES(625ULL),
    FOUR_FIVES(390625ULL),
    FOUR_FIVES(244140625ULL),
    FOUR_FIVES(152587890625ULL),
    FOUR_FIVES(95367431640625ULL),
    FOUR_FIVES(59604644775390625ULL),
};

/* `exponent` must be that of a normal double. */
static double power_of_two(int exponent)
{
    uint64_t bits = (uint64_t)(1023 + exponent) << 52;
    double power;
    memcpy(&power, &bits, sizeof power);
    return power;
}

/* digits / 10^places is digits / 5^places, shifted.  The quotient is taken to 62 or 63 bits, and
 * the last is set if anything remains, so that converting it is the only rounding. */
static double divide_exactly(uint64_t digits, int places)
{
    uint64_t divisor = fives[places].power;
    int shift = 62 + __builtin_clzll(digits) - __builtin_clzll(divisor);
    __uint128_t dividend = (__uint128_t)digits << shift;
    uint64_t quotient = (uint64_t)(dividend / divisor);
    quotient |= quotient * divisor != (uint64_t)dividend;
    return (double)(int64_t)quotient * power_of_two(-shift - places);
}

/* The same by the reciprocal.  The product's top 64 bits fall short by less than 2, and rounding
 * turns only at multiples of 512, so they nearly always settle it. */
static double divide(uint64_t digits, int places)
{
    int zeros = __builtin_clzll(digits);
    uint64_t top = (uint64_t)((__uint128_t)(digits << zeros) * fives[places].reciprocal >> 64);
    if ((top + 1) % 512 < 2)
        return divide_exactly(digits, places);
    int shift = 62 + zeros - __builtin_clzll(fives[places].power);
    return (double)(int64_t)(top >> 1 | 1) * power_of_two(-shift - places);
}
#endif

double scale_decimal(uint64_t digits, int exponent)
{
    if (digits == 0)
        return 0;
#ifdef __SIZEOF_INT128__
    if (exponent < 0 && exponent >= -MOST_FIVES)
        return divide(digits, -exponent);
    if (exponent >= 0 && exponent <= MOST_FIVES)
        return (double)((__uint128_t)digits * fives[exponent].power) * power_of_two(exponent);
#endif
    char text[40];
    (void)snprintf(text, sizeof text, "%" PRIu64 "e%d", digits, exponent);
    return strtod(text, NULL);
}

static bool parse_plain(CellText text, unsigned reading, CellValue *value)
{
    enum { LONGEST_PLAIN = 32 };
    char padded[LONGEST_PLAIN + NUMBER_OVERREAD] = {0};
    if (text.length > LONGEST_PLAIN)
        return false;
    memcpy(padded, text.bytes, text.length);
    Shapes shape;
    if (scan_plain_number(padded, ',', &value->number, &shape) != padded + text.length)
        return false;

    unsigned mark = shape & (SHAPE_POINT | SHAPE_POINT_OPEN) ? DECIMAL_POINT : DECIMAL_COMMA;
    bool open = shape & (SHAPE_POINT_OPEN | SHAPE_COMMA_OPEN);
    if (open && (reading & ANY_DECIMAL & ~mark))
        return false;
    value->allowed = open || shape >= SHAPE_SCALED ? ANY_DECIMAL : mark;
    value->used = open ? mark : 0;
    value->plain_shape = shape;
    return true;
}

static size_t take_digits(CellText *text, Digits *digits)
{
    size_t count = 0;
    for (; count < text->length && ascii_is_digit(text->bytes[count]); count++)
        digits->text[digits->count++] = text->bytes[count];
    *text = (CellText){text->bytes + count, text->length - count};
    return count;
}

/* The whole part, with any thousands marks: 1,234,567, or 12,34,567 as in India. */
static bool take_groups(CellText *text, const char *usual_mark, Digits *digits)
{
    const char *const marks[] = {usual_mark, " ", "\u00a0", "\u202f", "\u2009", "'", "\u2019"};
    size_t size = take_digits(text, digits);
    if (size == 0 || size > 3 || digits->text[0] == '0')
        return true;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (!cell_text_take(text, marks[i]))
            continue;
        do
            size = take_digits(text, digits);
        while ((size == 3 || (size == 2 && *marks[i] == ',')) && cell_text_take(text, marks[i]));
        return size == 3;
    }
    return true;
}

static bool take_minus(CellText *text)
{
    return cell_text_take(text, "-") || cell_text_take(text, "\u2212") ||
           cell_text_take(text, "\u2013");
}

static bool take_exponent(CellText *text, Digits *digits)
{
    enum { FAR_OUT_OF_RANGE = 100000 };
    int sign = take_minus(text) ? -1 : 1, size = 0;
    if (sign > 0)
        cell_text_take(text, "+");
    if (text->length == 0)
        return false;
    for (; text->length && ascii_is_digit(*text->bytes); text->bytes++, text->length--)
        if (size < FAR_OUT_OF_RANGE)
            size = size * 10 + (*text->bytes - '0');
    digits->exponent += sign * size;
    return true;
}

/* Text with no sign or unit, under one reading. */
static bool parse_size(CellText text, unsigned reading, int exponent, double *size)
{
    Digits digits;
    digits.count = 0;
    digits.exponent = exponent;
    size_t length = text.length;
    if (!take_groups(&text, reading == DECIMAL_POINT ? "," : ".", &digits))
        return false;
    bool grouped = length - text.length > digits.count;
    if (cell_text_take(&text, reading == DECIMAL_POINT ? "." : ","))
        digits.exponent -= (int)take_digits(&text, &digits);
    if (!grouped && cell_text_take(&text, "e") && !take_exponent(&text, &digits))
        return false;
    if (text.length || digits.count == 0)
        return false;
    *size = digits_value(&digits);
    return true;
}

static const char *const currencies[] = {"$", "\u20ac", "\u00a3", "\u00a5", "\u20b9"};

const char *unit_symbol(unsigned unit)
{
    if (unit < UNIT_FIRST_CURRENCY)
        return unit == UNIT_PERCENT ? "%" : NULL;
    unit -= UNIT_FIRST_CURRENCY;
    return unit < COUNT_OF(currencies) ? currencies[unit] : NULL;
}

static unsigned take_unit(CellText *text)
{
    if (cell_text_take_last(text, "%"))
        return UNIT_PERCENT;
    for (unsigned i = 0; i < COUNT_OF(currencies); i++)
        if (cell_text_take(text, currencies[i]) || cell_text_take_last(text, currencies[i]))
            return UNIT_FIRST_CURRENCY + i;
    return UNIT_NONE;
}

/* -1, 1, or 0 for no sign.  Accountants write (12) and 12.50- for negative amounts; but `12-` is
 * more often a label. */
static int take_sign(CellText *text)
{
    if (take_minus(text))
        return -1;
    if (cell_text_take(text, "+"))
        return 1;
    CellText inner = *text;
    bool marked = memchr(text->bytes, '.', text->length) || memchr(text->bytes, ',', text->length);
    if (cell_text_take(&inner, "(") ? cell_text_take_last(&inner, ")")
                                    : marked && cell_text_take_last(&inner, "-")) {
        *text = inner;
        return -1;
    }
    return 0;
}

static bool is_infinity(CellText text)
{
    return cell_text_is(text, "infinity") || cell_text_is(text, "inf") ||
           cell_text_is(text, "\u221e");
}

static bool parse_dressed(CellText text, unsigned reading, CellValue *value)
{
    int sign = take_sign(&text);
    value->unit = take_unit(&text);
    if (value->unit) {
        text = cell_text_trim(text);
        sign = sign ? sign : take_sign(&text);
    }

    int exponent = value->unit == UNIT_PERCENT ? -2 : 0;
    double by_point = INFINITY, by_comma = INFINITY;
    value->allowed = is_infinity(text) ? ANY_DECIMAL : 0;
    if (parse_size(text, DECIMAL_POINT, exponent, &by_point))
        value->allowed |= DECIMAL_POINT;
    if (parse_size(text, DECIMAL_COMMA, exponent, &by_comma))
        value->allowed |= DECIMAL_COMMA;

    unsigned chosen = value->allowed;
    if (chosen == ANY_DECIMAL && by_point != by_comma) {
        unsigned as_decimal = by_point < by_comma ? DECIMAL_POINT : DECIMAL_COMMA;
        chosen = value->used = reading & ANY_DECIMAL ? reading & ANY_DECIMAL : as_decimal;
    }
    value->number = copysign(chosen == DECIMAL_COMMA ? by_comma : by_point, sign);
    return value->allowed;
}

bool parse_number(CellText text, unsigned reading, CellValue *value)
{
    *value = (CellValue){.kind = CELL_NUMBER};
    if (text.length == 0 || text.length > LONGEST_NUMBER)
        return false;
    if (ascii_is_letter(*text.bytes) && ascii_lower(*text.bytes) != 'i')
        return false;
    if (memchr(text.bytes, ':', text.length) || memchr(text.bytes, '/', text.length))
        return false; /* spares dates the search for signs and units */
    return parse_plain(text, reading, value) || parse_dressed(text, reading, value);
}
