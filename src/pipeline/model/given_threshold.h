/* Gives a saved model another threshold than the one that it was trained with. */
#ifndef NETC_MODEL_GIVEN_THRESHOLD_H
#define NETC_MODEL_GIVEN_THRESHOLD_H

#include "pipeline/model/model.h"

/* For the target of that name, or with NULL for each that has two classes.  False, with an error,
 * if there is none, or if `value` is not from 0 to below 1. */
bool model_set_threshold(Model *model, const char *name, double value, Diagnostics *diags);

#endif
