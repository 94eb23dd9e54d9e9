#include "base/keys.h"

#include "runtime/counts.h"

static void find_firsts_at_once(Arena *parent, const uint64_t *keys, size_t count, uint32_t *firsts)
{
    Arena *arena = arena_new(parent);
    KeyIndex seen = keys_new(arena, SMALLER(count, 2 * KEYS_AT_ONCE));
    LIST(uint32_t) places = {0};
    for (size_t i = 0; i < count; i++) {
        size_t number = keys_add(seen, keys[i]);
        if (number >= places.count)
            LIST_PUSH(arena, places, (uint32_t)i);
        firsts[i] = places.items[number];
    }
    arena_free(arena);
}

/* By the high bits of its hash, since a hash table goes by the low ones. */
static size_t pile_of(uint64_t key, size_t pile_count)
{
    return (size_t)((uint64_t)key_hash(key) * pile_count >> 32);
}

/* Equal keys fall in one pile, and each pile has a small hash table of its own. */
static void find_firsts_by_piles(Arena *arena, const uint64_t *keys, size_t count, uint32_t *firsts)
{
    enum { MOST_PILES = 1024 };
    size_t pile_count = SMALLER(DIVIDE_UP(count, KEYS_AT_ONCE), MOST_PILES);
    size_t *starts = ARENA_ARRAY(arena, size_t, pile_count + 1);
    for (size_t i = 0; i < count; i++)
        starts[pile_of(keys[i], pile_count) + 1]++;
    for (size_t pile = 0; pile < pile_count; pile++)
        starts[pile + 1] += starts[pile];

    uint64_t *piled = ARENA_ARRAY(arena, uint64_t, count);
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, count);
    size_t *next = ARENA_COPY(arena, size_t, starts, pile_count);
    for (size_t i = 0; i < count; i++) {
        size_t at = next[pile_of(keys[i], pile_count)]++;
        piled[at] = keys[i];
        places[at] = (uint32_t)i;
    }
    for (size_t pile = 0; pile < pile_count; pile++) {
        size_t start = starts[pile], size = starts[pile + 1] - start;
        find_firsts_at_once(arena, piled + start, size, firsts); /* as scratch */
        for (size_t i = 0; i < size; i++)
            places[start + i] = places[start + firsts[i]];
    }
    for (size_t i = 0; i < count; i++)
        firsts[i] = places[starts[pile_of(keys[i], pile_count)]++];
}

uint32_t *keys_find_firsts(Arena *arena, const uint64_t *keys, size_t count)
{
    uint32_t *firsts = ARENA_ARRAY(arena, uint32_t, count);
    Arena *scratch = arena_new(arena);
    (count <= KEYS_AT_ONCE ? find_firsts_at_once : find_firsts_by_piles)(scratch, keys, count,
                                                                         firsts);
    arena_free(scratch);
    return firsts;
}
