#include "language/stages/eigen.h"

#include <float.h>
#include <math.h>

#include "base/random.h"
#include "base/vectors.h"

enum { BISECTIONS = 64, INVERSE_ITERATIONS = 3 };

struct Spectrum {
    Arena *arena;
    int size;
    const double *reflectors;  /* row i starts with a unit vector of i entries, or with zeros */
    double *diagonal, *beside; /* beside[i] joins i - 1 and i */
};

/* Turns `row` into the unit normal of a mirror that takes it to its last axis, and returns where
 * on that axis it lands. */
static double make_reflector(double *row, int count)
{
    double length = sqrt(vector_dot(row, row, count));
    double image = -copysign(length, row[count - 1]);
    row[count - 1] -= image;
    bool negligible = length < DBL_EPSILON * DBL_EPSILON;
    vector_scale(row, negligible ? 0 : 1 / sqrt(vector_dot(row, row, count)), count);
    return image;
}

/* Mirrors the first `count` rows and columns in the plane whose normal is `v`. */
static void reflect_both_sides(double *matrix, size_t size, const double *v, double *w, int count)
{
    for (int i = 0; i < count; i++) {
        const double *row = matrix + i * size;
        w[i] = vector_dot(row, v, i + 1);
        vector_add(w, v[i], row, i);
    }
    vector_add(w, -vector_dot(w, v, count), v, count);
    for (int i = 0; i < count; i++) {
        vector_add(matrix + i * size, -2 * v[i], w, i + 1);
        vector_add(matrix + i * size, -2 * w[i], v, i + 1);
    }
}

Spectrum *spectrum_new(Arena *arena, double *matrix, int size)
{
    Spectrum *spectrum = ARENA_NEW(arena, Spectrum);
    *spectrum = (Spectrum){arena, size, matrix, ARENA_ARRAY(arena, double, size),
                           ARENA_ARRAY(arena, double, size + 1)};
    double *scratch = ARENA_ARRAY(arena, double, size);
    for (int i = size - 1; i > 0; i--) {
        double *row = matrix + (size_t)i * size;
        spectrum->diagonal[i] = row[i];
        spectrum->beside[i] = make_reflector(row, i);
        reflect_both_sides(matrix, size, row, scratch, i);
    }
    spectrum->diagonal[0] = matrix[0];
    return spectrum;
}

/* By Sturm: as many as there are positive pivots once `limit` is taken off the diagonal. */
static int count_above(const Spectrum *spectrum, double limit)
{
    int count = 0;
    double pivot = 1;
    for (int i = 0; i < spectrum->size; i++) {
        pivot = spectrum->diagonal[i] - limit - spectrum->beside[i] * spectrum->beside[i] / pivot;
        pivot = fabs(pivot) < DBL_MIN ? -DBL_MIN : pivot;
        count += pivot > 0;
    }
    return count;
}

double spectrum_value(const Spectrum *spectrum, int rank)
{
    double value = 0;
    for (int i = 0; i < BISECTIONS; i++)
        value += ldexp(count_above(spectrum, value) > rank ? 1 : -1, -i);
    return value;
}

/* A row of the tridiagonal system: three coefficients from its pivot on, and its right side. */
typedef struct {
    double terms[3], right;
} Equation;

/* Replaces `x` by the solution of (T - shift) y = x.  The system is all but singular on purpose. */
static void solve_shifted(const Spectrum *spectrum, double shift, double *x, Equation *upper)
{
    const double *beside = spectrum->beside;
    int size = spectrum->size;
    Equation carried = {{spectrum->diagonal[0] - shift, beside[1]}, x[0]};
    for (int i = 0; i < size; i++) {
        Equation next = {0};
        if (i + 1 < size)
            next = (Equation){{beside[i + 1], spectrum->diagonal[i + 1] - shift, beside[i + 2]},
                              x[i + 1]};
        bool swap = fabs(next.terms[0]) > fabs(carried.terms[0]);
        Equation pivot = swap ? next : carried;
        Equation other = swap ? carried : next;
        if (fabs(pivot.terms[0]) < DBL_EPSILON)
            pivot.terms[0] = copysign(DBL_EPSILON, pivot.terms[0]);
        double factor = other.terms[0] / pivot.terms[0];
        carried = (Equation){
            {other.terms[1] - factor * pivot.terms[1], other.terms[2] - factor * pivot.terms[2]},
            other.right - factor * pivot.right};
        upper[i] = pivot;
    }
    for (int i = size - 1; i >= 0; i--) {
        x[i] = upper[i].right;
        for (int k = 1; k < 3 && i + k < size; k++)
            x[i] -= upper[i].terms[k] * x[i + k];
        x[i] /= upper[i].terms[0];
    }
}

/* Keeping clear of the earlier vectors is what tells those of equal values apart. */
static void orthonormalize(double *x, const double *earlier, int count, int size)
{
    for (int pass = 0; pass < 2; pass++)
        for (const double *other = earlier; other < earlier + (size_t)count * size; other += size)
            vector_add(x, -vector_dot(x, other, size), other, size);
    vector_scale(x, 1 / sqrt(vector_dot(x, x, size)), size);
}

double *spectrum_vectors(const Spectrum *spectrum, const double *values, int count)
{
    int size = spectrum->size;
    double *vectors = ARENA_ARRAY(spectrum->arena, double, (size_t)count *size);
    Equation *upper = ARENA_ARRAY(spectrum->arena, Equation, size);
    Random random = random_stream(0, "eigenvectors");
    for (int k = 0; k < count; k++) {
        double *x = vectors + (size_t)k * size;
        for (int i = 0; i < size; i++)
            x[i] = random_uniform(&random) - 0.5;
        for (int round = 0; round < INVERSE_ITERATIONS; round++) {
            solve_shifted(spectrum, values[k], x, upper);
            orthonormalize(x, vectors, k, size);
        }
    }
    for (int i = 1; i < size; i++) {
        const double *normal = spectrum->reflectors + (size_t)i * size;
        for (double *x = vectors; x < vectors + (size_t)count * size; x += size)
            vector_add(x, -2 * vector_dot(x, normal, i), normal, i);
    }
    return vectors;
}
