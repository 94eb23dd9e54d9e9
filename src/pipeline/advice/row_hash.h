/* Rows in, hashes out, and a set to look them up in. */
#ifndef NETC_ADVICE_ROW_HASH_H
#define NETC_ADVICE_ROW_HASH_H

#include "pipeline/model/frame.h"

/* Mix each row's fields from `first` up to `end` into its hash, which then is not 0. */
void hash_rows(const Frame *frame, RowSet rows, int first, int end, uint64_t *hashes);

/* The first of each set of rows that agree in their first fields. */
RowSet distinct_rows(Arena *arena, const Frame *frame, RowSet rows, int field_count);

typedef struct {
    uint64_t *slots; /* 0 where there is none */
    size_t size;     /* a power of 2, with room to spare */
} HashSet;

HashSet hash_set_new(Arena *arena, size_t most);

/* The slot that has the hash, or else the empty one for it. */
uint64_t *hash_set_slot(const HashSet *set, uint64_t hash);

#endif
