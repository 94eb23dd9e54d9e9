/* A kernel's instructions as IR, each in the outermost loop in which its value is constant. */
#ifndef NETC_JIT_BODY_H
#define NETC_JIT_BODY_H

#include "core/jit/ir.h"

typedef enum { ONCE_A_CALL, ONCE_A_LINE, ONCE_A_VECTOR } Frequency;

typedef struct {
    const Ir *ir;
    Frequency *frequencies;
    Value *values;
    int constant_count; /* the values that stay in registers from start to end */
    int vector_size;    /* how many instructions run for each vector */
} Body;

/* Also emits the instructions that run once a call. */
Body body_start(const Ir *ir);

/* `head` is the sum at that point, if the kernel has one. */
void body_emit(const Body *body, Frequency frequency, Point point, Value head);

#endif
