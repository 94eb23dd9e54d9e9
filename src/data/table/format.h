/* Writes numbers and dates as text.
 *
 * Each function writes at `out`, which needs NUMBER_ROOM, adds no terminator, and returns the end
 * of what it wrote.  Neither allocates or heeds the locale, so threads may call them. */
#ifndef NETC_TABLE_FORMAT_H
#define NETC_TABLE_FORMAT_H

#include <stdbool.h>

enum { NUMBER_ROOM = 48 };

/* Of the years 1 to 9999.  A date beyond them is written as a number of days. */
enum { FIRST_DAY = -719162, LAST_DAY = 2932896 };
enum { FIRST_MONDAY = 4 }; /* of 1970 */

/* `value` as printf's "%.*g" gives it, for 1 to 17 `digits`.  NaN gives nothing. */
char *format_number(char *out, double value, int digits);

/* Days since 1970 as 2002-06-01, 2002-06-01 13:30:00 or 13:30:00. */
char *format_date(char *out, double days, bool with_date, bool with_time);

#endif
