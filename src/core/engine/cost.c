#include "core/engine/cost.h"

#include <string.h>

/* Seconds for each multiply-add of a reduction, each instruction on an element, and each
 * instruction or reduction that is started. */
typedef struct {
    double term, element, start;
} Rates;

static const Rates interpreted = {.term = 8.5e-12, .element = 45e-12, .start = 8e-9};
static const Rates compiled = {.term = 7.4e-12, .element = 5e-12, .start = 0.5e-9};

static const double loading_llvm = 22e-3; /* and unloading it */
static const double compiling_kernel = 1.1e-3;
static const double compiling_instruction = 20e-6;

/* Equal layers share their code, and stand close together. */
static bool repeats_a_neighbour(const Plan *plan, int index)
{
    enum { NEIGHBOURS = 8 };
    const Kernel *kernel = &plan->kernels[index];
    for (int back = 1; back <= NEIGHBOURS && back <= index; back++) {
        const Kernel *other = kernel - back;
        if (other->kind == kernel->kind && other->instruction_count == kernel->instruction_count &&
            memcmp(other->extent, kernel->extent, sizeof kernel->extent) == 0)
            return true;
    }
    return false;
}

static double run_seconds(const Kernel *kernel, Rates rates)
{
    double elements =
        (double)kernel->extent[AXIS_OUTER] * round_up(kernel->extent[AXIS_INNER], PLAN_LANES);
    return elements * kernel->extent[AXIS_DEPTH] * rates.term +
           (kernel->instruction_count + 1) * (elements * rates.element + rates.start);
}

PlanCost plan_cost(const Plan *plan)
{
    PlanCost cost = {.compiling = loading_llvm};
    for (int i = 0; i < plan->kernel_count; i++) {
        const Kernel *kernel = &plan->kernels[i];
        bool compiles = kernel_is_float32(kernel);
        cost.interpreted += run_seconds(kernel, interpreted);
        cost.compiled += run_seconds(kernel, compiles ? compiled : interpreted);
        if (compiles && !repeats_a_neighbour(plan, i))
            cost.compiling += compiling_kernel + kernel->instruction_count * compiling_instruction;
    }
    return cost;
}
