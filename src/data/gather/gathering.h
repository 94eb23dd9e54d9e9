/* The gatherers that take part in a pass over a feed's rows. */
#ifndef NETC_GATHER_GATHERING_H
#define NETC_GATHER_GATHERING_H

#include "data/gather/feed.h"

typedef struct {
    Feed *feed;
    Markers markers;
    unsigned stated_decimal; /* DECIMAL_POINT, DECIMAL_COMMA or 0 */
    Gatherer **gatherers;
    size_t count;
    ColumnDemand *demands; /* for each of the feed's columns */
    Buffer *lines;
} Gathering;

/* It has room for `most` gatherers, and none yet. */
Gathering gathering_new(Arena *arena, Feed *feed, const TableOptions *options, size_t most);

/* Prepare to read a column as a model's `field` was read under the options `trained`, but for what
 * is `stated` of this file. */
void gatherer_recall(Gatherer *gatherer, const Gathering *gathering, const Field *field,
                     const TableOptions *trained, const TableOptions *stated);

/* Forget all rows, but keep the mode and the readings. */
void gatherer_reset(Gatherer *gatherer, const Gathering *gathering);

/* Bring the feed's next round into view, with what the gatherers need of it. */
bool gathering_read(const Gathering *gathering, RoundSize size, Diagnostics *diags);

/* Append the round in view to each gatherer. */
void gathering_take(const Gathering *gathering);

/* The lines of its rows, which are valid until the next call. */
const size_t *gathering_lines(const Gathering *gathering);

#endif
