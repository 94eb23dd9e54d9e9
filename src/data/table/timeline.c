#include "data/table/timeline.h"

#include <float.h>

#include "base/keys.h"

/* What the shared code takes from whoever includes it.  Dates are in days. */
typedef double Time;
#define ONE_DAY 1.0
#define WITH_CLOCK
#define WITH_CLOCK_CHANGES
#define WITH_MIDNIGHTS
#define WITH_WORKING_DAYS

#include "runtime/series/state.inc"

#include "runtime/series/cadence.inc"
#include "runtime/series/clock.inc"

struct Pace {
    SeriesClock clock;
    Cadence cadence;
};

const size_t pace_size = sizeof(Pace);

double time_between(const Rhythm *rhythm, double earlier, double later)
{
    return rhythm->skips_weekends ? working_days(later) - working_days(earlier) : later - earlier;
}

static ClockRule clock_rule(const Rhythm *rhythm, const Field *field)
{
    bool is_date = field->kind == KIND_DATE;
    return (ClockRule){rhythm->step, rhythm->skips_weekends, is_date && field->has_date,
                       is_date && !field->has_date};
}

bool pace_advance(Pace *pace, const Rhythm *rhythm, const Field *field, double time, Tick *tick)
{
    const double early = 0.6;
    tick->steps = 1;
    tick->is_early = pace->clock.has_time && time > pace->clock.time &&
                     time - pace->clock.time < early * rhythm->step;
    if (field) {
        ClockRule rule = clock_rule(rhythm, field);
        tick->steps = clock_advance(&pace->clock, &rule, time);
    }
    if (tick->steps < 1)
        return false;
    CadenceRule rule = {rhythm->warmup, rhythm->hop, rhythm->longest_pause};
    tick->is_due = cadence_advance(&pace->cadence, &rule, tick->steps);
    tick->known = pace->cadence.known;
    return true;
}

void report_time_fault(const Pace *pace, const Field *field, double time, bool has_keys,
                       const char *file, size_t line, Diagnostics *diags)
{
    const char *now = field_value_text(diags->arena, field, time, DBL_DIG);
    const char *where = has_keys ? " in its series" : "";
    if (time < pace->clock.time)
        diag_help(diag_error(diags, NO_SPAN, "%s:%zu: `%s` goes back%s, from %s to %s", file, line,
                             field->name, where,
                             field_value_text(diags->arena, field, pace->clock.time, DBL_DIG), now),
                  "sort the rows by `%s`, oldest first%s", field->name,
                  has_keys ? "; series may be interleaved" : ", with one series to a file");
    else
        diag_help(diag_error(diags, NO_SPAN, "%s:%zu: `%s` is %s twice%s", file, line, field->name,
                             now, where),
                  "remove or merge one of the two rows.  If they are of different series, name "
                  "every column that tells them apart under `series` in `data`; if the clock is "
                  "coarser than the samples, train without `time`");
}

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

/* Whether times rise along the rows, but for midnights and clock changes. */
static bool is_in_order(const Column *time, const uint32_t *rows, size_t count, ptrdiff_t direction)
{
    ClockRule rule = clock_rule(&(Rhythm){.step = 1.0 / 24}, &time->field);
    SeriesClock clock = {0};
    const uint32_t *row = direction > 0 ? rows : rows + count - 1;
    for (size_t i = 0; i < count; i++)
        if (clock_advance(&clock, &rule, time->numbers[row[direction * (ptrdiff_t)i]]) < 1)
            return false;
    return true;
}

/* Sorting interleaves the two passes through an hour that the clock repeats.  Where the second of
 * two like times can be in such an hour, it goes after the rest of that hour. */
static void part_repeated_hours(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    const double hour = 1.0 / 24, slack = hour / 1000;
    const double *times = time->numbers;
    for (size_t i = 1; i < count && time->field.has_date; i++) {
        double start = times[rows[i]];
        if (start != times[rows[i - 1]] ||
            !is_clock_change(&(SeriesClock){.time = start}, start, hour))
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

static void put_in_order(Arena *arena, const Column *time, uint32_t *rows, size_t count)
{
    if (is_in_order(time, rows, count, 1))
        return;
    if (is_in_order(time, rows, count, -1)) {
        for (size_t i = 0; i < count / 2; i++) {
            uint32_t row = rows[i];
            rows[i] = rows[count - 1 - i];
            rows[count - 1 - i] = row;
        }
        return;
    }
    Arena *scratch = arena_new(arena);
    memcpy(rows, rows_sorted(scratch, (RowSet){rows, count}, time->numbers).items,
           count * sizeof *rows);
    part_repeated_hours(scratch, time, rows, count);
    arena_free(scratch);
}

RowSet rows_by_series(Arena *arena, const Table *table, SeriesColumns columns, uint32_t **series)
{
    size_t count;
    *series = number_series(arena, table, columns, &count);
    uint32_t *rows = rows_grouped(arena, rows_in_order(arena, table->row_count), *series, count);
    for (size_t start = 0, end = 0; columns.time && start < table->row_count; start = end) {
        while (end < table->row_count && (*series)[rows[end]] == (*series)[rows[start]])
            end++;
        put_in_order(arena, columns.time, rows + start, end - start);
    }
    return (RowSet){rows, table->row_count};
}

static bool is_added_copy(const Table *table, uint32_t row, uint32_t original)
{
    bool is_copy = row >= table->row_count - table->added_rows;
    for (const Column *it = table->columns; is_copy && it < table->columns + table->column_count;
         it++)
        is_copy = it->field.kind == KIND_EMPTY || column_bits(it, row) == column_bits(it, original);
    return is_copy;
}

const Timeline *timeline_of_table(Arena *arena, const Table *table, SeriesColumns columns,
                                  Rhythm rhythm, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    uint32_t *series;
    RowSet all = rows_by_series(scratch, table, columns, &series);
    uint32_t *order = ARENA_ARRAY(arena, uint32_t, all.count);
    Tick *ticks = ARENA_ARRAY(arena, Tick, all.count);
    const Field *field = columns.time ? &columns.time->field : NULL;
    Timeline timeline = {{order, 0}, ticks, .rhythm = rhythm, table, columns};
    Pace pace = {0};
    for (size_t i = 0; i < all.count; i++) {
        uint32_t row = all.items[i];
        double time = field ? columns.time->numbers[row] : NAN;
        if (series[row] == timeline.series_count) {
            pace = (Pace){0};
            timeline.series_count++;
        }
        ticks[row].series = series[row];
        if (pace_advance(&pace, &rhythm, field, time, &ticks[row])) {
            order[timeline.order.count++] = row;
        } else if (!is_added_copy(table, row, order[timeline.order.count - 1])) {
            report_time_fault(&pace, field, time, columns.keys.count > 0, table->name,
                              table_line(table, row), diags);
            return NULL;
        }
    }
    arena_free(scratch);
    return ARENA_COPY(arena, Timeline, &timeline, 1);
}

const char *timeline_key_names(Arena *arena, const Timeline *timeline)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < timeline->columns.keys.count; i++)
        text_addf(&text, "%s%s", i > 0 ? ", " : "",
                  timeline->table->columns[timeline->columns.keys.items[i]].field.name);
    return text_string(&text);
}

const char *timeline_label(Arena *arena, const Timeline *timeline, uint32_t row)
{
    Text text = {.arena = arena};
    for (size_t i = 0; i < timeline->columns.keys.count; i++) {
        const Column *key = &timeline->table->columns[timeline->columns.keys.items[i]];
        double value = column_value(key, row);
        text_addf(&text, "%s%s", i > 0 ? ", " : "",
                  isnan(value) ? ""
                               : field_value_text(arena, &key->field, value, DBL_DECIMAL_DIG - 1));
    }
    return text_string(&text);
}

const char *short_series_words(Arena *arena, const char *file, size_t count, size_t total)
{
    if (count < total)
        return string_format(arena, "%zu of the %zu series in %s %s shorter than", count, total,
                             file, count == 1 ? "is" : "are");
    return string_format(
        arena, total == 1 ? "%s is shorter than" : "each series in %s is shorter than", file);
}

bool timeline_due_rows(Arena *arena, const Table *table, RowSet *rows, Diagnostics *diags)
{
    const Timeline *timeline = table->timeline;
    bool *has_answer = ARENA_ARRAY(arena, bool, timeline->series_count);
    size_t total = timeline->series_count, lacking = total;
    int longest = 0;
    LIST(uint32_t) due = {0};
    for (uint32_t row = 0; row < table->row_count; row++) {
        const Tick *tick = &timeline->ticks[row];
        longest = tick->known > longest ? tick->known : longest;
        if (!tick->is_due)
            continue;
        LIST_PUSH(arena, due, row);
        lacking -= !has_answer[tick->series];
        has_answer[tick->series] = true;
    }
    *rows = (RowSet){due.items, due.count};
    const char *words = short_series_words(arena, table->name, lacking, total);
    if (due.count == 0)
        diag_help(diag_error(diags, NO_SPAN, "%s the %d steps that an answer needs", words,
                             timeline->rhythm.warmup),
                  "the longest unbroken run has %d; use a shorter window or season, and check that "
                  "`series` and `time` name the right columns",
                  longest);
    else if (lacking > 0)
        diag_inform(diags, NO_SPAN, "%s the %d steps that an answer needs, and so %s skipped",
                    words, timeline->rhythm.warmup, lacking == 1 ? "is" : "are");
    return due.count > 0;
}

bool step_counts_report(const StepCounts *counts, const char *file, Severity severity,
                        Diagnostics *diags)
{
    enum { LEAST_ROWS = 10 };
    size_t total = counts->regular + counts->early + counts->late;
    bool are_early = 3 * counts->early > total;
    if (total < LEAST_ROWS || (!are_early && 10 * counts->regular > total))
        return true;
    diag_help(
        (severity == SEVERITY_ERROR ? diag_error : diag_warning)(
            diags, NO_SPAN,
            "the rows of %s are %s than the model's step, so its windows and "
            "lags do not mean what they did in training",
            file, are_early ? "closer together" : "further apart"),
        "resample them to that step, which `netc inspect` shows, or train on rows like these");
    return severity != SEVERITY_ERROR;
}

uint32_t *timeline_shifted(Arena *arena, const Timeline *timeline, size_t row_count, int steps)
{
    uint32_t *shifted = ARENA_ARRAY(arena, uint32_t, row_count);
    memset(shifted, 0xff, row_count * sizeof *shifted);
    const uint32_t *order = timeline->order.items;
    const Tick *ticks = timeline->ticks;
    int distance = steps < 0 ? -steps : steps;
    for (size_t late = 0, early = 0; late < timeline->order.count; late++) {
        int wanted = ticks[order[late]].known - distance;
        if (ticks[order[late]].known == 1)
            early = late;
        while (ticks[order[early]].known < wanted)
            early++;
        if (ticks[order[early]].known != wanted)
            continue;
        if (steps < 0)
            shifted[order[late]] = order[early];
        else
            shifted[order[early]] = order[late];
    }
    return shifted;
}

RowSet timeline_windows(Arena *arena, const Timeline *timeline, size_t row_count, RowSet rows)
{
    Arena *scratch = arena_new(arena);
    bool *is_end = ARENA_ARRAY(scratch, bool, row_count);
    for (size_t i = 0; i < rows.count; i++)
        is_end[rows.items[i]] = true;
    uint32_t *end = ARENA_ARRAY(arena, uint32_t, timeline->order.count) + timeline->order.count;
    uint32_t *first = end;
    int earliest = INT32_MAX;
    for (size_t i = timeline->order.count; i-- > 0;) {
        uint32_t row = timeline->order.items[i];
        int step = timeline->ticks[row].known;
        earliest = is_end[row] ? step - timeline->rhythm.warmup + 1 : earliest;
        if (step >= earliest)
            *--first = row;
        earliest = step == 1 ? INT32_MAX : earliest;
    }
    arena_free(scratch);
    return (RowSet){first, (size_t)(end - first)};
}
