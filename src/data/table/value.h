/* A cell's text becomes a number, a date or a time, along with what it shows of the file's habits.
 *
 * 1,234 and 03/04/2021 can each be read in two ways.  A parser gives the value under the reading
 * that is asked for, and says which readings the cell allows; the column decides between them. */
#ifndef NETC_TABLE_VALUE_H
#define NETC_TABLE_VALUE_H

#include "data/table/cell_text.h"

typedef enum { CELL_NUMBER, CELL_DATE, CELL_TIME, CELL_WORD, CELL_KIND_COUNT } CellKind;

enum {
    DECIMAL_POINT = 1,
    DECIMAL_COMMA = 2,
    ANY_DECIMAL = DECIMAL_POINT | DECIMAL_COMMA,
    DAY_FIRST = 4,
    MONTH_FIRST = 8,
    YEAR_FIRST = 16,
    ANY_ORDER = DAY_FIRST | MONTH_FIRST | YEAR_FIRST,
};

typedef enum { UNIT_NONE, UNIT_PERCENT, UNIT_FIRST_CURRENCY } CellUnit;

/* What a time says of its zone.  One hour east is apart, since London has that and UTC by turns. */
typedef enum { ZONE_NONE, ZONE_UTC = 1, ZONE_LOCAL = 2, ZONE_NEAR_UTC = 4 } CellZone;

static inline CellZone zone_of_offset(int minutes)
{
    return minutes == 0 ? ZONE_UTC : minutes == 60 ? ZONE_NEAR_UTC : ZONE_LOCAL;
}

/* As in POSIX, 68 is 2068 and 69 is 1969. */
enum { USUAL_FIRST_YEAR = 1969 };

/* The year of a date that gives none.  It is a leap year, so that every day is in it. */
enum { UNSTATED_YEAR = 2000 };

typedef struct {
    CellKind kind;
    double number;        /* for a date, days since 1970; infinite if the text is */
    unsigned allowed;     /* the readings under which the text is valid */
    unsigned used;        /* the one that gave `number`, if they differ; else 0 */
    uint64_t plain_shape; /* as in plain_number.h, if the short path gives the same; else 0 */
    unsigned unit;        /* a CellUnit; each currency has its own */
    bool has_time;

    /* For date_style.h.  `number` has the time on the wall clock, whatever its zone. */
    bool is_duration;  /* a CELL_TIME that can be no time of day, such as 25:47 */
    bool may_be_ratio; /* a CELL_TIME such as 1:2:4, which is one only among surer times */
    bool has_offset;
    unsigned char zone; /* a CellZone */
    short offset_minutes;
    short short_year; /* the year, if it was written with two digits; else 0 */
} CellValue;

/* Each of these takes trimmed text.  `reading` may be 0, or one that the text doesn't allow. */
bool parse_number(CellText text, unsigned reading, CellValue *value);

/* A date or time in one of the usual spellings. */
bool parse_date(CellText text, unsigned reading, CellValue *value);

/* A date in `format`, which a time of day may follow. */
bool parse_date_as(CellText text, const char *format, CellValue *value);

/* A date that is known to be one, in that order, so that 1.2.23 can be no version number. */
bool parse_date_in_order(CellText text, unsigned order, CellValue *value);

/* The date that a number such as 20240131 spells, from 1900 to 2199.  If it spells none, `value`
 * is left as it is. */
bool date_of_digits(double number, CellValue *value);

/* A length of time; 25:47 is minutes and seconds.  Returns 0 if it is none, 1 if it has one part
 * and so may be something else, as `5m` may, and otherwise more. */
int parse_duration(CellText text, double *seconds);

/* Any of these, with `format` first unless it is NULL; otherwise a word. */
CellValue parse_value(CellText text, unsigned reading, const char *format);

/* Whether `text` is a number with no mark but a decimal point, no unit and no padding of zeros. */
bool parse_label_number(CellText text, double *number);

/* A plain number, with either decimal mark unless that may part thousands: what a category's cell
 * must be to match a level or a marker by value. */
bool parse_plain_label(CellText text, double *number);

/* The format under which `text` is a date in that order, or NULL. */
const char *date_format_for(CellText text, unsigned order);

/* The order of the numbers in a format; ANY_ORDER if no other could be taken for it. */
unsigned format_order(const char *format);

/* What comes first in an order: "day", "month" or "year".  NULL unless it is a single order. */
const char *order_name(unsigned order);

/* NULL for UNIT_NONE, and past the last currency. */
const char *unit_symbol(unsigned unit);

/* Whether `format` has only known conversions, and enough of them to give a date or a time. */
bool date_format_is_valid(const char *format);

#endif
