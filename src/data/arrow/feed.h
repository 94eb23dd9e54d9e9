/* Arrow's record batches as a feed.  Their first row is line 1. */
#ifndef NETC_ARROW_FEED_H
#define NETC_ARROW_FEED_H

#include "data/arrow/abi.h"
#include "data/gather/feed.h"

/* Is given some rows of a column, and then the next ones. */
typedef void PieceTaker(void *context, const struct ArrowArray *piece);

/* Where the batches come from. */
typedef struct BatchSupply BatchSupply;
struct BatchSupply {
    /* Give the first batch if `index` is 0, and else the one after the last; NULL at the end.  Only
     * the wanted columns need be filled in.  It is valid until the next call.  False after an
     * error. */
    bool (*batch)(BatchSupply *supply, size_t index, const bool *wanted,
                  const struct ArrowArray **batch, Diagnostics *diags);

    /* If this is set, a batch has only a length, and this decodes a column of it in pieces, up to
     * `rows` or a little beyond.  Threads may call it at once.  If it fails, it stops short and the
     * next `batch` reports that. */
    void (*scan)(BatchSupply *supply, size_t column, size_t rows, PieceTaker *take, void *context);

    bool packs_strings; /* a dictionary is only a way to store them, and makes them no labels */
    size_t row_count;   /* in all, or 0 if that is not known */
};

/* NULL after an error.  `schema` is needed only during the call. */
Feed *arrow_feed(Arena *arena, const char *name, const struct ArrowSchema *schema,
                 BatchSupply *supply, int threads, Diagnostics *diags);

#endif
