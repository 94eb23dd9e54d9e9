#include "pipeline/split/split.h"

#include <math.h>
#include <stdlib.h>

#include "language/stages/statistics.h"
#include "pipeline/fit/line_fit.h"
#include "pipeline/split/groups.h"

typedef enum { PART_TEST, PART_VALIDATION, PART_TRAIN, PART_COUNT } Part;

/* Groups of rows that are each dealt in the same proportions. */
typedef struct {
    uint32_t *of_row; /* by position among the rows to deal */
    size_t *sizes;
    int count;
} Strata;

bool usable_rows(Arena *arena, const Design *design, const Table *table, RowSet *rows,
                 Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    Frame frame = frame_of_table(scratch, design, design->fields, table);
    *rows = rows_with_targets(arena, design, &frame, rows_in_order(scratch, table->row_count));
    arena_free(scratch);
    return report_lacking_targets(table->name, rows->count, table->row_count - rows->count, diags);
}

/* The first line whose classes can be told with nothing fitted yet, or NULL. */
static const Line *stratifying_line(const Lines *outputs)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const Pipeline *stages = &outputs->items[i].stages;
        for (size_t k = 0; k < stages->count; k++) {
            if (call_is(stages->items[k], "classes"))
                return &outputs->items[i];
            if (stage_of(stages->items[k])->fit)
                break;
        }
    }
    return NULL;
}

static int by_value(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;
    return (a > b) - (a < b);
}

static bool stratify(const Sample *sample, const Line *line, Strata *strata)
{
    Fit *fit = line_fit_begin(sample, line, line->stages.count - 2);
    const Tally *classes = fit_tallies(fit);
    strata->count = classes->count;
    strata->sizes = ARENA_COPY(sample->model->arena, size_t, classes->rows, classes->count);
    for (Window block = {0}; fit_next_rows(fit, &block);) {
        for (size_t row = 0; row < block.row_count; row++) {
            const double *found = bsearch(&block.values[row], classes->values,
                                          (size_t)classes->count, sizeof(double), by_value);
            strata->of_row[block.first_row + row] = (uint32_t)(found - classes->values);
        }
    }
    return line_fit_end(fit);
}

/* How many rows each stratum gives to each part.  What one cannot give, the next makes up. */
static size_t *find_quotas(Arena *arena, const Strata *strata, const Settings *settings,
                           size_t totals[PART_COUNT])
{
    const double shares[] = {
        [PART_TEST] = settings->test, [PART_VALIDATION] = settings->validation};
    size_t *quotas = ARENA_ARRAY(arena, size_t, (size_t)strata->count * PART_COUNT);
    size_t so_far = 0;
    for (int stratum = 0; stratum < strata->count; stratum++) {
        size_t left = strata->sizes[stratum];
        so_far += left;
        for (Part part = 0; part < PART_COUNT && left > 0; part++) {
            size_t quota = left;
            if (part != PART_TRAIN) {
                size_t owed = (size_t)round(shares[part] * (double)so_far) - totals[part];
                quota = owed < left ? owed : left - 1;
            }
            quotas[(size_t)stratum * PART_COUNT + part] = quota;
            totals[part] += quota;
            left -= quota;
        }
    }
    return quotas;
}

/* Each row in turn takes one of its stratum's remaining places, so every deal is equally likely. */
static Split deal(Arena *arena, RowSet rows, const Strata *strata, size_t *quotas,
                  const size_t totals[PART_COUNT], Random random)
{
    uint32_t *items[PART_COUNT];
    size_t counts[PART_COUNT] = {0};
    for (Part part = 0; part < PART_COUNT; part++)
        items[part] = ARENA_ARRAY(arena, uint32_t, totals[part]);
    for (size_t i = 0; i < rows.count; i++) {
        size_t *quota = &quotas[(size_t)strata->of_row[i] * PART_COUNT];
        size_t place = random_below(&random, (uint32_t)strata->sizes[strata->of_row[i]]--);
        Part part = place < quota[PART_TEST]                            ? PART_TEST
                    : place < quota[PART_TEST] + quota[PART_VALIDATION] ? PART_VALIDATION
                                                                        : PART_TRAIN;
        quota[part]--;
        items[part][counts[part]++] = rows.items[i];
    }
    return (Split){{items[PART_TRAIN], counts[PART_TRAIN]},
                   {items[PART_VALIDATION], counts[PART_VALIDATION]},
                   {items[PART_TEST], counts[PART_TEST]}};
}

static bool find_strata(Arena *arena, const Design *design, const Table *table, RowSet rows,
                        Strata *strata, Diagnostics *diags)
{
    Model unfitted = {arena, design, design->fields, .tensors = {.arena = arena}};
    Frame frame = frame_of_table(arena, design, design->fields, table);
    Sample sample = {&unfitted, &frame, rows, {ENGINE_INTERP, .threads = 1}, diags};
    *strata = (Strata){ARENA_ARRAY(arena, uint32_t, rows.count),
                       ARENA_COPY(arena, size_t, &rows.count, 1), 1};
    const Line *line = stratifying_line(&design->program.outputs);
    return !line || stratify(&sample, line, strata);
}

static Split split_in_order(RowSet rows, const Settings *settings)
{
    double spare = (double)rows.count - 1;
    double test = fmin(round(settings->test * (double)rows.count), spare);
    size_t validation =
        (size_t)fmin(round(settings->validation * (double)rows.count), spare - test);
    size_t train = rows.count - validation - (size_t)test;
    return (Split){rows_part(rows, 0, train), rows_part(rows, train, validation),
                   rows_part(rows, train + validation, (size_t)test)};
}

static bool split_groups(Arena *arena, GroupDeal deal, const Settings *settings, Split *split,
                         Diagnostics *diags)
{
    const double shares[] = {[PART_TEST] = settings->test,
                             [PART_VALIDATION] = settings->validation,
                             [PART_TRAIN] = 1 - settings->test - settings->validation};
    deal.shares = shares;
    deal.part_count = PART_COUNT;
    size_t count;
    const RowSet *parts = deal_groups(arena, &deal, &count);
    if (!parts) {
        diag_help(diag_error(diags, settings->groups->span,
                             "the rows make only %zu group%s, too few to hold any out", count,
                             plural_ending(count)),
                  "training, validation and test rows need a group each, unless their share is 0");
        return false;
    }
    *split = (Split){parts[PART_TRAIN], parts[PART_VALIDATION], parts[PART_TEST]};
    return true;
}

bool split_rows(Arena *arena, const Design *design, const Table *table, RowSet rows,
                const Settings *settings, Split *split, Diagnostics *diags)
{
    if (settings->split == SPLIT_ORDERED) {
        *split = split_in_order(rows, settings);
        return true;
    }
    Arena *scratch = arena_new(arena);
    Random random = random_stream(settings->train.seed, "split");
    Strata strata;
    bool sound = find_strata(scratch, design, table, rows, &strata, diags);
    if (sound && settings->split == SPLIT_GROUPS) {
        GroupDeal groups = {design, table, rows, strata.of_row, .random = random};
        sound = split_groups(arena, groups, settings, split, diags);
    } else if (sound) {
        size_t totals[PART_COUNT] = {0};
        size_t *quotas = find_quotas(scratch, &strata, settings, totals);
        *split = deal(arena, rows, &strata, quotas, totals, random);
    }
    arena_free(scratch);
    return sound;
}

static const RowSet *folds_in_order(Arena *arena, RowSet rows, size_t count)
{
    RowSet *folds = ARENA_ARRAY(arena, RowSet, count);
    size_t size = rows.count / (count + 1);
    for (size_t i = 0; i < count; i++)
        folds[i] = rows_part(rows, rows.count - (count - i) * size, size);
    return size > 0 ? folds : NULL;
}

const RowSet *split_folds(Arena *arena, const Design *design, const Table *table, RowSet rows,
                          const Settings *settings, int count, Diagnostics *diags)
{
    const RowSet *folds;
    size_t units = rows.count;
    if (settings->split == SPLIT_ORDERED) {
        folds = folds_in_order(arena, rows, (size_t)count);
    } else {
        Strata strata;
        if (!find_strata(arena, design, table, rows, &strata, diags))
            return NULL;
        double *shares = ARENA_ARRAY(arena, double, count);
        for (int i = 0; i < count; i++)
            shares[i] = 1.0 / count;
        GroupDeal deal = {design,
                          table,
                          rows,
                          strata.of_row,
                          shares,
                          count,
                          random_stream(settings->train.seed, "folds")};
        folds = deal_groups(arena, &deal, &units);
    }
    if (!folds)
        diag_error(diags, NO_SPAN, "%zu %s%s too few for %d folds", units,
                   settings->split == SPLIT_GROUPS ? "group" : "row", units == 1 ? " is" : "s are",
                   count);
    return folds;
}

RowSet rows_beside_fold(Arena *arena, RowSet rows, RowSet fold, const Settings *settings)
{
    return settings->split == SPLIT_ORDERED ? rows_part(rows, 0, (size_t)(fold.items - rows.items))
                                            : rows_without(arena, rows, fold);
}
