/* Estimates the code and the stack of generated C in single precision, from its plans. */
#ifndef NETC_DEVICE_FLOAT_CODE_H
#define NETC_DEVICE_FLOAT_CODE_H

#include "core/plan/c_plan.h"
#include "pipeline/device/footprint.h"

typedef struct {
    LIST(CPlan) plans; /* one to predict, and any more to record series or to learn */
    size_t inputs, answers, class_outputs, scratch_bytes;
    RowReading reading;
    Cpu cpu;
    bool learns;
    bool divides; /* outside the plans */
} FloatCode;

void footprint_add_float_code(Arena *arena, Footprint *footprint, const FloatCode *code);

#endif
