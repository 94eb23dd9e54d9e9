#include "core/plan/pairing.h"

#include <string.h>

#include "core/graph/layout.h"

/* With a side shorter than this, packing takes longer than it saves. */
enum { SHORTEST_SIDE = PLAN_LANES };

static bool is_worth_pairing(const Kernel *kernel)
{
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
        if (kernel->extent[axis] < SHORTEST_SIDE)
            return false;
    return kernel->kind == KERNEL_PRODUCT && kernel_is_float32(kernel);
}

/* `operand` of `product` runs along `side` and the depth.  Its pairs keep its orientation. */
static void pack(Arena *arena, Plan *plan, const Kernel *product, Operand *operand, Axis side)
{
    bool along_lines = operand->stride[AXIS_DEPTH] == 1;
    Axis outer = along_lines ? side : AXIS_DEPTH;
    Axis inner = along_lines ? AXIS_DEPTH : side;

    int words[2] = {product->extent[outer], product->extent[inner]};
    words[along_lines] = (words[along_lines] + 1) / 2;
    PlanBuffer buffer = layout_padded(TYPE_F32, words, 1, 0);
    size_t line = buffer.tensor.stride[0];
    plan->buffers[plan->buffer_count] = buffer;

    Operand operands[] = {
        [OPERAND_SOURCE] = {operand->buffer,
                            TYPE_F32,
                            operand->offset,
                            {operand->stride[outer], 1}},
        [OPERAND_COPY] = {plan->buffer_count, TYPE_F32, 0, {line, 1}, .is_written = true}};
    plan->kernels[plan->kernel_count++] =
        (Kernel){.kind = along_lines ? KERNEL_PAIR_LANES : KERNEL_PAIR_LINES,
                 .type = TYPE_F32,
                 .extent = {product->extent[outer], product->extent[inner], 1},
                 .rows_axis = product->rows_axis == outer   ? AXIS_OUTER
                              : product->rows_axis == inner ? AXIS_INNER
                                                            : AXIS_NONE,
                 .operands = ARENA_COPY(arena, Operand, operands, COUNT_OF(operands)),
                 .operand_count = COUNT_OF(operands)};

    *operand = (Operand){.buffer = plan->buffer_count++, .type = TYPE_F32};
    operand->stride[outer] = line;
    operand->stride[inner] = 1;
}

void pair_products(Arena *arena, Plan *plan)
{
    Plan plain = *plan;
    plan->kernels = ARENA_ARRAY(arena, Kernel, 3 * (size_t)plain.kernel_count);
    plan->kernel_count = 0;
    plan->buffers =
        ARENA_ARRAY(arena, PlanBuffer, plain.buffer_count + 2 * (size_t)plain.kernel_count);
    memcpy(plan->buffers, plain.buffers, plain.buffer_count * sizeof(PlanBuffer));

    for (Kernel *kernel = plain.kernels; kernel < plain.kernels + plain.kernel_count; kernel++) {
        if (is_worth_pairing(kernel)) {
            pack(arena, plan, kernel, &kernel->operands[OPERAND_FACTOR], AXIS_OUTER);
            pack(arena, plan, kernel, &kernel->operands[OPERAND_VECTOR], AXIS_INNER);
            kernel->kind = KERNEL_PAIRED_PRODUCT;
        }
        plan->kernels[plan->kernel_count++] = *kernel;
    }
}
