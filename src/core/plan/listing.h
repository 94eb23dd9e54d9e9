/* Prints a plan, for people and for golden tests. */
#ifndef NETC_PLAN_LISTING_H
#define NETC_PLAN_LISTING_H

#include "base/arena.h"
#include "runtime/plan.h"

const char *plan_listing(Arena *arena, const Plan *plan);

#endif
