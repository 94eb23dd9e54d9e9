#include "tools/study/holdout.h"

#include "pipeline/advice/advice.h"
#include "pipeline/search/search.h"

bool holdout_fit(const BoundProgram *bound, const Dataset *data, RowSet rows, SplitShares shares,
                 const Job *job, Holdout *holdout, RowSet *test)
{
    Split split;
    if (!split_rows(job->arena, data, rows, shares, &split, job->diags))
        return false;
    if (test && (*test = split.test).count == 0) {
        diag_error(job->diags, NO_SPAN,
                   "a row of each class must train, which leaves none to test");
        return false;
    }
    holdout->job = (FitJob){data,
                            split.train,
                            split.validation,
                            job->engine,
                            .monitor = job->monitor,
                            .is_trial = holdout->is_trial && shares.validation > 0};
    holdout->model =
        model_fit_to_device(job->arena, bound_with_seed(job->arena, bound, shares.seed),
                            &holdout->job, &holdout->result, job->diags);
    return holdout->model;
}

bool holdout_fit_fold(const BoundProgram *bound, const Dataset *data, RowSet rows, RowSet fold,
                      uint64_t seed, const Job *job, Holdout *holdout)
{
    return holdout_fit(bound, data, rows_beside_fold(job->arena, data, rows, fold),
                       (SplitShares){bound->program.settings.validation, .seed = seed}, job,
                       holdout, NULL);
}

void holdout_advise(const Holdout *holdout, const Scores *scores, const Job *job)
{
    AdviceInput input = {holdout->model, holdout->job.data,
                         .split = {holdout->job.train, holdout->job.validation}};
    advise_after_training(job->arena, input, &holdout->result.overall, scores, job->diags);
    advise_on_scores(holdout->model, scores, job->diags);
}
