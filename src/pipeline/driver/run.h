/* A project in; its rows split, and a model trained and scored, out.  `netc run` and the library
 * both go this way. */
#ifndef NETC_DRIVER_RUN_H
#define NETC_DRIVER_RUN_H

#include "pipeline/driver/project.h"
#include "pipeline/score/score.h"

typedef struct {
    /* The caller fills these. */
    Project project;
    Engine engine;
    const char *test_path;            /* a file to score on in place of the test share, or NULL */
    const TableOptions *test_options; /* may be NULL */
    const Model *start;               /* a saved model to go on from, or NULL */
    bool with_linear;                 /* score the linear baseline too */
    bool with_advice;                 /* warn of likely mistakes, before and after training */

    Split split;
    FitJob job;
    FrameStream *test;
    Model *model;
    TrainResult training;
    Scores scores;
} Outcome;

/* All that comes before training, so that a faulty test row or a wrong test file is found before
 * the time is spent. */
bool run_prepare(Arena *arena, Outcome *run, Diagnostics *diags);

/* Train and, unless that is cancelled, score. */
bool run_finish(Arena *arena, Outcome *run, Monitor monitor, Diagnostics *diags);

/* Prepare the same run with the test rows to learn from too, and so with none to score.  A test
 * file is read a second time, so it must be no pipe. */
bool run_prepare_refit(Arena *arena, const Outcome *run, Outcome *again, Diagnostics *diags);

#endif
