/* Runs the passes in order.  The commands, the library and the language server all come this way.
 *
 *     resolve > read > bind > split > profile > recipe > bind > fit > train > score
 *
 * `resolve` is the first, `experiment_open` goes as far as the second `bind`, `run_prepare` on to
 * `fit`, and `run_finish` does the rest. */
#ifndef NETC_DRIVER_DRIVER_H
#define NETC_DRIVER_DRIVER_H

#include "pipeline/device/budget.h"
#include "pipeline/fit/fit.h"
#include "pipeline/score/held_out.h"
#include "pipeline/search/search.h"

/* Until a table is known, a program with no network draws on an outline of the recipe. */
const Program *resolve(Arena *arena, const Source *source, const Overrides *overrides,
                       Diagnostics *diags);

typedef struct {
    const Program *program;
    const Strings *paths; /* of the table, or else: */
    Table *table;
    Engine engine;
    const Strings *test_paths;        /* a file to score on in place of the test share, or NULL */
    const TableOptions *test_options; /* may be NULL.  Its `held` serves `paths` too */
    const Model *start;               /* a saved model to go on from, or NULL */
    bool refits_on_test;              /* after scoring, learn from the test rows too */
    bool with_linear;                 /* score the linear baseline too */
    bool with_advice;                 /* warn of likely mistakes, before and after training */
    bool keeps_test_rows;             /* as `keeps_rows` of ScoreOptions */
    bool shapes_only;                 /* it is only checked, and will not be trained */
} RunRequest;

/* A program bound to a table whose rows are split: all that a fit or a study starts from. */
typedef struct {
    const BoundProgram *bound;
    Table *table;
    const Dataset *data;
    Split split;
    double read_seconds;
} Experiment;

bool experiment_open(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags);

/* Whether its targets give a new model something to learn.  If not, it reports why. */
bool experiment_can_learn(Arena *arena, const Experiment *it, Diagnostics *diags);

/* The advice that a run gives before it trains, for a command that makes fits of its own. */
void experiment_advise(Arena *arena, const Experiment *it, Engine engine, Diagnostics *diags);

/* Those three in turn. */
bool study_open(Arena *arena, const RunRequest *request, Experiment *it, Diagnostics *diags);

/* Bind a variant of its program to the same table and split. */
const BoundProgram *experiment_bind(Arena *arena, const Experiment *experiment,
                                    const Program *program, Diagnostics *diags);

/* The part of a run that searches for a model that fits its device. */
typedef struct DeviceSearch {
    FitJob job; /* the students'.  The run's own is the full model's */
    Model *full_model;
    FitResult full_fit;
    Scores full_scores; /* on the same rows as the run's */
    SearchResult found;
    const struct DeviceSearch *scored; /* of a refit that keeps that one's choices; else NULL */
} DeviceSearch;

typedef struct RunResult RunResult;

struct RunResult {
    RunRequest request;
    Experiment experiment;
    FitJob job;
    RowSource *test; /* the test file, if there is one */
    Model *model;
    FitResult fit;
    Footprint footprint; /* on the model's device, if it has one; expected until it is trained */
    bool is_unscored;    /* a saved model may have learnt from the test rows */
    Scores scores;       /* those that lead */

    /* If set, `model` is the full model until that is trained, and then the one that was found. */
    DeviceSearch *search;

    /* Under a split by a key, `scores` are of this kind of row, and these of the other. */
    KeyKind leading_kind;
    Scores other_scores;

    /* The same run with the held-out rows to learn from too, and so with none to score; or NULL.
     * It follows a split in time, and `refits_on_test`.  Finish it after this one. */
    RunResult *refit;
};

/* Whether a search has put a smaller model in the place of the full one. */
static inline bool run_has_student(const RunResult *run)
{
    return run->search && run->search->full_model && run->model != run->search->full_model;
}

/* The model to keep, once the run and its refit are finished. */
static inline Model *run_final_model(const RunResult *run)
{
    return run->refit ? run->refit->model : run->model;
}

/* False too if the refit outgrew its device, and left the first model in its place. */
static inline bool run_was_refitted(const RunResult *run)
{
    return run_final_model(run) != run->model;
}

/* All that comes before training, so that a faulty test row or a wrong test file is found before
 * the time is spent.  To refit on a test file reads it twice, so it must be no pipe. */
bool run_prepare(Arena *arena, const RunRequest *request, RunResult *run, Diagnostics *diags);

/* The part of that which follows `experiment_open`, for a caller that may stop there. */
bool run_fit(Arena *arena, RunResult *run, Diagnostics *diags);

/* Train and, unless that is cancelled, score. */
bool run_finish(Arena *arena, RunResult *run, Monitor monitor, Diagnostics *diags);

#endif
