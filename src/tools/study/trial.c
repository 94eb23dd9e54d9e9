#include "tools/study/trial.h"

#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "pipeline/score/score.h"
#include "pipeline/split/split.h"
#include "tools/study/holdout.h"

enum {
    LEAST_FOLDS = 2,
    ENOUGH_HELD_ROWS = 10000,
    /* With more rows than this, trying more values gains more than trying whole ensembles. */
    MOST_ROWS_FOR_ENSEMBLES = 5000,
};

bool course_new(Arena *arena, const Design *design, const Table *table, RowSet rows, uint64_t seed,
                Course *course, Diagnostics *diags)
{
    Settings settings = design->settings;
    settings.train.seed = seed;
    const RowSet *folds = NULL;
    int count = MOST_TRIAL_FOLDS + 1;
    while (!folds && count > LEAST_FOLDS) {
        Diagnostics unheard = {.arena = arena};
        count--;
        folds = split_folds(arena, design, table, rows, &settings, count,
                            count > LEAST_FOLDS ? &unheard : diags);
    }
    *course =
        (Course){table, rows, .seed = seed,
                 .members_as_one = rows.count > MOST_ROWS_FOR_ENSEMBLES ? settings.ensemble : 1};

    /* Last first, since in order the last has the most to learn from. */
    for (size_t held = 0;
         folds && count > 0 && (held < ENOUGH_HELD_ROWS || course->fold_count < LEAST_FOLDS);) {
        course->held[course->fold_count++] = folds[--count];
        held += folds[count].count;
    }
    return folds != NULL;
}

static int block_count(RowSet held)
{
    return held.count < BLOCKS_IN_FOLD ? (int)held.count : BLOCKS_IN_FOLD;
}

bool course_run(const Course *course, const Design *design, int fold, const Job *job,
                Record *record)
{
    double start = clock_seconds();
    Design tried = *design;
    tried.settings.ensemble = (design->settings.ensemble - 1) / course->members_as_one + 1;
    RowSet held = course->held[fold];
    Holdout holdout = {&tried, course->table, course->rows, held, course->seed + (uint64_t)fold};
    FitJob fit;
    TrainResult training;
    const Model *model = holdout_job(job->arena, &holdout, job, &fit)
                             ? model_fit(job->arena, &tried, &fit, &training, job->diags)
                             : NULL;
    if (!model || training.stop == STOP_CANCELLED)
        return false;
    const double *losses =
        score_each_row(job->arena, model, course->table, held, job->engine, job->diags);
    memset(record->blocks[fold], 0, sizeof record->blocks[fold]);
    for (size_t row = 0; losses && row < held.count; row++)
        record->blocks[fold][row * (size_t)block_count(held) / held.count] += losses[row];
    record->seconds[fold] = clock_seconds() - start;
    return losses != NULL;
}

double record_loss(const Course *course, const Record *record)
{
    return -record_lead(course, record, &(Record){0}).gain;
}

/* Neighbouring rows are often alike, so the error is judged from whole stretches of them. */
Lead record_lead(const Course *course, const Record *record, const Record *rival)
{
    double sum = 0;
    double squares = 0;
    double blocks = 0;
    double rows = 0;
    for (int fold = 0; fold < record->folds_done; fold++) {
        for (int i = 0; i < block_count(course->held[fold]); i++) {
            double gap = rival->blocks[fold][i] - record->blocks[fold][i];
            sum += gap;
            squares += gap * gap;
        }
        blocks += block_count(course->held[fold]);
        rows += (double)course->held[fold].count;
    }
    double variance = fmax(squares - sum * sum / blocks, 0) / fmax(blocks - 1, 1);
    return (Lead){sum / rows, sqrt(variance * blocks) / rows};
}
