/* Writes text as a cell of a comma-separated file.  The caller adds commas and line ends. */
#ifndef NETC_CSV_WRITE_H
#define NETC_CSV_WRITE_H

#include "base/arena.h"
#include "data/table/format.h"

#define CSV_TEXT_ROOM(length) (4 * (length) + 3)

/* Write at `out`, which needs that room, and return the end; threads may call this.  The text is
 * quoted if need be.  Unless `verbatim`, an apostrophe goes before text that a spreadsheet would
 * run as a formula, and control codes, which a terminal would obey, are escaped: \x1b. */
char *csv_put_text(char *out, const char *text, size_t length, bool verbatim);

/* The same as a new string. */
const char *csv_text(Arena *arena, const char *text, bool verbatim);

#endif
