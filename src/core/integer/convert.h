/* Turns a graph into an integer program, guided by the ranges that it takes on some rows. */
#ifndef NETC_INTEGER_CONVERT_H
#define NETC_INTEGER_CONVERT_H

#include "core/graph/graph.h"
#include "core/integer/program.h"

/* One unit of the graph's inputs, which are counted together. */
typedef struct {
    double scale;            /* its integer is its value times this */
    double minimum, maximum; /* it saturates once it is as far outside these as they are apart */
    bool is_bounded;         /* or else it is never outside them at all */
} IntegerInput;

/* The positions of some results, each of which is never below the one before. */
typedef LIST(int) RisingResults;

typedef struct {
    /* Its inputs are float64, and any unit may be NaN.  Its first output has the results.
     * Any others are flags, of one unit that is 0 or above. */
    const Graph *graph;
    const IntegerInput *inputs;
    const double *output_scales; /* for each result; 0 leaves it to be a suitable power of ten */
    const double *rows;          /* of inputs, one after another, in no order */
    size_t row_count;
    const char *const *labels; /* by node, for the steps' names */
    int64_t limit; /* if above 0, the results get the finest scales that keep them within this */
    LIST(RisingResults) orders; /* that rounding must not upset; no result is in two */
} Conversion;

typedef struct {
    const Node *node;
    const char *reason; /* a phrase that follows "it", such as "has too many steps" */
} Obstacle;

/* NULL if something stands in the way.  The program's ports have the scales, and its flags count
 * from 0. */
IntegerProgram *integer_convert(Arena *arena, const Conversion *job, Obstacle *obstacle);

/* The largest power of ten that keeps values of that size, and half as much again, in an int32_t.
 */
double largest_decimal_scale(double size);

#endif
