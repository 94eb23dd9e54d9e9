/* The loss on the validation rows, with the parameters as they stand. */
#ifndef NETC_TRAIN_VALIDATION_H
#define NETC_TRAIN_VALIDATION_H

#include "core/train/train.h"

typedef struct Validation Validation;

/* Needs: some validation rows.  The job must outlive the result. */
Validation *validation_new(Arena *arena, const TrainJob *job, Diagnostics *diags);

double validation_loss(Validation *validation, int epoch);

/* Show a validator the job's validation rows once, for what it makes of them. */
bool validate_once(Arena *arena, TrainJob job, Validator validator, Diagnostics *diags);

#endif
