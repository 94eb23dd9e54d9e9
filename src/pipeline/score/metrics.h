/* One target's answers and actual values in, its scores out. */
#ifndef NETC_SCORE_METRICS_H
#define NETC_SCORE_METRICS_H

#include "pipeline/model/model.h"

typedef struct {
    const char *name; /* such as "rmse" */
    double value;     /* NaN where the rows leave it undefined */
} Metric;

typedef struct {
    LIST(Metric) metrics;    /* the headline one first */
    const size_t *confusion; /* of classes: a row for each actual class, a column for each chosen */
} Metrics;

/* NaN if there is none of that name. */
double metrics_find(const Metrics *metrics, const char *name);

typedef struct Meter Meter;

Meter *meter_new(Arena *arena, const Target *target);

/* `answers` starts at the target's own.  `actual` is a number or the position of a class: -1 for
 * one that training never saw, which counts as a mistake. */
void meter_add(Meter *meter, const double *answers, double actual);

/* What a row adds to the squared error or to the log loss. */
double row_loss(const Target *target, const double *answers, double actual);

Metrics meter_read(Meter *meter);

/* The one by which models are compared, lower being better: `log_loss` or `rmse`. */
Metric metrics_error(const Metrics *metrics);

/* Its name in a sentence. */
const char *error_words(const Target *target);

#endif
