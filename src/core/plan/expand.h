/* Replaces each function from libm in float32 kernels with arithmetic that vectorises. */
#ifndef NETC_PLAN_EXPAND_H
#define NETC_PLAN_EXPAND_H

#include "base/arena.h"
#include "runtime/plan.h"

void expand_kernels(Arena *arena, Plan *plan);

#endif
