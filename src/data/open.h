/* Opens a table by its path, with the feed for its format.  "-" is standard input.
 *
 * Each returns NULL after an error.  Freeing `arena` closes the files. */
#ifndef NETC_DATA_OPEN_H
#define NETC_DATA_OPEN_H

#include "data/table/source.h"

/* These are `feed_read`, `feed_read_as` and `feed_source`, which data/gather describes. */
Table *table_read(Arena *arena, const char *path, const TableOptions *options, Diagnostics *diags);
Table *table_read_as(Arena *arena, const char *path, const Schema *schema,
                     const TableOptions *options, Diagnostics *diags);
RowSource *source_open(Arena *arena, const char *path, const Schema *schema,
                       const TableOptions *options, Diagnostics *diags);

#endif
