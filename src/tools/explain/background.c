/* A few rows drawn by chance would be off in some columns, and that would bias every row's
 * contribution from them.  So each column is cut into bins, and the next row to be taken is the one
 * whose bins are furthest short of their shares. */
#include "tools/explain/background.h"

#include <math.h>

#include "base/order.h"

enum { COLUMN_BINS = 4, ANSWER_BINS = 32 };

typedef struct {
    uint32_t *of_row;
    double *share, *taken; /* for each bin; the first is for missing values and unseen levels */
    double weight;
} Binning;

/* Levels are bins as they are; numbers are cut at quantiles. */
static Binning binning_of(Arena *arena, const double *values, size_t count, int bins, bool levels)
{
    Binning binning = {ARENA_ARRAY(arena, uint32_t, count), ARENA_ARRAY(arena, double, bins + 1),
                       ARENA_ARRAY(arena, double, bins + 1), 1};
    double *sorted = ARENA_COPY(arena, double, values, count);
    size_t present = drop_missing(sorted, count);
    sort_values(sorted, present);
    for (size_t row = 0; row < count; row++) {
        uint32_t bin = isnan(values[row]) ? 0 : levels ? (uint32_t)(values[row] + 1) : 1;
        while (!levels && bin > 0 && (int)bin < bins && values[row] > sorted[present * bin / bins])
            bin++;
        binning.of_row[row] = bin;
        binning.share[bin] += 1 / (double)count;
    }
    return binning;
}

static size_t most_wanted_row(const Binning *binnings, size_t binning_count, size_t row_count,
                              size_t taken)
{
    size_t best = 0;
    double best_want = -INFINITY;
    for (size_t row = 0; row < row_count; row++) {
        double want = 0;
        for (const Binning *it = binnings; it < binnings + binning_count; it++)
            want += it->weight *
                    (it->share[it->of_row[row]] * (double)(taken + 1) - it->taken[it->of_row[row]]);
        if (want > best_want) {
            best = row;
            best_want = want;
        }
    }
    return best;
}

RowSet background_rows(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                       const double *answers, FieldSet fields, size_t count)
{
    uint32_t *chosen = ARENA_ARRAY(arena, uint32_t, count);
    Arena *scratch = arena_new(arena);
    Binning *binnings = ARENA_ARRAY(scratch, Binning, fields.count + 1);
    double *values = ARENA_ARRAY(scratch, double, rows.count);
    for (size_t i = 0; i < fields.count; i++) {
        const Field *field = &model->columns.fields[fields.items[i]];
        bool levels = field->kind == KIND_CATEGORY;
        batch_read(batch, (int)fields.items[i], rows, values, 1);
        binnings[i] = binning_of(scratch, values, rows.count,
                                 levels ? field->levels.count : COLUMN_BINS, levels);
    }
    const Target *first = model->targets.items;
    int class_count = first->classes.count;
    for (size_t row = 0; row < rows.count; row++)
        values[row] = answers[row * (size_t)model->answers.count +
                              (positive_class(first) ? first->probabilities + 1 : first->answer)];
    binnings[fields.count] = binning_of(
        scratch, values, rows.count, class_count > 2 ? class_count : ANSWER_BINS, class_count > 2);
    binnings[fields.count].weight = (double)fields.count;

    for (size_t taken = 0; taken < count; taken++) {
        size_t row = most_wanted_row(binnings, fields.count + 1, rows.count, taken);
        chosen[taken] = rows.items[row];
        for (size_t i = 0; i <= fields.count; i++)
            binnings[i].taken[binnings[i].of_row[row]]++;
    }
    arena_free(scratch);
    return (RowSet){chosen, count};
}
