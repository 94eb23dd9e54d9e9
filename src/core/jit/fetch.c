#include "core/jit/fetch.h"

#include "runtime/counts.h"

/* An operand of this many elements is past the first cache, and may be in another core's.  One of
 * the larger number, with its neighbours, is past the second. */
enum { FAR = 16 * 1024, VERY_FAR = 128 * 1024 };

static long size_along(const Kernel *kernel, Axis a, Axis b)
{
    return kernel_is_product(kernel) ? (long)kernel->extent[a] * kernel->extent[b] : 0;
}

/* The tiles of one column take turns at the cache lines of the next.  If the columns are rows of
 * data, the next has not been computed yet. */
IrValue fetch_choose_upcoming(const Ir *ir, LoopPoint corner, int height, int vectors)
{
    if (size_along(ir->kernel, AXIS_INNER, AXIS_DEPTH) < FAR || ir->kernel->rows_axis == AXIS_INNER)
        return NULL;
    int width = vectors * ir->lanes;
    IrValue turn = LLVMBuildUDiv(ir->builder, corner.at[AXIS_OUTER], ir_index(ir, height), "");
    IrValue along = LLVMBuildURem(ir->builder, ir_multiply(ir, turn, CACHE_LINE_FLOATS),
                                  ir_index(ir, width), "");
    return ir_offset(ir, ir_address(ir, OPERAND_VECTOR, corner), ir_add(ir, along, width));
}

void fetch_along_depth(const Ir *ir, LoopPoint point, int height, IrValue upcoming)
{
    const Operand *operands = ir->kernel->operands;
    if (size_along(ir->kernel, AXIS_OUTER, AXIS_DEPTH) >= FAR &&
        operands[OPERAND_FACTOR].stride[AXIS_OUTER] == 1) {
        point.plus[AXIS_OUTER] = height + CACHE_LINE_FLOATS;
        ir_prefetch(ir, ir_address(ir, OPERAND_FACTOR, point), false);
    }
    if (upcoming) {
        size_t stride = operands[OPERAND_VECTOR].stride[AXIS_DEPTH];
        ir_prefetch(ir, ir_offset(ir, upcoming, ir_multiply(ir, point.at[AXIS_DEPTH], stride)),
                    false);
    }
}

/* Each request takes time.  Updated weights are both loaded and stored, and one is enough. */
static bool is_worth_fetching(const Kernel *kernel, const Operand *operand)
{
    long size = size_along(kernel, AXIS_OUTER, AXIS_INNER);
    return operand->buffer != NO_BUFFER && operand->stride[AXIS_OUTER] &&
           operand->stride[AXIS_INNER] && operand->is_written == (size < VERY_FAR);
}

bool fetch_serves_instructions(const Kernel *kernel)
{
    return size_along(kernel, AXIS_OUTER, AXIS_INNER) >= FAR;
}

void fetch_for_instructions(const Ir *ir, LoopPoint start, int vectors)
{
    const Kernel *kernel = ir->kernel;
    for (int k = 0; k < kernel->operand_count; k++) {
        LoopPoint point = start;
        for (; point.plus[AXIS_INNER] < vectors * ir->lanes &&
               is_worth_fetching(kernel, &kernel->operands[k]);
             point.plus[AXIS_INNER] += CACHE_LINE_FLOATS)
            ir_prefetch(ir, ir_address(ir, k, point), kernel->operands[k].is_written);
    }
}
