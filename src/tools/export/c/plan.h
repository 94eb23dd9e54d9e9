/* Plans a graph for one row, and adapts the plan to code that runs one loop at a time. */
#ifndef NETC_C_PLAN_H
#define NETC_C_PLAN_H

#include "core/plan/planner.h"

typedef struct {
    /* Each type has a scratch space of its own, since C lets no memory change its type.  A store
     * may convert, and some kernels are left with no operands and do nothing. */
    Plan *plan;
    size_t scratch_count[2]; /* elements, by type */

    /* For each kernel and operand: KERNEL_SUM or KERNEL_MAX if what is stored there is that, over
     * all of the kernel's points; otherwise KERNEL_MAP. */
    KernelKind **reductions;
} CPlan;

CPlan c_plan(Graph *graph);

static inline size_t kernel_points(const Kernel *kernel)
{
    return (size_t)kernel->extent[AXIS_OUTER] * (size_t)kernel->extent[AXIS_INNER];
}

static inline size_t buffer_elements(const PlanBuffer *buffer)
{
    return buffer->size / element_size(buffer->tensor.type);
}

#endif
