/* Finds the least and greatest values that some activations let through. */
#ifndef NETC_STAGES_BOUNDS_H
#define NETC_STAGES_BOUNDS_H

#include "language/stages/call.h"

typedef struct {
    double least, most; /* infinite where there is no bound */
    Span span;          /* of the last activation */
} Bounds;

/* The bounds after `layers`.  Only the activations at their end set any, as far back as one that
 * has trained values. */
Bounds bounds_after(Arena *arena, const Pipeline *layers);

#endif
