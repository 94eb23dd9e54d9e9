/* Limited-memory BFGS, with a line search for the strong Wolfe conditions.  Each epoch is one
 * iteration, on the gradient over all training rows. */
#ifndef NETC_TRAIN_LBFGS_H
#define NETC_TRAIN_LBFGS_H

#include "core/train/descent.h"

typedef struct Lbfgs Lbfgs;

/* Needs: the job's descent, compiled.  NULL if the job asks for what this method cannot do. */
Lbfgs *lbfgs_new(Arena *arena, const TrainJob *job, Descent *descent, Diagnostics *diags);

/* Moves the parameters downhill, if it can. */
void lbfgs_iterate(Lbfgs *lbfgs, int epoch);

/* The mean loss where the parameters now are.  It is not finite only if it never was. */
double lbfgs_loss(const Lbfgs *lbfgs);

/* Whether the loss has stopped falling. */
bool lbfgs_has_converged(const Lbfgs *lbfgs);

#endif
