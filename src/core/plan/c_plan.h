/* Plans a graph for one row, and adapts the plan to code that runs one loop at a time. */
#ifndef NETC_C_PLAN_H
#define NETC_C_PLAN_H

#include "core/plan/c_ranges.h"
#include "core/plan/planner.h"

/* Where a buffer lies.  Each type has a scratch space of its own, since C lets no memory change its
 * type. */
typedef enum {
    C_IN_DOUBLES,
    C_IN_FLOATS,
    C_IN_INTEGERS,
    C_IN_TABLE,     /* it is constant */
    C_IN_PARAMETER, /* it is a whole port, which the caller supplies */
    C_IN_STATE,     /* the caller keeps it between calls */
} CSpace;

enum { C_SCRATCH_SPACES = C_IN_TABLE };

typedef struct {
    CSpace space;
    /* Its first element in a scratch space; its port, inputs first; or its tensor of the state. */
    size_t place;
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
CPlan c_plan(Graph *graph, const bool *is_integer, StateTensors state);

static inline bool c_is_state(const CPlan *plan, const Operand *operand)
{
    return plan->locations[operand->buffer].space == C_IN_STATE;
}

static inline bool c_writes_state(const CPlan *plan, const Kernel *kernel)
{
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].is_written && c_is_state(plan, &kernel->operands[k]))
            return true;
    return false;
}

/* Whether it multiplies a row by constant weights.  Generated C has one function for all such. */
static inline bool c_is_layer(const CPlan *plan, const Kernel *kernel)
{
    if (kernel->kind != KERNEL_PRODUCT || kernel->type != TYPE_F32 ||
        kernel->extent[AXIS_OUTER] > 1 || c_writes_state(plan, kernel))
        return false;
    const Operand *factor = &kernel->operands[OPERAND_FACTOR];
    return plan->locations[kernel->operands[OPERAND_VECTOR].buffer].space == C_IN_TABLE &&
           plan->locations[factor->buffer].space != C_IN_TABLE && factor->stride[AXIS_DEPTH] == 1;
}

static inline size_t kernel_points(const Kernel *kernel)
{
    return (size_t)kernel->extent[AXIS_OUTER] * (size_t)kernel->extent[AXIS_INNER];
}

#endif
