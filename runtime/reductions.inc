/* The reductions, for the element type `real`.  Part of interpret.c.
 * Each fills a tile of `result`, whose lines are `pitch` apart. */

#define VECTOR_SIZE 64
#define SIZED(name) TYPED(name##_wide)
#include "runtime/product.inc"

#define VECTOR_SIZE 32
#define SIZED(name) TYPED(name##_narrow)
#include "runtime/product.inc"

#define VECTOR_SIZE sizeof(real)
#define SIZED(name) TYPED(name##_scalar)
#include "runtime/product.inc"

/* A block's sums, one line of vectors and a factor fill 32 wide registers, or 16 narrow ones. */
FOR_EACH_PROCESSOR static void TYPED(multiply)(const CallFrame *frame, real *result, size_t pitch)
{
    int column = 0;
    if (HAS_WIDE_REGISTERS) {
        column = TYPED(multiply_columns_wide)(frame, column, 6, 4, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 3, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 2, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 1, result, pitch);
    }
    column = TYPED(multiply_columns_narrow)(frame, column, 6, 2, result, pitch);
    TYPED(multiply_columns_scalar)(frame, column, 6, 1, result, pitch);
}

ALWAYS_INLINE real TYPED(element)(const CallFrame *frame, int operand, int line, int k)
{
    const size_t *stride = frame->kernel->operands[operand].stride;
    const real *values = frame->bases[BASE_OPERANDS + operand];
    return values[line * stride[AXIS_OUTER] + k * stride[AXIS_DEPTH]];
}

/* Some vectors of one line of a sum, a maximum or a gather. */
ALWAYS_INLINE void TYPED(reduce_block)(const CallFrame *frame, KernelKind kind, int line,
                                       int column, int vectors, int lanes, real *result)
{
    const Operand *operands = frame->kernel->operands;
    const Operand *vector = &operands[OPERAND_VECTOR];
    const real *terms = frame->bases[BASE_OPERANDS + OPERAND_VECTOR];
    terms += line * vector->stride[AXIS_OUTER] + column;
    real sums[UNROLLED][PLAN_LANES];
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++)
        FOR_EACH_LANE (j, lanes)
            sums[v][j] = kind == KERNEL_MAX ? -INFINITY : 0;
    for (int k = 0; k < frame->tile.depth; k++) {
        size_t entry = (size_t)k;
        real factor = 1;
        if (kind == KERNEL_GATHER) {
            entry = TYPED(entry)(TYPED(element)(frame, OPERAND_INDEX, line, k), vector->entries);
            factor = TYPED(element)(frame, OPERAND_FACTOR, line, k);
        }
        const real *term = terms + entry * vector->stride[AXIS_DEPTH];
#pragma GCC unroll 4
        for (int v = 0; v < vectors; v++, term += lanes)
            FOR_EACH_LANE (j, lanes)
                sums[v][j] = kind == KERNEL_MAX ? LARGER(term[j], sums[v][j])
                                                : sums[v][j] + factor * term[j];
    }
#pragma GCC unroll 4
    for (int v = 0; v < vectors; v++)
        FOR_EACH_LANE (j, lanes)
            result[column + v * lanes + j] = sums[v][j];
}

ALWAYS_INLINE void TYPED(reduce_lines)(const CallFrame *frame, KernelKind kind, real *result,
                                       size_t pitch)
{
    int width = frame->tile.width;
    for (int line = 0; line < frame->tile.height; line++, result += pitch) {
        int column = 0;
        for (; column + UNROLLED * PLAN_LANES <= width; column += UNROLLED * PLAN_LANES)
            TYPED(reduce_block)(frame, kind, line, column, UNROLLED, PLAN_LANES, result);
        for (; column + PLAN_LANES <= width; column += PLAN_LANES)
            TYPED(reduce_block)(frame, kind, line, column, 1, PLAN_LANES, result);
        if (width == 1)
            TYPED(reduce_block)(frame, kind, line, 0, 1, 1, result);
    }
}

FOR_EACH_PROCESSOR static void TYPED(reduce)(const CallFrame *frame, real *result, size_t pitch)
{
    if (frame->kernel->kind == KERNEL_SUM)
        TYPED(reduce_lines)(frame, KERNEL_SUM, result, pitch);
    else if (frame->kernel->kind == KERNEL_MAX)
        TYPED(reduce_lines)(frame, KERNEL_MAX, result, pitch);
    else
        TYPED(reduce_lines)(frame, KERNEL_GATHER, result, pitch);
}
