/* The short path: a number such as -12.5 or 3e-8 becomes the nearest double, eight digits at a
 * time.  number.c reads every other spelling. */
#ifndef NETC_TABLE_PLAIN_NUMBER_H
#define NETC_TABLE_PLAIN_NUMBER_H

#include <stdint.h>

#include "base/numbers.h"
#include "data/table/cell_text.h"

/* A scan may look this far past the end of a number. */
enum { NUMBER_OVERREAD = 16 };

/* What a number shows of its file's decimal mark.  An open one might be a thousands mark. */
enum {
    SHAPE_POINT = 1,      /* 1.5 */
    SHAPE_POINT_OPEN = 2, /* 1.500 */
    SHAPE_COMMA = 4,      /* 1,5 */
    SHAPE_COMMA_OPEN = 8, /* 1,500 */
    SHAPE_SCALED = 16,    /* 15e2; it and all higher bits have no mark */
};

/* A set of them.  Past SHAPE_SCALED, each count of bare digits has two bits: one for 100, and one
 * for 007. */
typedef uint64_t Shapes;

enum { MOST_EXACT_POWER = 22, MOST_EXACT_DIGITS = 15, MOST_PLAIN_DIGITS = 19 };
extern const double exact_powers_of_ten[MOST_EXACT_POWER + 1];

/* The double nearest to digits * 10^exponent. */
double scale_decimal(uint64_t digits, int exponent);

/* The bytes at `at`, the first in the lowest place, with each digit replaced by its value. */
static inline uint64_t load_digits(const char *at)
{
    return load_word(at) ^ 0x3030303030303030U;
}

/* Add up eight digits in three steps: pairs, fours, all. */
static inline uint64_t join_digits(uint64_t word)
{
    word = (word * 10 + (word >> 8)) & 0x00ff00ff00ff00ffU;
    word = (word * 100 + (word >> 16)) & 0x0000ffff0000ffffU;
    return (word * 10000 + (word >> 32)) & 0xffffffffU;
}

/* Append the run of digits at `at` to `*value`, which may wrap, and return its end. */
static inline const char *scan_digits(const char *at, uint64_t *value)
{
    static const uint32_t powers[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000};
    for (;; at += 8) {
        uint64_t word = load_digits(at);
        uint64_t others = ((word + 0x7676767676767676U) | word) & 0x8080808080808080U;
        if (others) {
            unsigned count = (unsigned)__builtin_ctzll(others) / 8;
            *value = *value * powers[count] + join_digits(word << 8 << (56 - 8 * count));
            return at + count;
        }
        *value = *value * 100000000 + join_digits(word);
    }
}

/* Add an exponent such as e-08, small enough that no double overflows.  NULL if it is not one. */
static inline const char *scan_exponent(const char *at, int *exponent)
{
    int sign = at[1] == '-' ? -1 : 1;
    at += 1 + (at[1] == '-' || at[1] == '+');
    if (!ascii_is_digit(*at))
        return NULL;
    int size = *at++ - '0';
    for (; ascii_is_digit(*at) && size < 28; at++)
        size = size * 10 + (*at - '0');
    *exponent += sign * size;
    return at;
}

/* Read the number at `at`, whose decimal mark is a point or `other_mark`.  Returns its end, or NULL
 * if this path can't read it.  The caller checks that the field ends there. */
__attribute__((always_inline)) static inline const char *
scan_plain_number(const char *at, char other_mark, double *value, Shapes *shape)
{
    uint64_t negative = *at == '-';
    const char *first = at + negative;
    uint64_t digits = 0;
    if (first[1] == '.' && ascii_is_digit(*first)) { /* so common that a branch beats the scan */
        digits = (uint64_t)(*first - '0');
        at = first + 1;
    } else {
        at = scan_digits(first, &digits);
    }
    size_t count = (size_t)(at - first);
    int exponent = 0;

    if (*at == '.' || *at == other_mark) {
        const char *mark = at;
        at = scan_digits(mark + 1, &digits);
        size_t places = (size_t)(at - mark - 1);
        bool open = (places == 3) & (count - 1 < 3) & (*first != '0') & (ascii_lower(*at) != 'e');
        *shape = (*mark == '.' ? SHAPE_POINT : SHAPE_COMMA) << open;
        exponent = -(int)places;
        count += places;
    } else {
        if (count > MOST_PLAIN_DIGITS)
            return NULL;
        *shape = (Shapes)SHAPE_SCALED << (2 * count + (*first == '0'));
    }
    if (count - 1 >= MOST_PLAIN_DIGITS) {
        /* Leading zeros, as in 0.00123, add nothing that could wrap. */
        size_t zeros = 0;
        for (; first < at && (*first == '0' || !ascii_is_digit(*first)); first++)
            zeros += *first == '0';
        if (count == 0 || count - zeros > MOST_PLAIN_DIGITS)
            return NULL;
    }
    if ((*at | 0x20) == 'e') {
        *shape = *shape > SHAPE_SCALED ? SHAPE_SCALED : *shape;
        if (!(at = scan_exponent(at, &exponent)))
            return NULL;
    }

    /* When both operands are exact, one division rounds correctly.  Going by the count of digits,
     * not their value, sends nearly all of a column the same way. */
    double size = count <= MOST_EXACT_DIGITS && (unsigned)-exponent <= MOST_EXACT_POWER
                      ? (double)(int64_t)digits / exact_powers_of_ten[-exponent]
                      : scale_decimal(digits, exponent);

    /* Signs are random, so a branch on one would be mispredicted. */
    uint64_t bits = number_bits(size);
    bits |= negative << 63;
    memcpy(value, &bits, sizeof bits);
    return at;
}

#endif
