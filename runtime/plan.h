/* A plan: the kernels that compute a graph, in order, and the buffers between them.
 *
 * A kernel is a nest of loops.  For each point of its outer and inner axes it may first reduce over
 * a depth axis, and then runs a list of scalar instructions that load, compute and store.
 * Along the inner axis every operand is contiguous or constant, so that is where vectors run. */
#ifndef NETC_RUNTIME_PLAN_H
#define NETC_RUNTIME_PLAN_H

#include <stdbool.h>
#include <stdint.h>

#include "runtime/op.h"
#include "runtime/tensor.h"

/* Buffers are padded so that a kernel may round an inner extent, or both extents of a
 * transposition, up to a multiple of this.  Depth is always exact, so what is computed in the
 * padding never reaches a result. */
enum { PLAN_LANES = 16 };

typedef enum { AXIS_OUTER, AXIS_INNER, AXIS_DEPTH, AXIS_NONE } Axis;

typedef struct {
    Tensor tensor; /* with no data if it lives in the scratch space */
    size_t size;   /* in bytes, padding included */
    size_t offset; /* in bytes, into the scratch space */
} PlanBuffer;

/* An operand with no buffer is a source of random numbers: see `plan_random`. */
enum { NO_BUFFER = -1 };

typedef struct {
    int buffer;
    ElementType type;
    size_t offset;    /* in elements */
    size_t stride[3]; /* in elements, for each axis */
    int entries;      /* along the depth, or along what an index runs over in its place */
    bool is_written;
} Operand;

typedef enum {
    DO_NUMBER,
    DO_REDUCTION, /* the result of the kernel's reduction */
    DO_LOAD,      /* converts from the operand's type */
    DO_LOOKUP,    /* loads entry args[0] of the operand, clamped to its entries */
    DO_RANDOM,
    DO_MAP,
    DO_STORE, /* of args[0]; stores come after all the rest */
} InstructionKind;

typedef struct {
    InstructionKind kind;
    Op op;
    int args[3]; /* earlier instructions */
    int operand;
    double number;
} Instruction;

typedef enum {
    KERNEL_MAP, /* instructions alone */
    /* These have a reduction, and then instructions. */
    KERNEL_PRODUCT, /* sum of VECTOR * FACTOR */
    KERNEL_SUM,     /* sum of VECTOR */
    KERNEL_MAX,     /* largest of VECTOR */
    KERNEL_GATHER,  /* sum of VECTOR[INDEX] * FACTOR */
    /* These, and the two that pack, have no instructions. */
    KERNEL_SCATTER,   /* zeroes TARGET, then adds VECTOR * FACTOR to TARGET[INDEX] */
    KERNEL_TRANSPOSE, /* copies SOURCE, which is contiguous along the outer axis, to COPY */
    /* For bfloat16, which only the JIT runs.  Two neighbours along the depth, each rounded to 16
     * bits, share the place of one float32; an odd one out is paired with 0. */
    KERNEL_PAIR_LINES,     /* packs SOURCE into COPY, pairing along the outer axis */
    KERNEL_PAIR_LANES,     /* the same along the inner axis */
    KERNEL_PAIRED_PRODUCT, /* a product of operands so packed */
} KernelKind;

/* A kind's own operands come first.  FACTOR and INDEX are constant along the inner axis, and
 * VECTOR along the outer. */
enum { OPERAND_VECTOR, OPERAND_FACTOR, OPERAND_INDEX, OPERAND_TARGET };
enum { OPERAND_SOURCE, OPERAND_COPY };

typedef struct Bytecode Bytecode;

typedef struct {
    KernelKind kind;
    ElementType type;
    int extent[3];
    Axis rows_axis;  /* the one whose extent is only an upper bound */
    Axis split_axis; /* a call covers a range of this one, and all of the others */
    int granule;     /* such a range starts at a multiple of this */
    Operand *operands;
    int operand_count;
    Instruction *instructions;
    int instruction_count;
    const Bytecode *bytecode; /* NULL in a portable plan */
} Kernel;

/* Kernels that threads can share with no barrier among them.  In a phase by rows, a block of rows
 * goes through all of them in turn; in any other they are independent of each other. */
typedef struct {
    bool by_rows;
    int first, end;
} Phase;

/* An input or output: some units by the plan's capacity. */
typedef struct {
    int buffer;
    size_t offset; /* in elements */
    Tensor view;   /* with no data */
} PlanPort;

typedef struct {
    int capacity;  /* the most rows in one run */
    int row_block; /* the granule of the kernels that go by rows */
    size_t scratch_size;
    PlanBuffer *buffers;
    Kernel *kernels;
    Phase *phases;
    PlanPort *inputs, *outputs;
    int buffer_count, kernel_count, phase_count, input_count, output_count;
} Plan;

/* A compiled kernel.  `operands` has each one's address, or offset if it is a random source. */
typedef void KernelCode(void *const *operands, int begin, int end, int rows, uint32_t key);

static inline bool kernel_goes_by_rows(const Kernel *kernel)
{
    return kernel->rows_axis == kernel->split_axis;
}

static inline bool kernel_is_product(const Kernel *kernel)
{
    return kernel->kind == KERNEL_PRODUCT || kernel->kind == KERNEL_PAIRED_PRODUCT;
}

static inline bool kernel_needs_jit(const Kernel *kernel)
{
    return kernel->kind >= KERNEL_PAIR_LINES;
}

static inline bool kernel_is_float32(const Kernel *kernel)
{
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].type != TYPE_F32)
            return false;
    return true;
}

static inline int instruction_arity(const Instruction *instruction)
{
    if (instruction->kind == DO_MAP)
        return op_info[instruction->op].arity;
    return instruction->kind == DO_LOOKUP || instruction->kind == DO_STORE;
}

static inline int round_up(int count, int multiple)
{
    return (count + multiple - 1) / multiple * multiple;
}

#define RANDOM_MIX_1 0x2c1b3c6dU
#define RANDOM_MIX_2 0x297a2d39U

/* A number in [0, 1).  The counter is the run's key plus the element's place in a random source,
 * so every engine, and every split among threads, draws the same numbers. */
static inline float plan_random(uint32_t counter)
{
    counter = (counter ^ counter >> 16) * RANDOM_MIX_1;
    counter = (counter ^ counter >> 15) * RANDOM_MIX_2;
    return (float)(int32_t)(counter >> 8) * 0x1p-24F;
}

#endif
