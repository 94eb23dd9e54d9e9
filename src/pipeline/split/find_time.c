/* Finds the columns that say when each row happened. */
#include <math.h>

#include "data/table/dictionary.h"
#include "pipeline/split/survey.h"

enum {
    LEAST_TIMES = 4,
    MINUTES_IN_HOUR = 60,
    DAYS_IN_LEAP_YEAR = 366,
    DAYS_IN_GENERATION = 30 * 365,
};

static const char timer_words[] = "elapsed uptime millis minute";
static const char amount_words[] = "t ms sec secs seconds minutes hours days weeks months";
static const char measure_words[] = "age per duration tenure model";

/* Coarsest first, each with how many of it the unit before usually holds. */
static const struct {
    const char *words;
    double period;
} calendar_units[] = {{"year yr", 0}, {"quarter", 4},  {"month", 12},      {"week", 53},
                      {"day", 31},    {"hour hr", 24}, {"minute min", 60}, {"second sec", 60}};

bool may_be_row_time(const Surveyor *surveyor, size_t column)
{
    const Field *field = &column_at(surveyor, column)->field;
    return is_candidate(surveyor, column) && is_on_calendar(field) &&
           !name_has_word(field->name, subject_words);
}

/* Forwards or backwards, perhaps a little out of order, or once for each of several series. */
static bool rows_follow(const Surveyor *it, const Column *column)
{
    const double nearly_always = 0.9, mostly = 0.75;
    RowSet rows = it->data->rows;
    ColumnMoves near = moves_of(column, rows, 1);
    ColumnMoves far = moves_of(column, rows, 1 + rows.count / LEAST_SURVEYED_ROWS / 2);
    double steps = near.up + near.down, turns = fmin(near.up, near.down);
    if (steps < LEAST_TIMES - 1)
        return false;
    if (turns <= (1 - nearly_always) * steps ||
        (far.up + far.down >= LEAST_SURVEYED_ROWS &&
         fmin(far.up, far.down) <= (1 - nearly_always) * (far.up + far.down)))
        return true;
    /* Short series turn often, but go over the same few dates. */
    return steps >= 2 * LEAST_SURVEYED_ROWS && turns <= (1 - mostly) * steps &&
           (double)count_distinct(it->arena, column, rows) <= 2 * steps / turns;
}

/* Dates that differ by generations, or that never differ within a key, describe the subject. */
static bool describes_subject(Surveyor *it, const Column *column)
{
    const Field *field = &column->field;
    if (field->kind == KIND_DATE && !field->has_time &&
        field->maximum - field->minimum > DAYS_IN_GENERATION &&
        (double)it->data->rows.count < (field->maximum - field->minimum) / 2)
        return true;
    size_t key = find_key(it);
    if (key == NO_COLUMN)
        return false;
    Dictionary *pairs = dictionary_new(it->arena);
    for (size_t i = 0; i < it->data->rows.count; i++) {
        uint32_t row = it->data->rows.items[i];
        uint64_t pair[] = {column_bits(column_at(it, key), row), column_bits(column, row)};
        dictionary_add(pairs, (CellText){(const char *)pair, sizeof pair});
    }
    return dictionary_count(pairs) == count_distinct(it->arena, column_at(it, key), it->data->rows);
}

/* The count of a logger's ticks.  Beside one other column it is more likely the axis of a curve. */
static bool is_running_clock(Surveyor *it, size_t position)
{
    const double least_likeness = 0.1;
    const Field *field = &column_at(it, position)->field;
    ColumnMoves moves = moves_of(column_at(it, position), it->data->rows, 1);
    return moves.down == 0 && moves.up > LEAST_SURVEYED_ROWS && it->data->table->column_count > 2 &&
           (field->kind == KIND_DATE || name_is_word(field->name, clock_words)) &&
           likeness_of(it, position, NEAR_VALUES).of_any >= least_likeness;
}

/* It never goes back far, as it would if it started again. */
static bool goes_one_way(const Column *column, RowSet rows)
{
    double least = INFINITY, most = -INFINITY, fall = 0, rise = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double value = column->numbers[rows.items[i]];
        least = fmin(least, value);
        most = fmax(most, value);
        fall = fmax(fall, most - value);
        rise = fmax(rise, value - least);
    }
    return fmin(fall, rise) <= (most - least) / 4;
}

static bool ticks_evenly(const Column *column, RowSet rows)
{
    const double nearly_always = 0.9, jitter = 0.2;
    double steps = 0, even = 0, before = NAN;
    for (size_t i = 1; i < rows.count; i++) {
        double step = column->numbers[rows.items[i]] - column->numbers[rows.items[i - 1]];
        if (step == 0)
            continue;
        steps++;
        even += fabs(step - before) <= jitter * fabs(step);
        before = step;
    }
    return steps >= LEAST_TICKS && even >= nearly_always * steps;
}

static bool may_tell_time(const Surveyor *it, size_t position, Kind kind)
{
    const Field *field = &column_at(it, position)->field;
    return is_candidate(it, position) && field->kind == kind &&
           !name_has_word(field->name, subject_words) && !name_has_word(field->name, measure_words);
}

/* `hours` or `t` may as well measure something, so under those the values must look the part. */
static bool is_named_for_time(Surveyor *it, size_t position)
{
    const double least_likeness = 0.1;
    const Column *column = column_at(it, position);
    const char *name = column->field.name;
    if (name_has_word(name, calendar_words) || name_is_word(name, calendar_units[0].words))
        return true;
    if (it->data->table->column_count <= 2) /* the axis of a curve */
        return false;
    if (is_timed_setting(it, column))
        return false;
    return name_has_word(name, stamp_words) || name_has_word(name, timer_words) ||
           (name_has_word(name, amount_words) && ticks_evenly(column, it->data->rows) &&
            likeness_of(it, position, NEAR_VALUES).of_any >= least_likeness);
}

static Column joined_clock(const Surveyor *it, RowTime time)
{
    return (Column){.field.kind = KIND_NUMBER,
                    .numbers = clock_times(it->arena, it->data->table, time.clock, time.parts)};
}

/* The place in `calendar_units` of the finest that a name has, or -1. */
static int unit_of(const char *name)
{
    int unit = (int)COUNT_OF(calendar_units) - 1;
    while (unit >= 0 && !name_has_word(name, calendar_units[unit].words))
        unit--;
    return unit;
}

double clock_part_period(const Field *part)
{
    for (size_t i = 1; i < COUNT_OF(calendar_units); i++)
        if (name_has_word(part->name, calendar_units[i].words) &&
            part->maximum <= calendar_units[i].period)
            return calendar_units[i].period;
    return DAYS_IN_LEAP_YEAR;
}

/* A clock, with a column for each finer unit by which the rows are in order too. */
static RowTime with_parts(const Surveyor *it, size_t clock)
{
    const double most_new_turns = 0.02;
    RowTime time = {clock, .rows_follow = true};
    ColumnMoves moves = moves_of(column_at(it, clock), it->data->rows, 1);
    double turns = fmin(moves.up, moves.down);
    int unit = unit_of(column_at(it, clock)->field.name);
    if (unit < 0 || column_at(it, clock)->field.kind != KIND_NUMBER || turns > moves.level)
        return time;
    while (++unit < (int)COUNT_OF(calendar_units)) {
        for (size_t i = 0; i < it->data->table->column_count; i++) {
            const Field *field = &column_at(it, i)->field;
            if (!may_tell_time(it, i, KIND_NUMBER) || !field->whole ||
                !lies_within(field, 0, DAYS_IN_LEAP_YEAR) || unit_of(field->name) != unit)
                continue;
            LIST_PUSH(it->arena, time.parts, i);
            Column joined = joined_clock(it, time);
            ColumnMoves finer = moves_of(&joined, it->data->rows, 1);
            if (finer.level < moves.level &&
                fmin(finer.up, finer.down) <= turns + most_new_turns * (finer.up + finer.down)) {
                moves = finer;
                break;
            }
            time.parts.count--;
        }
    }
    return time;
}

/* Whether a clock that starts again does so for each series on one calendar.  An hour of the day or
 * a day of the year merely comes round, and a patient's days are that patient's own. */
static bool is_shared_calendar(Surveyor *it, const Field *field, size_t times)
{
    return field->whole && field->maximum > MINUTES_IN_HOUR &&
           fabs(field->maximum - (DAYS_IN_LEAP_YEAR - 1)) > 1 &&
           2 * times <= it->data->rows.count && find_key(it) == NO_COLUMN;
}

/* Plain numbers that the rows follow, and that only their name shows to be times. */
static RowTime find_named_time(Surveyor *it)
{
    RowSet rows = it->data->rows;
    RowTime best = {.clock = NO_COLUMN};
    for (size_t i = 0, most_times = LEAST_TIMES - 1; i < it->data->table->column_count; i++) {
        if (!may_tell_time(it, i, KIND_NUMBER) || !is_named_for_time(it, i))
            continue;
        RowTime time = with_parts(it, i);
        Column clock = joined_clock(it, time);
        if (!rows_follow(it, &clock))
            continue;
        size_t times = count_distinct(it->arena, &clock, rows);
        if (times > most_times && (goes_one_way(&clock, rows) ||
                                   is_shared_calendar(it, &column_at(it, i)->field, times))) {
            most_times = times;
            best = time;
        }
    }
    return best;
}

size_t find_period_labels(const Surveyor *surveyor)
{
    for (size_t i = 0; i < surveyor->data->table->column_count; i++) {
        const Column *column = column_at(surveyor, i);
        if (!may_tell_time(surveyor, i, KIND_CATEGORY) ||
            !name_has_word(column->field.name, calendar_words))
            continue;
        ColumnMoves moves = moves_of(column, surveyor->data->rows, 1);
        double runs = moves.up + moves.down + 1;
        bool are_months = name_is_word(column->field.name, "month") &&
                          LEAST_SERIES_ROWS * runs <= (double)surveyor->data->rows.count;
        if (runs >= 2 * LEAST_TIMES && (runs <= column->field.levels.count || are_months))
            return i;
    }
    return NO_COLUMN;
}

RowTime find_row_time(Surveyor *surveyor)
{
    size_t count = surveyor->data->table->column_count;
    size_t best = NO_COLUMN;
    for (size_t i = 0, most_times = 0; i < count; i++) {
        const Column *column = column_at(surveyor, i);
        bool is_calendar = may_be_row_time(surveyor, i) ||
                           (is_candidate(surveyor, i) && holds_years(&column->field));
        if (!is_calendar || !rows_follow(surveyor, column))
            continue;
        size_t times = count_distinct(surveyor->arena, column, surveyor->data->rows);
        if (times >= LEAST_TIMES && times > most_times) {
            most_times = times;
            best = i;
        }
    }
    for (size_t i = 0; i < count && best == NO_COLUMN; i++) {
        const Field *field = &column_at(surveyor, i)->field;
        bool is_clock = field->kind == KIND_DATE
                            ? !field->has_date
                            : field->kind == KIND_NUMBER && name_is_word(field->name, clock_words);
        if (is_candidate(surveyor, i) && is_clock && is_running_clock(surveyor, i))
            best = i;
    }
    if (best != NO_COLUMN)
        return with_parts(surveyor, best);

    double most = 0.02; /* less could hardly flatter a score */
    for (size_t i = 0; i < count; i++) {
        const Column *column = column_at(surveyor, i);
        double likeness =
            may_be_row_time(surveyor, i) ? likeness_of(surveyor, i, NEAR_VALUES).of_any : 0;
        if (likeness > most &&
            count_distinct(surveyor->arena, column, surveyor->data->rows) >= 2 * LEAST_TIMES &&
            !describes_subject(surveyor, column)) {
            most = likeness;
            best = i;
        }
    }
    return best == NO_COLUMN ? find_named_time(surveyor) : (RowTime){.clock = best};
}
