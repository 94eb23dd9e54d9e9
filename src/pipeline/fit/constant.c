#include "pipeline/fit/constant.h"

#include <math.h>

#include "pipeline/model/own_losses.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/weight_column.h"

enum { SAMPLE_ROWS = 4000, ROUNDS = 40 };

/* A compass search for each target, all side by side. */
typedef struct {
    const Model *model;
    const OwnLosses *losses;
    size_t row_count;
    const double *actuals, *weights;
    double *best, *least, *tried, *totals;
} ConstantSearch;

static void try_constants(const ConstantSearch *it)
{
    size_t count = it->model->targets.count;
    for (size_t i = 0; i < count; i++)
        it->totals[i] = 0;
    for (size_t row = 0; row < it->row_count; row++) {
        const double *actuals = it->actuals + row * (size_t)it->model->actual_width;
        const double *losses = own_losses_of(it->losses, it->tried, actuals);
        for (size_t i = 0; i < count; i++)
            it->totals[i] += isnan(actuals[i]) ? 0 : it->weights[row] * losses[i];
    }
    for (size_t i = 0; i < count; i++) {
        if (it->totals[i] < it->least[i]) {
            it->least[i] = it->totals[i];
            it->best[i] = it->tried[i];
        }
    }
}

/* It starts from the mean, or from 0 for a loss that has a link inside.  A step that fails is
 * halved and turned round. */
static void search(Arena *arena, const ConstantSearch *it)
{
    const Targets *targets = &it->model->targets;
    double *steps = ARENA_ARRAY(arena, double, targets->count);
    for (size_t i = 0; i < targets->count; i++) {
        it->best[i] = it->model->constant[targets->items[i].answer];
        it->least[i] = INFINITY;
        steps[i] = targets->items[i].spread;
    }
    try_constants(it);
    for (size_t i = 0; i < targets->count; i++)
        it->tried[i] = it->model->constant[targets->items[i].answer];
    for (int round = 0; round < ROUNDS; round++) {
        try_constants(it);
        for (size_t i = 0; i < targets->count; i++) {
            steps[i] *= it->best[i] == it->tried[i] ? 1 : -0.6;
            it->tried[i] = it->best[i] + steps[i];
        }
    }
}

bool fit_best_constants(const FitRows *sample)
{
    const Model *model = sample->model;
    Arena *arena = arena_new(model->arena);
    size_t count = model->targets.count;
    RowSet rows = rows_sample(arena, sample->rows, SAMPLE_ROWS);
    ConstantSearch it = {model,
                         own_losses_new(arena, model),
                         rows.count,
                         .best = ARENA_ARRAY(arena, double, count),
                         ARENA_ARRAY(arena, double, count),
                         ARENA_ARRAY(arena, double, count),
                         .totals = ARENA_ARRAY(arena, double, count)};
    bool sound = (it.actuals = read_actuals(arena, model, sample->batch, rows, sample->diags)) &&
                 (it.weights = read_weights(arena, model, sample->batch, &model->columns, rows,
                                            sample->diags));
    if (sound)
        search(arena, &it);
    for (size_t i = 0; sound && i < count; i++) {
        const Head *head = model->targets.items[i].head;
        if (head_has_own_loss(head))
            tensor_set(store_findf(sample->tensors, "%s.mean", head->line->scope),
                       (int)i - head->first_target, 0, it.best[i]);
    }
    arena_free(arena);
    return sound;
}
