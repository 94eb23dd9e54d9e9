/* Values become the cells of a comma-separated file.  The caller adds commas and line ends.
 *
 * Each function writes at `out`, adds no terminator, and returns the end of what it wrote.  None
 * allocates or heeds the locale, so threads may call them. */
#ifndef NETC_CSV_WRITE_H
#define NETC_CSV_WRITE_H

#include <stdbool.h>
#include <stddef.h>

/* The room that `out` needs. */
enum { CSV_NUMBER_ROOM = 48 };
#define CSV_TEXT_ROOM(length) (4 * (length) + 3)

/* `value` as printf's "%.*g" gives it, for 1 to 17 `digits`.  NaN is an empty cell. */
char *csv_put_number(char *out, double value, int digits);

/* Days since 1970 as 2002-06-01, 2002-06-01 13:30:00 or 13:30:00.  Needs CSV_NUMBER_ROOM. */
char *csv_put_date(char *out, double days, bool with_date, bool with_time);

/* Text, quoted if need be.  Unless `verbatim`, an apostrophe goes before text that a spreadsheet
 * would run as a formula, and control codes, which a terminal would obey, are spelt out: \x1b. */
char *csv_put_text(char *out, const char *text, size_t length, bool verbatim);

#endif
