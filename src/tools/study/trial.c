#include "tools/study/trial.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/clock.h"
#include "pipeline/model/row_graph.h"
#include "pipeline/score/score.h"
#include "pipeline/split/split.h"
#include "tools/study/holdout.h"

enum {
    LEAST_FOLDS = 2,
    ENOUGH_HELD_ROWS = 10000,
    /* With more rows than this, trying more values gains more than trying whole ensembles. */
    MOST_ROWS_FOR_ENSEMBLES = 5000,
};

/* The RMSE and the log loss are the same for every variant, and need no judge. */
static const Model *judge_of(Arena *arena, const BoundProgram *bound, const Dataset *data,
                             RowSet rows)
{
    FitJob job = {data, rows, .engine = SMALL_JOB, .shapes_only = true};
    for (size_t i = 0; i < bound->program.outputs.count; i++)
        if (bound->heads[i].type->loss || head_has_own_loss(&bound->heads[i]))
            return model_prepare(arena, bound, &job, diagnostics_new(arena));
    return NULL;
}

bool folds_new(Arena *arena, const BoundProgram *bound, const Dataset *data, RowSet rows,
               uint64_t seed, Folds *folds, Diagnostics *diags)
{
    const RowSet *all = NULL;
    int count = MOST_TRIAL_FOLDS + 1;
    while (!all && count-- > LEAST_FOLDS)
        all = split_folds(arena, data, rows, count, seed,
                          count > LEAST_FOLDS ? diagnostics_new(arena) : diags);

    *folds =
        (Folds){data, rows, .seed = seed,
                .members_as_one =
                    rows.count > MOST_ROWS_FOR_ENSEMBLES ? bound->program.settings.ensemble : 1,
                .judge = judge_of(arena, bound, data, rows)};
    /* Last first, since in order the last has the most to learn from. */
    for (size_t held = 0;
         all && count > 0 && (held < ENOUGH_HELD_ROWS || folds->fold_count < LEAST_FOLDS);) {
        folds->held[folds->fold_count++] = all[--count];
        held += all[count].count;
    }
    return all != NULL;
}

static int block_count(RowSet held)
{
    return held.count < BLOCKS_IN_FOLD ? (int)held.count : BLOCKS_IN_FOLD;
}

bool folds_run(const Folds *folds, const BoundProgram *bound, int fold, bool advises,
               const Job *job, FoldLosses *losses)
{
    double start = clock_seconds();
    int members = (bound->program.settings.ensemble - 1) / folds->members_as_one + 1;
    const BoundProgram *tried = bound_with_setting(job->arena, bound, "ensemble", members);

    RowSet held = folds->held[fold];
    Holdout fit = {.is_trial = true};
    Scores scores;
    ScoreOptions options = {job->engine, .losses = ARENA_ARRAY(job->arena, double, held.count),
                            .judge = folds->judge};
    if (!holdout_fit_fold(tried, folds->data, folds->rows, held, folds->seed + (uint64_t)fold, job,
                          &fit) ||
        fit.result.overall.stop == STOP_CANCELLED ||
        !score_rows(job->arena, fit.model, folds->data->table, held, options, &scores, job->diags))
        return false;
    if (advises)
        holdout_advise(&fit, &scores, job);
    memset(losses->blocks[fold], 0, sizeof losses->blocks[fold]);
    for (size_t row = 0; row < held.count; row++)
        losses->blocks[fold][size_share((size_t)block_count(held), row, held.count)] +=
            options.losses[row];
    losses->seconds[fold] = clock_seconds() - start;
    return true;
}

double mean_loss(const Folds *folds, const FoldLosses *losses)
{
    return -gain_over(folds, losses, &(FoldLosses){0}).gain;
}

/* Neighbouring rows are often alike, so the error is judged from whole stretches of them. */
Gain gain_over(const Folds *folds, const FoldLosses *losses, const FoldLosses *rival)
{
    double sum = 0;
    double squares = 0;
    double blocks = 0;
    double rows = 0;
    for (int fold = 0; fold < losses->folds_done; fold++) {
        for (int i = 0; i < block_count(folds->held[fold]); i++) {
            double gap = rival->blocks[fold][i] - losses->blocks[fold][i];
            sum += gap;
            squares += gap * gap;
        }
        blocks += block_count(folds->held[fold]);
        rows += (double)folds->held[fold].count;
    }
    double variance = fmax(squares - sum * sum / blocks, 0) / fmax(blocks - 1, 1);
    return (Gain){sum / rows, sqrt(variance * blocks) / rows};
}
