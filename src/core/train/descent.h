/* Stochastic gradient descent: one plan for a whole step, run over shuffled batches. */
#ifndef NETC_TRAIN_DESCENT_H
#define NETC_TRAIN_DESCENT_H

#include "core/engine/compile.h"
#include "core/train/train.h"

typedef struct Descent Descent;

/* Plans the step.  The job must outlive the result. */
Descent *descent_new(Arena *arena, const TrainJob *job);

const char *descent_listing(const Descent *descent, Listing listing, Diagnostics *diags);

/* Makes it ready to run, and says on which engine. */
bool descent_compile(Descent *descent, EngineKind *engine, Diagnostics *diags);

void descent_begin_epoch(Descent *descent, int epoch);

/* Works for some milliseconds.  Returns the share of the epoch that is done: 1 at its end. */
double descent_continue(Descent *descent);

/* For L-BFGS, whose descent changes no parameter: a whole epoch, and each parameter's mean gradient
 * over it.  Random masks depend on `epoch` alone, so that a line search sees one loss. */
Tensor *const *descent_gradients(Descent *descent, int epoch);

/* Whether the loss has random masks, or reads the epoch. */
bool descent_loss_varies(const Descent *descent);

/* The mean over the rows that this epoch has seen. */
double descent_loss(const Descent *descent);

int descent_threads(const Descent *descent);

#endif
