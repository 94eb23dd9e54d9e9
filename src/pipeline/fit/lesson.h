/* Hands the targets to a stage that learns from them by itself, and keeps its held-out scores. */
#ifndef NETC_FIT_LESSON_H
#define NETC_FIT_LESSON_H

#include "pipeline/fit/fit_rows.h"

/* The output lines' results on some rows, row after row, and what each of those is.  NULL if a row
 * is at fault.  Needs: the output lines fitted. */
const float *coded_targets(Arena *arena, const FitRows *sample, RowSet rows,
                           LessonTargets *targets);

/* For a field of text.  NULL after an error. */
Lesson *lesson_new(Arena *arena, const FitRows *sample, int field);

/* Store its held-out scores under the stage's scope, as `Model.held_out` holds them. */
void lesson_keep_scores(const Lesson *lesson, const FitRows *sample, const char *scope);

#endif
