/* Traces a function of one integer as straight pieces, whatever operations it is made of. */
#ifndef NETC_INTEGER_TRACE_H
#define NETC_INTEGER_TRACE_H

#include <math.h>
#include <stdint.h>

#include "core/integer/scalars.h"

/* How integers stand for numbers: n for `n / scale + offset`. */
typedef struct {
    double scale, offset;
    int64_t low, high; /* the integers that occur, or else those beyond which they saturate */
    bool saturates;
    bool may_be_missing;
} Coding;

static inline double coding_value(const Coding *coding, int64_t n)
{
    return (double)n / coding->scale + coding->offset;
}

/* A scalar as a function of one that decides it. */
typedef struct {
    ScalarNode *result, *root;
    Scalars steps; /* those after the root, in order */
    Coding coding; /* of the root */
} Unary;

Unary unary_of(Arena *arena, ScalarNode *result, ScalarNode *root, Coding coding);

/* Its value where the root's is `x`. */
double unary_at(const Unary *f, double x);

/* The least count of integers after which it repeats, as a calendar does; or 0. */
int64_t unary_period(const Unary *f);

/* The count of integers to a whole number if it ignores fractions, as a weekday ignores the time of
 * day; or else 1.  Needs: its period. */
int64_t unary_tread(const Unary *f, int64_t period);

typedef struct {
    double least, most;             /* values are held between these */
    double error;                   /* that is allowed at `centre` */
    double centre, growth;          /* it grows by `growth` times the distance from there */
    double usual_least, usual_most; /* beyond these, where no measured row goes, it is larger */
} Tolerance;

static inline double tolerated(const Tolerance *it, double y)
{
    enum { UNUSUAL = 8 };
    double error = it->error + it->growth * fabs(y - it->centre);
    return y < it->usual_least || y > it->usual_most ? UNUSUAL * error : error;
}

typedef struct {
    int64_t x;
    double y; /* may be NaN */
} TracePoint;

typedef LIST(TracePoint) Trace;

/* Few knots, between which straight lines are within the tolerance, and beyond which it is flat.
 * Every jump lies between two neighbouring integers.  Empty if it would take too many. */
Trace unary_trace(Arena *arena, const Unary *f, const Tolerance *tolerance);

#endif
