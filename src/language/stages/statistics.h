/* Summaries of a stage's input on the training rows, unit by unit.  All skip missing values. */
#ifndef NETC_STAGES_STATISTICS_H
#define NETC_STAGES_STATISTICS_H

#include "language/stages/fit.h"

/* All zeros for a unit with no values.  A constant unit's `sd` is exactly 0. */
typedef struct {
    size_t count;
    double mean, sd; /* the population's */
    double minimum, maximum;
} Moments;

const Moments *fit_moments(Fit *fit);

/* The same, also stored as the tensors "mean" and "sd".  The caller checks that they are finite. */
const Moments *fit_store_moments(Fit *fit);

/* Each unit's distinct values in rising order.  For a category, they are all of its codes. */
typedef struct {
    int count;
    double *values;
    size_t *rows; /* how many have each value */
    size_t missing_rows;
} Tally;

const Tally *fit_tallies(Fit *fit);

/* Summarises the values of one unit, of which there is at least one, and may reorder them. */
typedef void Summarize(double *values, size_t count, const Tensor *tensors[], int unit);

/* Call `summarize` for each unit that has a value, on several threads. */
void fit_summaries(Fit *fit, Summarize *summarize, const Tensor *tensors[]);

#endif
