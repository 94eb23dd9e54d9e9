/* Suggests windows or a forecast, for a table of series that the program takes row by row. */
#include <math.h>

#include "data/table/step.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"
#include "pipeline/split/structure.h"
#include "runtime/counts.h"

enum { LEAST_ROWS = 100, MOST_KEYS_TRIED = 4, ROWS_MEASURED = 20000, NEAR_LAGS = 3 };
enum { LEAST_WINDOW = 16, WINDOWS_IN_RUN = 6, WINDOW_FOR_CLASSES = 256, WINDOW_FOR_NUMBERS = 64 };
enum { HOPS_IN_WINDOW = 4, ENOUGH_WINDOWS = 2500, LEAST_SEASONS = 8, LEAST_STEPS = 48 };

static const double least_correlation = 0.5;
static const double minute = 1.0 / (24 * 60);

/* A table as regular series. */
typedef struct {
    Arena *arena;
    const Table *table;
    size_t key, clock, target; /* the first may be NO_COLUMN */
    Spacing spacing;
    const Timeline *timeline;
} FoundSeries;

/* Whether that key leaves series that keep a step, with few skipped and no time twice. */
static bool keeps_step(FoundSeries *it, size_t key)
{
    SeriesColumns columns = {.time = &it->table->columns[it->clock]};
    if (key != NO_COLUMN)
        LIST_PUSH(it->arena, columns.keys, key);
    it->key = key;
    it->spacing = spacing_find(it->arena, it->table, columns);
    Rhythm rhythm = {it->spacing.step, it->spacing.skips_weekends, 1, 1, INT32_MAX};
    it->timeline = rhythm.step > 0 ? timeline_of_table(it->arena, it->table, columns, rhythm,
                                                       diagnostics_new(it->arena))
                                   : NULL;
    StepCounts counts = {0};
    for (size_t row = 0; it->timeline && row < it->table->row_count; row++)
        step_counts_add(&counts, &it->timeline->ticks[row]);
    return counts.regular > 4 * (counts.early + counts.late);
}

/* Series that are interleaved show only as a clock whose times repeat. */
static bool find_regular_series(FoundSeries *it, Surveyor *surveyor)
{
    SeriesFacts series = find_series(surveyor);
    it->clock = series.clock;
    if (series.key != NO_COLUMN)
        return keeps_step(it, series.key);
    RowTime time = find_row_time(surveyor);
    it->clock = time.clock;
    if (time.clock == NO_COLUMN || !time.rows_follow || time.parts.count > 0)
        return false;
    if (keeps_step(it, NO_COLUMN))
        return true;
    size_t key = find_key(surveyor);
    if (key != NO_COLUMN && keeps_step(it, key))
        return true;
    for (size_t i = 0, tried = 0; i < it->table->column_count && tried < MOST_KEYS_TRIED; i++) {
        const Column *column = &it->table->columns[i];
        if (i == it->target || column->problem || column->field.kind != KIND_CATEGORY)
            continue;
        if (keeps_step(it, i))
            return true;
        tried++;
    }
    return false;
}

/* Of a column with its value so many steps before, once each series' mean is taken out. */
static double autocorrelation(const FoundSeries *it, const Column *column, int lag)
{
    RowSet rows = rows_part(it->timeline->order, 0, ROWS_MEASURED);
    const Tick *ticks = it->timeline->ticks;
    double products = 0, squares = 0;
    for (size_t start = 0, end = 0; start < rows.count; start = end) {
        double mean = 0, count = 0;
        for (; end < rows.count && ticks[rows.items[end]].series == ticks[rows.items[start]].series;
             end++)
            if (!isnan(column->numbers[rows.items[end]]))
                mean += (column->numbers[rows.items[end]] - mean) / ++count;
        for (size_t i = start + (size_t)lag; i < end; i++) {
            uint32_t row = rows.items[i], earlier = rows.items[i - (size_t)lag];
            double a = column->numbers[row] - mean, b = column->numbers[earlier] - mean;
            if (isnan(a + b) || ticks[row].known - ticks[earlier].known != lag)
                continue;
            products += a * b;
            squares += (a * a + b * b) / 2;
        }
    }
    return squares > 0 ? products / squares : NAN;
}

/* How often it rises and falls from one row of a series to the next. */
typedef struct {
    size_t rises, falls;
} Turns;

static Turns turns_of(const FoundSeries *it, const Column *column)
{
    Turns turns = {0};
    RowSet rows = it->timeline->order;
    for (size_t i = 1; i < rows.count; i++) {
        double step = column_value(column, rows.items[i]) - column_value(column, rows.items[i - 1]);
        bool goes_on = it->timeline->ticks[rows.items[i]].known > 1;
        turns.rises += goes_on && step > 0;
        turns.falls += goes_on && step < 0;
    }
    return turns;
}

/* A counter is smooth too, but never turns. */
static bool has_smooth_channel(const FoundSeries *it)
{
    for (size_t i = 0; i < it->table->column_count; i++) {
        const Column *column = &it->table->columns[i];
        if (i == it->target || i == it->clock || column->problem ||
            column->field.kind != KIND_NUMBER)
            continue;
        Turns turns = turns_of(it, column);
        for (int lag = 1; lag <= NEAR_LAGS; lag++)
            if (LEAST_WINDOW * SMALLER(turns.rises, turns.falls) > it->table->row_count &&
                fabs(autocorrelation(it, column, lag)) > least_correlation)
                return true;
    }
    return false;
}

/* A power of two of which several fit in a series, or in a stretch of one class; 0 for none. */
static int window_for(const FoundSeries *it, bool has_labels)
{
    const Column *target = &it->table->columns[it->target];
    Turns turns = has_labels ? turns_of(it, target) : (Turns){0};
    size_t run = it->table->row_count / (it->timeline->series_count + turns.rises + turns.falls);
    if ((!has_labels && autocorrelation(it, target, 1) < least_correlation) ||
        !has_smooth_channel(it))
        return 0;
    int window = has_labels ? WINDOW_FOR_CLASSES : WINDOW_FOR_NUMBERS;
    while ((size_t)window * WINDOWS_IN_RUN > run)
        window /= 2;
    return window >= LEAST_WINDOW ? window : 0;
}

/* One season, or one step if there is none; 0 if the past says little. */
static int horizon_for(const FoundSeries *it)
{
    const Column *target = &it->table->columns[it->target];
    int season = season_of_dates(it->spacing);
    size_t length = it->table->row_count / it->timeline->series_count;
    if (length < LEAST_STEPS)
        return 0;
    if (length >= (size_t)LEAST_SEASONS * season &&
        autocorrelation(it, target, season) > least_correlation)
        return season;
    return length >= (size_t)2 * season && autocorrelation(it, target, 1) > least_correlation;
}

static void suggest(const FoundSeries *it, bool has_labels, Diagnostics *diags)
{
    Arena *arena = it->arena;
    const Field *clock = &it->table->columns[it->clock].field;
    const Field *target = &it->table->columns[it->target].field;
    bool is_calendar = clock->has_date && it->spacing.step > minute / 2;
    int horizon = is_calendar && !has_labels ? horizon_for(it) : 0;
    int window = is_calendar ? 0 : window_for(it, has_labels);
    if (horizon == 0 && window == 0)
        return;

    Text program = {.arena = arena};
    text_add(&program, "data { ");
    if (it->key != NO_COLUMN)
        text_addf(&program, "series = %s; ",
                  name_in_program(arena, it->table->columns[it->key].field.name));
    text_addf(&program, "time = %s", name_in_program(arena, clock->name));
    size_t hop = (size_t)window / HOPS_IN_WINDOW;
    while (hop * ENOUGH_WINDOWS > it->table->row_count)
        hop /= 2;
    if (window > 0)
        text_addf(&program, "; window = %d", window);
    if (hop > 1)
        text_addf(&program, "; hop = %zu", hop);
    text_addf(&program, " } outputs { %s", name_in_program(arena, target->name));
    if (horizon > 0)
        text_addf(&program, " | ahead(%d)", horizon);
    else if (has_labels && target->kind == KIND_NUMBER)
        text_add(&program, " | classes");
    diag_help(diag_inform(diags, NO_SPAN, "%s looks like %s, but each row is taken by itself",
                          it->table->name, window > 0 ? "a stream of samples" : "a time series"),
              "to %s, the whole program is: %s }",
              window > 0 ? "predict from the latest samples" : "forecast from its past",
              text_string(&program));
}

static void survey(Arena *arena, const Program *program, Table *table, Diagnostics *diags)
{
    Diagnostics *muted = diagnostics_new(arena);
    const BoundProgram *own = bind_own_lines(arena, program, table, muted);
    const Dataset *data = own && !own->series ? dataset_new(arena, own, table, muted) : NULL;
    if (!data || own->program.outputs.count != 1)
        return;
    const Head *head = own->heads;
    if (head->line->formula || head->line->selectors.count != 1)
        return;
    FoundSeries it = {arena, table, .target = own->columns.fields[head->line->fields[0]].column};
    const Field *target = &table->columns[it.target].field;
    bool varies = target->kind == KIND_NUMBER ? target->minimum < target->maximum
                                              : target->levels.count > 1 && head->type->has_labels;
    if (varies && find_regular_series(&it, &(Surveyor){arena, own, .data = data}))
        suggest(&it, head->type->has_labels, diags);
}

void advise_on_unread_series(Arena *arena, const Program *program, Table *table, Diagnostics *diags)
{
    if (table->timeline || table->row_count < LEAST_ROWS)
        return;
    Arena *scratch = arena_new(arena);
    survey(scratch, program, table, diags);
    arena_free(scratch);
}
