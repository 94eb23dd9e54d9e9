/* Plans a graph for one row, and adapts the plan to code that runs one loop at a time. */
#ifndef NETC_C_PLAN_H
#define NETC_C_PLAN_H

#include "core/plan/planner.h"
#include "tools/export/c/ranges.h"

/* Where a buffer lies.  Each type has a scratch space of its own, since C lets no memory change its
 * type. */
typedef enum {
    C_IN_DOUBLES,
    C_IN_FLOATS,
    C_IN_INTEGERS,
    C_IN_TABLE,     /* it is constant */
    C_IN_PARAMETER, /* it is a whole port, which the caller supplies */
} CSpace;

enum { C_SCRATCH_SPACES = C_IN_TABLE };

typedef struct {
    CSpace space;
    size_t place; /* its first element in a scratch space, or its port: inputs, then outputs */
} CLocation;

typedef struct {
    /* A store may convert, and some kernels are left with no operands and do nothing. */
    Plan *plan;
    CLocation *locations; /* for each buffer */
    size_t scratch_count[C_SCRATCH_SPACES];
    CRanges ranges;

    /* For each kernel and operand: KERNEL_SUM or KERNEL_MAX if what is stored there is that, over
     * all of the kernel's points; otherwise KERNEL_MAP. */
    KernelKind **reductions;
} CPlan;

/* `is_integer` says, for each output, whether the caller takes it as such. */
CPlan c_plan(Graph *graph, const bool *is_integer);

static inline size_t kernel_points(const Kernel *kernel)
{
    return (size_t)kernel->extent[AXIS_OUTER] * (size_t)kernel->extent[AXIS_INNER];
}

#endif
