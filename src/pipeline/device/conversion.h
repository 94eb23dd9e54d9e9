/* Gives a trained model the arithmetic of its device. */
#ifndef NETC_DEVICE_CONVERSION_H
#define NETC_DEVICE_CONVERSION_H

#include "pipeline/model/row_graph.h"

/* If the device has integer arithmetic, set the model's `integer`, from the ranges that it takes on
 * those rows.  The batch has the model's `inputs` first.  False, with an error that names the
 * stage, if integers can't do what the model does. */
bool model_convert(Model *model, const Batch *batch, RowSet rows, Diagnostics *diags);

#endif
