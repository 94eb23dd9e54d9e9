/* Arithmetic on arrays of doubles, for the little linear algebra that is no part of a graph. */
#ifndef NETC_BASE_VECTORS_H
#define NETC_BASE_VECTORS_H

#include <stddef.h>

double vector_dot(const double *a, const double *b, size_t count);

/* to += factor * from.  The two must not overlap. */
void vector_add(double *to, double factor, const double *from, size_t count);

void vector_scale(double *x, double factor, size_t count);

/* Replaces the lower triangle of a positive definite matrix, `size` rows of `size`, by its Cholesky
 * factor.  A pivot that rounding takes below `least` is raised to that. */
void cholesky_factor(double *matrix, size_t size, double least);

/* Multiplies `x` by the inverse of the matrix that has that factor. */
void cholesky_solve(const double *factor, size_t size, double *x);

#endif
