/* The kernels that move elements about, for the element type `real`.  Part of interpret.c. */

ALWAYS_INLINE void TYPED(scatter_lanes)(const CallFrame *frame, int lanes)
{
    const Operand *operands = frame->kernel->operands;
    const Operand factor = operands[OPERAND_FACTOR], index = operands[OPERAND_INDEX];
    const Operand target = operands[OPERAND_TARGET];
    const real *terms = frame->bases[BASE_OPERANDS + OPERAND_VECTOR];
    const real *factors = frame->bases[BASE_OPERANDS + OPERAND_FACTOR];
    const real *indices = frame->bases[BASE_OPERANDS + OPERAND_INDEX];
    real *targets = frame->bases[BASE_OPERANDS + OPERAND_TARGET];
    Tile range = frame->tile;

    for (int entry = 0; entry < target.entries; entry++)
        for (int at = 0; at < range.width; at += lanes)
            memset(targets + entry * target.stride[AXIS_DEPTH] + at, 0, lanes * sizeof *targets);
    for (int k = 0; k < range.depth; k++) {
        for (int line = 0; line < range.height; line++) {
            real weight = factors[line * factor.stride[AXIS_OUTER]];
            size_t entry = TYPED(entry)(indices[line * index.stride[AXIS_OUTER]], target.entries);
            real *sums = targets + entry * target.stride[AXIS_DEPTH];
            for (ptrdiff_t at = 0; at < range.width; at += lanes)
                FOR_EACH_LANE (j, lanes)
                    sums[at + j] += weight * terms[at + j];
        }
        terms += operands[OPERAND_VECTOR].stride[AXIS_DEPTH];
        factors += factor.stride[AXIS_DEPTH];
        indices += index.stride[AXIS_DEPTH];
    }
}

FOR_EACH_PROCESSOR static void TYPED(scatter)(const CallFrame *frame)
{
    if (kernel_lanes(frame->kernel) == 1)
        TYPED(scatter_lanes)(frame, 1);
    else
        TYPED(scatter_lanes)(frame, PLAN_LANES);
}

/* Interleaves the first half of a square's lines with the second, which compilers do with
 * shuffles.  Each round moves one bit of an element's line number into its lane number. */
ALWAYS_INLINE void TYPED(interleave)(const real *restrict from, size_t from_line, real *restrict to)
{
    UNROLL
    for (size_t line = 0; line < PLAN_LANES / 2; line++) {
        FOR_EACH_LANE (j, PLAN_LANES) {
            to[2 * (line * PLAN_LANES + j)] = from[line * from_line + j];
            to[2 * (line * PLAN_LANES + j) + 1] = from[(line + PLAN_LANES / 2) * from_line + j];
        }
    }
}

FOR_EACH_PROCESSOR static void TYPED(transpose)(const CallFrame *frame)
{
    _Static_assert(PLAN_LANES == 1 << 4, "a square takes four rounds");
    size_t from_line = frame->kernel->operands[OPERAND_SOURCE].stride[AXIS_INNER];
    size_t to_line = frame->kernel->operands[OPERAND_COPY].stride[AXIS_OUTER];
    const real *from = frame->bases[BASE_OPERANDS + OPERAND_SOURCE];
    real *to = frame->bases[BASE_OPERANDS + OPERAND_COPY];
    for (int column = 0; column < frame->tile.width; column += PLAN_LANES) {
        for (int line = 0; line < frame->tile.height; line += PLAN_LANES) {
            _Alignas(CACHE_LINE) real odd[PLAN_LANES * PLAN_LANES], even[PLAN_LANES * PLAN_LANES];
            TYPED(interleave)(from + column * from_line + line, from_line, odd);
            TYPED(interleave)(odd, PLAN_LANES, even);
            TYPED(interleave)(even, PLAN_LANES, odd);
            TYPED(interleave)(odd, PLAN_LANES, even);
            real *corner = to + line * to_line + column;
            UNROLL
            for (size_t i = 0; i < PLAN_LANES; i++)
                FOR_EACH_LANE (j, PLAN_LANES)
                    corner[i * to_line + j] = even[i * PLAN_LANES + j];
        }
    }
}
