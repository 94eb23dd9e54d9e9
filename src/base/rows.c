#include "base/rows.h"

#include <math.h>

#include "base/bytes.h"
#include "base/numbers.h"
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
        size_t first = size_share(rows.count, i, count);
        size_t length = size_share(rows.count, i + 1, count) - first;
        items[i] = rows.items[first + random_below(&random, (uint32_t)length)];
    }
    random_shuffle(&random, items, count);
    return (RowSet){items, count};
}

typedef struct {
    uint64_t key;
    uint32_t row;
} SortEntry;

/* Bits that compare as the value does.  Both zeros are alike, and NaN is as low as any. */
static uint64_t sort_key(double value)
{
    value = isnan(value) ? -INFINITY : value + 0.0;
    uint64_t bits = number_bits(value);
    return value < 0 ? ~bits : bits | UINT64_C(1) << 63;
}

/* One stable pass of a radix sort, by the byte at `shift`. */
static void sort_by_byte(const SortEntry *from, SortEntry *to, size_t count, int shift)
{
    uint32_t starts[UINT8_MAX + 2] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(uint8_t)(from[i].key >> shift) + 1]++;
    for (int byte = 0; byte < UINT8_MAX; byte++)
        starts[byte + 1] += starts[byte];
    for (size_t i = 0; i < count; i++)
        to[starts[(uint8_t)(from[i].key >> shift)]++] = from[i];
}

RowSet rows_sorted(Arena *arena, RowSet rows, const double *values)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    Arena *scratch = arena_new(arena);
    SortEntry *entries = ARENA_ARRAY(scratch, SortEntry, rows.count);
    SortEntry *spare = ARENA_ARRAY(scratch, SortEntry, rows.count);
    uint64_t varying = 0;
    bool is_sorted = true;
    for (size_t i = 0; i < rows.count; i++) {
        entries[i] = (SortEntry){sort_key(values[rows.items[i]]), rows.items[i]};
        varying |= entries[i].key ^ entries[0].key;
        is_sorted &= i == 0 || entries[i - 1].key <= entries[i].key;
    }
    for (int shift = 0; shift < 64 && !is_sorted; shift += 8) {
        if ((uint8_t)(varying >> shift) == 0)
            continue;
        SortEntry *sorted = spare;
        sort_by_byte(entries, sorted, rows.count, shift);
        spare = entries;
        entries = sorted;
    }
    for (size_t i = 0; i < rows.count; i++)
        items[i] = entries[i].row;
    arena_free(scratch);
    return (RowSet){items, rows.count};
}

uint32_t *rows_grouped(Arena *arena, RowSet rows, const uint32_t *groups, size_t group_count)
{
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    uint32_t *starts = ARENA_ARRAY(arena, uint32_t, group_count + 1);
    for (size_t i = 0; i < rows.count; i++)
        starts[groups[rows.items[i]] + 1]++;
    for (size_t group = 0; group < group_count; group++)
        starts[group + 1] += starts[group];
    for (size_t i = 0; i < rows.count; i++)
        items[starts[groups[rows.items[i]]]++] = rows.items[i];
    return items;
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
