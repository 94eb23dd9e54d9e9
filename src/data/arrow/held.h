/* A table that a caller of the library holds in memory, as Arrow's arrays.  It never changes, so it
 * can be read any number of times, and by several threads at once. */
#ifndef NETC_ARROW_HELD_H
#define NETC_ARROW_HELD_H

#include "data/arrow/feed.h"

typedef struct HeldTable {
    const char *name; /* for messages.  In data/open.h, this very pointer serves as its path */
    struct ArrowSchema schema;
    const struct ArrowArray *batches;
    size_t batch_count, row_count;
} HeldTable;

typedef struct {
    struct ArrowSchema type; /* with the column's name */
    const struct ArrowArray *cells;
} HeldColumn;

/* The columns of a stream, unless it is NULL, and then the others, which are only borrowed.
 *
 * It takes the stream over, even if it fails: it leaves `*stream` marked as released, and releases
 * it and its batches when `arena` is freed.  NULL after an error. */
const HeldTable *held_table_new(Arena *arena, const char *name, struct ArrowArrayStream *stream,
                                const HeldColumn *columns, size_t column_count, Diagnostics *diags);

Feed *held_feed(Arena *arena, const HeldTable *table, int threads, Diagnostics *diags);

#endif
