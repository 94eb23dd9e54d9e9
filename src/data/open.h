/* Opens a file of rows with the reader for its format.  All that reads a table by its path comes
 * here. */
#ifndef NETC_DATA_OPEN_H
#define NETC_DATA_OPEN_H

#include "data/csv/read.h"
#include "data/csv/stream.h"

static inline Table *table_read(Arena *arena, const char *path, const TableOptions *options,
                                Diagnostics *diags)
{
    return csv_read(arena, path, options, diags);
}

static inline Table *table_read_as(Arena *arena, const char *path, const Schema *schema,
                                   const TableOptions *options, Diagnostics *diags)
{
    return csv_read_as(arena, path, schema, options, diags);
}

static inline RowSource *source_open(Arena *arena, const char *path, const Schema *schema,
                                     const TableOptions *options, Diagnostics *diags)
{
    return csv_open(arena, path, schema, options, diags);
}

#endif
