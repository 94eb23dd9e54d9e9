/* The reductions, scatters and transpositions, for the element type `real`.  Part of interpret.c. */

#define VECTOR_SIZE 64
#define SIZED(name) TYPED(name##_wide)
#include "runtime/product.inc"

#define VECTOR_SIZE 32
#define SIZED(name) TYPED(name##_narrow)
#include "runtime/product.inc"

#define VECTOR_SIZE sizeof(real)
#define SIZED(name) TYPED(name##_scalar)
#include "runtime/product.inc"

FOR_EACH_PROCESSOR static void TYPED(multiply)(const Tile *tile, real *result)
{
    int column = 0;
    if (HAS_WIDE_REGISTERS) {
        column = TYPED(multiply_columns_wide)(tile, column, 4, result);
        column = TYPED(multiply_columns_wide)(tile, column, 2, result);
    }
    column = TYPED(multiply_columns_narrow)(tile, column, 2, result);
    TYPED(multiply_columns_scalar)(tile, column, 1, result);
}

static real TYPED(element)(const Tile *tile, int operand, int line, int k)
{
    const Operand *layout = &tile->kernel->operands[operand];
    const real *values = tile->call->operands[operand];
    return values[line_start(tile, layout, line) + k * layout->stride[AXIS_DEPTH]];
}

/* A sum, a maximum or a gather. */
FOR_EACH_PROCESSOR static void TYPED(reduce)(const Tile *tile, real *restrict result)
{
    KernelKind kind = tile->kernel->kind;
    const Operand *vector = &tile->kernel->operands[OPERAND_VECTOR];
    const real *vectors = tile->call->operands[OPERAND_VECTOR];
    for (int line = 0; line < tile->height; line++, result += tile->width) {
        for (int j = 0; j < tile->width; j++)
            result[j] = kind == KERNEL_MAX ? -INFINITY : 0;
        for (int k = 0; k < tile->depth; k++) {
            size_t entry = k * vector->stride[AXIS_DEPTH];
            real factor = 1;
            if (kind == KERNEL_GATHER) {
                entry = table_entry(vector, TYPED(element)(tile, OPERAND_INDEX, line, k));
                factor = TYPED(element)(tile, OPERAND_FACTOR, line, k);
            }
            const real *terms = vectors + line_start(tile, vector, line) + entry;
            for (int j = 0; j < tile->width; j++)
                result[j] = kind != KERNEL_MAX       ? result[j] + factor * terms[j]
                            : result[j] < terms[j] ? terms[j]
                                                   : result[j];
        }
    }
}

FOR_EACH_PROCESSOR static void TYPED(scatter)(const Tile *range)
{
    const Operand *vector = &range->kernel->operands[OPERAND_VECTOR];
    const Operand *target = &range->kernel->operands[OPERAND_TARGET];
    const real *vectors = (const real *)range->call->operands[OPERAND_VECTOR] + range->inner;
    real *targets = (real *)range->call->operands[OPERAND_TARGET] + range->inner;

    for (int entry = 0; entry < target->entries; entry++)
        memset(targets + table_entry(target, entry), 0, range->width * sizeof *targets);
    for (int k = 0; k < range->depth; k++, vectors += vector->stride[AXIS_DEPTH]) {
        for (int line = 0; line < range->height; line++) {
            real factor = TYPED(element)(range, OPERAND_FACTOR, line, k);
            real *sums =
                targets + table_entry(target, TYPED(element)(range, OPERAND_INDEX, line, k));
            for (int j = 0; j < range->width; j++)
                sums[j] += factor * vectors[j];
        }
    }
}

static void TYPED(transpose)(const Tile *range)
{
    const Operand *source = &range->kernel->operands[OPERAND_SOURCE];
    const Operand *copy = &range->kernel->operands[OPERAND_COPY];
    const real *from = range->call->operands[OPERAND_SOURCE];
    real *to = range->call->operands[OPERAND_COPY];
    for (int column = 0; column < range->width; column += TILE_WIDTH) {
        int end = SMALLER(column + TILE_WIDTH, range->width);
        for (int line = 0; line < range->height; line++) {
            const real *line_from = from + line_start(range, source, line);
            real *line_to = to + line_start(range, copy, line);
            for (int j = column; j < end; j++)
                line_to[j] = line_from[j * source->stride[AXIS_INNER]];
        }
    }
}
