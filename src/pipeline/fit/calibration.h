/* Temperature scaling: fits the divisor of a member's logits on its validation rows.
 *
 * It stands in for the trainer's validation loss, so an epoch is judged as it would be used: at
 * its own best temperature.  A late epoch that ranks well but is too sure of itself can then win.
 */
#ifndef NETC_FIT_CALIBRATION_H
#define NETC_FIT_CALIBRATION_H

#include "pipeline/model/member.h"

typedef struct Calibration Calibration;

/* Give each member a temperature of 1 wherever it lacks one. */
void temperatures_create(Model *model);

/* NULL if no head is calibrated. */
Calibration *calibration_new(Arena *arena, const Member *member, bool skips_missing_targets,
                             Diagnostics *diags);
Validator calibration_validator(Calibration *calibration);

/* Put the temperatures of an epoch, counted from 1, in the model's tensors or in a clone of them.
 * An epoch that was never validated has none. */
void calibration_keep(const Calibration *calibration, int epoch, const TensorStore *tensors);

#endif
