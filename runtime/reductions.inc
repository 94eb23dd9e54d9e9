/* The reductions, for the element type `real`.  Part of interpret.c.
 * Each fills a tile of `result`, whose lines are `pitch` apart. */

#define VECTOR_SIZE 64
#define SIZED(name) TYPED(name##_wide)
#include "runtime/product.inc"

#define VECTOR_SIZE 32
#define SIZED(name) TYPED(name##_medium)
#include "runtime/product.inc"

#define VECTOR_SIZE 16
#define SIZED(name) TYPED(name##_narrow)
#include "runtime/product.inc"

#define VECTOR_SIZE sizeof(real)
#define SIZED(name) TYPED(name##_scalar)
#include "runtime/product.inc"

/* A block's sums, one line of vectors and a factor fill 32 wide registers, or 16 others.
 * Vectors that are longer than the registers would go through memory, several times as slowly. */
FOR_EACH_PROCESSOR static void TYPED(multiply)(const CallFrame *frame, real *result, size_t pitch)
{
    int column = 0;
    if (REGISTER_BYTES == 64) {
        column = TYPED(multiply_columns_wide)(frame, column, 6, 4, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 3, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 2, result, pitch);
        column = TYPED(multiply_columns_wide)(frame, column, 8, 1, result, pitch);
    }
    if (REGISTER_BYTES >= 32)
        column = TYPED(multiply_columns_medium)(frame, column, 6, 2, result, pitch);
    else
        column = TYPED(multiply_columns_narrow)(frame, column, 6, 2, result, pitch);
    TYPED(multiply_columns_scalar)(frame, column, 6, 1, result, pitch);
}

/* The same vectors of each line of a sum, a maximum or a gather. */
ALWAYS_INLINE void TYPED(reduce_columns)(const CallFrame *frame, KernelKind kind, int column,
                                         int vectors, int lanes, real *result, size_t pitch)
{
    const Operand *operands = frame->kernel->operands;
    bool gathers = kind == KERNEL_GATHER;
    const Operand vector = operands[OPERAND_VECTOR];
    const Operand factor = gathers ? operands[OPERAND_FACTOR] : vector;
    const Operand index = gathers ? operands[OPERAND_INDEX] : vector;
    const real *terms = (const real *)frame->bases[BASE_OPERANDS + OPERAND_VECTOR] + column;
    const real *factors = gathers ? frame->bases[BASE_OPERANDS + OPERAND_FACTOR] : terms;
    const real *indices = gathers ? frame->bases[BASE_OPERANDS + OPERAND_INDEX] : terms;
    for (int line = 0; line < frame->tile.height; line++) {
        real sums[LINE_VECTORS][PLAN_LANES];
        UNROLL
        for (int v = 0; v < vectors; v++)
            FOR_EACH_LANE (j, lanes)
                sums[v][j] = kind == KERNEL_MAX ? -INFINITY : 0;
        size_t k = 0;
        do {
            size_t entry =
                gathers ? TYPED(entry)(indices[k * index.stride[AXIS_DEPTH]], vector.entries) : k;
            real weight = gathers ? factors[k * factor.stride[AXIS_DEPTH]] : 1;
            const real *term = terms + entry * vector.stride[AXIS_DEPTH];
            UNROLL
            for (int v = 0; v < vectors; v++, term += lanes)
                FOR_EACH_LANE (j, lanes)
                    sums[v][j] = kind == KERNEL_MAX ? LARGER(term[j], sums[v][j])
                                                    : sums[v][j] + weight * term[j];
        } while (++k < (size_t)frame->tile.depth);
        UNROLL
        for (int v = 0; v < vectors; v++)
            FOR_EACH_LANE (j, lanes)
                result[column + v * lanes + j] = sums[v][j];
        result += pitch;
        terms += vector.stride[AXIS_OUTER];
        factors += factor.stride[AXIS_OUTER];
        indices += index.stride[AXIS_OUTER];
    }
}

ALWAYS_INLINE void TYPED(reduce_tile)(const CallFrame *frame, KernelKind kind, real *result,
                                      size_t pitch)
{
    int width = frame->tile.width;
    int column = 0;
    for (; column + LINE_VECTORS * PLAN_LANES <= width; column += LINE_VECTORS * PLAN_LANES)
        TYPED(reduce_columns)(frame, kind, column, LINE_VECTORS, PLAN_LANES, result, pitch);
    for (; column + 2 * PLAN_LANES <= width; column += 2 * PLAN_LANES)
        TYPED(reduce_columns)(frame, kind, column, 2, PLAN_LANES, result, pitch);
    if (column + PLAN_LANES <= width)
        TYPED(reduce_columns)(frame, kind, column, 1, PLAN_LANES, result, pitch);
    if (width == 1)
        TYPED(reduce_columns)(frame, kind, 0, 1, 1, result, pitch);
}

FOR_EACH_PROCESSOR static void TYPED(reduce)(const CallFrame *frame, real *result, size_t pitch)
{
    if (frame->kernel->kind == KERNEL_SUM)
        TYPED(reduce_tile)(frame, KERNEL_SUM, result, pitch);
    else if (frame->kernel->kind == KERNEL_MAX)
        TYPED(reduce_tile)(frame, KERNEL_MAX, result, pitch);
    else
        TYPED(reduce_tile)(frame, KERNEL_GATHER, result, pitch);
}
