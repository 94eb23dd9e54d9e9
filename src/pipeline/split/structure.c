#include "pipeline/split/structure.h"

#include "base/order.h"
#include "data/table/pace.h"
#include <math.h>
#include <string.h>
#include <strings.h>

#include "data/table/dictionary.h"

enum {
    LEAST_ROWS = 20,
    LEAST_TIMES = 4,
    LEAST_SERIES = 5,
    LEAST_SERIES_IN_CLASS = 3,
    LEAST_SERIES_ROWS = 8,
    LEAST_NAMED_KEYS = 5,
    LEAST_NUMBERED_KEYS = 8,
    LEAST_KEYS = 20,
    LEAST_WHOLE_KEYS = 40,
    LEAST_WORDED_KEYS = 100, /* fewer, mixed in and fixing an amount, may well be towns */
    LEAST_TICKS = 50,
    MINUTES_IN_HOUR = 60,
    DAYS_IN_LEAP_YEAR = 366,
    GLANCE_ROWS = 1000,
    STEPS_IN_PAUSE = 10,
    DAYS_IN_GENERATION = 30 * 365,
};

static const char clock_words[] = "t time timestamp ts millis ms sec secs seconds elapsed tick "
                                  "sample frame step cycle epoch";
static const char stamp_words[] = "time timestamp datetime date ts epoch unix";
static const char calendar_words[] = "date day week month quarter year hour weekday";
static const char timer_words[] = "elapsed uptime millis minute";
static const char amount_words[] = "t ms sec secs seconds minutes hours days weeks months";
static const char measure_words[] = "age per duration tenure model";
/* Coarsest first, each with how many of it the unit before usually holds. */
static const struct {
    const char *words;
    double period;
} calendar_units[] = {{"year yr", 0}, {"quarter", 4},  {"month", 12},      {"week", 53},
                      {"day", 31},    {"hour hr", 24}, {"minute min", 60}, {"second sec", 60}};
static const char subject_words[] = "birth birthday birthdate dateofbirth born dob built founded "
                                    "established hired hire joined join signup expiry expires "
                                    "expiration manufactured manufacture maturity";
static const char entity_words[] =
    "patient subject participant person user customer client student employee player speaker "
    "driver household family account animal device machine sensor engine unit vehicle specimen "
    "recording rec session run trial series clip batch lot wafer site";
static const char serial_words[] = "id key no nr num number name code uuid guid serial";

static const Column *column_at(const Surveyor *it, size_t position)
{
    return &it->data->table->columns[position];
}

static bool is_candidate(const Surveyor *it, size_t position)
{
    const Column *column = column_at(it, position);
    return !column->problem && column->field.kind != KIND_EMPTY &&
           !it->own->columns.fields[position].is_target && it->data->rows.count >= LEAST_ROWS;
}

static const Likeness *likeness_in(Surveyor *it)
{
    if (!it->likeness)
        it->likeness = likeness_new(it->arena, it->own, it->data);
    return it->likeness;
}

static Correlation likeness_of(Surveyor *it, size_t position, Neighbours neighbours)
{
    return likeness_by(likeness_in(it), column_at(it, position), neighbours);
}

/* How a column moves from each row to the one `stride` later. */
typedef struct {
    double up, down, level;
} Moves;

static Moves moves_of(const Column *column, RowSet rows, size_t stride)
{
    Moves moves = {0};
    for (size_t i = stride; i < rows.count; i += stride) {
        double step =
            column_value(column, rows.items[i]) - column_value(column, rows.items[i - stride]);
        moves.up += step > 0;
        moves.down += step < 0;
        moves.level += step == 0;
    }
    return moves;
}

static bool lies_within(const Field *field, double least, double most)
{
    return field->minimum >= least && field->maximum <= most;
}

/* Unix time, or a date such as 20240131. */
static bool holds_stamps(const Field *field)
{
    return field->kind == KIND_NUMBER && name_has_word(field->name, stamp_words) &&
           (units_in_day(field) > 0 || (field->whole && lies_within(field, 19000101, 22000101)));
}

static bool holds_years(const Field *field)
{
    return field->kind == KIND_NUMBER && name_is_word(field->name, "year") &&
           lies_within(field, 1800, 2200);
}

static bool is_on_calendar(const Field *field)
{
    return (field->kind == KIND_DATE && field->has_date) || holds_stamps(field);
}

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
    Moves near = moves_of(column, rows, 1);
    Moves far = moves_of(column, rows, 1 + rows.count / LEAST_ROWS / 2);
    double steps = near.up + near.down, turns = fmin(near.up, near.down);
    if (steps < LEAST_TIMES - 1)
        return false;
    if (turns <= (1 - nearly_always) * steps ||
        (far.up + far.down >= LEAST_ROWS &&
         fmin(far.up, far.down) <= (1 - nearly_always) * (far.up + far.down)))
        return true;
    /* Short series turn often, but go over the same few dates. */
    return steps >= 2 * LEAST_ROWS && turns <= (1 - mostly) * steps &&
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
    Moves moves = moves_of(column_at(it, position), it->data->rows, 1);
    return moves.down == 0 && moves.up > LEAST_ROWS && it->data->table->column_count > 2 &&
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

/* A `cook_time` of a few values is a setting that the rows were sorted by, and no clock. */
static bool is_timed_setting(const Surveyor *it, const Column *column)
{
    const char *name = column->field.name;
    return name_has_word(name, "time") && strncasecmp(name, "time", strlen("time")) != 0 &&
           count_distinct(it->arena, column, it->data->rows) < LEAST_TICKS;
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
    Moves moves = moves_of(column_at(it, clock), it->data->rows, 1);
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
            Moves finer = moves_of(&joined, it->data->rows, 1);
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
        Moves moves = moves_of(column, surveyor->data->rows, 1);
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

static bool could_name_things(const Field *field)
{
    return field->kind == KIND_CATEGORY || (field->kind == KIND_NUMBER && field->whole);
}

/* "patient", "PatientID", "serial_no"; not "patient_age". */
static bool is_named_for_entity(const char *name)
{
    return name_ends_in_word(name, entity_words) ||
           (name_has_word(name, entity_words) && name_ends_in_word(name, serial_words));
}

bool names_subject(const Field *field)
{
    return could_name_things(field) &&
           (is_named_for_entity(field->name) || name_has_word(field->name, "id uuid guid"));
}

static bool has_numbered_labels(const Field *field)
{
    for (int i = 0; i < field->levels.count; i++)
        if (!strpbrk(field->levels.names[i], "0123456789"))
            return false;
    return field->kind == KIND_CATEGORY;
}

static bool is_key(Surveyor *it, size_t position)
{
    const double most_distinct = 0.9, label_is_fixed = 0.9, rows_are_alike = 0.3;
    const Column *column = column_at(it, position);
    const Field *field = &column->field;
    bool is_entity = is_named_for_entity(field->name);
    bool is_id = name_has_word(field->name, "id uuid guid");
    if (!is_candidate(it, position) || !could_name_things(field) ||
        !(is_entity || is_id || has_numbered_labels(field)))
        return false;
    RowSet rows = it->data->rows;
    double count = (double)count_distinct(it->arena, column, rows);
    if (count < LEAST_NAMED_KEYS || count > most_distinct * (double)rows.count)
        return false;

    Moves moves = moves_of(column, rows, 1);
    bool in_runs = moves.up + moves.down < count;
    if (is_entity && field->kind == KIND_NUMBER) /* an `engine` may be 1600 cc */
        return in_runs || name_ends_in_word(field->name, serial_words) ||
               field->maximum - field->minimum < STEPS_IN_PAUSE * count;
    if (is_entity || is_id)
        return count >= LEAST_KEYS || (is_entity && (in_runs || has_numbered_labels(field)));
    if (count < LEAST_KEYS)
        return false;
    Correlation likeness = likeness_of(it, position, EQUAL_VALUES);
    return likeness.of_classes >= label_is_fixed || (in_runs && likeness.of_any >= rows_are_alike);
}

static bool has_other_inputs(const Surveyor *it, size_t position)
{
    for (size_t i = 0; i < it->data->table->column_count; i++)
        if (i != position && is_candidate(it, i))
            return true;
    return false;
}

/* Whatever its name, it has many values, and each all but settles a target.  As the only input it
 * can't be a key, since nothing would be left to predict a new one from. */
static bool acts_as_key(Surveyor *it, size_t position)
{
    const double most_distinct = 0.5, promising = 0.4, fixes_class = 0.75, fixes_number = 0.9;
    const Column *column = column_at(it, position);
    const Field *field = &column->field;
    bool is_text = field->kind == KIND_PROSE; /* such as a review that has a row for each product */
    if (!is_candidate(it, position) || !(could_name_things(field) || is_text) ||
        !has_other_inputs(it, position))
        return false;
    bool is_number = field->kind == KIND_NUMBER;
    double least = is_number                    ? LEAST_WHOLE_KEYS
                   : has_numbered_labels(field) ? LEAST_NUMBERED_KEYS
                                                : LEAST_KEYS;
    if ((!is_text &&
         (is_number ? field->maximum - field->minimum + 1 : field->levels.count) < least) ||
        likeness_at_a_glance(likeness_in(it), column) < promising)
        return false;
    Correlation equal = likeness_of(it, position, EQUAL_VALUES);
    if (equal.of_classes < fixes_class && equal.of_any < fixes_number)
        return false;
    double count = (double)count_distinct(it->arena, column, it->data->rows);
    Moves moves = moves_of(column, it->data->rows, 1);
    if (least == LEAST_KEYS && equal.of_classes < fixes_class && moves.up + moves.down >= count)
        least = LEAST_WORDED_KEYS;
    /* A target that is smooth in a number, as in an age, can be learnt for new values too. */
    return count >= least && count <= most_distinct * (double)it->data->rows.count &&
           (!is_number || likeness_of(it, position, NEXT_VALUES).of_any < equal.of_any / 2);
}

static size_t most_telling(Surveyor *surveyor, bool (*qualifies)(Surveyor *, size_t))
{
    size_t best = NO_COLUMN;
    double most = -1;
    for (size_t i = 0; i < surveyor->data->table->column_count; i++) {
        double likeness =
            qualifies(surveyor, i) ? likeness_of(surveyor, i, EQUAL_VALUES).of_any : -1;
        if (likeness > most) {
            most = likeness;
            best = i;
        }
    }
    return best;
}

size_t find_key(Surveyor *surveyor)
{
    size_t key = most_telling(surveyor, is_key);
    return key != NO_COLUMN ? key : most_telling(surveyor, acts_as_key);
}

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
    Moves moves = moves_of(column, rows, 1);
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
        Moves moves = moves_of(column, glance, 1);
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
