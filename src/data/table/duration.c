/* A length of time becomes seconds: 25:47, 1:02:03.5, 2 days 01:00:00, 1h 23m, PT1H23M. */
#include "base/arena.h"
#include "data/table/time_units.h"
#include "data/table/value.h"

enum { MOST_DIGITS = 9 };

/* Returns how many digits there were. */
static size_t take_whole(CellText *text, double *value)
{
    size_t count = 0;
    for (*value = 0;
         count < text->length && count < MOST_DIGITS && ascii_is_digit(text->bytes[count]);)
        *value = *value * 10 + (text->bytes[count++] - '0');
    *text = (CellText){text->bytes + count, text->length - count};
    return count;
}

static double take_fraction(CellText *text)
{
    CellText rest = *text;
    double digits, power = 1;
    if (!cell_text_take(&rest, ".") && !cell_text_take(&rest, ","))
        return 0;
    for (size_t places = take_whole(&rest, &digits); places > 0; places--) {
        power *= 10;
        *text = rest;
    }
    return digits / power;
}

/* All of `text` is minutes and seconds, perhaps after hours. */
static bool match_clock(CellText text, double *seconds)
{
    int parts = 1;
    if (!take_whole(&text, seconds))
        return false;
    for (double part; parts < 3 && cell_text_take(&text, ":"); parts++) {
        if (take_whole(&text, &part) != 2 || part >= SECONDS_IN_MINUTE)
            return false;
        *seconds = *seconds * SECONDS_IN_MINUTE + part;
    }
    *seconds += take_fraction(&text);
    return parts > 1 && text.length == 0;
}

/* The seconds in the unit that `text` starts with, or 0. */
static int take_unit(CellText *text)
{
    static const struct {
        const char *name;
        int seconds;
    } units[] = {{"day", SECONDS_IN_DAY},
                 {"d", SECONDS_IN_DAY},
                 {"hour", SECONDS_IN_HOUR},
                 {"hr", SECONDS_IN_HOUR},
                 {"h", SECONDS_IN_HOUR},
                 {"minute", SECONDS_IN_MINUTE},
                 {"min", SECONDS_IN_MINUTE},
                 {"m", SECONDS_IN_MINUTE},
                 {"second", 1},
                 {"sec", 1},
                 {"s", 1}};
    cell_text_take(text, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!cell_text_take(text, units[i].name))
            continue;
        if (units[i].name[1])
            cell_text_take(text, "s");
        return units[i].seconds;
    }
    return 0;
}

int parse_duration(CellText text, double *seconds)
{
    if (text.length == 0 || (ascii_is_letter(*text.bytes) && *text.bytes != 'P'))
        return 0;
    double sign = cell_text_take(&text, "-") ? -1 : 1, total = 0, amount;
    bool iso = cell_text_take(&text, "p"), timed = !iso;
    int parts = 0;
    for (int last = SECONDS_IN_DAY + 1; text.length; parts++) {
        if (last >= SECONDS_IN_DAY && !iso && match_clock(text, &amount)) {
            *seconds =
                sign * total + (parts ? amount : sign * amount); /* as in -1 days +23:00:00 */
            return parts + 2;
        }
        timed |= iso && cell_text_take(&text, "t");
        if (!take_whole(&text, &amount))
            return 0;
        amount += take_fraction(&text);
        int unit = take_unit(&text);
        if (!unit || unit >= last || (unit < SECONDS_IN_DAY && !timed))
            return 0;
        total += amount * unit;
        last = unit;
        cell_text_take(&text, ",");
        cell_text_take(&text, " ");
        cell_text_take(&text, "+");
    }
    *seconds = sign * total;
    return parts + (parts && iso && timed);
}
