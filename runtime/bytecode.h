/* A kernel's instructions as the interpreter runs them: steps that each cover a tile, which is a
 * rectangle of the outer and inner axes.  A step reads and writes the operands where they lie, so
 * most loads, stores and numbers need no step of their own. */
#ifndef NETC_RUNTIME_BYTECODE_H
#define NETC_RUNTIME_BYTECODE_H

#include "runtime/plan.h"

/* The first codes equal those of `Op`. */
typedef enum {
#define NETC_OP(id, ...) CODE_##id,
#include "runtime/ops.def"
#undef NETC_OP
#define NETC_FUSED(id, ...) CODE_##id,
#include "runtime/fused.def"
#undef NETC_FUSED
    CODE_COPY,
    CODE_REDUCE,
    CODE_LOAD, /* converts an operand, or spreads one of its elements over a vector */
    CODE_LOOKUP,
    CODE_RANDOM,
} Opcode;

/* What a place is in.  Operand k, from the tile's corner on, is BASE_OPERANDS + k. */
enum { BASE_WORKSPACE, BASE_NUMBERS, BASE_OPERANDS };

/* Where a tile of values lies, in elements.  A value that is the same on every line has one line,
 * and one that is the same along a line has one vector in each. */
typedef struct {
    int base, offset;
    int line;  /* from one line to the next, or 0 */
    int along; /* from one vector to the next, or 0 */
} TilePlace;

enum { MOST_STEP_ARGS = 4 };

typedef struct {
    Opcode code;
    int operand;
    TilePlace result, args[MOST_STEP_ARGS];
} BytecodeStep;

struct Bytecode {
    BytecodeStep *steps;
    int step_count;
    int first_repeated; /* the steps before this give the same in every tile, and run once */
    int height, width;  /* of a whole tile */
    void *numbers;      /* a vector of each */
    int workspace;      /* in elements */
};

/* The elements in one of a kernel's vectors. */
static inline int kernel_lanes(const Kernel *kernel)
{
    return kernel->extent[AXIS_INNER] == 1 ? 1 : PLAN_LANES;
}

#endif
