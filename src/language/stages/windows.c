/* Stages that read a window of a row's series: as it is, or as statistics, bands or filters. */
#include <math.h>
#include <string.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "language/stages/series.h"
#include "runtime/counts.h"

enum { MOST_WINDOWS_FITTED = 256, MOST_SAMPLES_FITTED = 1 << 20, MAX_FILTERS = 10000 };

/* Floors for logarithms, in a channel's own spread. */
static const double least_spread = 1e-3, least_power = 1e-6;

static int window_length(const Line *line, size_t stage)
{
    return (int)line->stages.items[stage - 1]->arguments[0].number;
}

static const char *window_objection(const Call *call)
{
    return call_number(call, "n") > MAX_STEPS ? "a window has at most 100,000 steps" : NULL;
}

static void samples(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    *signal = window_samples(lowering, signal, lowering->stage - 1);
}

/* Some of the training windows, each as `window_read` gives its channels. */
typedef struct {
    size_t count;
    int channels, length;
    float *samples;
} Windows;

/* Read windows from all over the training rows, and store a scale for each channel: the power of
 * two that brings its spread within a window nearest to 1. */
static Windows fit_windows(Fit *fit, const Call *call)
{
    int width = fit->input.width, length = fit->window, channels = width / length;
    size_t count = SMALLER(fit->row_count, MOST_WINDOWS_FITTED);
    count = SMALLER(count, 1 + MOST_SAMPLES_FITTED / (size_t)width);
    double *values = ARENA_ARRAY(fit->arena, double, count *width);
    for (size_t i = 0; i < count && !fit->failed; i++) {
        FitBlock row = {(2 * i + 1) * fit->row_count / (2 * count), 1, 0, width,
                        values + i * width};
        fit->failed = !fit->read(fit->context, &row);
    }

    Windows windows = {count, channels, length, ARENA_ARRAY(fit->arena, float, count *width)};
    const Tensor *scales = fit_store(fit, "scale", channels, 1);
    for (int channel = 0; channel < channels; channel++) {
        double squares = 0;
        for (size_t i = 0; i < count * length; i++) {
            double *value = &values[i * channels + channel];
            *value -= values[(i / length * length + length - 1) * channels + channel];
            *value = isnan(*value) ? 0 : *value;
            squares += *value * *value / (2.0 * (double)count * length);
        }
        double scale = squares > 0 ? exp2(-round(log2(squares) / 2)) : 1;
        if (!isnormal(scale))
            fit_reject_large(fit, call, fit_unit_name(fit, channel));
        tensor_set(scales, channel, 0, scale);
        for (size_t i = 0; i < count * length; i++)
            windows.samples[(i / length * channels + channel) * length + i % length] =
                (float)(values[i * channels + channel] * scale);
    }
    return windows;
}

static void fit_scales(Fit *fit, const Call *call)
{
    fit_windows(fit, call);
}

static const double *fitted_scales(Lowering *lowering, int channels)
{
    const Tensor *tensor = fitted_tensor(lowering, "scale", channels, 1);
    double *scales = ARENA_ARRAY(lowering->graph->arena, double, channels);
    for (int i = 0; i < channels; i++)
        scales[i] = tensor_get(tensor, i, 0);
    return scales;
}

/* A window's statistics as they are recalled, and what turns them into the channel's unit. */
typedef struct {
    Node *of[STATISTIC_COUNT];
    Node *scale;
    int length;
    bool is_integer; /* they are in that unit already, and the moments are standardised */
} Summary;

static Node *in_units(const Summary *it, Node *x)
{
    return it->is_integer ? x : node_div(x, it->scale);
}

static Node *position(const Summary *it, Statistic which)
{
    return it->is_integer ? it->of[which]
                          : node_add(in_units(it, it->of[which]), it->of[STATISTIC_LATEST]);
}

static Node *spread(const Summary *it)
{
    Node *x = it->of[STATISTIC_VARIANCE];
    return it->is_integer ? x : node_unary(OP_SQRT, x);
}

/* A gap stays one. */
static Node *at_least(Node *x, double least)
{
    Node *floor = node_number(x, least);
    return node_select(node_less(x, floor), floor, x);
}

/* Integer code must allow for any value, and so is told that none is below 0. */
static Node *logarithm(const Summary *it, Node *x)
{
    if (it->is_integer)
        return node_unary(
            OP_LOG, node_add(at_least(x, 0), node_div(node_number(x, least_spread), it->scale)));
    return node_unary(OP_LOG, in_units(it, node_plus(x, least_spread)));
}

/* A moment over that power of the standard deviation; 0 for a window that is flat. */
static Node *shape(const Summary *it, Statistic moment)
{
    if (it->is_integer)
        return it->of[moment];
    Node *variance = node_plus(it->of[STATISTIC_VARIANCE], least_spread * least_spread);
    Node *rest = moment == STATISTIC_THIRD_MOMENT ? node_unary(OP_SQRT, variance) : variance;
    return node_div(it->of[moment], node_mul(variance, rest));
}

typedef enum {
    STAT_MEAN,
    STAT_SD,
    STAT_MIN,
    STAT_MAX,
    STAT_RANGE,
    STAT_SUM,
    STAT_RMS,
    STAT_LATEST,
    STAT_SLOPE,
    STAT_SKEWNESS,
    STAT_KURTOSIS,
    STAT_CHANGE,
    STAT_CROSSINGS,
    STAT_ABOVE,
    STAT_LOG_SD,
    STAT_LOG_CHANGE,
    STAT_LOG_KURTOSIS,
} Stat;

static const Signature stat_rows[] = {
    [STAT_MEAN] = {.name = "mean", .doc = "The mean."},
    [STAT_SD] = {.name = "sd", .doc = "The standard deviation."},
    [STAT_MIN] = {.name = "min", .doc = "The least value."},
    [STAT_MAX] = {.name = "max", .doc = "The greatest value."},
    [STAT_RANGE] = {.name = "range", .doc = "The greatest less the least."},
    [STAT_SUM] = {.name = "sum", .doc = "The sum."},
    [STAT_RMS] = {.name = "rms", .doc = "The root of the mean square."},
    [STAT_LATEST] = {.name = "latest", .doc = "The latest value."},
    [STAT_SLOPE] = {.name = "slope", .doc = "The rise of the least-squares line in one step."},
    [STAT_SKEWNESS] = {.name = "skewness", .doc = "The third moment, in standard deviations."},
    [STAT_KURTOSIS] = {.name = "kurtosis",
                       .doc = "The fourth moment, which is 3 for normal noise."},
    [STAT_CHANGE] = {.name = "change", .doc = "The mean distance from one value to the next."},
    [STAT_CROSSINGS] = {.name = "crossings", .doc = "The share of the steps that cross the mean."},
    [STAT_ABOVE] = {.name = "above", .doc = "The share of the values that are above the mean."},
    [STAT_LOG_SD] = {.name = "log_sd", .doc = "The logarithm of `sd`, with a floor."},
    [STAT_LOG_CHANGE] = {.name = "log_change", .doc = "The logarithm of `change`, with a floor."},
    [STAT_LOG_KURTOSIS] = {.name = "log_kurtosis",
                           .doc = "The logarithm of `kurtosis`, at least 0."},
};
static const Choices stat_choices = CHOICES(stat_rows);

static Node *statistic(const Summary *it, Stat which)
{
    Node *mean = position(it, STATISTIC_MEAN), *sd = in_units(it, spread(it));
    switch (which) {
    case STAT_MEAN:
        return mean;
    case STAT_SD:
        return sd;
    case STAT_MIN:
        return position(it, STATISTIC_MINIMUM);
    case STAT_MAX:
        return position(it, STATISTIC_MAXIMUM);
    case STAT_RANGE:
        return in_units(it, node_sub(it->of[STATISTIC_MAXIMUM], it->of[STATISTIC_MINIMUM]));
    case STAT_SUM:
        return node_times(mean, it->length);
    case STAT_RMS:
        return node_unary(OP_SQRT, node_add(node_mul(mean, mean), node_mul(sd, sd)));
    case STAT_LATEST:
        return it->of[STATISTIC_LATEST];
    case STAT_SLOPE:
        return in_units(it, it->of[STATISTIC_SLOPE]);
    case STAT_SKEWNESS:
        return shape(it, STATISTIC_THIRD_MOMENT);
    case STAT_KURTOSIS:
        return shape(it, STATISTIC_FOURTH_MOMENT);
    case STAT_CHANGE:
        return in_units(it, it->of[STATISTIC_CHANGE]);
    case STAT_CROSSINGS:
        return it->of[STATISTIC_CROSSINGS];
    case STAT_ABOVE:
        return it->of[STATISTIC_ABOVE];
    case STAT_LOG_SD:
        return logarithm(it, spread(it));
    case STAT_LOG_CHANGE:
        return logarithm(it, it->of[STATISTIC_CHANGE]);
    case STAT_LOG_KURTOSIS:
        break;
    }
    return node_unary(OP_LOG, node_max(shape(it, STATISTIC_FOURTH_MOMENT), node_number(mean, 1)));
}

static void stats(Lowering *lowering, const Call *call, Signal *signal)
{
    int channels = signal->width;
    Summary summary = {.scale = fitted(lowering, "scale", channels),
                       .length = window_length(lowering->line, lowering->stage),
                       .is_integer = lowering->integer};
    Recall recall = {RECALL_STATISTICS, channels, summary.length,
                     .scales = fitted_scales(lowering, channels)};
    Node *values = recalled(lowering, lowering->stage - 1, recall);
    for (int i = 0; i < STATISTIC_COUNT; i++)
        summary.of[i] = node_slice(values, i * channels, channels);

    const Value *wanted = call_argument(call, "which");
    Node **parts = ARENA_ARRAY(lowering->graph->arena, Node *, wanted->list.count);
    for (size_t i = 0; i < wanted->list.count; i++)
        parts[i] = statistic(&summary, (Stat)(wanted->list.items[i].choice->signature - stat_rows));
    *signal = signal_repeated(signal, node_concat(parts, wanted->list.count));
}

static const char *stats_objection(const Call *call)
{
    return call_argument(call, "which")->list.count > 0
               ? NULL
               : "`stats` needs some, as in `stats([mean, sd])`";
}

static void spectrum(Lowering *lowering, const Call *call, Signal *signal)
{
    int length = window_length(lowering->line, lowering->stage);
    int bands = (int)call_number(call, "bands"), most = transform_size(length) / 2;
    if (bands > most) {
        lowering_fail(lowering, call->span, "a window of %d steps has at most %d bands", length,
                      most);
        bands = most;
    }
    Recall recall = spectrum_recall(lowering->graph->arena, signal->width, length, bands,
                                    fitted_scales(lowering, signal->width));
    Node *power = recalled(lowering, lowering->stage - 1, recall);
    /* In integers, the primitive takes the logarithm. */
    *signal = signal_repeated(signal, lowering->integer
                                          ? at_least(power, log(least_power))
                                          : node_unary(OP_LOG, node_plus(power, least_power)));
}

static const char *spectrum_objection(const Call *call)
{
    return call_number(call, "bands") > 4096 ? "`bands` is at most 4096" : NULL;
}

/* A filter as the tensor `filters` stores it. */
typedef union {
    struct {
        int32_t dilation, heavy_taps[3], channels[3], breadth;
    };
    int32_t fields[FIELDS_IN_FILTER];
} Filter;

/* Dilations rise evenly on a logarithmic scale.  Most filters have taps as broad as their dilation,
 * or half as broad again.  The rest is drawn, the same for every seed. */
static Filter choose_filter(int index, int count, const Windows *windows, Random *random)
{
    enum { STEPS_FOR_DILATION = 14 };
    double widest = fmax(1, (double)windows->length / STEPS_FOR_DILATION);
    int dilation = (int)lround(pow(widest, (index + 0.5) / count));
    int breadth = index % 4 == 0 ? 1 : dilation + index % 2 * (dilation + 1) / 2;
    Filter filter = {.dilation = dilation,
                     .channels = {-1, -1, -1},
                     .breadth =
                         SMALLER(breadth, windows->length - (TAPS_IN_FILTER - 1) * dilation)};
    for (uint32_t tap = 0, left = 3; left > 0; tap++)
        if (random_below(random, TAPS_IN_FILTER - tap) < left)
            filter.heavy_taps[3 - left--] = (int32_t)tap;
    uint32_t channels = (uint32_t)windows->channels;
    uint32_t mixed = 1 + random_below(random, SMALLER(channels, 3U));
    for (uint32_t channel = 0, left = mixed; left > 0; channel++)
        if (random_below(random, channels - channel) < left)
            filter.channels[mixed - left--] = (int32_t)channel;
    return filter;
}

static void fit_kernels(Fit *fit, const Call *call)
{
    /* With so few, the thresholds of different filters suit different kinds of window. */
    enum { WINDOWS_FOR_FILTER = 2 };
    const double golden = 0.6180339887498949;
    if (fit->window < TAPS_IN_FILTER) {
        fit_fail(fit, call->span, "`kernels` needs a window of at least %d steps", TAPS_IN_FILTER);
        return;
    }
    Windows windows = fit_windows(fit, call);
    int count = (int)call_number(call, "n");
    const Tensor *filters = fit_store(fit, "filters", count * FIELDS_IN_FILTER, 1);
    const Tensor *thresholds = fit_store(fit, "thresholds", count * THRESHOLDS_IN_FILTER, 1);
    size_t size = (size_t)windows.channels * windows.length;
    float *drawn = ARENA_ARRAY(fit->arena, float, WINDOWS_FOR_FILTER *size);
    double *responses = ARENA_ARRAY(fit->arena, double, (size_t)WINDOWS_FOR_FILTER *windows.length);
    Random random = random_stream(0, "kernels");
    for (int i = 0; i < count; i++) {
        Filter filter = choose_filter(i, count, &windows, &random);
        for (int k = 0; k < FIELDS_IN_FILTER; k++)
            tensor_set(filters, i * FIELDS_IN_FILTER + k, 0, filter.fields[k]);
        for (size_t k = 0; k < WINDOWS_FOR_FILTER; k++)
            memcpy(drawn + k * size,
                   windows.samples + random_below(&random, (uint32_t)windows.count) * size,
                   size * sizeof *drawn);
        size_t total = filter_responses(fit->arena, filter.fields, drawn, WINDOWS_FOR_FILTER,
                                        windows.channels, windows.length, responses);
        sort_values(responses, total);
        /* Each filter has other quantiles.  A threshold lies off the grid of a quantised sensor's
         * responses, so that rounding does not decide on which side they fall. */
        for (int k = 0; k < THRESHOLDS_IN_FILTER; k++) {
            double share = (k + fmod((i + 1) * golden, 1)) / THRESHOLDS_IN_FILTER;
            double value = responses[(size_t)(share * (double)total)];
            tensor_set(thresholds, i * THRESHOLDS_IN_FILTER + k, 0,
                       (float)(value + golden * least_spread * (1 + fabs(value))));
        }
    }
}

/* Whether it stays within the window, as one from a damaged file may not. */
static bool filter_fits(const int32_t *fields, int channels, int length)
{
    Filter it;
    memcpy(it.fields, fields, sizeof it.fields);
    bool fits = it.dilation >= 1 && it.breadth >= 1 && it.channels[0] >= 0 &&
                (TAPS_IN_FILTER - 1.0) * it.dilation + it.breadth <= length;
    for (int i = 0; i < 3; i++)
        fits &=
            it.heavy_taps[i] >= 0 && it.heavy_taps[i] < TAPS_IN_FILTER && it.channels[i] < channels;
    return fits;
}

static void kernels(Lowering *lowering, const Call *call, Signal *signal)
{
    int count = (int)call_number(call, "n");
    int length = window_length(lowering->line, lowering->stage);
    const int32_t *filters =
        fitted_wholes(lowering, "filters", count * FIELDS_IN_FILTER, -1, MAX_SIGNAL_WIDTH);
    for (size_t i = 0; i < (size_t)count; i++)
        if (!filter_fits(filters + i * FIELDS_IN_FILTER, signal->width, length))
            lowering_fail(lowering, call->span, "the model's filters do not suit its windows");
    const Tensor *stored = fitted_tensor(lowering, "thresholds", count * THRESHOLDS_IN_FILTER, 1);
    float *thresholds = ARENA_ARRAY(lowering->graph->arena, float, stored->extent[0]);
    for (int i = 0; i < stored->extent[0]; i++)
        thresholds[i] = (float)tensor_get(stored, i, 0);
    Recall recall = {RECALL_FILTERS,
                     signal->width,
                     length,
                     count,
                     .scales = fitted_scales(lowering, signal->width),
                     .filters = filters,
                     .thresholds = thresholds};
    *signal = signal_of(recalled(lowering, lowering->stage - 1, recall));
}

static const char *kernels_objection(const Call *call)
{
    return call_number(call, "n") > MAX_FILTERS ? "`n` is at most 10,000" : NULL;
}

#define OF_WINDOW .takes = KIND_WINDOW, .gives = KIND_NUMBER, .gaps = GAPS_MADE
#define SCALE_TENSOR "`scale` of each channel, a power of two"

static const Stage stages[] = {
    {
        {"window",
         "The last `n` steps of the row's series, for `stats`, `spectrum` or `kernels`; before any "
         "other stage it implies `samples`.  There is no prediction until it is full.  A missing "
         "value in it takes a neighbour's.",
         .params = {{"n", .accepts = ACCEPTS_COUNT}}, window_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        .takes = KIND_NUMBER,
        .gives = KIND_WINDOW,
        .gaps = GAPS_PASSED,
    },
    {
        {.name = "samples", .doc = "A window's values as they are, oldest first."},
        IN_INPUTS,
        TRAIT_RECALLS,
        OF_WINDOW,
        .prepare = samples,
    },
    {
        {"stats", "Those statistics of each channel's window.",
         .params = {{"which", ACCEPTS_LIST | ACCEPTS_LOOSE, .choices = &stat_choices}},
         stats_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        SCALE_TENSOR,
        OF_WINDOW,
        .fit = fit_scales,
        .prepare = stats,
    },
    {
        {"spectrum",
         "The logarithm of each channel's power in so many `bands` of equal width, up to half the "
         "rate of sampling.  The window is centred, tapered by Hann's window and padded to a power "
         "of two.",
         .params = {{"bands", .accepts = ACCEPTS_COUNT}}, spectrum_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        SCALE_TENSOR,
        OF_WINDOW,
        .fit = fit_scales,
        .prepare = spectrum,
    },
    {
        {"kernels",
         "Features of a window's shape, as in MiniRocket.  Each of `n` fixed, dilated filters runs "
         "over one to three channels, and gives 4 numbers: how often it passes each of 4 "
         "thresholds, which are quantiles of its responses in training.",
         .params = {{"n", .accepts = ACCEPTS_COUNT}}, kernels_objection},
        IN_INPUTS,
        TRAIT_RECALLS | TRAIT_MIXES,
        SCALE_TENSOR
        ".  `filters`: 8 numbers for each, which are its dilation, the three taps that weigh 2, "
        "three channels or -1, and the steps that a tap sums.  `thresholds`: 4 for each",
        .takes = KIND_WINDOW,
        .gives = KIND_NUMBER,
        .gaps = GAPS_FILLED,
        .fit = fit_kernels,
        .prepare = kernels,
    },
};

const Choices window_stages = CHOICES(stages);
