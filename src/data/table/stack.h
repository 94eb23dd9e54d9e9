/* Joins two tables into one with the rows of both. */
#ifndef NETC_TABLE_STACK_H
#define NETC_TABLE_STACK_H

#include "data/table/table.h"

/* It has the columns of `top`.  Those that are `wanted` are matched in `bottom` by name, or with no
 * header by position, and the others are left with no values.  NULL after an error. */
Table *table_stack(Arena *arena, const Table *top, Table *bottom, const bool *wanted,
                   Diagnostics *diags);

#endif
