#include "tools/study/holdout.h"

#include "pipeline/split/split.h"

bool holdout_job(Arena *arena, const Holdout *holdout, const Job *job, FitJob *fit)
{
    Settings settings = holdout->design->settings;
    settings.test = 0;
    settings.train.seed = holdout->seed;
    RowSet rows = rows_beside_fold(arena, holdout->rows, holdout->held, &settings);
    Split split;
    if (!split_rows(arena, holdout->design, holdout->table, rows, &settings, &split, job->diags))
        return false;
    *fit = (FitJob){holdout->table, split.train, split.validation,
                    settings.train, job->engine, .monitor = job->monitor};
    return true;
}
