#include "tools/explain/dependence.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LABEL_DIGITS = 7 };

/* The share of the rows beyond each end of a number's points. */
static const double tail_share = 0.02;

/* A value that a column has, and the rows that have it: `count` from `first`, once sorted. */
typedef struct {
    double value;
    uint32_t row;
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

static Spots distinct_values(Arena *arena, const Batch *batch, int field, bool is_category)
{
    Spots all = {0};
    for (uint32_t row = 0; row < batch->row_count; row++) {
        double value = batch_value(batch, field, row);
        if (!isnan(value) && !(is_category && value == CODE_UNSEEN))
            LIST_PUSH(arena, all, (Spot){value, .row = row});
    }
    if (all.count > 1)
        qsort(all.items, all.count, sizeof *all.items, by_value);
    Spots spots = {0};
    for (size_t i = 0; i < all.count; i++) {
        if (i == 0 || all.items[i].value != all.items[i - 1].value)
            LIST_PUSH(arena, spots, (Spot){all.items[i].value, all.items[i].row, .first = i});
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

static Spots quantiles(Arena *arena, Spots spots)
{
    const Spot *last = &spots.items[spots.count - 1];
    const Spot *spot = spots.items;
    Spots chosen = {0};
    for (int i = 0; i < MOST_DEPENDENCE_POINTS; i++) {
        double share = tail_share + (1 - 2 * tail_share) * i / (MOST_DEPENDENCE_POINTS - 1);
        while ((double)(spot->first + spot->count) <= share * (double)(last->first + last->count))
            spot++;
        if (i == 0 || spot->value != chosen.items[chosen.count - 1].value)
            LIST_PUSH(arena, chosen, *spot);
    }
    return chosen;
}

static Spots spots_to_try(Arena *arena, Spots spots, bool is_category)
{
    if (spots.count <= MOST_DEPENDENCE_POINTS)
        return spots;
    if (is_category)
        return commonest(spots);
    Spots chosen = quantiles(arena, spots);
    if (chosen.count > MOST_DEPENDENCE_POINTS / 2)
        return chosen;

    /* A column that is mostly one value: let each value count once. */
    for (size_t i = 0; i < spots.count; i++) {
        spots.items[i].first = i;
        spots.items[i].count = 1;
    }
    chosen = quantiles(arena, spots);
    chosen.items[0] = spots.items[0];
    return chosen;
}

Dependence dependence_on(Arena *arena, Permuter *permuter, const Batch *batch, RowSet rows,
                         uint32_t field)
{
    const Model *model = permuter->model;
    Dependence dependence = {.field = &model->columns.fields[field]};
    bool is_category = dependence.field->kind == KIND_CATEGORY;
    Arena *scratch = arena_new(arena);
    Spots spots = spots_to_try(scratch, distinct_values(scratch, batch, (int)field, is_category),
                               is_category);
    Swap *swaps = ARENA_ARRAY(scratch, Swap, rows.count);
    for (size_t i = 0; i < spots.count; i++) {
        for (size_t row = 0; row < rows.count; row++)
            swaps[row] = (Swap){spots.items[i].row, {&field, 1}};
        const double *answers = permuter_run(permuter, scratch, batch, rows, batch, swaps);
        const double *mean = mean_answers(arena, model, answers, rows.count);
        double value = spots.items[i].value;
        if (mean)
            LIST_PUSH(
                arena, dependence.points,
                (DependencePoint){value,
                                  field_value_text(arena, dependence.field, value,
                                                   fabs(value) < 1e4 ? LABEL_DIGITS : DBL_DIG),
                                  mean});
    }
    arena_free(scratch);
    return dependence;
}

AnswerRange range_along(const Dependence *dependence, int answer, AnswerRange range)
{
    for (size_t i = 0; i < dependence->points.count; i++) {
        range.least = fmin(range.least, dependence->points.items[i].answers[answer]);
        range.most = fmax(range.most, dependence->points.items[i].answers[answer]);
    }
    return range;
}
