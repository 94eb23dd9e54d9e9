/* The instructions of kernels, for the element type `real`.  Part of interpret.c. */

#include "runtime/reductions.inc"

ALWAYS_INLINE void TYPED(map)(Op op, int count, real *result, real *const args[3])
{
    switch (op) {
#define NETC_OP(id, name, arity, value)                          \
    case OP_##id:                                                \
        _Pragma("omp simd") for (int i = 0; i < count; i++)      \
        {                                                        \
            real a = args[0][i], b = args[1][i], c = args[2][i]; \
            (void)b, (void)c;                                    \
            result[i] = (real)(value);                           \
        }                                                        \
        break;
#include "runtime/ops.def"
#undef NETC_OP
    }
}

ALWAYS_INLINE void TYPED(load_line)(const Operand *operand, const void *data, size_t start,
                                    int width, real *restrict result)
{
    const float *floats = (const float *)data + start;
    const double *doubles = (const double *)data + start;
    if (operand->stride[AXIS_INNER] == 0) {
        real value = operand->type == TYPE_F32 ? (real)*floats : (real)*doubles;
        for (int j = 0; j < width; j++)
            result[j] = value;
    } else if (operand->type == TYPE_F32) {
        for (int j = 0; j < width; j++)
            result[j] = (real)floats[j];
    } else {
        for (int j = 0; j < width; j++)
            result[j] = (real)doubles[j];
    }
}

/* One line of an instruction that has an operand. */
ALWAYS_INLINE void TYPED(access_line)(const Tile *tile, const Instruction *instruction, int line,
                                      const real *argument, real *result)
{
    const Operand *operand = &tile->kernel->operands[instruction->operand];
    void *data = tile->call->operands[instruction->operand];
    size_t start = line_start(tile, operand, line);
    size_t step = operand->stride[AXIS_INNER];
    int width = tile->width;

    if (instruction->kind == DO_LOAD) {
        TYPED(load_line)(operand, data, start, width, result);
    } else if (instruction->kind == DO_LOOKUP) {
        for (int j = 0; j < width; j++)
            result[j] = ((real *)data)[start + j * step + table_entry(operand, argument[j])];
    } else if (instruction->kind == DO_RANDOM) {
        uint32_t counter = tile->call->key + (uint32_t)((uintptr_t)data + start);
        for (int j = 0; j < width; j++)
            result[j] = plan_random(counter + (uint32_t)j * (uint32_t)step);
    } else {
        for (int j = 0; j < width; j++)
            ((real *)data)[start + j] = argument[j];
    }
}

FOR_EACH_PROCESSOR static void TYPED(run_tile)(const Tile *tile, void *workspace)
{
    const Kernel *kernel = tile->kernel;
    real(*slots)[TILE_SIZE] = workspace;
    int count = tile->height * tile->width;

    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *instruction = &kernel->instructions[i];
        real *result = slots[instruction->slot];
        real *args[3];
        for (int k = 0; k < 3; k++)
            args[k] = slots[kernel->instructions[instruction->args[k]].slot];

        switch (instruction->kind) {
        case DO_NUMBER:
            for (int j = 0; j < count; j++)
                result[j] = (real)instruction->number;
            break;
        case DO_REDUCTION:
            (kernel->kind == KERNEL_PRODUCT ? TYPED(multiply) : TYPED(reduce))(tile, result);
            break;
        case DO_MAP:
            TYPED(map)(instruction->op, count, result, args);
            break;
        case DO_LOAD:
        case DO_LOOKUP:
        case DO_RANDOM:
        case DO_STORE:
            for (int line = 0, at = 0; line < tile->height; line++, at += tile->width)
                TYPED(access_line)(tile, instruction, line, args[0] + at, result + at);
            break;
        }
    }
}
