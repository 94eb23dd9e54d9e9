/* Rounds a layer's weights to 8 bits, and fits its sums into the narrow range. */
#ifndef NETC_INTEGER_DENSE_H
#define NETC_INTEGER_DENSE_H

#include "core/integer/assembly.h"

/* Some weighted sums over the same inputs. */
typedef struct {
    Scalars sums, inputs;
    double *weights; /* sum after sum */
    double *biases;
    Placed *places; /* of the inputs, in one block; the caller fills it */
    const char *label;
} LinearMap;

/* Needs: sums for which `scalar_is_layer` holds.  Inputs that no sum weighs are left out. */
LinearMap linear_map_of(Arena *arena, Scalars sums, const char *label);

/* The largest size of a weight on that input. */
double linear_map_reach(const LinearMap *map, size_t input);

/* The most that each of its inputs should be, so that sums need not give up bits of weights. */
int64_t linear_map_input_limit(const LinearMap *map);

/* All the sums in one coding, with `margin` times their measured range to spare at each end. */
void dense_place(Assembly *assembly, const LinearMap *map, double margin, Placed *results);

/* What is above 0 of each sum, in a scale of its own.  `reaches` has the next layer's for each.
 * The scales are coarse enough that one count can add half of `*grain` to that layer's sums, and
 * `*grain` is then raised to the most that it can add. */
void dense_place_rectified(Assembly *assembly, const LinearMap *map, const double *reaches,
                           double *grain, int block, Placed *results);

#endif
