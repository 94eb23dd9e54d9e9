/* Finding the number that a column seems to use for "missing", such as -999. */
#ifndef NETC_TABLE_SENTINEL_H
#define NETC_TABLE_SENTINEL_H

#include "data/table/table.h"

typedef struct {
    double value;
    size_t rows; /* 0 if the column has none */
} Sentinel;

/* The least or greatest value, if it is of the sort that people choose and far from the rest. */
Sentinel find_sentinel(const Table *table, size_t column);

#endif
