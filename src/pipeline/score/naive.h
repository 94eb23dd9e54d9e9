/* The seasonal naive forecast, which is the baseline of forecasts: the latest known value that lies
 * a whole number of seasons before the target.  With a season of 1 it is the latest of all, which
 * is the better baseline where a series wanders more than it repeats. */
#ifndef NETC_SCORE_NAIVE_H
#define NETC_SCORE_NAIVE_H

#include "data/table/batch.h"
#include "pipeline/score/metrics.h"

static inline bool is_forecast_target(const Target *target)
{
    return target->head->line->present != NULL;
}

static inline bool model_forecasts(const Model *model)
{
    return model->bound->series && model->bound->series->horizon > 0;
}

/* The steps from a row to its target; 0 unless that is a forecast. */
int target_horizon(const Model *model, const Target *target);

/* A batch of the model's columns, with a timeline, and with the naive forecasts in place of the
 * later values.  Where no season has a value, the latest of all stands in. */
Batch naive_batch(Arena *arena, const Model *model, const Batch *batch, int season);

/* Whether the model's seasonal naive forecast is other than the latest value, for some target. */
bool naive_is_seasonal(const Model *model);

/* A row's answers, from what `actuals_graph` makes of that batch.  A target with no naive forecast
 * gets the constant's. */
void naive_answers(const Model *model, const double *forecasts, double *answers);

/* Leave undefined what it has no claim to: scores of probabilities, of intervals, and of targets
 * that are no forecasts.  Returns `metrics`. */
Metrics *naive_scores(const Model *model, Metrics *metrics);

/* The score by which a forecast is set beside it in brief. */
static inline const char *naive_measure(const Target *target)
{
    return has_classes(target) ? "accuracy" : target->quantiles ? "pinball" : "mae";
}

#endif
