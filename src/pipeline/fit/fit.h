/* Fits a model: first its preprocessing, and then its members' networks.
 *
 * A fit touches nothing but its own arena, so many fits of one program and one table can run at
 * once. */
#ifndef NETC_FIT_FIT_H
#define NETC_FIT_FIT_H

#include "pipeline/fit/checkpoint.h"
#include "pipeline/split/split.h"

typedef struct {
    TrainResult overall; /* mean losses, the longest run, and the first member's kept epoch */
    int *kept_epochs;    /* of each member, with those before an interruption */
    int *width_epochs;   /* the same, of the widths of its intervals */
    size_t row_count;    /* that some member trained on */
} FitResult;

/* What a student of one member trains on, in place of the job's rows; see distill.h. */
typedef struct {
    Node *(*loss)(void *context, Node *examples, Pass pass);
    void *context;
    Examples examples;
} Distillation;

typedef struct {
    const Dataset *data;      /* of the table that the program was bound to */
    RowSet train, validation; /* fastest in rising order */
    Engine engine;
    Monitor monitor;
    Checkpoint *checkpoint; /* kept up to date during training; may be NULL */
    bool is_baseline; /* it keeps all of the bound program's levels, and will never be saved */
    bool shapes_only; /* it will not be trained, so the weights may stay 0 */

    /* It will never be saved, and its bounds are not scored.  So if it is short of validation rows,
     * its intervals are left wide, and its thresholds are chosen on the training rows. */
    bool is_trial;

    /* A fit of the same program, or NULLs.  In place of validation rows, it gives each member its
     * epochs, and the model its temperatures, thresholds and intervals. */
    const Model *scored_model;
    const FitResult *scored_fit;

    const Distillation *distillation; /* or NULL */
    bool stays_on_host;               /* it is not given the arithmetic of its device */
} FitJob;

/* Fit the preprocessing to the training rows, and give the network its first weights. */
Model *model_prepare(Arena *arena, const BoundProgram *bound, const FitJob *job,
                     Diagnostics *diags);

/* A model's file lacks the held-out scores of its texts, which further training needs. */
bool model_score_texts_again(Model *model, const FitJob *job, Diagnostics *diags);

/* Train the members, from the weights that they have.  Each validates on a fold of its own.
 * Then the model gets the arithmetic of its device. */
bool model_train(Model *model, const FitJob *job, FitResult *result, Diagnostics *diags);

/* Both.  NULL after an error. */
Model *model_fit(Arena *arena, const BoundProgram *bound, const FitJob *job, FitResult *result,
                 Diagnostics *diags);

/* Whether the job has the validation rows that intervals and thresholds need, as training asks. */
bool model_check_validation(const Model *model, const FitJob *job, Diagnostics *diags);

/* The code of one step of that training. */
const char *model_listing(const Model *model, const FitJob *job, Listing listing,
                          Diagnostics *diags);

#endif
