/* Finds the most accurate model that fits a device.
 *
 * The default recipe's full model is the teacher.  Small students of it are trained briefly, each a
 * step away from the best so far, and judged on validation rows from which none of them learnt.
 * The best is then trained in full.  Work is counted, so the result does not depend on the machine.
 */
#ifndef NETC_SEARCH_SEARCH_H
#define NETC_SEARCH_SEARCH_H

#include "pipeline/device/footprint.h"
#include "pipeline/search/student.h"

/* Whether it has a limit on flash or RAM, and leaves its network to the recipe. */
bool program_searches(const Program *program);

/* The job for the teacher of a fit.  It never learns from that fit's validation rows. */
FitJob teacher_job(Arena *arena, const BoundProgram *bound, const FitJob *job);

/* False, with an error that says what takes the room, unless the smallest student fits.
 * Needs: a teacher that is prepared. */
bool search_can_succeed(const Model *teacher, const FitJob *job, Diagnostics *diags);

typedef struct {
    const Model *teacher;
    Model *model; /* the best student, or the teacher if that fits */
    FitResult fit;
    Architecture architecture;
    bool has_shrunk; /* since the chosen shape overflowed once it was trained */
    int trial_count;
    size_t synthetic_rows;
} SearchResult;

/* The teacher is trained, by the `teacher_job` of `job`.  Given an `earlier` search of the same
 * program, it keeps that one's choice, as a refit does; and that one's very model, if it was the
 * teacher and this teacher is too large.  False after an error; if it is cancelled,
 * the result's `fit` says so. */
bool search_run(Arena *arena, Model *teacher, const FitJob *job, const SearchResult *earlier,
                SearchResult *result, Diagnostics *diags);

/* All of that if the program searches.  Else it is `model_fit`, which refuses what would not fit.
 */
Model *model_fit_to_device(Arena *arena, const BoundProgram *bound, const FitJob *job,
                           FitResult *result, Diagnostics *diags);

/* Reports the teacher's progress as the first part of the job's. */
Monitor teacher_monitor(Arena *arena, const FitJob *job);

#endif
