#include "data/table/timeline.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "runtime/counts.h"

/* Keys that differ only in case or spacing are one level, which the user may not expect. */
static void note_other_row(Diag *diag, Arena *arena, const Timeline *timeline, uint32_t row)
{
    Text note = {.arena = arena};
    text_addf(&note, "the other row is on %s",
              place_words(arena, table_place(timeline->table, row), timeline->table->name));
    bool may_merge = false;
    for (size_t i = 0; i < timeline->columns.keys.count; i++) {
        const Field *key = &timeline->table->columns[timeline->columns.keys.items[i]].field;
        may_merge |= key->kind == KIND_CATEGORY && !key->levels.exact;
    }
    if (timeline->columns.keys.count > 0)
        text_addf(&note, ", and both are of the series \"%s\"",
                  timeline_label(arena, timeline, row));
    if (may_merge)
        text_add(&note, "; `category` in `data` keeps other spellings of that apart");
    diag_note(diag, NO_SPAN, "%s", text_string(&note));
}

const Timeline *timeline_of_table(Arena *arena, const Table *table, SeriesColumns columns,
                                  Rhythm rhythm, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    uint32_t *series;
    RowSet order = rows_by_series(scratch, table, columns, &series);
    order.items = ARENA_COPY(arena, uint32_t, order.items, order.count);
    Tick *ticks = ARENA_ARRAY(arena, Tick, table->row_count);
    const Field *field = columns.time ? &columns.time->field : NULL;
    Timeline timeline = {order, ticks, .rhythm = rhythm, .table = table, .columns = columns};
    Pace *pace = arena_alloc(scratch, 1, pace_size);
    for (size_t i = 0; i < order.count; i++) {
        uint32_t row = order.items[i];
        double time = field ? columns.time->numbers[row] : NAN;
        if (series[row] == timeline.series_count) {
            memset(pace, 0, pace_size);
            timeline.series_count++;
        }
        ticks[row].series = series[row];
        if (!pace_advance(pace, &rhythm, field, time, &ticks[row])) {
            note_other_row(report_time_fault(pace, field, time, columns.keys.count > 0,
                                             table_place(table, row), diags),
                           scratch, &timeline, order.items[i - 1]);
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
        longest = LARGER(tick->known, longest);
        if (!tick->is_due)
            continue;
        LIST_PUSH(arena, due, row);
        lacking -= !has_answer[tick->series];
        has_answer[tick->series] = true;
    }
    *rows = (RowSet){due.items, due.count};
    const char *words = short_series_words(arena, table->name, lacking, total);
    if (due.count == 0)
        diag_help(diag_error(diags, NO_SPAN, "%s the %d steps that a prediction needs", words,
                             timeline->rhythm.warmup),
                  "the longest unbroken run has %d; use a shorter window or season, and check that "
                  "`series` and `time` name the right columns%s",
                  longest,
                  timeline->rhythm.step > 0 ? ".  `step = none` in `data` counts rows, whatever "
                                              "the pauses between them"
                                            : "");
    else if (lacking > 0)
        diag_inform(diags, NO_SPAN, "%s the %d steps that a prediction needs, and so %s skipped",
                    words, timeline->rhythm.warmup, lacking == 1 ? "is" : "are");
    return due.count > 0;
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

RowSets timeline_by_series(Arena *arena, const Timeline *timeline, RowSet rows)
{
    const Tick *ticks = timeline->ticks;
    RowSets all = {0};
    for (size_t start = 0, end = 0; start < rows.count; start = end) {
        while (end < rows.count && ticks[rows.items[end]].series == ticks[rows.items[start]].series)
            end++;
        LIST_PUSH(arena, all, rows_part(rows, start, end - start));
    }
    return all;
}
