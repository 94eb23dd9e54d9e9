/* Finds the trees of runtime/fused.def among a kernel's instructions. */
#ifndef NETC_PLAN_PATTERNS_H
#define NETC_PLAN_PATTERNS_H

#include "runtime/bytecode.h"

typedef struct {
    Opcode code;
    int arity;
    int args[MOST_STEP_ARGS]; /* instructions */
} StepChoice;

/* The step that gives an instruction's value.  With `exact`, it rounds after each operation. */
StepChoice choose_step(const Kernel *kernel, int index, bool exact);

#endif
