/* Chooses the block of a kernel's sums that is held in registers. */
#ifndef NETC_JIT_TILING_H
#define NETC_JIT_TILING_H

#include "core/jit/target.h"

enum { MOST_ACCUMULATORS = 32 };

typedef struct {
    int lanes;           /* the target's, or 1 for a kernel one element wide */
    int height;          /* lines of the outer axis */
    int vectors;         /* along the inner axis */
    int tail;            /* the vectors in a last, narrower tile, or 0 */
    int chains;          /* separate sums for each element, added at the end */
    int spare_registers; /* beside those that summing takes */
} Tiling;

Tiling tiling_choose(const Kernel *kernel, const JitTarget *target);

/* Whether calls may cover less than all of an axis, and start past its beginning. */
static inline bool kernel_is_divided(const Kernel *kernel, Axis axis)
{
    return kernel->split_axis == axis && kernel->extent[axis] > kernel->granule;
}

#endif
