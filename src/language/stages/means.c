/* `poisson`, `gamma` and `tweedie`: the head that predicts the mean of a count or an amount.
 *
 * A unit is the logarithm of the row's rate over the usual rate, and its loss is the deviance.  A
 * target is coded by the power that evens out its variance, such as the square root of a count.
 * That is the scale on which an interval is measured, and on which columns are judged. */
#include "language/stages/means.h"

#include <float.h>
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/numbers.h"
#include "language/stages/statistics.h"

enum { POISSON = 1, GAMMA = 2 };

/* A gamma's power is nearly reached before the coding, or the deviance, loses its digits. */
#define LEAST_POWER 1.01
#define MOST_POWER 1.99

static double power_of(const Call *call)
{
    return call_is(call, "poisson") ? POISSON
           : call_is(call, "gamma") ? GAMMA
                                    : call_number(call, "power");
}

double head_power(const Head *head)
{
    return power_of(head->call);
}

/* 0 for 0, in every back end. */
static Node *raised(Node *x, double power)
{
    Node *zero = node_number(x, 0);
    Node *result = node_unary(OP_EXP, node_times(node_unary(OP_LOG, x), power));
    return node_select(node_map(OP_AT_MOST, x, zero, NULL), zero, result);
}

static Node *stabilized(Node *x, double power)
{
    return power == GAMMA ? node_unary(OP_LOG, x) : raised(x, 1 - power / 2);
}

static Node *unstabilized(Node *coded, double power)
{
    return power == GAMMA ? node_unary(OP_EXP, coded) : raised(coded, 1 / (1 - power / 2));
}

/* Values that the loss can't take are reported with their lines, once the stage is lowered. */
static void fit_size(Fit *fit, const Call *call)
{
    const Moments *moments = fit_moments(fit);
    const Tensor *sizes = fit_store(fit, "mean", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        if (!isfinite(moments[unit].mean))
            fit_reject_large(fit, call, fit_unit_name(fit, unit));
        tensor_set(sizes, unit, 0, moments[unit].mean > 0 ? moments[unit].mean : 1);
    }
}

static void encode(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *x = signal->node, *zero = node_number(x, 0);
    double power = power_of(call);
    const char *problem = string_format(lowering->graph->arena, "`%s` can't take a negative value",
                                        call->signature->name);
    fault_if(
        lowering, node_less(x, zero), signal,
        (FaultSite){call->span, problem,
                    .help = "correct it, or put `valid(0, 1e300)` first to leave such rows out"});
    if (power == GAMMA)
        fault_if(lowering, node_equal(x, zero), signal,
                 (FaultSite){call->span, "`gamma` can't take 0",
                             .help = "use `tweedie(1.5)` for amounts that may be 0"});
    signal->node = stabilized(node_div(x, fitted(lowering, "mean", signal->width)), power);
}

static void decode(Lowering *lowering, const Call *call, Signal *signal)
{
    signal->node = node_mul(unstabilized(signal->node, power_of(call)),
                            fitted(lowering, "mean", signal->width));
}

/* It is stored only if exposures differ. */
static void fit_exposure_spread(Fit *fit)
{
    double count = 0, mean = 0, squares = 0;
    for (size_t row = 0; row < fit->row_count; row++) {
        if (!(fit->exposures[row] > 0))
            continue;
        double x = log(fit->exposures[row]), step = x - mean;
        mean += step / ++count;
        squares += step * (x - mean);
    }
    if (!(squares > 0))
        return;
    const Tensor *moments = fit_store(fit, "log_exposure", 2, 1);
    tensor_set(moments, 0, 0, mean);
    tensor_set(moments, 1, 0, sqrt(squares / count));
}

/* The best constant is a rate: the total over the total exposure. */
static void fit_rates(Fit *fit, const Head *head)
{
    fit_target_moments(fit, head);
    if (head->interval && fit->exposures)
        fit_exposure_spread(fit);
    const Tensor *rates = store_findf(fit->tensors, "%s.mean", fit->scope);
    const Tensor *usual = fit_store(fit, "exposure", fit->input.width, 1);
    const Tensor *balances = fit_store(fit, "balance", fit->input.width, 1);
    for (FitBlock block = {0}; fit_next_units(fit, &block);) {
        for (int unit = block.first_unit; unit < block.first_unit + block.unit_count; unit++) {
            double exposure = 0, weight = 0;
            for (size_t row = 0; fit->exposures && row < fit->row_count; row++) {
                if (isnan(block_unit(&block, unit)[row]) || !(fit->exposures[row] > 0))
                    continue;
                weight += fit->weights ? fit->weights[row] : 1;
                exposure += (fit->weights ? fit->weights[row] : 1) * fit->exposures[row];
            }
            double mean = exposure > 0 ? exposure / weight : 1;
            tensor_set(usual, unit, 0, mean);
            tensor_set(rates, unit, 0, tensor_get(rates, unit, 0) / mean);
            tensor_set(balances, unit, 0, 1);
        }
    }
}

double mean_exposure(const Head *head, const TensorStore *tensors)
{
    const Tensor *usual = store_findf(tensors, "%s.exposure", head->line->scope);
    return head->exposure < 0 ? 1 : tensor_get(usual, 0, 0);
}

const Tensor *balance_of(const Head *head, const TensorStore *tensors)
{
    return store_findf(tensors, "%s.balance", head->line->scope);
}

Node *standardized_exposure(Lowering *lowering, const Head *head, Node *exposure)
{
    const double most_deviations = 6;
    if (!exposure || !store_findf(lowering->tensors, "%s.log_exposure", head->line->scope))
        return NULL;
    lowering_enter(lowering, head->line->scope);
    Node *moments = fitted_as(lowering, "log_exposure", 2, exposure->type);
    Node *x = node_unary(OP_LOG, node_clamp(exposure, FLT_MIN, FLT_MAX));
    x = node_div(node_sub(x, node_slice(moments, 0, 1)), node_slice(moments, 1, 1));
    return node_cast(node_clamp(x, -most_deviations, most_deviations), TYPE_F32);
}

/* Over the usual one. */
static Node *relative_exposure(Lowering *lowering, const Head *head, Node *exposure)
{
    lowering_enter(lowering, head->line->scope);
    return exposure ? node_div(exposure,
                               fitted_as(lowering, "exposure", head->coded.width, exposure->type))
                    : graph_number(lowering->graph, 1);
}

static Node *deviance(double power, Node *actual, Node *log_mean)
{
    Node *half;
    if (power == POISSON) {
        Node *log_actual = node_select(actual, node_unary(OP_LOG, actual), actual);
        half = node_add(node_mul(actual, node_plus(node_sub(log_actual, log_mean), -1)),
                        node_unary(OP_EXP, log_mean));
    } else if (power == GAMMA) {
        Node *log_ratio = node_sub(node_unary(OP_LOG, actual), log_mean);
        half = node_sub(node_plus(node_unary(OP_EXP, log_ratio), -1), log_ratio);
    } else {
        double low = 1 - power, high = 2 - power;
        Node *falling = node_mul(actual, node_unary(OP_EXP, node_times(log_mean, low)));
        Node *rising = node_unary(OP_EXP, node_times(log_mean, high));
        half = node_add(node_times(raised(actual, high), 1 / (low * high)),
                        node_sub(node_times(rising, 1 / high), node_times(falling, 1 / low)));
    }
    return node_times(half, 2);
}

/* The deviance of the rate, weighted by the exposure. */
static Node *losses(Lowering *lowering, const Head *head, Node *units, Node *coded, Node *exposure)
{
    double power = head_power(head);
    Node *weight = relative_exposure(lowering, head, exposure);
    return node_mul(deviance(power, node_div(unstabilized(coded, power), weight), units), weight);
}

static Node *means(Lowering *lowering, const Head *head, Node *units, Node *exposure)
{
    return node_mul(node_unary(OP_EXP, units), relative_exposure(lowering, head, exposure));
}

Node *unbalanced_means(Lowering *lowering, const Head *head, Node *units, Node *examples)
{
    Node *actual = unstabilized(head_actual(head, examples), head_power(head));
    Node *predicted = means(lowering, head, units, head_exposure(head, examples));
    return node_concat((Node *[]){actual, predicted}, 2);
}

static Node *coded_means(Lowering *lowering, const Head *head, Node *units, Node *exposure)
{
    Node *mean = means(lowering, head, units, exposure);
    Node *balance = fitted_as(lowering, "balance", head->coded.width, units->type);
    return stabilized(node_mul(mean, balance), head_power(head));
}

const HeadType mean_head = {
    "deviance",         false,  fit_rates,          describe_numbers, number_answers,
    .loss = "deviance", losses, .link = coded_means};

static const char *tweedie_objection(const Call *call)
{
    return power_of(call) >= LEAST_POWER && power_of(call) <= MOST_POWER
               ? NULL
               : "`power` must be from 1.01 to 1.99; `poisson` has a power of 1, and `gamma` of 2";
}

#define EXPOSURE_PARAM                                                \
    {                                                                 \
        "exposure", ACCEPTS_COLUMN | ACCEPTS_NONE, .fallback = "none" \
    }

#define MEAN_STAGE                                                                             \
    IN_OUTPUTS, .tensors = "`mean` of each column", .takes = KIND_NUMBER, .gaps = GAPS_PASSED, \
                .head = &mean_head, .fit = fit_size, .prepare = encode, .invert = decode

static const Stage stages[] = {
    {
        {"poisson",
         "Predicts the mean of a count, with a log link and the Poisson deviance.  The prediction "
         "is in proportion to the `exposure`, such as the years insured, which `rest()` leaves "
         "out.",
         .params = {EXPOSURE_PARAM}},
        MEAN_STAGE,
    },
    {
        {"gamma",
         "Like `poisson`, for a skewed amount above 0, such as a cost.  For a total of several "
         "amounts, the `exposure` is how many they are.",
         .params = {EXPOSURE_PARAM}},
        MEAN_STAGE,
    },
    {
        {"tweedie",
         "Like `poisson`, for an amount that is often 0.  Its variance grows as that `power` of "
         "its mean, between Poisson's 1 and gamma's 2.",
         .params = {{"power", ACCEPTS_NUMBER, .fallback = "1.5"}, EXPOSURE_PARAM},
         tweedie_objection},
        MEAN_STAGE,
    },
};

const Choices mean_stages = CHOICES(stages);
