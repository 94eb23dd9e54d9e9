/* Starts a member's shortcuts at a ridge regression of its targets on their inputs.
 *
 * Neighbouring lags are nearly alike, and gradient descent takes thousands of steps to tell their
 * differences.  With this start, the network has only what is not linear left to learn. */
#ifndef NETC_FIT_RIDGE_H
#define NETC_FIT_RIDGE_H

#include "pipeline/model/model.h"

/* Fit the training examples.  Shortcuts that have been trained already stay as they are.  `alike`,
 * unless it is NULL, is a member that has had this done for the same examples. */
bool ridge_start(const Member *member, const Member *alike, Examples examples, Diagnostics *diags);

#endif
