/* Sets of rows, named by their positions in a table or a batch. */
#ifndef NETC_BASE_ROWS_H
#define NETC_BASE_ROWS_H

#include "base/arena.h"
#include "base/random.h"

typedef struct {
    const uint32_t *items;
    size_t count;
} RowSet;

/* 0, 1, 2 and so on. */
RowSet rows_in_order(Arena *arena, size_t count);

/* At most `count` of the rows, from `first` on. */
RowSet rows_part(RowSet rows, size_t first, size_t count);

/* The rows of `first`, then those of `second`. */
RowSet rows_joined(Arena *arena, RowSet first, RowSet second);
RowSet rows_shuffled(Arena *arena, RowSet rows, Random *random);

/* At most `count` of the rows, one from each of as many equal stretches, in a random order.  The
 * same arguments give the same sample. */
RowSet rows_sample(Arena *arena, RowSet rows, size_t count);

/* In the rising order of `values`, which has one for each row of the table.  Rows with NaN come
 * first, and ties keep their order. */
RowSet rows_sorted(Arena *arena, RowSet rows, const double *values);

/* In the rising order of `groups`, which has a number below `group_count` for each row of the
 * table. Ties keep their order. */
uint32_t *rows_grouped(Arena *arena, RowSet rows, const uint32_t *groups, size_t group_count);

/* Those of `rows` that are not in `unwanted`. */
RowSet rows_without(Arena *arena, RowSet rows, RowSet unwanted);

#endif
