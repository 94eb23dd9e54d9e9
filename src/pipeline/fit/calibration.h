/* A network's logits on its validation rows in; the temperatures that suit them out.
 *
 * It stands in for the trainer's validation loss, so an epoch is judged as it would be used: at
 * its own best temperature.  A late epoch that ranks well but is too sure of itself can then win.
 */
#ifndef NETC_FIT_CALIBRATION_H
#define NETC_FIT_CALIBRATION_H

#include "pipeline/model/model.h"

typedef struct Calibration Calibration;

/* Whether the model's members divide this head's logits by a temperature. */
bool head_is_calibrated(const Model *model, const OutputHead *head);

/* False, with an error, if `calibrate` is asked of a model that has no such head. */
bool calibration_applies(const Model *model, Diagnostics *diags);

/* The scope in which that is the fitted tensor `temperature`. */
const char *temperature_scope(Arena *arena, const Model *model, const OutputHead *head, int member);

/* Give each member a temperature of 1 wherever it lacks one. */
void temperatures_create(Model *model);

/* NULL if no head is calibrated. */
Calibration *calibration_new(Arena *arena, const Model *model, int member, Diagnostics *diags);

Validator calibration_validator(Calibration *calibration);

/* Give the member the temperatures of an epoch, counted from 1.  One never validated has none. */
void calibration_keep(const Calibration *calibration, int epoch);

/* Copy the member's temperatures into a clone of the model's tensors. */
void calibration_copy(const Calibration *calibration, const TensorStore *clone);

#endif
