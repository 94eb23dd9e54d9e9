/* The rates were measured on the machine of docs/performance.md. */
#include "core/engine/cost.h"

#include <math.h>
#include <string.h>

#include "runtime/bytecode.h"
#include "runtime/counts.h"

/* Nanoseconds to start a kernel, and for a vector of each kind of work. */
typedef struct {
    double start;
    double product, sum, indexed; /* one term of a reduction */
    double transposition;
} Rates;

static const Rates interpreter_rates = {40, 0.14, 0.25, 2.2, 1.2};
static const Rates jit_rates = {10, 0.117, 0.2, 1.1, 0.7};

/* Nanoseconds for the interpreter to start a step on a tile, and for a vector of one. */
static const double step_start = 7, plain_step = 0.4, random_step = 1, elementary_step = 2.8;
/* The same for a vector of compiled code. */
static const double plain_instruction = 0.09, store_instruction = 0.35;
/* On either engine, for what goes one element at a time. */
static const double lookup_vector = 6, libm_vector = 80;

/* Seconds.  Loading LLVM includes unloading it. */
static const double loading_llvm = 30e-3;
static const double compiling_kernel = 0.9e-3, compiling_product = 2.5e-3;
static const double compiling_instruction = 25e-6;

static double line_vectors(const Kernel *kernel)
{
    int vectors = DIVIDE_UP(kernel->extent[AXIS_INNER], PLAN_LANES);
    return vectors;
}

static double reduction_time(const Kernel *kernel, Rates rates)
{
    KernelKind kind = kernel->kind;
    double rate = kind == KERNEL_MAP                                ? 0
                  : kernel_is_product(kernel)                       ? rates.product
                  : kind == KERNEL_SUM || kind == KERNEL_MAX        ? rates.sum
                  : kind == KERNEL_GATHER || kind == KERNEL_SCATTER ? rates.indexed
                                                                    : rates.transposition;
    return rates.start +
           rate * kernel->extent[AXIS_OUTER] * line_vectors(kernel) * kernel->extent[AXIS_DEPTH];
}

static double step_rate(const Kernel *kernel, const BytecodeStep *step)
{
    if (op_is_elementary((Op)step->code))
        return kernel->type == TYPE_F32 ? elementary_step : libm_vector;
    return step->code == CODE_REDUCE                          ? 0
           : step->code == CODE_RANDOM                        ? random_step
           : step->code == CODE_LOOKUP && step->args[0].along ? lookup_vector
                                                              : plain_step;
}

static double interpreted_seconds(const Kernel *kernel)
{
    const Bytecode *bytecode = kernel->bytecode;
    int lines = kernel->extent[AXIS_OUTER];
    int columns = DIVIDE_UP(kernel->extent[AXIS_INNER], bytecode->width);
    int tiles = DIVIDE_UP(lines, bytecode->height) * columns;
    double time = reduction_time(kernel, interpreter_rates);
    for (int i = 0; i < bytecode->step_count; i++) {
        const BytecodeStep *step = &bytecode->steps[i];
        double vectors =
            (step->result.line ? lines : 1) * (step->result.along ? line_vectors(kernel) : columns);
        time += step_start * (i < bytecode->first_repeated ? 1 : tiles) +
                step_rate(kernel, step) * vectors;
    }
    return 1e-9 * time;
}

static double compiled_seconds(const Kernel *kernel)
{
    if (!kernel_is_float32(kernel))
        return interpreted_seconds(kernel);
    double rate = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        InstructionKind kind = kernel->instructions[i].kind;
        rate += kind == DO_STORE ? store_instruction : kind == DO_NUMBER ? 0 : plain_instruction;
    }
    return 1e-9 * (reduction_time(kernel, jit_rates) +
                   rate * kernel->extent[AXIS_OUTER] * line_vectors(kernel));
}

static double compiling_seconds(const Kernel *kernel)
{
    return (kernel_is_product(kernel) ? compiling_product : compiling_kernel) +
           kernel->instruction_count * compiling_instruction;
}

PlanCost plan_cost(const Plan *plan)
{
    PlanCost cost = {0};
    for (int i = 0; i < plan->kernel_count; i++) {
        cost.interpreted += interpreted_seconds(&plan->kernels[i]);
        cost.compiled += compiled_seconds(&plan->kernels[i]);
    }
    return cost;
}

/* Equal layers share their code, and stand close together.  Returns the nearest earlier kernel
 * that looks the same, or else this one. */
static int twin_of(const Plan *plan, int index)
{
    enum { NEIGHBOURS = 8 };
    const Kernel *kernel = &plan->kernels[index];
    for (int back = 1; back <= NEIGHBOURS && back <= index; back++) {
        const Kernel *other = kernel - back;
        if (other->kind == kernel->kind && other->instruction_count == kernel->instruction_count &&
            memcmp(other->extent, kernel->extent, sizeof kernel->extent) == 0)
            return index - back;
    }
    return index;
}

const bool *kernels_worth_compiling(Arena *arena, const Plan *plan, double runs)
{
    int *first_twin = ARENA_ARRAY(arena, int, plan->kernel_count);
    double *gains = ARENA_ARRAY(arena, double, plan->kernel_count);
    for (int i = 0; i < plan->kernel_count; i++) {
        const Kernel *kernel = &plan->kernels[i];
        int twin = twin_of(plan, i);
        first_twin[i] = twin == i ? i : first_twin[twin];
        double saving = runs * (interpreted_seconds(kernel) - compiled_seconds(kernel));
        double cost = twin == i ? compiling_seconds(kernel) : 0;
        gains[first_twin[i]] += kernel_needs_jit(kernel) ? INFINITY : saving - cost;
    }
    bool *worth = ARENA_ARRAY(arena, bool, plan->kernel_count);
    double gain = 0;
    for (int i = 0; i < plan->kernel_count; i++) {
        worth[i] = gains[first_twin[i]] > 0;
        gain += LARGER(gains[i], 0);
    }
    return gain > loading_llvm ? worth : NULL;
}
