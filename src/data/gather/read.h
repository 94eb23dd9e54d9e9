/* Reads a whole feed into a table.  stream.h reads one a batch at a time. */
#ifndef NETC_GATHER_READ_H
#define NETC_GATHER_READ_H

#include "data/gather/feed.h"

/* NULL after an error.  Notes on what was taken as missing or merged go to `diags` too.  The table
 * takes 8 bytes for a number and 4 for a category, and may read the feed again while it lasts. */
Table *feed_read(Arena *arena, Feed *feed, const TableOptions *options, Diagnostics *diags);

/* The same for a feed that goes with a model: the schema's columns are found and read as
 * `feed_source` would, and any others as above. */
Table *feed_read_as(Arena *arena, Feed *feed, const Schema *schema, const TableOptions *options,
                    Diagnostics *diags);

#endif
