#include "pipeline/advice/row_hash.h"

#include <math.h>
#include <string.h>

#include "base/random.h"

enum { BLOCK_ROWS = 512, SLOTS_FOR_EACH = 4 };

void hash_rows(const Frame *frame, RowSet rows, int first, int end, uint64_t *hashes)
{
    double values[BLOCK_ROWS];
    for (size_t done = 0; done < rows.count; done += BLOCK_ROWS) {
        RowSet block = rows_part(rows, done, BLOCK_ROWS);
        for (int field = first; field < end; field++) {
            frame_read(frame, field, block, values, 1);
            for (size_t i = 0; i < block.count; i++) {
                /* All NaNs are alike, and so are both zeros. */
                double value = isnan(values[i]) ? INFINITY : values[i] + 0;
                uint64_t bits;
                memcpy(&bits, &value, sizeof bits);
                hashes[done + i] = random_bits(&(Random){hashes[done + i] ^ bits}) | 1;
            }
        }
    }
}

HashSet hash_set_new(Arena *arena, size_t most)
{
    size_t size = 1;
    while (size <= SLOTS_FOR_EACH * most)
        size *= 2;
    return (HashSet){ARENA_ARRAY(arena, uint64_t, size), size};
}

uint64_t *hash_set_slot(const HashSet *set, uint64_t hash)
{
    size_t at = hash >> 1 & (set->size - 1);
    while (set->slots[at] != 0 && set->slots[at] != hash)
        at = (at + 1) & (set->size - 1);
    return &set->slots[at];
}

RowSet distinct_rows(Arena *arena, const Frame *frame, RowSet rows, int field_count)
{
    uint64_t *hashes = ARENA_ARRAY(arena, uint64_t, rows.count);
    hash_rows(frame, rows, 0, field_count, hashes);
    HashSet seen = hash_set_new(arena, rows.count);
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, rows.count);
    size_t count = 0;
    for (size_t i = 0; i < rows.count; i++) {
        uint64_t *slot = hash_set_slot(&seen, hashes[i]);
        if (*slot == 0)
            items[count++] = rows.items[i];
        *slot = hashes[i];
    }
    return (RowSet){items, count};
}
