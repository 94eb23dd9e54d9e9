/* Finds a column's missing-value codes, such as -999. */
#ifndef NETC_TABLE_SENTINEL_H
#define NETC_TABLE_SENTINEL_H

#include "data/table/table.h"

enum { MOST_SENTINELS_AT_END = 4 };

typedef struct {
    double value;
    size_t rows;
} Sentinel;

typedef struct {
    int count;
    Sentinel items[2 * MOST_SENTINELS_AT_END]; /* in rising order */
    double low, high;                          /* of the other values, if there are codes */
} Sentinels;

/* The values at either end of some rows, or with NULL of all, that are of the sort that people and
 * devices choose, and that stand apart from the rest.  A declared number has none. */
Sentinels find_sentinels(const Table *table, size_t column, const RowSet *rows);

size_t sentinel_rows(const Sentinels *codes);

#endif
