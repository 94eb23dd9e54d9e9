#include "core/plan/c_ranges.h"

#include <math.h>

#include "runtime/counts.h"

static const CRange unknown = {false};

static CRange between(double low, double high)
{
    return low >= -C_LARGEST_INTEGER && high <= C_LARGEST_INTEGER
               ? (CRange){true, (int)low, (int)high}
               : unknown;
}

static CRange of_number(double value)
{
    return value == floor(value) && !(value == 0 && signbit(value)) ? between(value, value)
                                                                    : unknown;
}

static CRange either(CRange a, CRange b)
{
    return a.is_integer && b.is_integer ? between(SMALLER(a.low, b.low), LARGER(a.high, b.high))
                                        : unknown;
}

static CRange of_constant(const PlanBuffer *buffer)
{
    CRange range = of_number(buffer_element(buffer, 0));
    for (size_t i = 1; i < buffer_elements(buffer) && range.is_integer; i++)
        range = either(range, of_number(buffer_element(buffer, i)));
    return range;
}

static CRange of_map(Op op, CRange a, CRange b, CRange c)
{
    if (op == OP_LESS || op == OP_AT_MOST || op == OP_EQUAL)
        return between(0, 1);
    if (op == OP_SELECT)
        return either(b, c);
    if ((op != OP_ADD && op != OP_SUB && op != OP_MUL) || !a.is_integer || !b.is_integer)
        return unknown;
    /* These three have their extremes at the corners. */
    double low = INFINITY, high = -INFINITY;
    for (int corner = 0; corner < 4; corner++) {
        double value = op_evaluate(op, corner & 1 ? a.high : a.low, corner & 2 ? b.high : b.low, 0);
        low = fmin(low, value);
        high = fmax(high, value);
    }
    return between(low, high);
}

static CRange of_instruction(const Kernel *kernel, const Instruction *it, const CRange *values,
                             const CRange *buffers)
{
    switch (it->kind) {
    case DO_NUMBER:
        return of_number(it->number);
    case DO_REDUCTION:
        return kernel->kind == KERNEL_MAX ? buffers[kernel->operands[OPERAND_VECTOR].buffer]
                                          : unknown;
    case DO_LOAD:
    case DO_LOOKUP:
        return buffers[kernel->operands[it->operand].buffer];
    case DO_MAP:
        return of_map(it->op, values[it->args[0]], values[it->args[1]], values[it->args[2]]);
    case DO_STORE:
        return values[it->args[0]];
    case DO_RANDOM:
        break;
    }
    return unknown;
}

/* A sum would convert its terms again and again, and may be added up where its last result goes. */
static void keep_sums_real(const Plan *plan, bool *stays_real)
{
    for (const Kernel *it = plan->kernels; it < plan->kernels + plan->kernel_count; it++) {
        if (it->kind == KERNEL_MAP || it->kind == KERNEL_MAX)
            continue;
        int last = it->instruction_count ? it->instructions[it->instruction_count - 1].operand
                                         : OPERAND_TARGET;
        for (int k = 0; k < it->operand_count; k++)
            if (k == OPERAND_VECTOR || (k == OPERAND_FACTOR && it->kind != KERNEL_SUM) || k == last)
                stays_real[it->operands[k].buffer] |=
                    !plan->buffers[it->operands[k].buffer].tensor.data;
    }
}

CRanges c_ranges(Arena *arena, const Plan *plan, bool *stays_real)
{
    keep_sums_real(plan, stays_real);
    CRanges ranges = {ARENA_ARRAY(arena, CRange, plan->buffer_count),
                      ARENA_ARRAY(arena, CRange *, plan->kernel_count)};
    bool *is_written = ARENA_ARRAY(arena, bool, plan->buffer_count);
    for (int i = 0; i < plan->buffer_count; i++)
        if (plan->buffers[i].tensor.data && !stays_real[i])
            ranges.of_buffer[i] = of_constant(&plan->buffers[i]);

    for (int i = 0; i < plan->kernel_count; i++) {
        const Kernel *kernel = &plan->kernels[i];
        CRange *values = ARENA_ARRAY(arena, CRange, kernel->instruction_count);
        ranges.of_instruction[i] = values;
        for (int k = 0; k < kernel->instruction_count; k++) {
            const Instruction *it = &kernel->instructions[k];
            values[k] = of_instruction(kernel, it, values, ranges.of_buffer);
            int buffer = it->kind == DO_STORE ? kernel->operands[it->operand].buffer : NO_BUFFER;
            if (buffer == NO_BUFFER || stays_real[buffer])
                continue;
            /* The parts of a concatenation are all written before any is read. */
            ranges.of_buffer[buffer] =
                is_written[buffer] ? either(ranges.of_buffer[buffer], values[k]) : values[k];
            is_written[buffer] = true;
        }
    }
    return ranges;
}
