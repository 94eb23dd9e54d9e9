/* The scalar operations that graphs and plans are made of. */
#ifndef NETC_RUNTIME_OP_H
#define NETC_RUNTIME_OP_H

#include <stdbool.h>

typedef enum {
#define NETC_OP(id, ...) OP_##id,
#include "runtime/ops.def"
#undef NETC_OP
} Op;

typedef struct {
    const char *name;
    int arity;
} OpInfo;

extern const OpInfo op_info[];

/* Whether it takes a processor about one instruction, and a quick one. */
static inline bool op_is_cheap(Op op)
{
    return op != OP_DIV && op != OP_SQRT && op <= OP_SELECT;
}

/* Whether it is a function from libm, which float32 has as a polynomial. */
static inline bool op_is_elementary(Op op)
{
    return op >= OP_EXP && op <= OP_ERF;
}

/* The operation's value in double precision.  Arguments beyond its arity are ignored. */
double op_evaluate(Op op, double a, double b, double c);

#endif
