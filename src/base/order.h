/* Order statistics: sorts numbers, and finds their quantiles. */
#ifndef NETC_BASE_ORDER_H
#define NETC_BASE_ORDER_H

#include <stddef.h>

/* Of two doubles, for `qsort` and `bsearch`. */
int compare_numbers(const void *left, const void *right);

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
