/* Gives each distinct 64-bit key, such as a row's hash, a number, counting from 0 in the order of
 * arrival. */
#ifndef NETC_BASE_KEYS_H
#define NETC_BASE_KEYS_H

#include "base/buffer.h"
#include "base/hash.h"

typedef struct {
    HashIndex *index;
    Buffer *keys; /* by number */
} KeyIndex;

/* It grows past `expected` if it must. */
static inline KeyIndex keys_new(Arena *arena, size_t expected)
{
    KeyIndex it = {hash_index_new(arena), buffer_new(arena)};
    hash_reserve(it.index, expected);
    buffer_reserve(it.keys, expected * sizeof(uint64_t));
    return it;
}

static inline size_t keys_count(KeyIndex it)
{
    return it.index->count;
}

static inline uint32_t key_hash(uint64_t key)
{
    return (uint32_t)((key ^ key >> 32) * 0x9e3779b97f4a7c15U >> 32);
}

typedef struct {
    const uint64_t *keys;
    uint64_t wanted;
} KeySearch;

static inline bool key_matches(const void *search, size_t number)
{
    const KeySearch *it = search;
    return it->keys[number] == it->wanted;
}

/* HASH_ABSENT if it was never added. */
static inline size_t keys_find(KeyIndex it, uint64_t key)
{
    return hash_find(it.index, key_hash(key), key_matches, &(KeySearch){it.keys->bytes, key});
}

static inline size_t keys_add(KeyIndex it, uint64_t key)
{
    size_t number = keys_find(it, key);
    if (number != HASH_ABSENT)
        return number;
    uint64_t *keys = buffer_reserve(it.keys, (keys_count(it) + 1) * sizeof key);
    keys[keys_count(it)] = key;
    return hash_add(it.index, key_hash(key));
}

/* An index of so many stays in the processor's cache. */
enum { KEYS_AT_ONCE = 1 << 16 };

/* For each key, the position of the first that equals it.  Unlike an index of them all, it goes
 * through its memory in order, so that may be on disk. */
uint32_t *keys_find_firsts(Arena *arena, const uint64_t *keys, size_t count);

#endif
