#include "pipeline/split/split.h"

#include <math.h>

#include "base/keys.h"
#include "pipeline/split/groups.h"
#include "pipeline/split/series.h"

typedef enum { PART_TEST, PART_VALIDATION, PART_TRAIN, PART_COUNT } SplitPart;

/* The places that a stratum has left, in each part and in all. */
typedef struct {
    size_t parts[PART_COUNT], size;
} Places;

/* What rounding takes from one stratum, the next makes up. */
static Places *find_places(Arena *arena, const Dataset *data, RowSet rows, SplitShares wanted,
                           size_t totals[PART_COUNT])
{
    const double shares[] = {[PART_TEST] = wanted.test, [PART_VALIDATION] = wanted.validation};
    Places *places = ARENA_ARRAY(arena, Places, data->stratum_count);
    for (size_t i = 0; i < rows.count; i++)
        places[stratum_of(data, rows.items[i])].size++;
    size_t so_far = 0, asked[PART_COUNT] = {0};
    for (Places *it = places; it < places + data->stratum_count; it++) {
        size_t left = it->size;
        so_far += left;
        for (SplitPart part = 0; part < PART_COUNT && left > 0; part++) {
            size_t quota = left;
            if (part != PART_TRAIN) {
                size_t owed = (size_t)round(shares[part] * (double)so_far) - asked[part];
                asked[part] += owed;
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
        while (part < PART_TRAIN && place >= left->parts[part])
            place -= left->parts[part++];
        left->parts[part]--;
        items[part][counts[part]++] = rows.items[i];
    }
    return (Split){{items[PART_TRAIN], counts[PART_TRAIN]},
                   {items[PART_VALIDATION], counts[PART_VALIDATION]},
                   {items[PART_TEST], counts[PART_TEST]}};
}

/* The place nearest to `wanted` at which the time changes, with some rows on each side. */
static size_t cut_in_time(const Dataset *data, RowSet rows, size_t wanted)
{
    for (size_t away = 0; data->times && wanted < rows.count && away < rows.count; away++) {
        const size_t places[] = {wanted + away, wanted - away};
        for (const size_t *at = places; at < places + COUNT_OF(places); at++)
            if (*at > 0 && *at < rows.count &&
                data->times[rows.items[*at - 1]] < data->times[rows.items[*at]])
                return *at;
    }
    return wanted;
}

/* Take that many rows off the end, as nearly as can be, but never all. */
static RowSet take_latest(const Dataset *data, RowSet *rows, double count)
{
    RowSet all = *rows;
    size_t cut =
        cut_in_time(data, all, all.count - (size_t)fmin(round(count), (double)all.count - 1));
    *rows = rows_part(all, 0, cut);
    return rows_part(all, cut, all.count);
}

/* Series that are too short to keep validation rows apart go without. */
static Split split_in_time(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares)
{
    Split split = {.train = rows};
    split.test = take_latest(data, &split.train, shares.test * (double)rows.count);
    RowSet earlier = split.train = rows_clear_of(arena, data, split.train, split.test);
    if (earlier.count == 0)
        return split;
    double least = shares.validation > 0
                       ? fmin((double)data->least_validation, 0.5 * (double)earlier.count)
                       : 0;
    /* Rows of one time stay together, so a cut may leave fewer than were asked for. */
    const double growth = 1.25;
    double wanted = fmax(shares.validation * (double)rows.count, least);
    do {
        split.train = earlier;
        split.validation = take_latest(data, &split.train, wanted);
        wanted *= growth;
    } while ((double)split.validation.count < floor(least) && 2 * wanted < (double)earlier.count);
    if (4 * rows_clear_of(arena, data, split.train, split.validation).count < split.train.count)
        split = (Split){earlier, .test = split.test};
    return split;
}

/* False if the groups, which it counts, are too few. */
static bool split_groups(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares,
                         Split *split, size_t *count)
{
    const double sizes[] = {[PART_TEST] = shares.test,
                            [PART_VALIDATION] = shares.validation,
                            [PART_TRAIN] = 1 - shares.test - shares.validation};
    GroupSplit request = {data,
                          rows,
                          sizes,
                          PART_COUNT,
                          random_stream(shares.seed, "split"),
                          .last_part_trains = true};
    const RowSet *parts = assign_groups(arena, &request, count);
    if (parts)
        *split = (Split){parts[PART_TRAIN], parts[PART_VALIDATION], parts[PART_TEST]};
    return parts;
}

/* Those of `rows` that are in either set. */
static RowSet in_either(Arena *arena, RowSet rows, RowSet first, RowSet second)
{
    return rows_without(arena, rows, rows_without(arena, rows, rows_joined(arena, first, second)));
}

/* A score on one or two keys is mostly luck.  So where keys are few, they give the whole test share
 * of their number and not just half of it. */
static void take_more_keys(Arena *arena, const Dataset *data, RowSet rows, SplitShares halves,
                           size_t key_count, Split *whole)
{
    const double enough = 10, step = 0.01, most_held = 0.5;
    const Column *key = &data->table->columns[data->rule.groups.items[0]];
    double wanted = fmin(enough, ceil(2 * halves.test * (double)key_count - step));
    while ((double)count_distinct(arena, key, whole->test) < wanted &&
           halves.validation + halves.test < most_held) {
        halves.test += step;
        split_groups(arena, data, rows, halves, whole, &key_count);
    }
}

static Split split_both_ways(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares)
{
    Split whole = {.train = rows};
    SplitShares halves = {shares.validation / 2, shares.test / 2, shares.seed};
    size_t key_count;
    if (split_groups(arena, data, rows, halves, &whole, &key_count)) {
        take_more_keys(arena, data, rows, halves, key_count, &whole);
        double left = 1 - halves.validation - halves.test;
        shares = (SplitShares){halves.validation / left, halves.test / left, shares.seed};
    }
    Split mixed = split_at_random(arena, data, whole.train, shares);
    return (Split){mixed.train, in_either(arena, rows, whole.validation, mixed.validation),
                   in_either(arena, rows, whole.test, mixed.test)};
}

RowSet without_copies(Arena *arena, const Dataset *data, RowSet rows)
{
    if (!data->originals)
        return rows;
    bool *is_taken = ARENA_ARRAY(arena, bool, data->table->row_count);
    LIST(uint32_t) firsts = {0};
    for (const uint32_t *row = rows.items; row < rows.items + rows.count; row++) {
        if (!is_taken[data->originals[*row]])
            LIST_PUSH(arena, firsts, *row);
        is_taken[data->originals[*row]] = true;
    }
    return (RowSet){firsts.items, firsts.count};
}

/* A part of what that gave, with the copies of its rows back in it. */
static RowSet with_copies(Arena *arena, const Dataset *data, RowSet rows, RowSet part)
{
    if (!data->originals)
        return part;
    Arena *scratch = arena_new(arena);
    bool *is_taken = ARENA_ARRAY(scratch, bool, data->table->row_count);
    for (size_t i = 0; i < part.count; i++)
        is_taken[data->originals[part.items[i]]] = true;
    LIST(uint32_t) all = {0};
    for (const uint32_t *row = rows.items; row < rows.items + rows.count; row++)
        if (is_taken[data->originals[*row]])
            LIST_PUSH(arena, all, *row);
    arena_free(scratch);
    return (RowSet){all.items, all.count};
}

/* In time, those of `rows` that come before a held-out part, or all if it is empty.  Otherwise all.
 */
static RowSet rows_before(const Dataset *data, RowSet rows, RowSet part)
{
    if (!splits_in_time(&data->rule) || part.count == 0)
        return rows;
    size_t count = 0;
    while (rows.items[count] != *part.items)
        count++;
    return rows_part(rows, 0, count);
}

/* In time, a copy that comes after its original's part has ended is in none.  To score it would
 * reward learning by heart, and to learn from it would be to see the future. */
bool split_rows(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares, Split *split,
                Diagnostics *diags)
{
    RowSet distinct = without_copies(arena, data, rows);
    size_t count;
    if (splits_in_time(&data->rule)) {
        *split = split_in_time(arena, data, distinct, shares);
    } else if (data->rule.kind == SPLIT_RANDOM) {
        *split = split_at_random(arena, data, distinct, shares);
    } else if (data->rule.kind == SPLIT_KEY) {
        *split = split_both_ways(arena, data, distinct, shares);
    } else if (!split_groups(arena, data, distinct, shares, split, &count)) {
        diag_help(diag_error(diags, data->rule_span,
                             "the rows make only %zu group%s, too few to hold any out", count,
                             plural_ending(count)),
                  "training, validation and test rows need a group each, unless their share is 0");
        return false;
    }
    RowSet before_test = rows_before(data, rows, split->test);
    *split = (Split){
        with_copies(arena, data, rows_before(data, before_test, split->validation), split->train),
        with_copies(arena, data, before_test, split->validation),
        with_copies(arena, data, rows, split->test)};
    split->validation = rows_clear_of(arena, data, split->validation, split->test);
    split->train = rows_clear_of(arena, data, split->train,
                                 data->reach ? rows_joined(arena, split->validation, split->test)
                                             : split->test);
    split->test = rows_to_score(arena, data, split->test);
    if (split->train.count > 1 || data->reach == 0)
        return true;
    diag_help(diag_error(diags, data->rule_span,
                         "the series are too short to keep training rows %d steps clear of those "
                         "that are held out",
                         data->reach),
              "use a shorter window or horizon, or a smaller share for `test`, such as 0");
    return false;
}

static RowSet *folds_in_time(Arena *arena, const Dataset *data, RowSet rows, int count)
{
    RowSet *folds = ARENA_ARRAY(arena, RowSet, count);
    size_t size = rows.count / ((size_t)count + 1);
    for (int i = count; i-- > 0;) {
        size_t wanted = data->times ? rows.count / ((size_t)i + 2) : size;
        if ((folds[i] = take_latest(data, &rows, (double)wanted)).count == 0)
            return NULL;
    }
    return folds;
}

static RowSet *folds_by_chance(Arena *arena, const Dataset *data, RowSet rows, int count,
                               uint64_t seed, size_t *units)
{
    double *shares = ARENA_ARRAY(arena, double, count);
    for (int i = 0; i < count; i++)
        shares[i] = 1.0 / count;
    GroupSplit request = {data, rows, shares, count, .random = random_stream(seed, "folds")};
    return assign_groups(arena, &request, units);
}

/* Half of the keys go to the folds whole, and the rows of the others one by one. */
static RowSet *folds_both_ways(Arena *arena, const Dataset *data, RowSet rows, int count,
                               uint64_t seed, size_t *units)
{
    Dataset ungrouped = *data;
    ungrouped.rule.groups = (ColumnList){0};
    const RowSet *halves = folds_by_chance(arena, data, rows, 2, seed, units);
    if (!halves)
        return folds_by_chance(arena, &ungrouped, rows, count, seed, units);
    RowSet *folds = folds_by_chance(arena, &ungrouped, halves[0], count, seed, units);
    const RowSet *whole = NULL;
    int filled = count + 1;
    while (folds && !whole)
        whole = folds_by_chance(arena, data, halves[1], --filled, seed + 1, units);
    for (int i = 0; whole && i < filled; i++)
        folds[i] = in_either(arena, rows, folds[i], whole[i]);
    return folds;
}

const RowSet *split_folds(Arena *arena, const Dataset *data, RowSet rows, int count, uint64_t seed,
                          Diagnostics *diags)
{
    RowSet distinct = without_copies(arena, data, rows);
    size_t units = distinct.count;
    RowSet *folds = splits_in_time(&data->rule) ? folds_in_time(arena, data, distinct, count)
                    : data->rule.kind == SPLIT_KEY
                        ? folds_both_ways(arena, data, distinct, count, seed, &units)
                        : folds_by_chance(arena, data, distinct, count, seed, &units);
    if (!folds)
        diag_error(diags, NO_SPAN, "%zu %s%s too few for %d folds", units,
                   data->rule.kind == SPLIT_GROUPS ? "group" : "row", units == 1 ? " is" : "s are",
                   count);
    for (int i = count; folds && i-- > 0;) {
        folds[i] = with_copies(arena, data, rows, folds[i]);
        rows = rows_before(data, rows, folds[i]);
    }
    return folds;
}

RowSet rows_beside_fold(Arena *arena, const Dataset *data, RowSet rows, RowSet fold)
{
    rows = splits_in_time(&data->rule) ? rows_before(data, rows, fold)
                                       : rows_without(arena, rows, fold);
    return rows_clear_of(arena, data, rows, fold);
}

RowSet rows_with_new_values(Arena *arena, const Column *column, RowSet learnt, RowSet held)
{
    Arena *scratch = arena_new(arena);
    KeyIndex known = keys_new(scratch, 0);
    for (size_t i = 0; i < learnt.count; i++)
        keys_add(known, column_bits(column, learnt.items[i]));
    LIST(uint32_t) rows = {0};
    for (const uint32_t *row = held.items; row < held.items + held.count; row++)
        if (keys_find(known, column_bits(column, *row)) == HASH_ABSENT)
            LIST_PUSH(arena, rows, *row);
    arena_free(scratch);
    return (RowSet){rows.items, rows.count};
}
