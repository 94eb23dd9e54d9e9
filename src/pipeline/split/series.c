#include "pipeline/split/series.h"

#include <math.h>
#include <stdlib.h>

#include "data/table/timeline.h"

enum { LEAST_SERIES = 5, LEAST_RUNS_OF_CLASS = 3 };

typedef struct {
    size_t series;     /* that have rows to learn from */
    size_t class_runs; /* stretches of one class in one series */
    size_t overlaps;   /* series whose dates overlap those of the one before */
} SeriesCensus;

static SeriesCensus take_census(const Dataset *data, const Column *dates)
{
    SeriesCensus it = {0};
    const Tick *ticks = data->table->timeline->ticks;
    const uint32_t *rows = data->rows.items;
    double first_before = NAN, last_before = NAN;
    for (size_t start = 0, end = 1; start < data->rows.count; start = end++) {
        for (; end < data->rows.count && ticks[rows[end]].series == ticks[rows[start]].series;
             end++)
            it.class_runs += stratum_of(data, rows[end]) != stratum_of(data, rows[end - 1]);
        it.series++;
        it.class_runs++;
        if (!dates)
            continue;
        double first = dates->numbers[rows[start]], last = dates->numbers[rows[end - 1]];
        it.overlaps += first < last_before && last > first_before;
        first_before = first;
        last_before = last;
    }
    return it;
}

/* The column of the classes that the rows are stratified by, if it is one of the table's. */
static void add_class_column(Arena *arena, const BoundProgram *own, ColumnList *columns)
{
    for (size_t i = 0; i < own->program.outputs.count; i++) {
        const Head *head = &own->heads[i];
        if (head->type->has_labels && !head->line->formula) {
            LIST_PUSH(arena, *columns, own->columns.fields[head->line->fields[0]].column);
            return;
        }
    }
}

SplitRule series_ends(Arena *arena, const BoundProgram *own, const Table *table, const char *reason)
{
    SeriesColumns columns = series_columns(arena, own->series, own->columns.fields, table);
    return (SplitRule){columns.keys.count > 0 ? SPLIT_ENDS : SPLIT_ORDERED,
                       {LIST_SLICE(columns.keys, 0, columns.keys.count)},
                       columns.time ? (size_t)(columns.time - table->columns) : 0,
                       .reason = reason};
}

/* No split of such a table can show how the model fares on another recording. */
static SplitRule class_ends(Arena *arena, const TestFile *test, Diagnostics *diags)
{
    SplitRule rule = series_ends(arena, test->own, test->data->table,
                                 "a class has too few stretches to hold any out whole");
    add_class_column(arena, test->own, &rule.groups);
    rule.kind = rule.groups.count > 0 ? SPLIT_ENDS : SPLIT_ORDERED;
    if (!test->paths)
        diag_help(diag_warning(diags, NO_SPAN,
                               "the classes have under %d recordings each, so the held-out rows "
                               "are of recordings that the model learns from, and the scores hold "
                               "only for those",
                               LEAST_RUNS_OF_CLASS),
                  "record each class on several occasions, or score the model on another file");
    return rule;
}

SplitRule series_rule(Arena *arena, const TestFile *test, Diagnostics *diags)
{
    const BoundProgram *own = test->own;
    const Dataset *data = test->data;
    SeriesColumns columns = series_columns(arena, own->series, own->columns.fields, data->table);
    const Column *dates = series_have_dates(columns) ? columns.time : NULL;
    SeriesCensus census = take_census(data, dates);
    bool share_calendar = 2 * census.overlaps >= census.series;
    bool forecasts = own->series->horizon > 0;
    if (!forecasts && data->stratum_count > 1 &&
        census.class_runs < LEAST_RUNS_OF_CLASS * (size_t)data->stratum_count)
        return class_ends(arena, test, diags);

    SplitRule rule = series_ends(arena, own, data->table, NULL);
    if (forecasts || census.series == 1 || share_calendar) {
        rule.reason = forecasts            ? "it is a forecast"
                      : census.series == 1 ? "the rows are one series"
                                           : "the series share that calendar";
        if (dates)
            rule = (SplitRule){SPLIT_TIME, .clock = rule.clock, .reason = rule.reason};
    } else if (census.series < LEAST_SERIES) {
        rule.reason = "the series are too few to hold out whole";
    } else if (columns.time && columns.keys.count == 1 &&
               test_series_times(test, columns.keys.items[0], rule.clock).later > 0.5) {
        rule.reason = "the test file goes on from them";
    } else {
        rule.kind = SPLIT_GROUPS;
        rule.reason = "each is a recording of its own";
    }
    return rule;
}

RowSet rows_clear_of(Arena *arena, const Dataset *data, RowSet rows, RowSet held)
{
    if (data->reach == 0 || data->rule.kind == SPLIT_RANDOM || held.count == 0)
        return rows;
    Arena *scratch = arena_new(arena);
    const Timeline *timeline = data->table->timeline;
    bool *is_held = ARENA_ARRAY(scratch, bool, data->table->row_count);
    for (size_t i = 0; i < held.count; i++)
        is_held[held.items[i]] = true;

    /* Once forwards and once backwards, with the step of the nearest held row so far. */
    LIST(uint32_t) near = {0};
    size_t count = timeline->order.count;
    int nearest = 0;
    for (size_t i = 0; i < 2 * count; i++) {
        bool forwards = i < count;
        uint32_t row = timeline->order.items[forwards ? i : 2 * count - 1 - i];
        int step = timeline->ticks[row].known;
        nearest = is_held[row] ? step : i == count || (forwards && step == 1) ? 0 : nearest;
        if (nearest > 0 && abs(step - nearest) <= data->reach)
            LIST_PUSH(scratch, near, row);
        nearest = !forwards && step == 1 ? 0 : nearest;
    }
    rows = rows_without(arena, rows, (RowSet){near.items, near.count});
    arena_free(scratch);
    return rows;
}

RowSet rows_to_score(Arena *arena, const Dataset *data, RowSet rows)
{
    const Timeline *timeline = data->table->timeline;
    if (!timeline)
        return rows;
    LIST(uint32_t) due = {0};
    for (size_t i = 0; i < rows.count; i++)
        if (timeline->ticks[rows.items[i]].is_due)
            LIST_PUSH(arena, due, rows.items[i]);
    return (RowSet){due.items, due.count};
}
