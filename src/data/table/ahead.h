/* Columns of the values that another has some steps later, which are what a forecast predicts. */
#ifndef NETC_TABLE_AHEAD_H
#define NETC_TABLE_AHEAD_H

#include "data/table/timeline.h"

/* Add one, and return its position.  Needs: the table's timeline. */
size_t table_add_ahead(Arena *arena, Table *table, size_t column, int steps, const char *name);

/* The table or the schema as a file has it: without such columns, which come last. */
Table table_as_read(const Table *table);
Schema schema_as_read(const Schema *schema);

#endif
