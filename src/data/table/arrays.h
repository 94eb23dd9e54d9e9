/* Arrays in memory become a table, with the same missing markers and levels as a file would. */
#ifndef NETC_TABLE_ARRAYS_H
#define NETC_TABLE_ARRAYS_H

#include "data/table/format.h"
#include "data/table/table.h"

/* What messages call them.  Their first row is line 1. */
#define ARRAYS_NAME "the arrays"

typedef struct {
    const char *name; /* valid UTF-8 */
    Kind kind;
    const double *numbers;    /* NaN is missing; or else: */
    const char *const *texts; /* NULL is missing */
    size_t stride;
} ColumnArray;

/* NULL after an error.  The table may read the arrays for as long as it lasts. */
Table *table_of_arrays(Arena *arena, const ColumnArray *arrays, size_t column_count,
                       size_t row_count, const TableOptions *options, Diagnostics *diags);

/* An index of the columns' names.  NULL, after an error, if two have the same. */
NameIndex *array_names(Arena *arena, const ColumnArray *arrays, size_t count, Diagnostics *diags);

/* The label that a number stands for in a category, written at `out`, which needs NUMBER_ROOM and
 * a byte more.  NULL for NaN. */
const char *number_as_label(double number, char *out);

bool is_utf8(const char *text);

#endif
