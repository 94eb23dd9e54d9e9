/* Finds the rows that are copies of earlier ones. */
#ifndef NETC_SPLIT_COPIES_H
#define NETC_SPLIT_COPIES_H

#include "data/table/batch.h"
#include "pipeline/split/dataset.h"

/* The columns in which a copy agrees with its original: the inputs that neither identify a row nor
 * label its copies, and then the targets. */
Schema copied_columns(Arena *arena, const BoundProgram *own, const Dataset *data);

/* As a dataset's `originals`; NULL if copies are too few to sway a score. */
const uint32_t *find_originals(Arena *arena, const Dataset *data, const Schema *columns);

typedef struct {
    size_t count;            /* 0 if they are too few to sway a score */
    uint32_t copy, original; /* the first, and a row of the table that it copies */
} Overlap;

/* Those of a batch's `rows` that are copies of `learnt` rows, if they make up that `share`.
 * The batch has just these columns. */
Overlap find_overlap(Arena *parent, const Dataset *data, const Schema *columns, RowSet learnt,
                     const Batch *batch, RowSet rows, double share);

#endif
