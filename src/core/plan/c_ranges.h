/* Finds the values of a plan that are small whole numbers, such as flags and indices.  Generated C
 * keeps those as integers. */
#ifndef NETC_C_RANGES_H
#define NETC_C_RANGES_H

#include "base/arena.h"
#include "runtime/plan.h"

/* The limit is that of a `short`, and of an `int` on an 8-bit processor. */
enum { C_LARGEST_INTEGER = 32767 };

typedef struct {
    bool is_integer; /* if not, nothing is known */
    int low, high;
} CRange;

typedef struct {
    CRange *of_buffer;       /* one that is an integer is stored as one */
    CRange **of_instruction; /* for each kernel */
} CRanges;

static inline size_t buffer_elements(const PlanBuffer *buffer)
{
    return buffer->size / element_size(buffer->tensor.type);
}

/* Of a constant, in the order of its memory. */
static inline double buffer_element(const PlanBuffer *buffer, size_t at)
{
    const Tensor *tensor = &buffer->tensor;
    return tensor->type == TYPE_F32 ? ((const float *)tensor->data)[at]
                                    : ((const double *)tensor->data)[at];
}

static inline bool c_range_is_flag(CRange range)
{
    return range.is_integer && range.low >= 0 && range.high <= 1;
}

/* `stays_real` marks the buffers that must keep their type, and gains some more. */
CRanges c_ranges(Arena *arena, const Plan *plan, bool *stays_real);

#endif
