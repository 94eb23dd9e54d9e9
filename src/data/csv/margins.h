/* What loggers write around each row: a serial monitor's time stamp before it, or a semicolon
 * after.
 *
 * Margins are overwritten with spaces, which the scanner takes for padding.  So offsets keep their
 * meaning, and files without margins pay nothing. */
#ifndef NETC_CSV_MARGINS_H
#define NETC_CSV_MARGINS_H

#include "data/table/cell_text.h"

typedef struct {
    bool stamp, semicolon;
} Margins;

/* `lines` are the first of a table, and are whole. */
Margins margins_find(CellText lines);

/* Blanking the same lines again changes nothing. */
void margins_blank(Margins margins, char *lines, size_t length);

#endif
