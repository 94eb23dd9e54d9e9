/* Reads the wanted columns of a feed a batch at a time, in memory that doesn't grow. */
#ifndef NETC_GATHER_STREAM_H
#define NETC_GATHER_STREAM_H

#include "data/gather/feed.h"
#include "data/table/source.h"

/* Find the schema's columns by name, and read the first batch.  NULL after an error.
 *
 * `options`, which may be NULL, is what the user says of this table, and is obeyed.  Otherwise
 * each cell is read by its field's Reading and the schema's missing markers, or refused.
 *
 * A name may be wanted more than once, with different kinds.  Finishing the source notes the
 * missing markers, and reports each column's unseen levels. */
RowSource *feed_source(Arena *arena, Feed *feed, const Schema *schema, const TableOptions *options,
                       Diagnostics *diags);

#endif
