#include "data/table/sentinel.h"

#include <math.h>

#include "data/table/format.h"

/* 99, -9.99, 9999.9, and the ends of 16-bit integers. */
static bool is_telltale(double value)
{
    char text[NUMBER_ROOM + 1];
    *format_number(text, fabs(value), 15) = '\0';
    return (text[1] && text[strspn(text, "9.")] == '\0') || value == INT16_MIN ||
           value == INT16_MAX || value == UINT16_MAX;
}

/* -1, -200, 1e30: a single digit, and then zeros. */
static bool is_round(double value)
{
    char text[NUMBER_ROOM + 1];
    *format_number(text, fabs(value), 15) = '\0';
    char next = text[1 + strspn(text + 1, "0")];
    return fabs(value) >= 1 && (next == '\0' || next == 'e');
}

static Sentinel test_extreme(const double *numbers, size_t row_count, double value)
{
    bool telltale = is_telltale(value);
    if (!telltale && !is_round(value))
        return (Sentinel){0};
    size_t rows = 0;
    double low = INFINITY, high = -INFINITY;
    for (size_t row = 0; row < row_count; row++) {
        if (numbers[row] == value) {
            rows++;
        } else {
            low = numbers[row] < low ? numbers[row] : low;
            high = numbers[row] > high ? numbers[row] : high;
        }
    }
    double range = high - low, gap = value < low ? low - value : value - high;
    bool lone_negative = value < 0 && low >= 0 && (value <= -9 || range >= 10);
    bool apart = lone_negative || gap > (telltale ? 1 : 3) * range;
    return range > 0 && apart && (telltale || rows > 1) ? (Sentinel){value, rows} : (Sentinel){0};
}

Sentinel find_sentinel(const Table *table, size_t column)
{
    const Column *facts = &table->columns[column];
    if (facts->field.kind != KIND_NUMBER || facts->problem)
        return (Sentinel){0};
    Sentinel least = test_extreme(facts->numbers, table->row_count, facts->field.minimum);
    return least.rows ? least
                      : test_extreme(facts->numbers, table->row_count, facts->field.maximum);
}
