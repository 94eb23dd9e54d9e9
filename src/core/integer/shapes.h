/* Picks the cheapest operation that follows a traced function: a line, a match, a table or a
 * curve. */
#ifndef NETC_INTEGER_SHAPES_H
#define NETC_INTEGER_SHAPES_H

#include "core/integer/assembly.h"

/* A function of a number that has its place already. */
typedef struct {
    Unary f;
    Placed root;
    Tolerance tolerance;
    Trace knots;
    double fill;        /* its value where the root is missing */
    double least, most; /* of its values */
    bool has_gaps;
    bool is_shared; /* many units have this very shape, so that a quick, large table pays */
} TracedShape;

/* How its result is to be coded and stored. */
typedef struct {
    double scale, offset;
    bool is_narrow; /* a gap then becomes 0 */
    int block;
    const char *label;
} Destination;

/* No knots if the function is too irregular. */
TracedShape shape_trace(Arena *arena, Unary f, Placed root, Tolerance tolerance);

Placed shape_place(Assembly *assembly, const TracedShape *shape, Destination to);

/* The sine of `gain * angle + offset`.  Needs: an angle within the narrow range. */
Placed wave_place(Assembly *assembly, Placed angle, double gain, double offset, Destination to);

/* Raise the flag wherever the shape is not 0. */
void shape_check(Assembly *assembly, const TracedShape *shape, int flag, const char *label);

#endif
