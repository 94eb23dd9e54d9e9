/* Finds the largest eigenvalues of a symmetric matrix, and their vectors.
 *
 * The matrix is made tridiagonal once.  Each value then costs a bisection and each vector an
 * inverse iteration, so asking for a few is much cheaper than finding all. */
#ifndef NETC_STAGES_EIGEN_H
#define NETC_STAGES_EIGEN_H

#include "base/arena.h"

typedef struct Spectrum Spectrum;

/* `matrix` is `size` rows of `size`, of which the lower triangle is read and then used as storage.
 * Needs: eigenvalues between -1 and 1; dividing a covariance by its trace sees to that. */
Spectrum *spectrum_new(Arena *arena, double *matrix, int size);

/* The eigenvalue with `rank` others above it. */
double spectrum_value(const Spectrum *spectrum, int rank);

/* Orthonormal vectors, one after another, for the `count` largest values. */
double *spectrum_vectors(const Spectrum *spectrum, const double *values, int count);

#endif
