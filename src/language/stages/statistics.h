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

/* Move the values that are not NaN to the front, and count them. */
size_t drop_missing(double *values, size_t count);

/* Needs: no NaN. */
void sort_values(double *values, size_t count);

/* Sort, move one of each value to the front, and count those.  Needs: no NaN. */
size_t sort_distinct(double *values, size_t count);

/* The value `share` of the way from the least to the greatest, interpolating between neighbours.
 * Takes linear time, and reorders the values.  Needs: at least one value, and no NaN. */
double select_quantile(double *values, size_t count, double share);

typedef struct {
    double value, weight;
} WeightedValue;

/* Sort those that are not NaN to the front, and count them.  Each weight becomes a running total.
 */
size_t sort_weighted(WeightedValue *items, size_t count);

/* Of values so sorted, the least with that share of the weight at or below it; 0 if there are none.
 */
double weighted_quantile(const WeightedValue *sorted, size_t count, double share);

#endif
