#include "pipeline/split/split.h"

#include <math.h>

#include "pipeline/split/groups.h"

typedef enum { PART_TEST, PART_VALIDATION, PART_TRAIN, PART_COUNT } SplitPart;

/* The places that a stratum has left, in each part and in all. */
typedef struct {
    size_t parts[PART_COUNT], size;
} Places;

/* What one stratum cannot give to a part, the next makes up. */
static Places *find_places(Arena *arena, const Dataset *data, RowSet rows, SplitShares wanted,
                           size_t totals[PART_COUNT])
{
    const double shares[] = {[PART_TEST] = wanted.test, [PART_VALIDATION] = wanted.validation};
    Places *places = ARENA_ARRAY(arena, Places, data->stratum_count);
    for (size_t i = 0; i < rows.count; i++)
        places[stratum_of(data, rows.items[i])].size++;
    size_t so_far = 0;
    for (Places *it = places; it < places + data->stratum_count; it++) {
        size_t left = it->size;
        so_far += left;
        for (SplitPart part = 0; part < PART_COUNT && left > 0; part++) {
            size_t quota = left;
            if (part != PART_TRAIN) {
                size_t owed = (size_t)round(shares[part] * (double)so_far) - totals[part];
                quota = owed < left ? owed : left - 1;
            }
            it->parts[part] = quota;
            totals[part] += quota;
            left -= quota;
        }
    }
    return places;
}

/* Each row in turn takes one of its stratum's remaining places, so every split is equally likely.
 */
static Split split_at_random(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares)
{
    Random random = random_stream(shares.seed, "split");
    size_t totals[PART_COUNT] = {0}, counts[PART_COUNT] = {0};
    Places *places = find_places(arena, data, rows, shares, totals);
    uint32_t *items[PART_COUNT];
    for (SplitPart part = 0; part < PART_COUNT; part++)
        items[part] = ARENA_ARRAY(arena, uint32_t, totals[part]);
    for (size_t i = 0; i < rows.count; i++) {
        Places *left = &places[stratum_of(data, rows.items[i])];
        size_t place = random_below(&random, (uint32_t)left->size--);
        SplitPart part = PART_TEST;
        while (place >= left->parts[part])
            place -= left->parts[part++];
        left->parts[part]--;
        items[part][counts[part]++] = rows.items[i];
    }
    return (Split){{items[PART_TRAIN], counts[PART_TRAIN]},
                   {items[PART_VALIDATION], counts[PART_VALIDATION]},
                   {items[PART_TEST], counts[PART_TEST]}};
}

static Split split_in_order(RowSet rows, SplitShares shares)
{
    double spare = (double)rows.count - 1;
    double test = fmin(round(shares.test * (double)rows.count), spare);
    size_t validation = (size_t)fmin(round(shares.validation * (double)rows.count), spare - test);
    size_t train = rows.count - validation - (size_t)test;
    return (Split){rows_part(rows, 0, train), rows_part(rows, train, validation),
                   rows_part(rows, train + validation, (size_t)test)};
}

bool split_rows(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares, Split *split,
                Diagnostics *diags)
{
    if (data->kind != SPLIT_GROUPS) {
        *split = data->kind == SPLIT_ORDERED ? split_in_order(rows, shares)
                                             : split_at_random(arena, data, rows, shares);
        return true;
    }
    const double sizes[] = {[PART_TEST] = shares.test,
                            [PART_VALIDATION] = shares.validation,
                            [PART_TRAIN] = 1 - shares.test - shares.validation};
    GroupSplit request = {data, rows, sizes, PART_COUNT, random_stream(shares.seed, "split")};
    size_t count;
    const RowSet *parts = assign_groups(arena, &request, &count);
    if (parts)
        *split = (Split){parts[PART_TRAIN], parts[PART_VALIDATION], parts[PART_TEST]};
    else
        diag_help(diag_error(diags, data->groups_span,
                             "the rows make only %zu group%s, too few to hold any out", count,
                             plural_ending(count)),
                  "training, validation and test rows need a group each, unless their share is 0");
    return parts;
}

static const RowSet *folds_in_order(Arena *arena, RowSet rows, size_t count)
{
    RowSet *folds = ARENA_ARRAY(arena, RowSet, count);
    size_t size = rows.count / (count + 1);
    for (size_t i = 0; i < count; i++)
        folds[i] = rows_part(rows, rows.count - (count - i) * size, size);
    return size > 0 ? folds : NULL;
}

const RowSet *split_folds(Arena *arena, const Dataset *data, RowSet rows, int count, uint64_t seed,
                          Diagnostics *diags)
{
    double *shares = ARENA_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++)
        shares[i] = 1.0 / count;
    GroupSplit request = {data, rows, shares, count, random_stream(seed, "folds")};
    size_t units = rows.count;
    const RowSet *folds = data->kind == SPLIT_ORDERED ? folds_in_order(arena, rows, (size_t)count)
                                                      : assign_groups(arena, &request, &units);
    if (!folds)
        diag_error(diags, NO_SPAN, "%zu %s%s too few for %d folds", units,
                   data->kind == SPLIT_GROUPS ? "group" : "row", units == 1 ? " is" : "s are",
                   count);
    return folds;
}

RowSet rows_beside_fold(Arena *arena, const Dataset *data, RowSet rows, RowSet fold)
{
    return data->kind == SPLIT_ORDERED ? rows_part(rows, 0, (size_t)(fold.items - rows.items))
                                       : rows_without(arena, rows, fold);
}
