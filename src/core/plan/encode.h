/* Turns each kernel's instructions into the interpreter's bytecode. */
#ifndef NETC_PLAN_ENCODE_H
#define NETC_PLAN_ENCODE_H

#include "base/arena.h"
#include "runtime/plan.h"

/* Only a plan that `trains` fuses multiplications with additions.  Preprocessing and predictions
 * round after each, as the exported models do. */
void encode_kernels(Arena *arena, Plan *plan, bool trains);

#endif
