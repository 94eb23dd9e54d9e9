/* A code in a target is an error, so sound columns must pass: counts, scales, prices and amounts
 * with heavy tails.  The less a number looks like a code, the further off it has to lie. */
#include "data/table/sentinel.h"

#include <math.h>

#include "data/table/format.h"
#include "runtime/counts.h"

enum {
    NEIGHBOURS = 4, /* the values next to a code, whose spacing tells how dense the rest is there */
    END_VALUES = MOST_SENTINELS_AT_END + NEIGHBOURS,
    SPIKE_ROWS = 5,
};

typedef enum {
    LOOK_PLAIN,
    LOOK_COMPANION, /* -8, 8, 98: mostly found beside another code */
    LOOK_ROUND,     /* -1, -200, 255 */
    LOOK_TELLTALE,  /* -9, 99, 999.9, 8888, -127 */
} Look;

/* The ends of integer types, and the error values of common sensors, loggers and formats. */
static const double known_codes[] = {-127,       -128,      6999,       -6999,      7999,
                                     -7999,      -999.25,   INT16_MIN,  -INT16_MAX, INT16_MAX,
                                     UINT16_MAX, INT32_MIN, -INT32_MAX, INT32_MAX,  UINT32_MAX,
                                     327.67,     3276.7,    -3276.8,    655.35,     6553.5};

/* Without sign, point or exponent. */
static size_t significant_digits(double value, char digits[NUMBER_ROOM + 1])
{
    char text[NUMBER_ROOM + 1];
    *format_number(text, fabs(value), 15) = '\0';
    size_t length = 0;
    for (const char *at = text; *at && *at != 'e'; at++)
        if (*at != '.')
            digits[length++] = *at;
    digits[length] = '\0';
    return length;
}

static Look look_of(double value)
{
    for (size_t i = 0; i < COUNT_OF(known_codes); i++)
        if (value == known_codes[i])
            return LOOK_TELLTALE;
    char digits[NUMBER_ROOM + 1];
    size_t length = significant_digits(value, digits);
    size_t nines = strspn(digits, "9");
    bool repeats = digits[0] >= '6' && strspn(digits, (char[]){digits[0], '\0'}) == length;
    if (value == floor(value) && (repeats || (nines + 1 == length && digits[nines] >= '5'))) {
        size_t size = length + (value < 0);
        if (nines == length ? size >= 2 : size >= 3)
            return LOOK_TELLTALE;
        if (value != 9 && fabs(value) > 5)
            return LOOK_COMPANION;
    }
    if (nines == length && length + (value < 0) >= 3)
        return LOOK_TELLTALE;
    bool is_round = value <= -10 && strspn(digits + 1, "0") + 1 == length;
    if (is_round || value == -1 || value == 9 || value == UINT8_MAX)
        return LOOK_ROUND;
    return value < 0 && value > -9 && value == floor(value) ? LOOK_COMPANION : LOOK_PLAIN;
}

/* The outermost distinct values at one end, from the outside in. */
typedef struct {
    int count;
    Sentinel items[END_VALUES];
} ColumnEnd;

/* The end collects the greatest values, so the low one is given them negated. */
static void end_add(ColumnEnd *end, double value)
{
    int at = end->count;
    while (at > 0 && end->items[at - 1].value < value)
        at--;
    if (at > 0 && end->items[at - 1].value == value) {
        end->items[at - 1].rows++;
    } else if (at < END_VALUES) {
        end->count = SMALLER(end->count + 1, END_VALUES);
        memmove(end->items + at + 1, end->items + at,
                (size_t)(end->count - at - 1) * sizeof *end->items);
        end->items[at] = (Sentinel){value, 1};
    }
}

/* What is left of a column without its supposed codes, as seen from one end. */
typedef struct {
    double low, high;
    const Sentinel *nearest; /* from that end inwards */
    int nearest_count;
    size_t column_rows; /* the codes' included */
} Remainder;

static double gap_to(const Remainder *rest, double value)
{
    return fabs(value - rest->nearest->value);
}

static double spacing(const Remainder *rest)
{
    return gap_to(rest, rest->nearest[rest->nearest_count - 1].value) / (rest->nearest_count - 1);
}

/* Among prices such as 299 and 499, there is nothing odd about 999. */
static bool ends_in_nines(const Remainder *rest)
{
    int count = 0;
    for (int i = 0; i < rest->nearest_count; i++) {
        char digits[NUMBER_ROOM + 1];
        size_t length = significant_digits(rest->nearest[i].value, digits);
        count += length > 0 && digits[length - 1] == '9';
    }
    return 4 * count >= 3 * rest->nearest_count;
}

static bool is_code(Sentinel it, const Remainder *rest)
{
    double range = rest->high - rest->low, gap = gap_to(rest, it.value);
    double widths = gap / range, steps = gap / spacing(rest);
    bool is_varied = rest->nearest_count == NEIGHBOURS;
    bool is_lone_negative = it.value < 0 && rest->low >= 0;
    bool is_minority = 3 * it.rows <= rest->column_rows;
    bool is_frequent = it.rows >= SPIKE_ROWS && is_minority;
    bool is_spike = is_varied && is_frequent && steps >= 5;
    if (it.value == 0 || (it.value > 0 && it.value < rest->low))
        return false;
    if (widths > 1e6 && (is_varied || fabs(it.value) >= 1e20))
        return true;

    switch (look_of(it.value)) {
    case LOOK_TELLTALE:
        if (is_lone_negative)
            return it.rows > 1 || it.value <= -99 || widths > 1;
        if (it.value < 0)
            return widths > (it.rows > 1 ? 1 : 3) || is_spike;
        if (ends_in_nines(rest))
            return widths > 100;
        return widths > (it.rows > 2 && is_minority ? 1 : 5) || (is_spike && widths > 0.5);
    case LOOK_ROUND:
        if (it.value == 9) /* after a short scale */
            return is_frequent && rest->low >= 0 && rest->high <= 5 && spacing(rest) == 1;
        if (it.value > 0)
            return is_spike && widths > 1;
        if (!is_lone_negative)
            return is_varied && it.rows > 2 && it.value <= -100 && widths > 3;
        if (it.value <= -100 && it.rows > 1 && widths > 3)
            return true;
        if (it.value == -1 && is_frequent && it.rows >= 2 * SPIKE_ROWS && rest->low == 1 &&
            spacing(rest) == 1)
            return is_varied; /* before a scale that has no 0 */
        return is_varied && it.rows > 1 && steps >= (it.rows < SPIKE_ROWS ? 10 : 5) &&
               (is_minority || it.value <= -100);
    case LOOK_COMPANION:
        if (is_frequent && widths > 1 && (is_lone_negative || it.value > 9) && steps >= 5)
            return true;
        break;
    case LOOK_PLAIN:
        break;
    }
    return is_varied && is_minority && it.rows > 2 && widths > (is_lone_negative ? 3 : 100);
}

/* As 98 is beside 99, or -8 beside -9. */
static bool accompanies(double value, double code, const Remainder *rest)
{
    return look_of(value) != LOOK_PLAIN && fabs(value - code) <= fmax(8, fabs(code) / 4) &&
           (gap_to(rest, value) >= 2 * spacing(rest) || (value <= -7 && rest->low >= 0));
}

/* Whether the first `count` values of an end are all codes. */
static bool are_codes(const ColumnEnd *end, int count, Remainder rest)
{
    rest.nearest = end->items + count;
    while (rest.nearest_count < NEIGHBOURS && count + rest.nearest_count < end->count &&
           rest.nearest[rest.nearest_count].value >= rest.low &&
           rest.nearest[rest.nearest_count].value <= rest.high)
        rest.nearest_count++;
    bool alone[MOST_SENTINELS_AT_END];
    for (int i = 0; i < count; i++)
        alone[i] = is_code(end->items[i], &rest);
    for (int i = 0; i < count; i++) {
        bool passes = alone[i];
        for (int k = 0; k < count && !passes; k++)
            passes = alone[k] && accompanies(end->items[i].value, end->items[k].value, &rest);
        if (!passes)
            return false;
    }
    return true;
}

/* Returns how many rows have a value. */
static size_t find_ends(const double *numbers, size_t count, const RowSet *rows, ColumnEnd *low,
                        ColumnEnd *high)
{
    size_t present = 0;
    double below = INFINITY, above = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double value = numbers[rows ? rows->items[i] : i];
        present += !isnan(value);
        if (value <= below) {
            end_add(low, -value);
            below = low->count < END_VALUES ? INFINITY : -low->items[END_VALUES - 1].value;
        }
        if (value >= above) {
            end_add(high, value);
            above = high->count < END_VALUES ? -INFINITY : high->items[END_VALUES - 1].value;
        }
    }
    for (int i = 0; i < low->count; i++)
        low->items[i].value *= -1;
    return present;
}

Sentinels find_sentinels(const Table *table, size_t column, const RowSet *rows)
{
    const Column *facts = &table->columns[column];
    Sentinels best = {0};
    if (facts->field.kind != KIND_NUMBER || facts->problem || facts->field.declared)
        return best;
    ColumnEnd low = {0}, high = {0};
    size_t present =
        find_ends(facts->numbers, rows ? rows->count : table->row_count, rows, &low, &high);

    /* One code hides another, by widening the range, so each choice of them is tried as a whole. */
    for (int lows = 0; lows <= MOST_SENTINELS_AT_END && lows < low.count; lows++) {
        for (int highs = 0; highs <= MOST_SENTINELS_AT_END && highs < high.count; highs++) {
            Remainder rest = {low.items[lows].value, high.items[highs].value,
                              .column_rows = present};
            if (lows + highs <= best.count || rest.low >= rest.high ||
                !are_codes(&low, lows, rest) || !are_codes(&high, highs, rest))
                continue;
            best = (Sentinels){.low = rest.low, .high = rest.high};
            for (int i = 0; i < lows + highs; i++)
                best.items[best.count++] =
                    i < lows ? low.items[i] : high.items[lows + highs - 1 - i];
        }
    }
    return best;
}

size_t sentinel_rows(const Sentinels *codes)
{
    size_t rows = 0;
    for (int i = 0; i < codes->count; i++)
        rows += codes->items[i].rows;
    return rows;
}
