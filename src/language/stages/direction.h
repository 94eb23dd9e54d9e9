/* Tells from a formula's form whether it rises with its input. */
#ifndef NETC_STAGES_DIRECTION_H
#define NETC_STAGES_DIRECTION_H

#include "language/stages/call.h"

/* The first of these stages that is a function which may fall somewhere, or NULL.  With
 * `inverted`, it is their inverses that count. */
const Call *first_that_may_fall(Arena *arena, const Pipeline *stages, bool inverted);

#endif
