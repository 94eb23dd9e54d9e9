/* A product's tile, in vectors of VECTOR_SIZE bytes.  Part of interpret.c.
 *
 * This stands in for a BLAS, whose sums would change with the split among threads, and whose
 * loading would take longer than predicting a row does. */

typedef real SIZED(Vector)
    __attribute__((vector_size(VECTOR_SIZE), aligned(sizeof(real)), may_alias));

/* `height` and `vectors` are constants where this is inlined, so the sums stay in registers. */
ALWAYS_INLINE void SIZED(multiply_block)(const CallFrame *frame, int line, int column, int height,
                                         int vectors, real *result, size_t pitch)
{
    const Operand *vector = &frame->kernel->operands[OPERAND_VECTOR];
    const Operand *factor = &frame->kernel->operands[OPERAND_FACTOR];
    const real *terms = frame->bases[BASE_OPERANDS + OPERAND_VECTOR];
    const real *factors = frame->bases[BASE_OPERANDS + OPERAND_FACTOR];
    terms += column;
    factors += line * factor->stride[AXIS_OUTER];

    SIZED(Vector) sums[24];
    UNROLL
    for (int n = 0; n < height * vectors; n++)
        sums[n] = (SIZED(Vector)){0};
    int depth = frame->tile.depth;
    do {
        const SIZED(Vector) *line_of_terms = (const SIZED(Vector) *)terms;
        UNROLL
        for (int n = 0; n < height * vectors; n++)
            sums[n] +=
                factors[n / vectors * factor->stride[AXIS_OUTER]] * line_of_terms[n % vectors];
        terms += vector->stride[AXIS_DEPTH];
        factors += factor->stride[AXIS_DEPTH];
    } while (--depth > 0);
    result += line * pitch + column;
    UNROLL
    for (int n = 0; n < height * vectors; n++)
        ((SIZED(Vector) *)(result + n / vectors * pitch))[n % vectors] = sums[n];
}

/* As many columns of blocks as fit from `column` on.  Returns the column after them. */
ALWAYS_INLINE int SIZED(multiply_columns)(const CallFrame *frame, int column, int tallest,
                                          int vectors, real *result, size_t pitch)
{
    int width = vectors * (int)(sizeof(SIZED(Vector)) / sizeof *result);
    int height = frame->tile.height;
    for (; column + width <= frame->tile.width; column += width) {
        int line = 0;
        for (; line + tallest <= height; line += tallest)
            SIZED(multiply_block)(frame, line, column, tallest, vectors, result, pitch);
        for (; line + 4 <= height; line += 4)
            SIZED(multiply_block)(frame, line, column, 4, vectors, result, pitch);
        for (; line + 2 <= height; line += 2)
            SIZED(multiply_block)(frame, line, column, 2, vectors, result, pitch);
        if (line < height)
            SIZED(multiply_block)(frame, line, column, 1, vectors, result, pitch);
    }
    return column;
}

#undef VECTOR_SIZE
#undef SIZED
