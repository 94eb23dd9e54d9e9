#include "core/train/shuffle.h"

#include <string.h>

#include "core/train/examples.h"
#include "runtime/counts.h"

struct Shuffler {
    const Examples *examples;
    Random random;
    uint32_t *order;
    size_t row_bytes, block_rows;
    const void *values; /* of all the examples, for when the arena is freed */
    size_t value_bytes;
    size_t window_count; /* 0 if they are shuffled whole */

    /* For each stretch of `window_count` blocks, the one that each window takes. */
    uint32_t *blocks;
    size_t stretch_count;
    size_t windows_asked_for; /* in this epoch */
};

/* Later passes over the examples go in order. */
static void resume_read_ahead(void *resource)
{
    const Shuffler *it = resource;
    memory_allow_read_ahead(it->values, it->value_bytes, true);
}

Shuffler *shuffler_new(Arena *arena, const Examples *examples, uint64_t seed)
{
    RowSet rows = examples->train;
    Shuffler *it = ARENA_NEW(arena, Shuffler);
    *it = (Shuffler){examples, random_stream(seed, "batches"),
                     ARENA_COPY(arena, uint32_t, rows.items, rows.count),
                     .row_bytes = (size_t)examples->width * sizeof(float)};
    if (rows.count * it->row_bytes <= MOST_BYTES_SHUFFLED_WHOLE)
        return it;
    it->values = examples->values;
    it->value_bytes = (rows.count + examples->validation.count) * it->row_bytes;
    arena_defer(arena, resume_read_ahead, it);
    it->block_rows = DIVIDE_UP(SHUFFLE_BLOCK_BYTES, it->row_bytes);
    size_t block_count = DIVIDE_UP(rows.count, it->block_rows);
    it->windows_asked_for = it->window_count = DIVIDE_UP(block_count, WINDOW_BLOCKS);
    it->stretch_count = DIVIDE_UP(block_count, it->window_count);
    it->blocks = (uint32_t *)rows_in_order(arena, it->stretch_count * it->window_count).items;
    return it;
}

RowSet shuffler_order(const Shuffler *shuffler)
{
    return (RowSet){shuffler->order, shuffler->examples->train.count};
}

/* The last stretch may lack some, which are empty. */
static RowSet block_of(const Shuffler *it, size_t window, size_t stretch)
{
    RowSet rows = it->examples->train;
    size_t first = it->blocks[stretch * it->window_count + window] * it->block_rows;
    return rows_part(rows, SMALLER(first, rows.count), it->block_rows);
}

void shuffler_shuffle(Shuffler *it)
{
    if (it->window_count == 0)
        random_shuffle(&it->random, it->order, it->examples->train.count);
    for (size_t stretch = 0; stretch < it->stretch_count; stretch++)
        random_shuffle(&it->random, it->blocks + stretch * it->window_count, it->window_count);
    uint32_t *end = it->order;
    for (size_t window = 0; window < it->window_count; window++) {
        uint32_t *start = end;
        for (size_t stretch = 0; stretch < it->stretch_count; stretch++) {
            RowSet block = block_of(it, window, stretch);
            memcpy(end, block.items, block.count * sizeof *end);
            end += block.count;
        }
        random_shuffle(&it->random, start, (size_t)(end - start));
    }
    it->windows_asked_for = 0;

    /* Reading around each block would push the rest of its window out of a small cache. */
    if (it->window_count > 0)
        memory_allow_read_ahead(it->values, it->value_bytes, false);
}

void shuffler_read_ahead(Shuffler *it, size_t done)
{
    while (it->windows_asked_for < it->window_count &&
           it->windows_asked_for <= done / (it->stretch_count * it->block_rows) + 1) {
        for (size_t stretch = 0; stretch < it->stretch_count; stretch++)
            examples_prefetch(it->examples, block_of(it, it->windows_asked_for, stretch));
        it->windows_asked_for++;
    }
}
