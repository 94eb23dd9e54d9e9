#include "base/vectors.h"

#include <math.h>

#include "runtime/clones.h"

/* Several sums at once, since each addition would wait for the one before. */
FOR_EACH_PROCESSOR static double dot(const double *a, const double *b, size_t count)
{
    enum { LANES = 32 };
    double sum = 0;
    size_t done = 0;
    if (count >= 2 * (size_t)LANES) {
        double sums[LANES] = {0};
        for (; done + LANES <= count; done += LANES) {
#pragma GCC unroll 32
            for (size_t i = 0; i < LANES; i++)
                sums[i] += a[done + i] * b[done + i];
        }
#pragma omp simd reduction(+ : sum)
        for (size_t i = 0; i < LANES; i++)
            sum += sums[i];
    }
    for (size_t i = done; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

FOR_EACH_PROCESSOR static void add(double *to, double factor, const double *from, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        to[i] += factor * from[i];
}

/* Clang 14 gives other files no symbol to call a cloned function by. */
double vector_dot(const double *a, const double *b, size_t count)
{
    return dot(a, b, count);
}

void vector_add(double *to, double factor, const double *from, size_t count)
{
    add(to, factor, from, count);
}

void vector_scale(double *x, double factor, size_t count)
{
#pragma omp simd
    for (size_t i = 0; i < count; i++)
        x[i] *= factor;
}

void cholesky_factor(double *matrix, size_t size, double least)
{
    for (size_t i = 0; i < size; i++) {
        double *line = matrix + i * size;
        for (size_t j = 0; j < i; j++)
            line[j] = (line[j] - dot(line, matrix + j * size, j)) / matrix[j * size + j];
        line[i] = sqrt(fmax(line[i] - dot(line, line, i), least));
    }
}

void cholesky_solve(const double *factor, size_t size, double *x)
{
    for (size_t i = 0; i < size; i++)
        x[i] = (x[i] - dot(factor + i * size, x, i)) / factor[i * size + i];
    for (size_t i = size; i-- > 0;) {
        x[i] /= factor[i * size + i];
        add(x, -x[i], factor + i * size, i);
    }
}
