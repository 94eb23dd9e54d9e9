/* `interval` passes its input on, and gets its widths and its radius once the network is trained.
 *
 * This is conformalised quantile regression.  A small second network learns how far each row's
 * errors reach on either side, as the target is coded.  The bounds are those widths times the
 * radius, which is a quantile of the held-out errors over their widths. */
#include "language/stages/interval.h"

#include <math.h>

#include "base/numbers.h"
#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "language/stages/means.h"
#include "language/stages/statistics.h"

enum { MOST_WIDTH_UNITS = 1000 };

static void fit_interval(Fit *fit, const Call *call)
{
    const Moments *moments = fit_moments(fit);
    Tensor *minima = fit_store(fit, "minimum", fit->input.width, 1);
    Tensor *maxima = fit_store(fit, "maximum", fit->input.width, 1);
    fit_store(fit, "radius", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        tensor_set(minima, unit, 0, moments[unit].minimum);
        tensor_set(maxima, unit, 0, moments[unit].maximum);
    }
    if (call_number(call, "units") > 0)
        tensor_set(fit_store(fit, "units", 1, 1), 0, 0, call_number(call, "units"));
}

bool interval_adapts(Lowering *lowering, const Head *head)
{
    if (!head->interval)
        return false;
    lowering_enter_stage(lowering, head->line, head->transform_count);
    return store_findf(lowering->tensors, "%s.units", lowering->scope);
}

static void draw_small(const Tensor *tensor, const Call *call, Random *random)
{
    (void)call;
    for (int j = 0; j < tensor->extent[1]; j++)
        for (int i = 0; i < tensor->extent[0]; i++)
            tensor_set(tensor, i, j, 0.5 * random_normal(random) / sqrt(tensor->extent[1]));
}

static Node *sums_of(Lowering *lowering, const char *name, int count, Signal x)
{
    Node *weights = trained(
        lowering, (Weights){name, {count, x.width}, {.decays = true}, .initialize = draw_small});
    return x.sparse_index ? node_gather(weights, x.sparse_index, x.sparse_value)
                          : node_matmul(weights, x.node);
}

/* `tanh` keeps the widths finite, however far out a row is. */
Node *interval_log_widths(Lowering *lowering, const Head *head, Node *units, Node *exposure)
{
    const NetworkState *network = &lowering->network;
    exposure = standardized_exposure(lowering, head, exposure);
    lowering_enter_stage(lowering, head->line, head->transform_count);
    int count = *fitted_wholes(lowering, "units", 1, 1, MOST_WIDTH_UNITS);
    int widths = 2 * head->unit_count;
    Node *sums = sums_of(lowering, "from_inputs", count, network->inputs);
    sums = node_add(sums, sums_of(lowering, "from_prediction", count, signal_of(units)));
    if (network->ramps)
        sums = node_add(sums, sums_of(lowering, "from_ramps", count, signal_of(network->ramps)));
    if (exposure)
        sums = node_add(sums, sums_of(lowering, "from_exposure", count, signal_of(exposure)));
    sums = node_add(sums, trained(lowering, (Weights){"hidden_bias", .extent = {count, 1}}));
    Node *weights = trained(lowering, (Weights){"weight", .extent = {widths, count}});
    Node *result = node_matmul(weights, node_unary(OP_TANH, sums));
    return node_add(result, trained(lowering, (Weights){"bias", .extent = {widths, 1}}));
}

const char *interval_bias_name(Arena *arena, const Head *head)
{
    return string_format(arena, "%s.bias", stage_scope(arena, head->line, head->transform_count));
}

/* An error counts a little on the other side too, so that neither width can vanish.  A value at an
 * end of the training range counts as further out, since many may share it, as zeros do: a bound
 * that came to rest on it would leave all of them out at the slightest error. */
Node *interval_log_errors(Lowering *lowering, const Head *head, Node *centre, Node *actual)
{
    const double other_side = 0.2, past_the_end = 3, least = 1e-7;
    lowering_enter_stage(lowering, head->line, head->transform_count);
    Node *ends[] = {fitted_as(lowering, "minimum", head->unit_count, TYPE_F32),
                    fitted_as(lowering, "maximum", head->unit_count, TYPE_F32)};
    Node *sides[2];
    for (int side = 0; side < 2; side++) {
        Node *error = side ? node_sub(actual, centre) : node_sub(centre, actual);
        error = node_max(error, node_times(error, -other_side));
        error = node_select(node_equal(actual, ends[side]), node_times(error, past_the_end), error);
        sides[side] = node_unary(OP_LOG, node_clamp(error, least, FLT_MAX));
    }
    return node_concat(sides, 2);
}

Node *interval_errors(Node *centre, Node *actual, Node *log_widths)
{
    Node *error = node_unary(OP_ABS, node_sub(centre, actual));
    if (!log_widths)
        return error;
    int width = centre->extent[0];
    Node *log_width = node_select(node_less(actual, centre), node_slice(log_widths, 0, width),
                                  node_slice(log_widths, width, width));
    return node_div(error, node_unary(OP_EXP, log_width));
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
    return values[(size_t)clamp(ceil(share * count - ROUNDING), 1, count) - 1];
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
    if (call_number(call, "units") > MOST_WIDTH_UNITS)
        return "`units` is at most 1000";
    return call_number(call, "coverage") > 0 ? NULL : "`coverage` must be above 0";
}

static const Stage stages[] = {
    {
        {"interval",
         "Adds a prediction interval: bounds that hold the actual value in a share `coverage` of "
         "new rows.  A second network, with so many hidden `units`, sets each row's widths; with 0 "
         "they are the same for all.  Only `loss` can follow it.",
         .params = {{"coverage", ACCEPTS_SHARE, .fallback = "0.9"},
                    {"units", ACCEPTS_WHOLE, .fallback = "8"}},
         interval_objection},
        IN_OUTPUTS,
        TRAIT_INTERVAL,
        "`radius`, and the `minimum` and `maximum` in training, all as the target is coded.  If "
        "its widths adapt, `units`, and trained: `from_inputs`, `from_prediction`, `from_ramps`, "
        "`from_exposure` "
        "and `hidden_bias`, then `weight` and `bias`",
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .fit = fit_interval,
        .after_training = set_radii,
        .after_change = widen_radii,
        .held_out_rows = held_out_rows,
    },
};

const Choices interval_stages = CHOICES(stages);
