/* `interval` passes its input on.  Its radius is set once the network is trained. */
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
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .fit = fit_interval,
    },
};

const Choices interval_stages = CHOICES(stages);
