/* No rows are new to the whole ensemble.  So the shift is the one that suits its training rows,
 * plus as much as the members' own shifts differ between their folds and those rows. */
#include "pipeline/fit/shifts.h"

#include <math.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "language/stages/quantiles.h"

enum { SAMPLE_ROWS = 8000, LEAST_ROWS_BEYOND = 5 };

/* A head's errors on some rows, under the mean of the members from `first` up to `end`. */
typedef struct {
    Arena *arena;
    const Model *model;
    const Head *head;
    Diagnostics *diags;
    int first, end;
    LIST(float) rows; /* each unit's error, and then the row's weight */
} ErrorSample;

static Node *lower_errors(void *context, Node *examples, Pass pass)
{
    const ErrorSample *it = context;
    Lowering lowering = {examples->graph, &it->model->tensors, it->diags, .pass = pass};
    Node *outputs = mean_outputs(&lowering, it->model, it->first, it->end, examples);
    Node *one = node_broadcast(node_number(examples, 1), TYPE_F32, 1, ROWS);
    Node *parts[] = {quantile_errors(&lowering, it->head, head_units(it->head, outputs), examples),
                     weighted_losses(it->model, examples, one)};
    return node_concat(parts, COUNT_OF(parts));
}

static double record_errors(void *context, const Evidence *evidence)
{
    ErrorSample *it = context;
    for (size_t i = 0; i < evidence->row_count * (size_t)evidence->width; i++)
        LIST_PUSH(it->arena, it->rows, evidence->values[i]);
    return 0;
}

static bool add_rows(ErrorSample *it, TrainJob training, RowSet rows, int first, int end)
{
    it->first = first;
    it->end = end;
    training.examples.validation = rows;
    Arena *scratch = arena_new(it->arena);
    bool sound =
        validate_once(scratch, training, (Validator){lower_errors, record_errors, it}, it->diags);
    arena_free(scratch);
    return sound;
}

/* NaN if too few rows lie beyond that quantile to place it. */
static double best_shift(const ErrorSample *it, int unit)
{
    size_t width = (size_t)it->head->unit_count + 1, count = it->rows.count / width;
    Arena *scratch = arena_new(it->arena);
    WeightedValue *errors = ARENA_ARRAY(scratch, WeightedValue, count);
    for (size_t row = 0; row < count; row++)
        errors[row] = (WeightedValue){it->rows.items[row * width + (size_t)unit],
                                      it->rows.items[(row + 1) * width - 1]};
    count = sort_weighted(errors, count);
    double level = level_of_unit(it->head, unit), shift = weighted_quantile(errors, count, level);
    arena_free(scratch);
    return (double)count * fmin(level, 1 - level) >= LEAST_ROWS_BEYOND ? shift : NAN;
}

static bool shift_head(ErrorSample together, TrainJob training, const RowSet *folds)
{
    const Model *model = together.model;
    ErrorSample seen = together, unseen = together;
    RowSet sample = rows_sample(together.arena, training.examples.validation, SAMPLE_ROWS);
    bool sound = !folds || add_rows(&together, training, sample, 0, model->member_count);
    for (int i = 0; sound && folds && i < model->member_count; i++)
        sound = add_rows(&seen, training, sample, i, i + 1) &&
                add_rows(&unseen, training, folds[i], i, i + 1);
    for (int unit = 0; sound && unit < together.head->unit_count; unit++) {
        double shift = best_shift(&together, unit);
        double optimism = best_shift(&unseen, unit) - best_shift(&seen, unit);
        tensor_set(shifts_of(together.head, &model->tensors), unit, 0,
                   (isfinite(shift) ? shift : 0) + (isfinite(optimism) ? optimism : 0));
    }
    return sound;
}

bool shift_quantiles(Arena *arena, const Model *model, TrainJob training, const RowSet *folds,
                     Diagnostics *diags)
{
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head->type == &quantile_head &&
            !shift_head((ErrorSample){arena, model, head, .diags = diags}, training, folds))
            return false;
    return true;
}
