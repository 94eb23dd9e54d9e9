/* Makes up rows that resemble real ones, for a teacher to answer (Bucila and others' MUNGE).
 *
 * A synthetic row is a real one with some of its inputs taken from a similar row, or moved towards
 * that row's.  Its other columns, such as its weight, are the real row's. */
#ifndef NETC_FIT_SYNTHETIC_H
#define NETC_FIT_SYNTHETIC_H

#include "pipeline/model/model.h"

typedef struct {
    uint32_t row;
    bool is_mixed; /* or else it is copied as it is */
} RowOrigin;

/* A table with a row for each origin, and values in the columns that the model reads.  Mixed rows
 * borrow from the `donors`. */
const Table *synthetic_table(Arena *arena, const Model *model, const Table *table,
                             const RowOrigin *origins, size_t count, RowSet donors);

#endif
