/* Writes one kernel of a plan as loops and statements. */
#ifndef NETC_C_KERNEL_H
#define NETC_C_KERNEL_H

#include "tools/export/c/tables.h"

/* The functions of templates/functions.in, which loops over floats call in place of libm's. */
static const Op c_written_out[] = {OP_EXP, OP_SIN, OP_TANH};

/* What the kernels that have been written leave for later ones, and for the file. */
typedef struct {
    Arena *arena;
    const CPlan *plan;
    bool *holds_numbers; /* for each buffer: not booleans alone */
    bool needs_function[COUNT_OF(c_written_out)];
    bool needs_position[C_DOUBLE + 1]; /* the helper of that name, by type */
} CKernels;

typedef struct {
    Text text;
    int count;
} CLines;

/* The body of a function for the kernel at `index`.  `arrays` says what each operand is called
 * there.  Needs: the plan's order. */
CLines c_kernel_body(CKernels *kernels, int index, const CArray *arrays);

#endif
