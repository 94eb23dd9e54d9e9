/* Reads an Arrow C stream of record batches, as data/open.h reads a file.
 *
 * Each function takes the stream over, even if it fails: it leaves `*stream` marked as released,
 * and releases it and its batches when `arena` is freed.  `name` is what messages call it, and its
 * first row is line 1.  Each returns NULL after an error.  docs/tables.md says how each type is
 * read. */
#ifndef NETC_ARROW_OPEN_H
#define NETC_ARROW_OPEN_H

#include "data/arrow/abi.h"
#include "data/table/source.h"

/* A table may read a column again, so these two keep all the batches. */
Table *arrow_read(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                  const TableOptions *options, Diagnostics *diags);
Table *arrow_read_as(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                     const Schema *schema, const TableOptions *options, Diagnostics *diags);

/* This keeps one at a time.  With a schema, `options` may be NULL. */
RowSource *arrow_open(Arena *arena, struct ArrowArrayStream *stream, const char *name,
                      const Schema *schema, const TableOptions *options, Diagnostics *diags);

#endif
