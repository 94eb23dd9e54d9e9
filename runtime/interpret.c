/* Runs a kernel a tile at a time: first the reduction, then each instruction over the whole tile,
 * so that the cost of deciding what to do is spread over some hundreds of elements. */
#include "runtime/interpret.h"

#include <string.h>
#include <tgmath.h>

#include "runtime/clones.h"
#include "runtime/counts.h"
#include "runtime/float_bits.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum { PRODUCT_HEIGHT = 6, TILE_WIDTH = 4 * PLAN_LANES, TILE_SIZE = PRODUCT_HEIGHT * TILE_WIDTH };

/* A rectangle of the outer and inner axes.  Its values lie in a slot, line after line. */
typedef struct {
    const Kernel *kernel;
    const KernelCall *call;
    int outer, inner;
    int height, width;
    int depth;
} Tile;

/* The element of an operand at the start of a line of the tile. */
static size_t line_start(const Tile *tile, const Operand *operand, int line)
{
    return (size_t)(tile->outer + line) * operand->stride[AXIS_OUTER] +
           (size_t)tile->inner * operand->stride[AXIS_INNER];
}

static size_t table_entry(const Operand *table, double index)
{
    double clamped = index > 0 ? (index < table->entries ? index : table->entries - 1) : 0;
    return (size_t)(int)clamped * table->stride[AXIS_DEPTH];
}

#define real float
#define TYPED(name) name##_f32
#include "runtime/instructions.inc"
#undef real
#undef TYPED

#define real double
#define TYPED(name) name##_f64
#include "runtime/instructions.inc"
#undef real
#undef TYPED

size_t interpret_workspace_size(const Kernel *kernel)
{
    return (size_t)kernel->slot_count * TILE_SIZE * element_size(kernel->type);
}

/* Everything that a call covers. */
static Tile whole_range(const Kernel *kernel, const KernelCall *call)
{
    int begin[3] = {0};
    int end[3];
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
        end[axis] = axis == kernel->rows_axis ? call->rows : kernel->extent[axis];
    begin[kernel->split_axis] = call->begin;
    end[kernel->split_axis] = call->end;
    return (Tile){.kernel = kernel,
                  .call = call,
                  .outer = begin[AXIS_OUTER],
                  .inner = begin[AXIS_INNER],
                  .height = end[AXIS_OUTER] - begin[AXIS_OUTER],
                  .width = end[AXIS_INNER] - begin[AXIS_INNER],
                  .depth = end[AXIS_DEPTH]};
}

void interpret(const Kernel *kernel, const KernelCall *call, void *workspace)
{
    bool single = kernel->type == TYPE_F32;
    Tile whole = whole_range(kernel, call);
    if (kernel->kind == KERNEL_SCATTER) {
        (single ? scatter_f32 : scatter_f64)(&whole);
        return;
    }
    if (kernel->kind == KERNEL_TRANSPOSE) {
        (single ? transpose_f32 : transpose_f64)(&whole);
        return;
    }

    if (kernel->extent[AXIS_INNER] > 1)
        whole.width = round_up(whole.width, PLAN_LANES);
    int widest = kernel->kind == KERNEL_PRODUCT && whole.height > 1 ? TILE_WIDTH : TILE_SIZE;
    Tile tile = whole;
    for (int column = 0; column < whole.width; column += widest) {
        tile.inner = whole.inner + column;
        tile.width = SMALLER(whole.width - column, widest);
        for (int line = 0; line < whole.height; line += tile.height) {
            tile.outer = whole.outer + line;
            tile.height = SMALLER(whole.height - line, TILE_SIZE / tile.width);
            (single ? run_tile_f32 : run_tile_f64)(&tile, workspace);
        }
    }
}
