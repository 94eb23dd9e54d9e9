#include "tools/explain/dependence.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "data/table/format.h"
#include "data/table/time_units.h"

enum { LABEL_DIGITS = 7 };

/* The fewest days of which a date has a curve for the time of day, and for the day of the week. */
enum {
    DAYS_FOR_TIMES = 3,
    DAYS_FOR_WEEKDAYS = 8 * DAYS_IN_WEEK,
    DAYS_OF_SERIES = 2 * DAYS_IN_WEEK
};

/* The share of the rows beyond each end of a number's points. */
static const double tail_share = 0.02;

/* A value that a column has, and the rows that have it: `count` from `first`, once sorted. */
typedef struct {
    double value;
    size_t first, count;
} Spot;

typedef LIST(Spot) Spots;

static int by_value(const void *left, const void *right)
{
    const Spot *a = left;
    const Spot *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

static int by_falling_count(const void *left, const void *right)
{
    const Spot *a = left;
    const Spot *b = right;
    return a->count == b->count ? by_value(a, b) : a->count < b->count ? 1 : -1;
}

/* A column, and the part of it that is being set. */
typedef struct {
    const Batch *batch;
    uint32_t field;
    bool is_category;
    DependencePart part;
    double day_step;  /* a row's date moves by multiples of so many days */
    double time_step; /* times of day are rounded down to so many seconds */
} Variation;

/* From 0 for Monday. */
static double weekday_of(double date)
{
    return floor(date) - FIRST_MONDAY - DAYS_IN_WEEK * floor((date - FIRST_MONDAY) / DAYS_IN_WEEK);
}

static double part_of(const Variation *it, double value)
{
    switch (it->part) {
    case PART_DAY:
        return floor(value);
    case PART_WEEKDAY:
        return weekday_of(value);
    case PART_TIME:
        return floor(round((value - floor(value)) * SECONDS_IN_DAY) / it->time_step) *
               it->time_step / SECONDS_IN_DAY;
    default:
        return value;
    }
}

/* A row's value with that part set, and its other parts as they were. */
static double with_part(const Variation *it, double value, double part)
{
    switch (it->part) {
    case PART_DAY:
        return value + it->day_step * round((part - floor(value)) / it->day_step);
    case PART_WEEKDAY:
        return value + (part - weekday_of(value));
    case PART_TIME:
        return floor(value) + part;
    default:
        return part;
    }
}

static Spots distinct_values(Arena *arena, const Variation *it)
{
    Spots all = {0};
    for (uint32_t row = 0; row < it->batch->row_count; row++) {
        double value = batch_value(it->batch, (int)it->field, row);
        if (!isnan(value) && !(it->is_category && value == CODE_UNSEEN))
            LIST_PUSH(arena, all, (Spot){.value = part_of(it, value)});
    }
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, by_value);
    Spots spots = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i].value != all.items[i - 1].value)
            LIST_PUSH(arena, spots, (Spot){all.items[i].value, .first = i});
        spots.items[spots.count - 1].count++;
    }
    return spots;
}

static Spots commonest(Spots spots)
{
    qsort(spots.items, spots.count, sizeof *spots.items, by_falling_count);
    spots.count = MOST_DEPENDENCE_POINTS;
    qsort(spots.items, spots.count, sizeof *spots.items, by_value);
    return spots;
}

static Spots quantiles(Arena *arena, Spots spots, int count)
{
    const Spot *last = &spots.items[spots.count - 1];
    const Spot *spot = spots.items;
    Spots chosen = {0};
    for (int i = 0; i < count; i++) {
        double share = tail_share + (1 - 2 * tail_share) * i / (count - 1);
        while ((double)(spot->first + spot->count) <= share * (double)(last->first + last->count))
            spot++;
        if (i == 0 || spot->value != chosen.items[chosen.count - 1].value)
            LIST_PUSH(arena, chosen, *spot);
    }
    return chosen;
}

static Spots spots_to_try(Arena *arena, const Variation *it)
{
    Spots spots = distinct_values(arena, it);
    /* Seasons and rush hours need more points than a trend does. */
    int most = it->part == PART_WHOLE ? MOST_DEPENDENCE_POINTS : HOURS_IN_DAY;
    if (spots.count <= (size_t)most)
        return spots;
    if (it->is_category)
        return commonest(spots);
    Spots chosen = quantiles(arena, spots, most);
    if (chosen.count > MOST_DEPENDENCE_POINTS / 2)
        return chosen;

    /* A column that is mostly one value: let each value count once. */
    for (size_t i = 0; i < spots.count; i++) {
        spots.items[i].first = i;
        spots.items[i].count = 1;
    }
    chosen = quantiles(arena, spots, most);
    chosen.items[0] = spots.items[0];
    return chosen;
}

static const char *label_of(Arena *arena, Field field, DependencePart part, double value)
{
    static const char *const weekdays[DAYS_IN_WEEK] = {
        "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"};
    if (part == PART_WEEKDAY)
        return weekdays[(int)value];
    field.has_date &= part != PART_TIME;
    field.has_time &= part != PART_DAY;
    return field_value_text(arena, &field, value, fabs(value) < 1e4 ? LABEL_DIGITS : DBL_DIG);
}

/* The donors are the rows' own new values.  A row that lacks a date has no part to set. */
static Dependence dependence_on(Arena *arena, Permuter *permuter, RowSet rows, Variation it)
{
    const Model *model = permuter->model;
    Dependence dependence = {&model->columns.fields[it.field], .part = it.part};
    Arena *scratch = arena_new(arena);
    Spots spots = spots_to_try(scratch, &it);
    Swap *swaps = ARENA_ARRAY(scratch, Swap, rows.count);
    double *values = ARENA_ARRAY(scratch, double, rows.count);
    Batch donors = {.row_count = rows.count, .columns = ARENA_ARRAY(scratch, Cells, it.field + 1)};
    donors.columns[it.field].numbers = values;
    for (size_t i = 0; i < spots.count; i++) {
        const Spot *spot = &spots.items[i];
        for (uint32_t row = 0; row < rows.count; row++) {
            values[row] =
                with_part(&it, batch_value(it.batch, (int)it.field, rows.items[row]), spot->value);
            swaps[row] = (Swap){row, {&it.field, 1}};
        }
        const double *answers = permuter_run(permuter, scratch, it.batch, rows, &donors, swaps);
        const double *mean = mean_answers(arena, model, answers, rows.count);
        if (mean)
            LIST_PUSH(arena, dependence.points,
                      (DependencePoint){spot->value,
                                        label_of(arena, *dependence.field, it.part, spot->value),
                                        mean});
    }
    arena_free(scratch);
    return dependence;
}

static Variation for_part(Variation it, DependencePart part)
{
    it.part = part;
    return it;
}

/* Monthly dates fall on every day of the week too, but a week's step would leave their calendar. */
static bool spans_weeks(Spots days, int least)
{
    for (size_t i = 1; i < days.count; i++)
        if (days.items[i].value == days.items[i - 1].value + 1)
            return days.items[days.count - 1].value - days.items[0].value >= least;
    return false;
}

void add_dependence_on(Arena *arena, Dependences *dependences, Permuter *permuter,
                       const Batch *batch, RowSet rows, uint32_t field)
{
    const Field *own = &permuter->model->columns.fields[field];
    Variation it = {batch, field, own->kind == KIND_CATEGORY, PART_WHOLE, 1, 1};
    Variation by_day = for_part(it, PART_DAY), by_time = for_part(it, PART_TIME);
    Spots days =
        own->kind == KIND_DATE && own->has_date ? distinct_values(arena, &by_day) : (Spots){0};
    size_t times = days.count >= DAYS_FOR_TIMES ? distinct_values(arena, &by_time).count : 0;
    bool is_daily = spans_weeks(days, batch->whole ? DAYS_OF_SERIES : DAYS_FOR_WEEKDAYS);
    if (times <= 1 && !is_daily) {
        LIST_PUSH(arena, *dependences, dependence_on(arena, permuter, rows, it));
        return;
    }
    by_day.day_step = is_daily ? DAYS_IN_WEEK : 1;
    LIST_PUSH(arena, *dependences, dependence_on(arena, permuter, rows, by_day));
    if (is_daily)
        LIST_PUSH(arena, *dependences,
                  dependence_on(arena, permuter, rows, for_part(it, PART_WEEKDAY)));
    Variation by_hour = by_time;
    by_hour.time_step = (double)SECONDS_IN_DAY / HOURS_IN_DAY;
    if (times > HOURS_IN_DAY && distinct_values(arena, &by_hour).count >= MOST_DEPENDENCE_POINTS)
        by_time = by_hour;
    if (times > 1)
        LIST_PUSH(arena, *dependences, dependence_on(arena, permuter, rows, by_time));
}

AnswerRange range_along(const Dependence *dependence, int answer, AnswerRange range)
{
    for (size_t i = 0; i < dependence->points.count; i++) {
        range.least = fmin(range.least, dependence->points.items[i].answers[answer]);
        range.most = fmax(range.most, dependence->points.items[i].answers[answer]);
    }
    return range;
}
