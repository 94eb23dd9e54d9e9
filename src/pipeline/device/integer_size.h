/* Estimates the flash and RAM of a model in integers. */
#ifndef NETC_DEVICE_INTEGER_SIZE_H
#define NETC_DEVICE_INTEGER_SIZE_H

#include "core/integer/layout.h"
#include "pipeline/device/footprint.h"

Footprint integer_footprint(Arena *arena, const IntegerLayout *layout, RowReading reading);

#endif
