/* A program that is legal in; warnings about what is probably a mistake out.
 *
 * Each has a place and a fix.  A sound program draws none: where a check is unsure, it is silent.
 * Advice changes no result, never fails, and looks at a sample of a large table. */
#ifndef NETC_ADVICE_ADVICE_H
#define NETC_ADVICE_ADVICE_H

#include "pipeline/score/score.h"
#include "pipeline/split/split.h"

/* What can be told with no table. */
void advise_on_program(Arena *arena, const Program *program, Diagnostics *diags);

/* What can be told as soon as a table is read, and matters to every use of it. */
void advise_on_stand_ins(Arena *arena, const Design *design, const Table *table,
                         Diagnostics *diags);

typedef struct {
    const Model *model; /* prepared, at least */
    const Table *table;
    Split split;
    FrameRequest test; /* the file that takes the place of the test share, if it has a path */
} Setup;

/* What can be told before training, and all that `advise_on_program` says. */
void advise_on_setup(Arena *arena, const Setup *setup, Diagnostics *diags);

/* What training, and the scores on the test rows, have shown. */
void advise_on_training(Arena *arena, const Setup *setup, const TrainResult *training,
                        const Scores *scores, Diagnostics *diags);

#endif
