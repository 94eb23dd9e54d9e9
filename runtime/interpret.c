/* Runs a kernel's bytecode a tile at a time, so that the cost of deciding what to do is spread over
 * some hundreds of elements.  The innermost loops have a constant length, that of a vector. */
#include "runtime/interpret.h"

#include <string.h>
#include <tgmath.h>

#include "runtime/bytecode.h"
#include "runtime/clones.h"
#include "runtime/counts.h"
#include "runtime/float_bits.h"
#include "runtime/unroll.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* A loop that is copied for each operation.  With a sanitizer's checks in every copy, the file
 * would take minutes to compile. */
#ifdef __SANITIZE_ADDRESS__
#define SPECIALISED static __attribute__((noinline))
#else
#define SPECIALISED ALWAYS_INLINE
#endif

/* Its iterations must be independent. */
#define FOR_EACH_LANE(lane, lanes) _Pragma("omp simd") for (int lane = 0; lane < (lanes); lane++)

/* The most vectors of a line that are handled as straight code. */
enum { LINE_VECTORS = 4 };

typedef struct {
    int outer, inner; /* its corner */
    int height, width;
    int depth;
} Tile;

/* A call under way. */
typedef struct {
    const Kernel *kernel;
    const KernelCall *call;
    Tile tile;
    void **bases; /* see `TilePlace` */
} CallFrame;

/* The element of an operand at the tile's corner. */
ALWAYS_INLINE size_t corner_of(const Operand *operand, Tile tile)
{
    return (size_t)tile.outer * operand->stride[AXIS_OUTER] +
           (size_t)tile.inner * operand->stride[AXIS_INNER];
}

ALWAYS_INLINE void move_bases(const CallFrame *frame)
{
    for (int k = 0; k < frame->kernel->operand_count; k++) {
        const Operand *operand = &frame->kernel->operands[k];
        if (operand->buffer != NO_BUFFER)
            frame->bases[BASE_OPERANDS + k] =
                (char *)frame->call->operands[k] +
                corner_of(operand, frame->tile) * element_size(operand->type);
    }
}

/* Once inlined, with `op` a constant, this is one operation. */
ALWAYS_INLINE float formula_map(const void *code, Op op, float a, float b, float c)
{
    (void)code;
    switch (op) {
#define NETC_OP(id, name, arity, value) \
    case OP_##id:                       \
        return (float)(value);
#include "runtime/ops.def"
#undef NETC_OP
    }
    return NAN;
}

#define Formula const void
#define Real32 float
#define FORMULA ALWAYS_INLINE
#define formula_number(code, number) ((void)(code), (float)(number))
#include "runtime/elementary.inc"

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

static size_t bases_size(const Kernel *kernel)
{
    return (size_t)round_up((BASE_OPERANDS + kernel->operand_count) * (int)sizeof(void *),
                            CACHE_LINE);
}

size_t interpret_workspace_size(const Kernel *kernel)
{
    return bases_size(kernel) + (size_t)kernel->bytecode->workspace * element_size(kernel->type);
}

/* Everything that a call covers, in whole vectors. */
static Tile whole_range(const Kernel *kernel, const KernelCall *call)
{
    int extent[3];
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
        extent[axis] = axis == kernel->split_axis  ? call->end - call->begin
                       : axis == kernel->rows_axis ? call->rows
                                                   : kernel->extent[axis];
    return (Tile){.outer = kernel->split_axis == AXIS_OUTER ? call->begin : 0,
                  .inner = kernel->split_axis == AXIS_INNER ? call->begin : 0,
                  .height = extent[AXIS_OUTER],
                  .width = kernel_lanes(kernel) == 1 ? 1 : round_up(extent[AXIS_INNER], PLAN_LANES),
                  .depth = extent[AXIS_DEPTH]};
}

void interpret(const Kernel *kernel, const KernelCall *call, void *workspace)
{
    CallFrame frame = {kernel, call, whole_range(kernel, call), workspace};
    frame.bases[BASE_WORKSPACE] = (char *)workspace + bases_size(kernel);
    frame.bases[BASE_NUMBERS] = kernel->bytecode->numbers;
    (kernel->type == TYPE_F32 ? run_kernel_f32 : run_kernel_f64)(&frame);
}
