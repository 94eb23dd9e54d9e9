#include "data/table/series_order.h"

#include "base/keys.h"
#include "data/table/overlap.h"
#include "data/table/pace.h"

static uint32_t *number_series(Arena *arena, const Table *table, SeriesColumns columns,
                               size_t *count)
{
    uint32_t *series = ARENA_ARRAY(arena, uint32_t, table->row_count);
    Arena *scratch = arena_new(arena);
    KeyIndex seen = keys_new(scratch, 0);
    uint64_t before = 0;
    for (uint32_t row = 0; row < table->row_count; row++) {
        uint64_t key = columns_hash(table, columns.keys.items, columns.keys.count, row);
        series[row] = row > 0 && key == before ? series[row - 1] : (uint32_t)keys_add(seen, key);
        before = key;
    }
    *count = keys_count(seen);
    arena_free(scratch);
    return series;
}

bool series_have_dates(SeriesColumns columns)
{
    return columns.time && units_in_day(&columns.time->field) > 0 &&
           !is_time_of_day(&columns.time->field);
}

static SeriesOverlap overlap_of_added(Arena *arena, const Table *table, SeriesColumns columns,
                                      RowSet own, RowSet added, const uint32_t *series,
                                      size_t count)
{
    if (!columns.time)
        return (SeriesOverlap){0};
    TimedRows earlier = {own, series, .times = columns.time->numbers};
    for (const Column *it = table->columns; it < table->columns + table->column_count; it++)
        if (it->field.kind == KIND_NUMBER && it != columns.time)
            LIST_PUSH(arena, earlier.channels, it->numbers);
    TimedRows later = earlier;
    later.rows = added;
    return overlap_find(arena, &earlier, &later, count,
                        columns.keys.count > 0 && series_have_dates(columns));
}

/* What the added rows have to do with one of the table's own series. */
typedef struct {
    bool exists, is_repeated, is_overlapped;
    double latest;
    uint32_t sequel; /* the number of the series that they make instead, or 0 */
} OwnSeries;

/* Returns the rows to keep, and gives new numbers to added rows that start a series of their own.
 */
static RowSet place_added_rows(Arena *arena, const Table *table, SeriesColumns columns,
                               uint32_t *series, size_t *count)
{
    Arena *scratch = arena_new(arena);
    RowSet all = rows_in_order(scratch, table->row_count);
    RowSet own = rows_part(all, 0, all.count - table->added_rows);
    const Column *time = columns.time;
    SeriesOverlap overlap = overlap_of_added(scratch, table, columns, own,
                                             rows_part(all, own.count, all.count), series, *count);
    OwnSeries *facts = ARENA_ARRAY(scratch, OwnSeries, *count);
    for (uint32_t row = 0; row < own.count; row++) {
        OwnSeries *it = &facts[series[row]];
        double now = time ? time->numbers[row] : NAN;
        *it = (OwnSeries){true, .latest = it->exists ? fmax(it->latest, now) : now};
    }
    for (size_t i = 0; i < overlap.repeats.count; i++)
        facts[series[overlap.repeats.items[i]]].is_repeated = true;
    for (size_t row = own.count; row < all.count; row++)
        facts[series[row]].is_overlapped |=
            !time || time->numbers[row] <= facts[series[row]].latest;
    for (size_t row = own.count; row < all.count; row++) {
        OwnSeries *it = &facts[series[row]];
        if (!it->exists || !it->is_overlapped || it->is_repeated)
            continue;
        it->sequel = it->sequel ? it->sequel : (uint32_t)(*count)++;
        series[row] = it->sequel;
    }
    RowSet kept = rows_without(arena, all, overlap.outdated);
    arena_free(scratch);
    return kept;
}

/* Sorting interleaves the two passes through an hour that the clock repeats.  Where the second of
 * two like times can be in such an hour, it goes after the rest of that hour. */
static void part_repeated_hours(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    const double hour = 1.0 / 24, slack = hour / 1000;
    const double *times = time->numbers;
    for (size_t i = 1; i < count && is_local_time(&time->field); i++) {
        double start = times[rows[i]];
        if (start != times[rows[i - 1]] || !clock_may_repeat(start))
            continue;
        LIST(uint32_t) seconds = {0};
        size_t end = i;
        for (size_t at = i; at < count && times[rows[at]] < start + hour - slack; at++) {
            if (times[rows[at]] == times[rows[end - 1]])
                LIST_PUSH(arena, seconds, rows[at]);
            else
                rows[end++] = rows[at];
        }
        for (size_t k = 0; k < seconds.count; k++)
            rows[end++] = seconds.items[k];
        i = end;
    }
}

/* A row with no time stays behind the one that it follows. */
static void sort_by_time(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    Arena *scratch = arena_new(arena);
    double *times = ARENA_ARRAY(scratch, double, count);
    for (size_t i = 0; i < count; i++)
        times[i] = i > 0 && isnan(time->numbers[rows[i]]) ? times[i - 1] : time->numbers[rows[i]];
    RowSet places = rows_sorted(scratch, rows_in_order(scratch, count), times);
    const uint32_t *unsorted = ARENA_COPY(scratch, uint32_t, rows, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = unsorted[places.items[i]];
    part_repeated_hours(scratch, time, rows, count);
    arena_free(scratch);
}

/* Times of day are not sorted, since that would mix the rows of different days. */
static void put_in_order(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    if (times_rise(time, (RowSet){rows, count}, 1))
        return;
    if (times_rise(time, (RowSet){rows, count}, -1)) {
        for (size_t i = 0; i < count / 2; i++) {
            uint32_t row = rows[i];
            rows[i] = rows[count - 1 - i];
            rows[count - 1 - i] = row;
        }
    } else if (!is_time_of_day(&time->field)) {
        sort_by_time(arena, time, rows, count);
    }
}

RowSet rows_by_series(Arena *arena, const Table *table, SeriesColumns columns, uint32_t **series)
{
    size_t count;
    *series = number_series(arena, table, columns, &count);
    RowSet kept = table->added_rows > 0 ? place_added_rows(arena, table, columns, *series, &count)
                                        : rows_in_order(arena, table->row_count);
    uint32_t *rows = rows_grouped(arena, kept, *series, count);
    for (size_t start = 0, end = 0; columns.time && start < kept.count; start = end) {
        while (end < kept.count && (*series)[rows[end]] == (*series)[rows[start]])
            end++;
        put_in_order(arena, columns.time, rows + start, end - start);
    }
    return (RowSet){rows, kept.count};
}
