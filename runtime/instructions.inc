/* The steps of bytecode, for the element type `real`.  Part of interpret.c. */

/* The lookups of all engines clamp an index, and take NaN for 0. */
ALWAYS_INLINE int TYPED(clamp_index)(real index, int entries)
{
    index = index > 0 ? index : 0;
    return index < (real)entries ? (int)index : entries - 1;
}

/* The same for one index, where a branch is quicker. */
ALWAYS_INLINE size_t TYPED(entry)(real index, int entries)
{
    if (__builtin_expect(index >= 0 && index < (real)entries, true))
        return (size_t)(ptrdiff_t)index;
    return index > 0 ? (size_t)entries - 1 : 0;
}

ALWAYS_INLINE real *TYPED(address)(const CallFrame *frame, const TilePlace *place)
{
    return (real *)frame->bases[place->base] + place->offset;
}

#include "runtime/rearrange.inc"
#include "runtime/reductions.inc"

ALWAYS_INLINE real TYPED(evaluate)(Opcode code, real a, real b, real c, real d)
{
    switch (code) {
#define NETC_OP(id, name, arity, value) NETC_FUSED(id, false, value, )
#define NETC_FUSED(id, contracts, value, ...) \
    case CODE_##id:                           \
        return (real)(value);
#include "runtime/fused.def"
#include "runtime/ops.def"
#undef NETC_FUSED
#undef NETC_OP
    default:
        return a;
    }
}

/* Some vectors of each line, from vector `first` on; returns how many.  Loads that `code` ignores
 * are optimised away. */
SPECIALISED int TYPED(map_columns)(const CallFrame *frame, const BytecodeStep *step, Opcode code,
                                   int height, ptrdiff_t first, int vectors, int lanes)
{
    const TilePlace to = step->result;
    const TilePlace pa = step->args[0], pb = step->args[1], pc = step->args[2], pd = step->args[3];
    real *result = TYPED(address)(frame, &to) + first * lanes;
    const real *a = TYPED(address)(frame, &pa) + first * pa.along;
    const real *b = TYPED(address)(frame, &pb) + first * pb.along;
    const real *c = TYPED(address)(frame, &pc) + first * pc.along;
    const real *d = TYPED(address)(frame, &pd) + first * pd.along;
    do {
        UNROLL
        for (ptrdiff_t v = 0; v < vectors; v++)
            FOR_EACH_LANE (j, lanes)
                result[v * lanes + j] =
                    TYPED(evaluate)(code, a[v * pa.along + j], b[v * pb.along + j],
                                    c[v * pc.along + j], d[v * pd.along + j]);
        result += to.line;
        a += pa.line, b += pb.line, c += pc.line, d += pd.line;
    } while (--height > 0);
    return vectors;
}

/* One function of an elementary step.  Only float32 has it in vectors. */
SPECIALISED void TYPED(apply)(const CallFrame *frame, const BytecodeStep *step, Op op, int height,
                              int vectors, int lanes)
{
    const TilePlace to = step->result, pa = step->args[0], pb = step->args[1];
    for (ptrdiff_t line = 0; line < height; line++) {
        real *result = TYPED(address)(frame, &to) + line * to.line;
        const real *a = TYPED(address)(frame, &pa) + line * pa.line;
        const real *b = TYPED(address)(frame, &pb) + line * pb.line;
        for (int v = 0; v < vectors; v++, result += lanes, a += pa.along, b += pb.along) {
            if (sizeof(real) == sizeof(double)) {
                for (int j = 0; j < lanes; j++)
                    result[j] = (real)op_evaluate(op, a[j], b[j], 0);
            } else {
                FOR_EACH_LANE (j, lanes)
                    result[j] = elementary(NULL, op, (float)a[j], (float)b[j]);
            }
        }
    }
}

/* This stands apart from the other maps, each of which would be slow to compile with it inlined. */
FOR_EACH_PROCESSOR static void TYPED(run_elementary)(const CallFrame *frame,
                                                     const BytecodeStep *step, int height,
                                                     int vectors, int lanes)
{
    if (lanes == 1) {
        TYPED(apply)(frame, step, (Op)step->code, height, 1, 1);
        return;
    }
#define NETC_OP(id, ...)                                                   \
    if (OP_##id >= OP_EXP && OP_##id <= OP_ERF && step->code == CODE_##id) \
        TYPED(apply)(frame, step, OP_##id, height, vectors, PLAN_LANES);
#include "runtime/ops.def"
#undef NETC_OP
}

/* Returns how many vectors of each line it did, of those from `first` to `end`. */
ALWAYS_INLINE int TYPED(map)(const CallFrame *frame, const BytecodeStep *step, Opcode code,
                             int height, int first, int end, int lanes)
{
    if (op_is_elementary((Op)code)) {
        TYPED(run_elementary)(frame, step, height, end, lanes);
        return end;
    }
    int left = lanes == 1 ? 1 : end - first;
    if (left >= LINE_VECTORS)
        return TYPED(map_columns)(frame, step, code, height, first, LINE_VECTORS, lanes);
    if (left >= 2)
        return TYPED(map_columns)(frame, step, code, height, first, 2, lanes);
    return TYPED(map_columns)(frame, step, code, height, first, 1, lanes);
}

/* Sets a line of a result to elements of either type from `start` on, or all to the first. */
ALWAYS_INLINE void TYPED(load_line)(const Operand *operand, const void *data, size_t start,
                                    real *result, int vectors, int lanes)
{
    const float *floats = (const float *)data + start;
    const double *doubles = (const double *)data + start;
    int width = vectors * lanes;
    if (operand->stride[AXIS_INNER] == 0) {
        real value = operand->type == TYPE_F32 ? (real)*floats : (real)*doubles;
        FOR_EACH_LANE (j, lanes)
            result[j] = value;
    } else if (operand->type == TYPE_F32) {
        for (int at = 0; at < width; at += lanes, floats += lanes, result += lanes)
            FOR_EACH_LANE (j, lanes)
                result[j] = (real)floats[j];
    } else {
        for (int at = 0; at < width; at += lanes, doubles += lanes, result += lanes)
            FOR_EACH_LANE (j, lanes)
                result[j] = (real)doubles[j];
    }
}

ALWAYS_INLINE void TYPED(load)(const CallFrame *frame, const BytecodeStep *step, int height,
                               int vectors, int lanes)
{
    const Operand operand = frame->kernel->operands[step->operand];
    const void *data = frame->bases[BASE_OPERANDS + step->operand];
    real *result = TYPED(address)(frame, &step->result);
    for (int line = 0; line < height; line++, result += step->result.line)
        TYPED(load_line)(&operand, data, line * operand.stride[AXIS_OUTER], result, vectors, lanes);
}

ALWAYS_INLINE void TYPED(look_up_vector)(const Operand *operand, const real *table,
                                         const real *indices, real *result, int lanes)
{
    size_t across = operand->stride[AXIS_INNER], deep = operand->stride[AXIS_DEPTH];
    if (across == 0 && deep == 1) {
        FOR_EACH_LANE (j, lanes)
            result[j] = table[TYPED(clamp_index)(indices[j], operand->entries)];
    } else {
        for (int j = 0; j < lanes; j++)
            result[j] = table[j * across + TYPED(entry)(indices[j], operand->entries) * deep];
    }
}

ALWAYS_INLINE void TYPED(look_up)(const CallFrame *frame, const BytecodeStep *step, int height,
                                  int vectors, int lanes)
{
    const Operand operand = frame->kernel->operands[step->operand];
    const real *table = frame->bases[BASE_OPERANDS + step->operand];
    const real *indices = TYPED(address)(frame, &step->args[0]);
    real *result = TYPED(address)(frame, &step->result);
    for (int line = 0; line < height; line++) {
        if (step->args[0].along == 0) {
            size_t entry = TYPED(entry)(*indices, operand.entries);
            TYPED(load_line)
            (&operand, table, entry * operand.stride[AXIS_DEPTH], result, vectors, lanes);
        } else {
            for (int at = 0; at < vectors * lanes; at += lanes)
                TYPED(look_up_vector)
            (&operand, table + at * operand.stride[AXIS_INNER], indices + at, result + at, lanes);
        }
        table += operand.stride[AXIS_OUTER];
        indices += step->args[0].line;
        result += step->result.line;
    }
}

ALWAYS_INLINE void TYPED(draw)(const CallFrame *frame, const BytecodeStep *step, int height,
                               int vectors, int lanes)
{
    const Operand *source = &frame->kernel->operands[step->operand];
    uint32_t corner = frame->call->key + (uint32_t)(uintptr_t)frame->call->operands[step->operand] +
                      (uint32_t)corner_of(source, frame->tile);
    uint32_t down = (uint32_t)source->stride[AXIS_OUTER];
    uint32_t across = (uint32_t)source->stride[AXIS_INNER];
    uint32_t offsets[PLAN_LANES];
    FOR_EACH_LANE (j, lanes)
        offsets[j] = (uint32_t)j * across;
    for (int line = 0; line < height; line++) {
        real *result = TYPED(address)(frame, &step->result) + (ptrdiff_t)line * step->result.line;
        for (int v = 0; v < vectors; v++, result += lanes) {
            uint32_t first = corner + (uint32_t)line * down + (uint32_t)(v * lanes) * across;
            FOR_EACH_LANE (j, lanes)
                result[j] = plan_random(first + offsets[j]);
        }
    }
}

/* As `map`, for any step.  Only maps do a part of the tile. */
ALWAYS_INLINE int TYPED(run_columns)(const CallFrame *frame, const BytecodeStep *step, int height,
                                     int first, int vectors, int lanes)
{
    switch (step->code) {
#define NETC_OP NETC_FUSED
#define NETC_FUSED(id, ...) \
    case CODE_##id:         \
        return TYPED(map)(frame, step, CODE_##id, height, first, vectors, lanes);
#include "runtime/fused.def"
#include "runtime/ops.def"
#undef NETC_FUSED
#undef NETC_OP
    case CODE_COPY:
        return TYPED(map)(frame, step, CODE_COPY, height, first, vectors, lanes);
    case CODE_REDUCE:
        (frame->kernel->kind == KERNEL_PRODUCT ? TYPED(multiply) : TYPED(reduce))(
            frame, TYPED(address)(frame, &step->result), step->result.line);
        break;
    case CODE_LOAD:
        TYPED(load)(frame, step, height, vectors, lanes);
        break;
    case CODE_LOOKUP:
        TYPED(look_up)(frame, step, height, vectors, lanes);
        break;
    case CODE_RANDOM:
        TYPED(draw)(frame, step, height, vectors, lanes);
        break;
    }
    return vectors;
}

ALWAYS_INLINE void TYPED(run_step)(const CallFrame *frame, const BytecodeStep *step, int lanes)
{
    int height = step->result.line ? frame->tile.height : 1;
    int vectors = step->result.along && lanes > 1 ? frame->tile.width / lanes : 1;
    for (int done = 0; done < vectors;)
        done += TYPED(run_columns)(frame, step, height, done, vectors, lanes);
}

ALWAYS_INLINE void TYPED(run_tiles)(CallFrame *frame, int lanes)
{
    const Bytecode *bytecode = frame->kernel->bytecode;
    const BytecodeStep *first = bytecode->steps;
    const BytecodeStep *end = first + bytecode->step_count;
    Tile whole = frame->tile;
    for (int column = 0; column < whole.width; column += bytecode->width) {
        frame->tile.inner = whole.inner + column;
        frame->tile.width = SMALLER(whole.width - column, bytecode->width);
        for (int line = 0; line < whole.height; line += bytecode->height) {
            frame->tile.outer = whole.outer + line;
            frame->tile.height = SMALLER(whole.height - line, bytecode->height);
            move_bases(frame);
            for (const BytecodeStep *step = first; step < end; step++)
                TYPED(run_step)(frame, step, lanes);
            first = bytecode->steps + bytecode->first_repeated;
        }
    }
}

FOR_EACH_PROCESSOR static void TYPED(run_vectors)(CallFrame *frame)
{
    TYPED(run_tiles)(frame, PLAN_LANES);
}

static void TYPED(run_scalars)(CallFrame *frame)
{
    TYPED(run_tiles)(frame, 1);
}

static void TYPED(run_kernel)(CallFrame *frame)
{
    KernelKind kind = frame->kernel->kind;
    if (kind == KERNEL_SCATTER || kind == KERNEL_TRANSPOSE) {
        move_bases(frame);
        (kind == KERNEL_SCATTER ? TYPED(scatter) : TYPED(transpose))(frame);
    } else {
        (kernel_lanes(frame->kernel) == 1 ? TYPED(run_scalars) : TYPED(run_vectors))(frame);
    }
}
