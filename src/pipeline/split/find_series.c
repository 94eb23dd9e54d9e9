/* Finds a key and a clock that divide the rows into series. */
#include <math.h>

#include "base/order.h"
#include "pipeline/split/survey.h"

enum { LEAST_SERIES = 5, LEAST_SERIES_IN_CLASS = 3, GLANCE_ROWS = 1000 };

/* What a clock does along the runs of one key's values, and between them. */
typedef struct {
    double runs, stalls;          /* the latter within runs: steps that do not rise */
    double restarts, pauses;      /* between runs: it falls back; it leaps either way */
    double overlaps, equal_spans; /* with the run before */
    double class_changes;         /* within runs */
} RunFacts;

static RunFacts runs_of(const Dataset *data, const Column *key, const Column *clock, double step)
{
    RunFacts it = {0};
    const uint32_t *rows = data->rows.items;
    double first_before = NAN, last_before = NAN;
    for (size_t start = 0, end = 1; start < data->rows.count; start = end++) {
        for (;
             end < data->rows.count && column_bits(key, rows[end]) == column_bits(key, rows[start]);
             end++) {
            it.stalls += clock->numbers[rows[end]] < clock->numbers[rows[end - 1]];
            it.class_changes += stratum_of(data, rows[end]) != stratum_of(data, rows[end - 1]);
        }
        double first = clock->numbers[rows[start]], last = clock->numbers[rows[end - 1]];
        it.runs++;
        it.restarts += first < last_before;
        it.pauses += fabs(first - last_before) > STEPS_IN_PAUSE * step;
        it.overlaps += first < last_before && last > first_before;
        it.equal_spans += first == first_before && last == last_before;
        first_before = first;
        last_before = last;
    }
    return it;
}

/* The median rise from a row to the next, or 0 if the column does not mostly rise. */
static double usual_step(Arena *arena, const Column *column, RowSet rows)
{
    const double mostly = 0.85;
    ColumnMoves moves = moves_of(column, rows, 1);
    if (moves.up < LEAST_SERIES_ROWS || moves.up < mostly * (moves.up + moves.down))
        return 0;
    LIST(double) steps = {0};
    for (size_t i = 1; i < rows.count; i++)
        if (column->numbers[rows.items[i]] > column->numbers[rows.items[i - 1]])
            LIST_PUSH(arena, steps,
                      column->numbers[rows.items[i]] - column->numbers[rows.items[i - 1]]);
    return select_quantile(steps.items, steps.count, 0.5);
}

static bool are_series(const Surveyor *it, double step, SeriesFacts *series)
{
    const double most_stalls = 0.02;
    const Dataset *data = it->data;
    const Column *key = column_at(it, series->key), *clock = column_at(it, series->clock);
    bool is_entity = is_named_for_entity(key->field.name) || name_has_word(key->field.name, "id");
    bool has_calendar = is_on_calendar(&clock->field) || holds_years(&clock->field);
    if (!is_entity && !has_calendar && clock->field.kind != KIND_DATE &&
        (!name_has_word(clock->field.name, clock_words) || is_timed_setting(it, clock)))
        return false;
    RunFacts runs = runs_of(data, key, clock, step);
    double rows = (double)data->rows.count, most = (runs.runs - 1) / 2;
    if (runs.runs < 2 || rows < LEAST_SERIES_ROWS * runs.runs || runs.stalls > most_stalls * rows)
        return false;

    bool fixes_class = data->stratum_count > 1 && runs.class_changes == 0;
    series->key_is_label = is_entity || fixes_class || key->field.kind == KIND_CATEGORY;
    series->share_calendar =
        has_calendar ? runs.overlaps > most : runs.equal_spans > most && !is_entity && !fixes_class;
    double count = (double)count_distinct(it->arena, key, data->rows);
    series->are_few = count < LEAST_SERIES ||
                      (fixes_class && count < LEAST_SERIES_IN_CLASS * data->stratum_count);
    return series->share_calendar ||
           (has_calendar ? runs.pauses > most && (is_entity || fixes_class) : runs.restarts > most);
}

SeriesFacts find_series(Surveyor *surveyor)
{
    const Dataset *data = surveyor->data;
    RowSet glance = rows_part(data->rows, 0, GLANCE_ROWS);
    ColumnList keys = {0};
    for (size_t i = 0; i < data->table->column_count; i++) {
        const Column *column = column_at(surveyor, i);
        if (!is_candidate(surveyor, i) || !could_name_things(&column->field) ||
            name_ends_in_word(column->field.name, calendar_words))
            continue;
        ColumnMoves moves = moves_of(column, glance, 1);
        if (moves.level >= (LEAST_SERIES_ROWS - 2) * (moves.up + moves.down))
            LIST_PUSH(surveyor->arena, keys, i);
    }

    /* Of several keys, the finest names the series, and the others say what they are of. */
    SeriesFacts best = {.key = NO_COLUMN, .clock = NO_COLUMN};
    size_t most = 0;
    for (size_t clock = 0; clock < data->table->column_count && best.key == NO_COLUMN; clock++) {
        const Column *column = column_at(surveyor, clock);
        if (!is_candidate(surveyor, clock) || column->field.kind & (KIND_CATEGORY | KIND_PROSE) ||
            name_has_word(column->field.name, subject_words))
            continue;
        double step = usual_step(surveyor->arena, column, glance);
        for (size_t i = 0; i < keys.count && step > 0; i++) {
            SeriesFacts series = {.key = keys.items[i], .clock = clock};
            if (series.key == clock || !are_series(surveyor, step, &series))
                continue;
            size_t count =
                count_distinct(surveyor->arena, column_at(surveyor, series.key), data->rows);
            if (count > most) {
                most = count;
                best = series;
            }
        }
    }
    return best;
}
