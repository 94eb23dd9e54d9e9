/* Scores a model's answers against actual values.  The definitions are scikit-learn's. */
#ifndef NETC_SCORE_METRICS_H
#define NETC_SCORE_METRICS_H

#include "language/stages/ranking.h"
#include "pipeline/model/model.h"

typedef struct Tallies Tallies;

/* One row of the table of metrics. */
typedef struct {
    const char *name; /* as in JSON */
    const char *label;
    const char *meaning; /* if it ends with a blank, the positive class follows */
    bool is_share;
    bool (*applies)(const Tallies *tallies);
    double (*value)(Tallies *tallies);
} MetricInfo;

/* NULL if there is none of that name. */
const MetricInfo *metric_info(const char *name);

typedef struct {
    const char *name;
    double value; /* NaN where the rows leave it undefined */
} Metric;

/* One target's scores. */
typedef struct {
    LIST(Metric) metrics; /* the headline one first */
    size_t row_count;     /* of those that have the target, and a weight above 0 */
    Levels classes;
    const size_t *confusion;  /* counts of rows, by actual and then chosen class; or NULL */
    const RankedRows *ranked; /* of two classes, every row of each; NULL in a copy */
} Metrics;

/* NaN if there is none of that name. */
double metrics_find(const Metrics *metrics, const char *name);

/* Copies, without the confusion matrices, that outlast the model.  NULL gives ones with no scores.
 */
Metrics *metrics_copy(Arena *arena, const Metrics *metrics, size_t count);

/* The score by which models are compared, lower being better, and its name in a sentence. */
double target_error(const Target *target, const Metrics *metrics);
const char *error_words(const Target *target);

/* The share of wrong classes, or else that score. */
static inline double headline_error(const Target *target, const Metrics *metrics)
{
    return has_classes(target) ? 1 - metrics->metrics.items[0].value
                               : metrics->metrics.items[0].value;
}

/* Scores all of a model's targets, a row at a time. */
typedef struct Meter Meter;

Meter *meter_new(Arena *arena, const Model *model);

/* The same, by the own losses and the Tweedie powers of another model with the same targets, so
 * that the scores of the two compare. */
Meter *meter_judged_as(Arena *arena, const Model *model, const Model *judge);

/* `answers` is NULL for those of the constant baseline.  `actuals` is a row of `actuals_graph`,
 * with NaN for a target that the row lacks.  A class that training never saw counts as a mistake.
 * Returns what the row adds to the targets' own scores, with the RMSE squared.  Of several targets,
 * each is first freed of its unit. */
double meter_add(Meter *meter, const double *answers, const double *actuals, double weight);

/* One for each target. */
Metrics *meter_read(Meter *meter);

#endif
