/* A delimited file as a feed. */
#ifndef NETC_CSV_FEED_H
#define NETC_CSV_FEED_H

#include "data/csv/input.h"
#include "data/gather/feed.h"

/* `schema` is that of the model that the file goes with, and then `options` may be NULL; or else it
 * is NULL.  NULL after an error.
 *
 * For a model, the file's layout is found afresh.  If neither file has a header, this one must have
 * as many columns, or end early: otherwise c3 might be another column. */
Feed *csv_feed(Arena *arena, Input *input, const Schema *schema, const TableOptions *options,
               Diagnostics *diags);

#endif
