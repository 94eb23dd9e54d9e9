/* `interval` passes its input on, and gets its radius once the network is trained.
 *
 * This is split conformal prediction.  The radius is a quantile of the held-out errors, in the
 * network's units, so an output that is coded by its logarithm gets bounds in proportion to its
 * size. */
#include <math.h>

#include "language/stages/stage.h"
#include "language/stages/statistics.h"

static void fit_interval(Fit *fit, const Call *call)
{
    (void)call;
    const Moments *moments = fit_moments(fit);
    Tensor *minima = fit_store(fit, "minimum", fit->input.width, 1);
    Tensor *maxima = fit_store(fit, "maximum", fit->input.width, 1);
    fit_store(fit, "radius", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        tensor_set(minima, unit, 0, moments[unit].minimum);
        tensor_set(maxima, unit, 0, moments[unit].maximum);
    }
}

/* Products such as 10 * 0.9 should count as whole. */
#define ROUNDING 1e-9

static size_t held_out_rows(const Call *call)
{
    double coverage = call_number(call, "coverage");
    return (size_t)fmax(1, ceil(coverage / (1 - coverage) - ROUNDING));
}

/* A new row's error is at most the kth least of n others with a chance of k / (n + 1). */
static double error_bound(const Call *call, Residuals residuals, int unit)
{
    double *values = residuals.values + unit * residuals.count;
    double count = (double)drop_missing(values, residuals.count);
    if (count == 0)
        return 0;
    double rows = (double)residuals.distinct_rows * count / (double)residuals.count;
    double share = ceil((rows + 1) * call_number(call, "coverage") - ROUNDING) / rows;
    sort_values(values, (size_t)count);
    return values[(size_t)fmin(fmax(ceil(share * count - ROUNDING), 1), count) - 1];
}

/* Where the errors are not known, the radius is the width of the training range. */
static void set_radii(const Call *call, const TensorStore *tensors, const char *scope,
                      Residuals residuals)
{
    const Tensor *radii = store_findf(tensors, "%s.radius", scope);
    for (int unit = 0; unit < radii->extent[0]; unit++) {
        double width = tensor_get(store_findf(tensors, "%s.maximum", scope), unit, 0) -
                       tensor_get(store_findf(tensors, "%s.minimum", scope), unit, 0);
        tensor_set(radii, unit, 0,
                   residuals.count > 0 ? error_bound(call, residuals, unit) : width);
    }
}

/* The rows may be training rows, whose errors are too small to set a radius by themselves.  So the
 * old radius also gains what the change has added, as independent errors add up. */
static void widen_radii(const Call *call, const TensorStore *tensors, const char *scope,
                        Residuals before, Residuals after)
{
    const Tensor *radii = store_findf(tensors, "%s.radius", scope);
    for (int unit = 0; unit < radii->extent[0]; unit++) {
        double was = error_bound(call, before, unit), is = error_bound(call, after, unit);
        double added = sqrt(fmax(0, is * is - was * was));
        tensor_set(radii, unit, 0, fmax(is, hypot(tensor_get(radii, unit, 0), added)));
    }
}

static const char *interval_objection(const Call *call)
{
    return call_number(call, "coverage") > 0 ? NULL : "`coverage` must be above 0";
}

static const Stage stages[] = {
    {
        {"interval",
         "Adds bounds that hold the actual value in a share `coverage` of new rows.  Only `loss` "
         "can follow it.",
         .params = {{"coverage", ACCEPTS_SHARE, .fallback = "0.9"}}, interval_objection},
        IN_OUTPUTS,
        TRAIT_INTERVAL,
        "`radius`, and the `minimum` and `maximum` in training, all in the network's units",
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .fit = fit_interval,
        .after_training = set_radii,
        .after_change = widen_radii,
        .held_out_rows = held_out_rows,
    },
};

const Choices interval_stages = CHOICES(stages);
