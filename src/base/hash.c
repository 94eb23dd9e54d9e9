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

void hash_reserve(HashIndex *index, size_t count)
{
    if (2 * count <= index->size)
        return;
    size_t size = FIRST_SIZE;
    while (size < 2 * count)
        size *= 2;
    HashIndex grown = {calloc(size, sizeof(HashSlot)), size, index->count};
    if (!grown.slots)
        arena_out_of_memory();
    for (size_t i = 0; i < index->size; i++)
        if (index->slots[i].entry)
            place(&grown, index->slots[i]);
    free(index->slots);
    *index = grown;
}

size_t hash_add(HashIndex *index, uint32_t hash)
{
    hash_reserve(index, index->count + 1);
    place(index, (HashSlot){hash, (uint32_t)index->count + 1});
    return index->count++;
}

void hash_clear(HashIndex *index)
{
    free(index->slots);
    *index = (HashIndex){0};
}
