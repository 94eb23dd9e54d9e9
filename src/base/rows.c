#include "base/rows.h"

#include <math.h>
#include <stdlib.h>

#include "runtime/counts.h"

RowSet rows_in_order(Arena *arena, size_t count)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        items[i] = (uint32_t)i;
    return (RowSet){items, count};
}

RowSet rows_part(RowSet rows, size_t first, size_t count)
{
    size_t left = rows.count - first;
    return (RowSet){rows.items + first, SMALLER(count, left)};
}

RowSet rows_joined(Arena *arena, RowSet first, RowSet second)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, first.count + second.count);
    for (size_t i = 0; i < first.count + second.count; i++)
        items[i] = i < first.count ? first.items[i] : second.items[i - first.count];
    return (RowSet){items, first.count + second.count};
}

RowSet rows_shuffled(Arena *arena, RowSet rows, Random *random)
{
    uint32_t *items = ARENA_COPY(arena, uint32_t, rows.items, rows.count);
    random_shuffle(random, items, rows.count);
    return (RowSet){items, rows.count};
}

RowSet rows_sample(Arena *arena, RowSet rows, size_t count)
{
    count = SMALLER(count, rows.count);
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
    Random random = random_stream(0, "sample");
    for (size_t i = 0; i < count; i++) {
        size_t first = i * rows.count / count;
        size_t length = (i + 1) * rows.count / count - first;
        items[i] = rows.items[first + random_below(&random, (uint32_t)length)];
    }
    random_shuffle(&random, items, count);
    return (RowSet){items, count};
}

typedef struct {
    double value;
    size_t position;
} SortEntry;

static int by_value_and_position(const void *left, const void *right)
{
    const SortEntry *a = left;
    const SortEntry *b = right;
    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    return a->position < b->position ? -1 : 1;
}

RowSet rows_sorted(Arena *arena, RowSet rows, const double *values)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    Arena *scratch = arena_new(arena);
    SortEntry *entries = ARENA_ARRAY(scratch, SortEntry, rows.count);
    for (size_t i = 0; i < rows.count; i++)
        entries[i] = (SortEntry){fmax(values[rows.items[i]], -INFINITY), i};
    qsort(entries, rows.count, sizeof *entries, by_value_and_position);
    for (size_t i = 0; i < rows.count; i++)
        items[i] = rows.items[entries[i].position];
    arena_free(scratch);
    return (RowSet){items, rows.count};
}

RowSet rows_without(Arena *arena, RowSet rows, RowSet unwanted)
{
    size_t end = 0;
    for (size_t i = 0; i < unwanted.count; i++)
        end = unwanted.items[i] < end ? end : (size_t)unwanted.items[i] + 1;
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    Arena *scratch = arena_new(arena);
    bool *is_unwanted = ARENA_ARRAY(scratch, bool, end);
    for (size_t i = 0; i < unwanted.count; i++)
        is_unwanted[unwanted.items[i]] = true;
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++)
        if (rows.items[i] >= end || !is_unwanted[rows.items[i]])
            items[count++] = rows.items[i];
    arena_free(scratch);
    return (RowSet){items, count};
}
