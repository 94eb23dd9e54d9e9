/* Turns float32 products into bfloat16 ones. */
#ifndef NETC_PLAN_PAIRING_H
#define NETC_PLAN_PAIRING_H

#include "base/arena.h"
#include "runtime/plan.h"

/* Puts before each large product two kernels that round its operands and pack them in pairs along
 * the depth, and has it read those.  Needs: a plan that is not yet scheduled. */
void pair_products(Arena *arena, Plan *plan);

#endif
