#include "base/hash.h"

enum { FIRST_SIZE = 32 };

static void release(void *index)
{
    hash_clear(index);
}

HashIndex *hash_index_new(Arena *arena)
{
    HashIndex *index = ARENA_NEW(arena, HashIndex);
    index->slots.is_resident = arena_is_resident(arena);
    arena_defer(arena, release, index);
    return index;
}

static void place(const HashIndex *index, HashSlot slot)
{
    HashSlot *slots = index->slots.bytes;
    size_t at = slot.hash;
    while (slots[at & (index->size - 1)].entry)
        at++;
    slots[at & (index->size - 1)] = slot;
}

void hash_reserve(HashIndex *index, size_t count)
{
    if (2 * count <= index->size)
        return;
    size_t size = FIRST_SIZE;
    while (size < 2 * count)
        size *= 2;
    HashIndex grown = {{.is_resident = index->slots.is_resident}, size, index->count};
    if (!region_take(&grown.slots, size * sizeof(HashSlot)))
        arena_out_of_memory();
    const HashSlot *slots = index->slots.bytes;
    for (size_t i = 0; i < index->size; i++)
        if (slots[i].entry)
            place(&grown, slots[i]);
    region_release(&index->slots);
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
    region_release(&index->slots);
    index->size = index->count = 0;
}
