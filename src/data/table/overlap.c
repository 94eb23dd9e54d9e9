#include "data/table/overlap.h"

#include <math.h>

#include "base/keys.h"
#include "base/numbers.h"

typedef struct {
    uint32_t earlier, later, series;
} RowPair;

typedef LIST(RowPair) RowPairs;

static uint64_t place_in(uint32_t series, double time)
{
    return mix_bits(number_bits(time + 0.0)) + series;
}

static uint64_t place_of(const TimedRows *table, uint32_t row)
{
    return place_in(table->series[row], table->times[row]);
}

/* One channel of one series, over the times that both tables have. */
typedef struct {
    double count, sum, spread, distance;
} ChannelGap;

/* Unrelated series are further from each other than from their mean, however often both are 0. */
static bool *find_like_series(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                              RowPairs pairs, size_t series_count)
{
    const double near = 0.5;
    bool *is_like = ARENA_ARRAY(arena, bool, series_count);
    bool *is_unlike = ARENA_ARRAY(arena, bool, series_count);
    for (size_t channel = 0; channel < earlier->channels.count; channel++) {
        Arena *scratch = arena_new(arena);
        ChannelGap *gaps = ARENA_ARRAY(scratch, ChannelGap, series_count);
        for (size_t i = 0; i < 2 * pairs.count; i++) { /* once for the means, and once more */
            RowPair pair = pairs.items[i < pairs.count ? i : i - pairs.count];
            double was = earlier->channels.items[channel][pair.earlier];
            double is = later->channels.items[channel][pair.later];
            ChannelGap *gap = &gaps[pair.series];
            if (isnan(was - is))
                continue;
            if (i < pairs.count)
                *gap =
                    (ChannelGap){gap->count + 1, gap->sum + was, 0, gap->distance + fabs(was - is)};
            else
                gap->spread += fabs(was - gap->sum / gap->count);
        }
        for (size_t i = 0; i < series_count; i++) {
            is_unlike[i] |= gaps[i].distance > near * gaps[i].spread;
            is_like[i] = !is_unlike[i] && (is_like[i] || gaps[i].spread > 0);
        }
        arena_free(scratch);
    }
    return is_like;
}

static size_t count_gaps(const TimedRows *table, uint32_t row)
{
    size_t gaps = 0;
    for (size_t i = 0; i < table->channels.count; i++)
        gaps += isnan(table->channels.items[i][row]) != 0;
    return gaps;
}

/* A clock change can give a place two rows in each table, which must go or stay together. */
typedef struct {
    uint32_t row; /* of the earlier table */
    bool is_shared, keeps_earlier;
} SharedPlace;

/* By their numbers in `keys`, to which they are added. */
static SharedPlace *index_places(Arena *arena, const TimedRows *earlier, KeyIndex keys)
{
    SharedPlace *places = ARENA_ARRAY(arena, SharedPlace, earlier->rows.count);
    for (size_t i = 0; i < earlier->rows.count; i++)
        places[keys_add(keys, place_of(earlier, earlier->rows.items[i]))].row =
            earlier->rows.items[i];
    return places;
}

SeriesOverlap overlap_find(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                           size_t series_count, bool has_keys_and_dates)
{
    Arena *scratch = arena_new(arena);
    KeyIndex keys = keys_new(scratch, earlier->rows.count);
    SharedPlace *places = index_places(scratch, earlier, keys);
    RowPairs pairs = {0};
    for (size_t i = 0; i < later->rows.count; i++) {
        uint32_t row = later->rows.items[i];
        size_t at = keys_find(keys, place_of(later, row));
        if (at != HASH_ABSENT && !isnan(later->times[row]))
            LIST_PUSH(scratch, pairs, (RowPair){places[at].row, row, later->series[row]});
    }

    const bool *is_like =
        has_keys_and_dates ? NULL : find_like_series(scratch, earlier, later, pairs, series_count);
    LIST(uint32_t) repeats = {0}, outdated = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        RowPair pair = pairs.items[i];
        if (is_like && !is_like[pair.series])
            continue;
        SharedPlace *place = &places[keys_find(keys, place_of(later, pair.later))];
        if (!place->is_shared)
            place->keeps_earlier =
                count_gaps(later, pair.later) > count_gaps(earlier, pair.earlier);
        place->is_shared = true;
        LIST_PUSH(arena, repeats, pair.later);
        if (place->keeps_earlier)
            LIST_PUSH(arena, outdated, pair.later);
    }
    for (size_t i = 0; i < earlier->rows.count; i++) {
        uint32_t row = earlier->rows.items[i];
        const SharedPlace *place = &places[keys_find(keys, place_of(earlier, row))];
        if (place->is_shared && !place->keeps_earlier)
            LIST_PUSH(arena, outdated, row);
    }
    arena_free(scratch);
    return (SeriesOverlap){{repeats.items, repeats.count}, {outdated.items, outdated.count}};
}

/* Of its time and its values. */
static uint64_t reading_of(const TimedRows *table, uint32_t row)
{
    uint64_t hash = place_in(0, table->times[row]);
    for (size_t i = 0; i < table->channels.count; i++)
        hash = mix_bits(hash + number_bits(table->channels.items[i][row] + 0.0));
    return hash;
}

/* The earlier series that most of a later one's equal rows are of, by Boyer and Moore's vote. */
typedef struct {
    uint32_t series;
    size_t lead, equal_rows, shared_times;
} Original;

static Original *vote_for_originals(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                                    size_t series_count)
{
    KeyIndex readings = keys_new(arena, earlier->rows.count);
    uint32_t *owners = ARENA_ARRAY(arena, uint32_t, earlier->rows.count);
    for (size_t i = 0; i < earlier->rows.count; i++) {
        uint32_t row = earlier->rows.items[i];
        owners[keys_add(readings, reading_of(earlier, row))] = earlier->series[row];
    }
    Original *originals = ARENA_ARRAY(arena, Original, series_count);
    for (size_t i = 0; i < later->rows.count; i++) {
        uint32_t row = later->rows.items[i];
        size_t at = keys_find(readings, reading_of(later, row));
        if (at == HASH_ABSENT)
            continue;
        Original *it = &originals[later->series[row]];
        it->series = it->lead == 0 ? owners[at] : it->series;
        it->lead = it->series == owners[at] ? it->lead + 1 : it->lead - 1;
    }
    return originals;
}

RowSet overlap_of_copies(Arena *arena, const TimedRows *earlier, const TimedRows *later,
                         size_t series_count)
{
    Arena *scratch = arena_new(arena);
    Original *originals = vote_for_originals(scratch, earlier, later, series_count);
    KeyIndex keys = keys_new(scratch, earlier->rows.count);
    const SharedPlace *places = index_places(scratch, earlier, keys);
    RowPairs pairs = {0};
    for (size_t i = 0; i < later->rows.count; i++) {
        uint32_t row = later->rows.items[i];
        Original *original = &originals[later->series[row]];
        size_t at = keys_find(keys, place_in(original->series, later->times[row]));
        if (at == HASH_ABSENT)
            continue;
        original->shared_times++;
        original->equal_rows += reading_of(earlier, places[at].row) == reading_of(later, row);
        LIST_PUSH(scratch, pairs, (RowPair){places[at].row, row, later->series[row]});
    }
    const bool *is_like = find_like_series(scratch, earlier, later, pairs, series_count);
    LIST(uint32_t) copies = {0};
    for (size_t i = 0; i < pairs.count; i++) {
        RowPair pair = pairs.items[i];
        Original original = originals[pair.series];
        if (is_like[pair.series] && 10 * original.equal_rows > 9 * original.shared_times)
            LIST_PUSH(arena, copies, pair.later);
    }
    arena_free(scratch);
    return (RowSet){copies.items, copies.count};
}
