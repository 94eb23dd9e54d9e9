/* Writes a kernel's instructions as IR, hoisting each out of the loops in which it is invariant. */
#ifndef NETC_JIT_BODY_H
#define NETC_JIT_BODY_H

#include "core/jit/ir.h"

typedef enum { ONCE_A_CALL, ONCE_A_LINE, ONCE_A_VECTOR } LoopLevel;

typedef struct {
    const Ir *ir;
    LoopLevel *levels;
    IrValue *values;
    int constant_count; /* the values that stay in registers from start to end */
    int vector_size;    /* how many instructions run for each vector */
} LoopBody;

/* Also emits the instructions that run once a call. */
LoopBody body_start(const Ir *ir);

/* `sum` is the reduction's result at that point, if the kernel has one. */
void body_emit(const LoopBody *body, LoopLevel level, LoopPoint point, IrValue sum);

#endif
