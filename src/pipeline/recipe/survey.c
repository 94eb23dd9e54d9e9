#include "pipeline/recipe/survey.h"

#include <math.h>

#include "language/stages/statistics.h"
#include "runtime/counts.h"

enum {
    MOST_ONEHOT_LEVELS = 32,
    DAYS_IN_YEAR = 366,
    DAYS_IN_TWO_WEEKS = 14,
    LEAST_ROWS_IN_BUSY_DAY = 5,
    LEAST_CODES = 17, /* sines can tell fewer values apart */
    LEAST_ROWS_FOR_CODE = 100,
    SAMPLE_ROWS = 200000,
};

/* What the surveyed rows hold in a column of numbers or dates. */
typedef struct {
    size_t count; /* of values that are not missing */
    double minimum, maximum;
    bool whole, has_two_values;
} Facts;

/* With no `rows.items`, the rows are the first `rows.count`. */
static Facts facts_of(const double *numbers, RowSet rows)
{
    Facts facts = {.minimum = INFINITY, .maximum = -INFINITY, .whole = true};
    int distinct = 0; /* counted up to three */
    for (size_t i = 0; i < rows.count; i++) {
        double value = numbers[rows.items ? rows.items[i] : i];
        if (isnan(value))
            continue;
        facts.count++;
        distinct += distinct < 3 && value != facts.minimum && value != facts.maximum;
        facts.minimum = SMALLER(facts.minimum, value);
        facts.maximum = LARGER(facts.maximum, value);
        facts.whole = facts.whole && value == floor(value);
    }
    facts.has_two_values = distinct == 2;
    return facts;
}

bool column_has_two_values(const Table *table, size_t position)
{
    return facts_of(table->columns[position].numbers, (RowSet){NULL, table->row_count})
        .has_two_values;
}

/* How many of the table's rows each surveyed one stands for. */
static double row_worth(const Survey *survey)
{
    return (double)survey->table->row_count / (double)survey->rows.count;
}

static bool holds_codes(Arena *parent, const Survey *survey, const Column *column)
{
    if (survey->table->row_count < (size_t)LEAST_CODES * LEAST_ROWS_FOR_CODE)
        return false;
    Arena *arena = arena_new(parent);
    size_t count = SMALLER(survey->rows.count, SAMPLE_ROWS);
    double *values = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = column->numbers[survey->rows.items[i * survey->rows.count / count]];
    count = drop_missing(values, count);
    size_t distinct = sort_distinct(values, count);
    arena_free(arena);
    return distinct >= LEAST_CODES &&
           (double)count * row_worth(survey) >= (double)distinct * LEAST_ROWS_FOR_CODE;
}

static bool has_many_levels(Arena *parent, const Survey *survey, const Column *column)
{
    Arena *arena = arena_new(parent);
    bool *seen = ARENA_ARRAY(arena, bool, column->level_count);
    size_t count = 0;
    for (size_t i = 0; i < survey->rows.count && count <= MOST_ONEHOT_LEVELS; i++) {
        int32_t code = column->codes[survey->rows.items[i]];
        if (code >= 0 && !seen[code]) {
            seen[code] = true;
            count++;
        }
    }
    arena_free(arena);
    return count > MOST_ONEHOT_LEVELS;
}

static void judge_date(const Survey *survey, const Column *column, Facts facts,
                       bool joins[GROUP_COUNT])
{
    double days = facts.maximum - facts.minimum;
    double rows = (double)facts.count * row_worth(survey);
    joins[GROUP_DATES] = column->has_date;
    joins[GROUP_TIMES] = column->has_time;
    joins[GROUP_YEARS] = days > DAYS_IN_YEAR;
    joins[GROUP_WEEKS] = days > DAYS_IN_TWO_WEEKS;
    joins[GROUP_BUSY_DAYS] = joins[GROUP_WEEKS] && rows >= LEAST_ROWS_IN_BUSY_DAY * days;
}

void survey_add(Arena *arena, Survey *survey, size_t position)
{
    const Column *column = &survey->table->columns[position];
    bool joins[GROUP_COUNT] = {0};
    if (column->type == COLUMN_CATEGORY) {
        joins[has_many_levels(arena, survey, column) ? GROUP_LARGE_CATEGORIES : GROUP_CATEGORIES] =
            true;
    } else {
        Facts facts = facts_of(column->numbers, survey->rows);
        joins[GROUP_GAPPY] = facts.count < survey->rows.count;
        if (column->type == COLUMN_DATE)
            judge_date(survey, column, facts, joins);
        else
            joins[facts.has_two_values ? GROUP_FLAGS : GROUP_NUMBERS] = true;
        joins[GROUP_CODES] = joins[GROUP_NUMBERS] && facts.whole &&
                             survey->groups[GROUP_NUMBERS].count < MOST_TELLING_NUMBERS &&
                             holds_codes(arena, survey, column);
    }

    for (ColumnGroup group = 0; group < GROUP_COUNT; group++)
        if (joins[group])
            LIST_PUSH(arena, survey->groups[group], position);
}
