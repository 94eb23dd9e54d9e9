/* Stages that shift and stretch numbers.  A column that is constant in training taught the network
 * nothing, so `standardize` and `rescale` keep it constant whatever it holds later. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/stage.h"
#include "language/stages/statistics.h"

/* Below this, the squares that make up a standard deviation lose their digits. */
#define LEAST_SD 1e-150

static void store_checked(Fit *fit, const Call *call, const Tensor *tensor, int unit, double value)
{
    tensor_set(tensor, unit, 0, value);
    if (!isfinite(value))
        fit_reject_large(fit, call, fit_unit_name(fit, unit));
}

static void fit_center(Fit *fit, const Call *call)
{
    const Moments *moments = fit_moments(fit);
    Tensor *means = fit_store(fit, "mean", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++)
        store_checked(fit, call, means, unit, moments[unit].mean);
}

static void center(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    signal->node = node_sub(signal->node, fitted(lowering, "mean", signal->width));
}

static void uncenter(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    signal->node = node_add(signal->node, fitted(lowering, "mean", signal->width));
}

/* `x` in units of `spread`, times `wanted`; 0 where there is no spread. */
static Node *stretch(Node *x, Node *spread, double wanted)
{
    Node *factor = node_div(node_number(x, wanted), spread);
    return node_mul(x, node_select(spread, factor, node_number(x, 0)));
}

static void fit_standardize(Fit *fit, const Call *call)
{
    const Moments *moments = fit_store_moments(fit);
    for (int unit = 0; unit < fit->input.width; unit++) {
        if (!isfinite(moments[unit].mean) || !isfinite(moments[unit].sd))
            fit_reject_large(fit, call, fit_unit_name(fit, unit));
        else if (moments[unit].sd > 0 && moments[unit].sd < LEAST_SD)
            diag_help(fit_fail(fit, call->span, "%s has values too small for `standardize`",
                               fit_unit_name(fit, unit)),
                      "take a logarithm first, or use a smaller unit");
    }
}

static void standardize(Lowering *lowering, const Call *call, Signal *signal)
{
    center(lowering, call, signal);
    signal->node =
        stretch(signal->node, fitted(lowering, "sd", signal->width), call_number(call, "sd"));
}

static void unstandardize(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *factor = node_times(fitted(lowering, "sd", signal->width), 1 / call_number(call, "sd"));
    signal->node = node_mul(signal->node, factor);
    uncenter(lowering, call, signal);
}

static void fit_rescale(Fit *fit, const Call *call)
{
    const Moments *moments = fit_moments(fit);
    Tensor *minima = fit_store(fit, "minimum", fit->input.width, 1);
    Tensor *ranges = fit_store(fit, "range", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        const Moments *it = &moments[unit];
        store_checked(fit, call, minima, unit, it->minimum);
        store_checked(fit, call, ranges, unit, it->sd == 0 ? 0 : it->maximum - it->minimum);
    }
}

static double wanted_range(const Call *call)
{
    return call_number(call, "hi") - call_number(call, "lo");
}

static void rescale(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *above = node_sub(signal->node, fitted(lowering, "minimum", signal->width));
    Node *stretched = stretch(above, fitted(lowering, "range", signal->width), wanted_range(call));
    signal->node = node_plus(stretched, call_number(call, "lo"));
}

static void unrescale(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *factor = node_times(fitted(lowering, "range", signal->width), 1 / wanted_range(call));
    Node *above = node_mul(node_plus(signal->node, -call_number(call, "lo")), factor);
    signal->node = node_add(above, fitted(lowering, "minimum", signal->width));
}

static const char *rescale_objection(const Call *call)
{
    return wanted_range(call) > 0 ? NULL : "`lo` must be below `hi`";
}

#define SCALING \
    IN_INPUTS | IN_OUTPUTS, TRAIT_KEEPS_ORDER, .takes = KIND_NUMBER, .gaps = GAPS_TOLERATED

static const Stage stages[] = {
    {
        {.name = "center", .doc = "Subtracts the mean."},
        SCALING,
        .tensors = "`mean` of each column",
        .fit = fit_center,
        .prepare = center,
        .invert = uncenter,
    },
    {
        {"standardize",
         "Scales to a mean of 0 and a standard deviation of `sd`.  A column that was constant in "
         "training is always 0.",
         .params = {{"sd", ACCEPTS_POSITIVE, .fallback = "1"}}},
        SCALING,
        .tensors = "`mean` and `sd` of each column",
        .fit = fit_standardize,
        .prepare = standardize,
        .invert = unstandardize,
    },
    {
        {"rescale",
         "Min-max scaling: maps the least value to `lo` and the greatest to `hi`.  A column that "
         "was constant in training is always `lo`.",
         .params = {{"lo", ACCEPTS_NUMBER, .fallback = "0"},
                    {"hi", ACCEPTS_NUMBER, .fallback = "1"}},
         rescale_objection},
        SCALING,
        .tensors = "`minimum` and `range` of each column",
        .fit = fit_rescale,
        .prepare = rescale,
        .invert = unrescale,
    },
};

const Choices scaling_stages = CHOICES(stages);
