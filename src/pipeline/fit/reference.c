/* Much of the work is to find what must not be judged.  Dates, keys and counters move on by nature,
 * and a site's altitude is rightly the same throughout a file from that site. */
#include "pipeline/fit/reference.h"

#include <math.h>

#include "base/order.h"
#include "pipeline/model/drift.h"
#include "runtime/counts.h"

enum {
    MOST_SAMPLE_ROWS = 2048,
    LEAST_SAMPLE_ROWS = 256,
    SAMPLE_CELLS = 1 << 16,
    ROWS_IN_ORDER = 1 << 14,
    MANY_VALUES = 16, /* a column with fewer may well hold one of them for a whole file */
    LEAST_PAIRS = 10,
    MOST_GROUPINGS = 32,
};

typedef struct {
    const Field *field;
    double *values; /* on the sampled rows, with NaN for gaps */
    size_t present, distinct;
    double quantiles[DRIFT_QUANTILES];
    size_t longest_run;
    bool is_counter;
    bool follows_group; /* its value is that of a day, a site or the like */
    bool gaps_follow_group;
} ColumnSurvey;

/* Runs and steps show only in rows that follow one another. */
static void survey_order(ColumnSurvey *it, const double *numbers, RowSet rows)
{
    size_t run = 1, rises = 0, falls = 0;
    it->longest_run = 1;
    for (size_t i = 1; i < rows.count; i++) {
        double value = numbers[rows.items[i]], previous = numbers[rows.items[i - 1]];
        rises += value > previous;
        falls += value < previous;
        run = value == previous ? run + 1 : 1;
        it->longest_run = LARGER(it->longest_run, run);
    }
    /* A counter may start again, as it does for each machine in a fleet. */
    it->is_counter = 20 * SMALLER(rises, falls) < LARGER(rises, falls);
}

static ColumnSurvey survey_column(Arena *arena, const FitRows *sample, int field, RowSet rows)
{
    ColumnSurvey it = {&sample->model->columns.fields[field],
                       .values = ARENA_ARRAY(arena, double, rows.count)};
    batch_read(sample->batch, field, rows, it.values, 1);
    for (size_t i = 0; i < rows.count; i++)
        if (!screen_admits(it.field->screen, it.values[i]))
            it.values[i] = NAN;
    double *sorted = ARENA_COPY(arena, double, it.values, rows.count);
    it.present = drop_missing(sorted, rows.count);
    sort_values(sorted, it.present);
    for (size_t i = 0; i < it.present; i++)
        it.distinct += i == 0 || sorted[i] != sorted[i - 1];
    if (it.field->kind != KIND_NUMBER || it.present == 0)
        return it;
    for (size_t i = 0; i < DRIFT_QUANTILES; i++)
        it.quantiles[i] = sorted[(it.present - 1) * i / (DRIFT_QUANTILES - 1)];
    it.quantiles[0] = it.field->minimum;
    it.quantiles[DRIFT_QUANTILES - 1] = it.field->maximum;
    survey_order(&it, sample->batch->columns[field].numbers,
                 rows_part(sample->rows, 0, ROWS_IN_ORDER));
    return it;
}

/* The sampled rows that have a value in one of the table's columns. */
typedef struct {
    RowSet places;      /* in the sample, sorted by their keys */
    const double *keys; /* for each place */
} Grouping;

static bool follows_like_row(Grouping it, size_t i)
{
    return it.keys[it.places.items[i]] == it.keys[it.places.items[i - 1]];
}

/* Dates go by their day.  Empty unless most rows share their value with another. */
static Grouping group_by(Arena *arena, const Column *column, RowSet rows)
{
    double *keys = ARENA_ARRAY(arena, double, rows.count);
    LIST(uint32_t) places = {0};
    for (uint32_t i = 0; i < rows.count && !column->problem; i++) {
        double value = column_value(column, rows.items[i]);
        keys[i] = column->field.has_date ? floor(value) : value;
        if (!isnan(value))
            LIST_PUSH(arena, places, i);
    }
    Grouping it = {rows_sorted(arena, (RowSet){places.items, places.count}, keys), keys};
    size_t pairs = 0;
    for (size_t i = 1; i < places.count; i++)
        pairs += follows_like_row(it, i);
    return 2 * pairs > places.count ? it : (Grouping){0};
}

/* Compares the column within pairs of rows of one group.  Returns whether its values agree. */
static bool compare_pairs(ColumnSurvey *it, Grouping keyed)
{
    size_t same = 0, different = 0, both_gaps = 0, one_gap = 0;
    for (size_t i = 1; i < keyed.places.count; i++) {
        if (!follows_like_row(keyed, i))
            continue;
        double a = it->values[keyed.places.items[i]], b = it->values[keyed.places.items[i - 1]];
        same += a == b;
        different += islessgreater(a, b);
        both_gaps += isnan(a) && isnan(b);
        one_gap += !isnan(a) != !isnan(b);
    }
    it->gaps_follow_group |= both_gaps >= LEAST_PAIRS && both_gaps > one_gap;
    return same >= LEAST_PAIRS && 50 * different <= same;
}

/* Any of the table's columns may name the groups, even one that is no input.  Categories and dates
 * are the likeliest, and so come first. */
static void find_groups(Arena *arena, const Table *table, RowSet rows, ColumnSurvey *surveys,
                        int count)
{
    int tried = 0;
    for (size_t i = 0; i < 2 * table->column_count && tried < MOST_GROUPINGS; i++) {
        size_t position = i < table->column_count ? i : i - table->column_count;
        const Column *column = &table->columns[position];
        if ((column->field.kind == KIND_NUMBER) != (i >= table->column_count))
            continue;
        tried++;
        Grouping keyed = group_by(arena, column, rows);
        ColumnSurvey *own = NULL;
        bool has_followers = false;
        for (ColumnSurvey *it = surveys; it < surveys + count; it++) {
            if (it->field->column == position)
                own = it;
            else if (compare_pairs(it, keyed) && it->distinct >= MANY_VALUES)
                has_followers = it->follows_group = true;
        }
        if (own && has_followers)
            own->follows_group = true;
    }
}

/* Whether whole numbers fill their range about evenly, as days of the month or serial numbers do.
 */
static bool is_enumeration(const ColumnSurvey *it)
{
    const double *quantiles = it->quantiles;
    double range = quantiles[DRIFT_QUANTILES - 1] - quantiles[0];
    for (int i = 0; i < DRIFT_QUANTILES; i++)
        if (fabs(quantiles[i] - quantiles[0] - range * i / (DRIFT_QUANTILES - 1)) > 0.1 * range + 1)
            return false;
    return quantiles[0] == 0 || quantiles[0] == 1 || it->distinct == it->present;
}

static bool is_key_or_counter(const ColumnSurvey *it, const Table *table)
{
    static const char words[] =
        "id key code no nr number zip zipcode postcode site station store index idx row seq "
        "sequence serial counter cycle step epoch timestamp year month week day doy date hour hr";
    static const char clocks[] = "time timestamp ts elapsed uptime millis";
    const Field *field = it->field;
    if (field->kind != KIND_NUMBER)
        return field->kind == KIND_DATE;
    /* Unix times, in seconds or milliseconds. */
    bool is_time = field->minimum > 1e9 && field->maximum < 2 * field->minimum;
    return it->is_counter || name_is_word(field->name, clocks) ||
           (table->columns[field->column].field.whole &&
            (is_time || name_ends_in_word(field->name, words) || is_enumeration(it)));
}

/* Whether 0 lies well past the end of a column that is all on one side of it.  The fewer the rows,
 * the less their extreme tells.  A series wanders, so there 0 must be far off for its whole range.
 */
static bool excludes_zero(const ColumnSurvey *it, bool is_series)
{
    enum { TAIL = 2, LAST = DRIFT_QUANTILES - 1 };
    const double *quantiles = it->quantiles;
    double share = fmax(0.1, 50 / (double)it->present);
    if (is_series && 4 * fmax(quantiles[0], -quantiles[LAST]) < quantiles[LAST] - quantiles[0])
        return false;
    return quantiles[0] > share * (quantiles[TAIL] - quantiles[0]) ||
           -quantiles[LAST] > share * (quantiles[LAST] - quantiles[LAST - TAIL]);
}

void fit_reference(const FitRows *sample)
{
    Arena *arena = arena_new(sample->model->arena);
    const Table *table = sample->batch->table;
    int count = sample->model->inputs.count;
    RowSet rows =
        rows_sample(arena, sample->rows,
                    SMALLER(LEAST_SAMPLE_ROWS + SAMPLE_CELLS / (size_t)count, MOST_SAMPLE_ROWS));
    ColumnSurvey *surveys = ARENA_ARRAY(arena, ColumnSurvey, count);
    for (int i = 0; i < count; i++)
        surveys[i] = survey_column(arena, sample, i, rows);
    find_groups(arena, table, rows, surveys, count);

    TensorStore *tensors = sample->tensors;
    Tensor *quantiles = store_add(tensors, "columns.quantiles", TYPE_F64, count, DRIFT_QUANTILES);
    Tensor *runs = store_add(tensors, "columns.longest_run", TYPE_F64, count, 1);
    Tensor *filled = store_add(tensors, "columns.filled", TYPE_F64, count, 1);
    Tensor *nonzero = store_add(tensors, "columns.nonzero", TYPE_F64, count, 1);
    for (int i = 0; i < count; i++) {
        const ColumnSurvey *it = &surveys[i];
        tensor_set(nonzero, i, 0,
                   it->present > 0 && excludes_zero(it, sample->model->bound->series));
        if (it->present < DRIFT_LEAST_ROWS / 2 || is_key_or_counter(it, table))
            continue;
        for (int k = 0; k < DRIFT_QUANTILES; k++)
            tensor_set(quantiles, i, k, it->quantiles[k]);
        if (it->distinct >= MANY_VALUES && !it->follows_group)
            tensor_set(runs, i, 0, (double)it->longest_run);
        tensor_set(filled, i, 0, 2 * it->present > rows.count && !it->gaps_follow_group);
    }
    arena_free(arena);
}
