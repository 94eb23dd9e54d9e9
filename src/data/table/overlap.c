#include "data/table/overlap.h"

#include "base/keys.h"

/* The earlier series that most of a later one's equal rows are of, by Boyer and Moore's vote. */
typedef struct {
    uint32_t series;
    size_t lead, equal_rows, shared_times;
} Counterpart;

static uint64_t place_key(uint32_t series, double time)
{
    return random_bits(&(Random){key_of_number(time + 0.0)}) + series;
}

RowSet rows_in_overlap(Arena *arena, const TimedRows *earlier, const TimedRows *later)
{
    Arena *scratch = arena_new(arena);
    KeyIndex hashes = keys_new(scratch, earlier->rows.count);
    KeyIndex places = keys_new(scratch, earlier->rows.count);
    uint32_t *series_of_hash = ARENA_ARRAY(scratch, uint32_t, earlier->rows.count);
    for (size_t i = 0; i < earlier->rows.count; i++) {
        uint32_t row = earlier->rows.items[i];
        series_of_hash[keys_add(hashes, earlier->hashes[row])] = earlier->series[row];
        keys_add(places, place_key(earlier->series[row], earlier->times[row]));
    }

    Counterpart *counterparts = ARENA_ARRAY(scratch, Counterpart, later->series_count);
    const uint32_t *end = later->rows.items + later->rows.count;
    for (const uint32_t *row = later->rows.items; row < end; row++) {
        Counterpart *it = &counterparts[later->series[*row]];
        size_t found = keys_find(hashes, later->hashes[*row]);
        if (found == HASH_ABSENT)
            continue;
        it->series = it->lead == 0 ? series_of_hash[found] : it->series;
        it->lead = it->series == series_of_hash[found] ? it->lead + 1 : it->lead - 1;
        it->equal_rows++;
    }

    LIST(uint32_t) shared = {0}, overlap = {0};
    for (const uint32_t *row = later->rows.items; row < end; row++) {
        Counterpart *it = &counterparts[later->series[*row]];
        if (keys_find(places, place_key(it->series, later->times[*row])) == HASH_ABSENT)
            continue;
        it->shared_times++;
        LIST_PUSH(scratch, shared, *row);
    }
    for (size_t i = 0; i < shared.count; i++) {
        const Counterpart *it = &counterparts[later->series[shared.items[i]]];
        if (2 * it->equal_rows > it->shared_times)
            LIST_PUSH(arena, overlap, shared.items[i]);
    }
    arena_free(scratch);
    return (RowSet){overlap.items, overlap.count};
}
