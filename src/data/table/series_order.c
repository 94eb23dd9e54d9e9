#include "data/table/series_order.h"

#include "base/keys.h"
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

/* The rows that the table had before any were added, as hashes of all their cells. */
typedef struct {
    LIST(size_t) columns;
    KeyIndex hashes;
} OwnRows;

static OwnRows own_rows(Arena *arena, const Table *table)
{
    OwnRows it = {.hashes = keys_new(arena, 0)};
    for (size_t i = 0; i < table->column_count; i++)
        if (table->columns[i].field.kind != KIND_EMPTY)
            LIST_PUSH(arena, it.columns, i);
    for (uint32_t row = 0; row < table->row_count - table->added_rows; row++)
        keys_add(it.hashes, columns_hash(table, it.columns.items, it.columns.count, row));
    return it;
}

/* Returns the rows to keep, and gives new numbers to added rows that start a series of their own.
 */
static RowSet place_added_rows(Arena *arena, const Table *table, const Column *time,
                               uint32_t *series, size_t *count)
{
    Arena *scratch = arena_new(arena);
    OwnRows own = own_rows(scratch, table);
    uint32_t first_added = (uint32_t)(table->row_count - table->added_rows);
    struct {
        bool has_own, starts_afresh;
        double latest;
        uint32_t number;
    } *all = arena_alloc(scratch, *count, sizeof *all);
    for (uint32_t row = 0; row < first_added; row++) {
        double now = time ? time->numbers[row] : INFINITY;
        all[series[row]].latest =
            all[series[row]].has_own ? fmax(all[series[row]].latest, now) : now;
        all[series[row]].has_own = true;
    }
    bool *is_copy = ARENA_ARRAY(scratch, bool, table->row_count);
    for (uint32_t row = first_added; row < table->row_count; row++) {
        if (!all[series[row]].has_own || (time && !(time->numbers[row] <= all[series[row]].latest)))
            continue;
        uint64_t hash = columns_hash(table, own.columns.items, own.columns.count, row);
        is_copy[row] = time && keys_find(own.hashes, hash) != HASH_ABSENT;
        if (!is_copy[row] && !all[series[row]].starts_afresh) {
            all[series[row]].starts_afresh = true;
            all[series[row]].number = (uint32_t)(*count)++;
        }
    }
    LIST(uint32_t) kept = {0};
    for (uint32_t row = 0; row < table->row_count; row++) {
        if (row >= first_added && all[series[row]].starts_afresh)
            series[row] = all[series[row]].number;
        else if (is_copy[row])
            continue;
        LIST_PUSH(arena, kept, row);
    }
    arena_free(scratch);
    return (RowSet){kept.items, kept.count};
}

/* Sorting interleaves the two passes through an hour that the clock repeats.  Where the second of
 * two like times can be in such an hour, it goes after the rest of that hour. */
static void part_repeated_hours(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    const double hour = 1.0 / 24, slack = hour / 1000;
    const double *times = time->numbers;
    for (size_t i = 1; i < count && time->field.has_date; i++) {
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
        memcpy(rows + end, seconds.items, seconds.count * sizeof *rows);
        i = end + seconds.count;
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
    RowSet kept = table->added_rows > 0
                      ? place_added_rows(arena, table, columns.time, *series, &count)
                      : rows_in_order(arena, table->row_count);
    uint32_t *rows = rows_grouped(arena, kept, *series, count);
    for (size_t start = 0, end = 0; columns.time && start < kept.count; start = end) {
        while (end < kept.count && (*series)[rows[end]] == (*series)[rows[start]])
            end++;
        put_in_order(arena, columns.time, rows + start, end - start);
    }
    return (RowSet){rows, kept.count};
}
