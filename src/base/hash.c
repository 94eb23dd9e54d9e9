#include "base/hash.h"

#include <stdlib.h>

enum { FIRST_SIZE = 32 };

static void release(void *index)
{
    hash_clear(index);
}

HashIndex *hash_index_new(Arena *arena)
{
    HashIndex *index = ARENA_NEW(arena, HashIndex);
    arena_defer(arena, release, index);
    return index;
}

static void place(const HashIndex *index, HashSlot slot)
{
    size_t at = slot.hash;
    while (index->slots[at & (index->size - 1)].entry)
        at++;
    index->slots[at & (index->size - 1)] = slot;
}

size_t hash_add(HashIndex *index, uint32_t hash)
{
    if (2 * index->count >= index->size) {
        size_t size = index->size ? 2 * index->size : FIRST_SIZE;
        HashIndex grown = {calloc(size, sizeof(HashSlot)), size, index->count};
        if (!grown.slots)
            arena_out_of_memory();
        for (size_t i = 0; i < index->size; i++)
            if (index->slots[i].entry)
                place(&grown, index->slots[i]);
        free(index->slots);
        *index = grown;
    }
    place(index, (HashSlot){hash, (uint32_t)index->count + 1});
    return index->count++;
}

void hash_clear(HashIndex *index)
{
    free(index->slots);
    *index = (HashIndex){0};
}
