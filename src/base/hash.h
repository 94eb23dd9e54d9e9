/* The one hash table.  It indexes items that the caller stores, numbered from 0 as they arrive. */
#ifndef NETC_BASE_HASH_H
#define NETC_BASE_HASH_H

#include <stdint.h>

#include "base/arena.h"
#include "base/memory.h"

#define HASH_ABSENT SIZE_MAX

typedef struct {
    uint32_t hash;
    uint32_t entry; /* the item's number plus one; 0 in a free slot */
} HashSlot;

typedef struct {
    Region slots;
    size_t size, count; /* the size is 0 or a power of two */
} HashIndex;

/* It is released with `arena`, but never allocates from it again, so any thread may add. */
HashIndex *hash_index_new(Arena *arena);

/* Make room for so many items in all. */
void hash_reserve(HashIndex *index, size_t count);

/* Index the next item, and return its number. */
size_t hash_add(HashIndex *index, uint32_t hash);

/* Forget every item and give the memory back. */
void hash_clear(HashIndex *index);

/* The item of that hash for which `matches` holds, or HASH_ABSENT. */
static inline size_t hash_find(const HashIndex *index, uint32_t hash,
                               bool (*matches)(const void *key, size_t item), const void *key)
{
    for (size_t at = hash; index->size > 0; at++) {
        HashSlot slot = ((const HashSlot *)index->slots.bytes)[at & (index->size - 1)];
        if (!slot.entry)
            break;
        if (slot.hash == hash && matches(key, slot.entry - 1))
            return slot.entry - 1;
    }
    return HASH_ABSENT;
}

#endif
