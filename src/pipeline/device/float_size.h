/* Estimates the flash and RAM of a model in single precision. */
#ifndef NETC_DEVICE_FLOAT_SIZE_H
#define NETC_DEVICE_FLOAT_SIZE_H

#include "pipeline/device/footprint.h"
#include "pipeline/device/learning.h"

bool float_footprint(Arena *arena, const Model *model, LearnScope scope, RowReading reading,
                     Footprint *footprint, Diagnostics *diags);

#endif
