/* Sorts a table's rows into their series, and each series by time. */
#ifndef NETC_TABLE_SERIES_ORDER_H
#define NETC_TABLE_SERIES_ORDER_H

#include "data/table/table.h"

/* The columns that say which series a row is of, and when. */
typedef struct {
    LIST(size_t) keys;
    const Column *time; /* NULL if rows are in the table's order */
} SeriesColumns;

/* Whether the times are dates, and not those of a clock that each series may have to itself. */
bool series_have_dates(SeriesColumns columns);

/* A table's rows by series, and within each by time or else as they come.  `series` gets the number
 * of each row's, counted from 0 in that order.
 *
 * The table's `added_rows` join the series of their keys only if they go on from it, since another
 * file may well use the same keys for other recordings.  Of a row that both have, one
 * copy is left out; see overlap.h. */
RowSet rows_by_series(Arena *arena, const Table *table, SeriesColumns columns, uint32_t **series);

#endif
