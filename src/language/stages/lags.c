/* Stages that read single steps of a row's series: earlier ones, or for a forecast a later one. */
#include <math.h>
#include <string.h>

#include "core/graph/arithmetic.h"
#include "language/stages/series.h"
#include "language/stages/statistics.h"
#include "runtime/counts.h"

static const char *steps_objection(const Call *call)
{
    size_t count;
    const Value *steps = value_items(&call->arguments[0], &count);
    for (size_t i = 0; i < count; i++) {
        if (steps[i].number > MAX_STEPS)
            return "a series is read over at most 100,000 steps";
        for (size_t k = 0; k < i; k++)
            if (steps[k].number == steps[i].number)
                return "this lists a step twice";
    }
    return count == 0 ? "this needs a number of steps" : NULL;
}

static const char *lag_objection(const Call *call)
{
    return call_number(call, "fill") > MAX_STEPS ? "`fill` is at most 100,000"
                                                 : steps_objection(call);
}

static void lag(Lowering *lowering, const Call *call, Signal *signal)
{
    size_t count;
    const Value *steps = value_items(&call->arguments[0], &count);
    int *lags = ARENA_ARRAY(lowering->graph->arena, int, count);
    Recall recall = {RECALL_LAGS, signal->width, .count = (int)count, .lags = lags,
                     .season = (int)call_number(call, "fill")};
    for (size_t i = 0; i < count; i++) {
        lags[i] = (int)steps[i].number;
        recall.length = LARGER(recall.length, lags[i] + 1 + recall.season);
    }
    *signal = signal_repeated(signal, recalled(lowering, lowering->stage, recall));
}

static void diff(Lowering *lowering, const Call *call, Signal *signal)
{
    int *steps = ARENA_NEW(lowering->graph->arena, int);
    *steps = (int)call_number(call, "steps");
    Recall recall = {RECALL_LAGS, signal->width, *steps + 1, 1, .lags = steps};
    signal->node = node_sub(signal->node, recalled(lowering, lowering->stage, recall));
}

static void ema(Lowering *lowering, const Call *call, Signal *signal)
{
    static const int now = 0;
    Recall recall = {RECALL_LAGS, signal->width, 1, 1, call_number(call, "rate"), .lags = &now};
    signal->node = recalled(lowering, lowering->stage, recall);
}

static const char *ema_objection(const Call *call)
{
    return call_number(call, "rate") <= 1 ? NULL : "`rate` is at most 1";
}

static void fit_relative(Fit *fit, const Call *call)
{
    const Moments *moments = fit_store_moments(fit);
    for (int unit = 0; unit < fit->input.width; unit++)
        if (!isfinite(moments[unit].mean) || !isfinite(moments[unit].sd))
            fit_reject_large(fit, call, fit_unit_name(fit, unit));
}

typedef struct {
    Node *origin, *unit;
} LocalScale;

/* A series that has stood still is measured by its size, and one of zeros by the training rows. */
static LocalScale local_scale(Lowering *lowering, const Call *call, int width)
{
    enum { SEASONS = 8, LEAST_STEPS = 64 };
    const double still = 1e-3, unknown = 0.5;
    const Tap *source = tap_before(lowering);
    int channels = source ? source->recall.channels : width;
    int season = (int)call_number(call, "season");
    Recall recall = {RECALL_LEVEL, channels, LARGER(SEASONS * season, LEAST_STEPS),
                     .season = season};
    Node *level = recalled(lowering, source ? source->stage_count : lowering->stage, recall);
    Node *latest = node_repeated(node_slice(level, 0, channels), width);
    Node *change = node_repeated(node_slice(level, channels, channels), width);
    Node *sd = fitted(lowering, "sd", width);

    latest = node_select(node_is_nan(latest), fitted(lowering, "mean", width), latest);
    Node *size = node_either(node_unary(OP_ABS, latest), node_either(sd, node_number(sd, 1)));
    size = node_min(size, node_either(sd, size));
    change = node_select(node_is_nan(change), node_times(size, unknown), change);
    return (LocalScale){latest, node_max(change, node_times(size, still))};
}

static void relative(Lowering *lowering, const Call *call, Signal *signal)
{
    const Tap *source = tap_before(lowering);
    if (!lowering->line->present && (!source || source->values != signal->node))
        lowering_fail(lowering, call->span,
                      "in `inputs`, `relative` must come straight after `lag`, `ema` or `window`");
    LocalScale scale = local_scale(lowering, call, signal->width);
    double limit = call_number(call, "limit");
    signal->node =
        node_clamp(node_div(node_sub(signal->node, scale.origin), scale.unit), -limit, limit);
}

static void absolute(Lowering *lowering, const Call *call, Signal *signal)
{
    LocalScale scale = local_scale(lowering, call, signal->width);
    signal->node = node_add(node_mul(signal->node, scale.unit), scale.origin);
}

static const char *relative_objection(const Call *call)
{
    return call_number(call, "season") > MAX_STEPS ? "`season` is at most 100,000" : NULL;
}

const char *ahead_name(Arena *arena, const char *column, int steps)
{
    return string_format(arena, "%s:+%d", column, steps);
}

/* The binder has given the line columns of later values, named as `ahead_name` does. */
static void ahead(Lowering *lowering, const Call *call, Signal *signal)
{
    Arena *arena = lowering->graph->arena;
    const char **names = ARENA_COPY(arena, const char *, signal->names, signal->width);
    bool is_later = lowering->line->fields != lowering->line->present;
    for (int unit = 0; unit < signal->width && is_later && call->arguments[0].kind != VALUE_LIST;
         unit++)
        names[unit] =
            string_copy(arena, names[unit], (size_t)(strrchr(names[unit], ':') - names[unit]));
    signal->names = names;
}

#define STEPS (ACCEPTS_LIST | ACCEPTS_SINGLE)

static const Stage stages[] = {
    {
        {"lag",
         "The values so many `steps` earlier in the row's series; 0 is the row's own.  A step that "
         "was skipped, or lies before the series began, is missing.  With `fill`, a missing value "
         "takes the nearest value that is a multiple of that many steps away.",
         .params = {{"steps", .accepts = STEPS | ACCEPTS_WHOLE},
                    {"fill", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"}},
         lag_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        .takes = KIND_NUMBER | KIND_CATEGORY | KIND_DATE,
        .gaps = GAPS_MADE,
        .prepare = lag,
    },
    {
        {"diff", "The change from the value so many `steps` earlier in the row's series.",
         .params = {{"steps", ACCEPTS_COUNT, .fallback = "1"}}, steps_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        .takes = KIND_NUMBER,
        .gaps = GAPS_MADE,
        .prepare = diff,
    },
    {
        {"ema",
         "An exponential moving average along the row's series.  It starts at the first value, and "
         "moves that share of the way to each new one.  A missing value leaves it as it is.",
         .params = {{"rate", .accepts = ACCEPTS_POSITIVE}}, ema_objection},
        IN_INPUTS,
        TRAIT_RECALLS,
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .prepare = ema,
    },
    {
        {"relative",
         "Subtracts the latest value of the row's series, and divides by its mean change from one "
         "`season` to the next, so that series of any level and size look alike.  The result is "
         "held within `limit` of 0.  In `inputs` it comes straight after `lag`, `ema` or `window`, "
         "and "
         "goes by what that stage read.  In `outputs` it needs `ahead`.",
         .params = {{"season", .accepts = ACCEPTS_COUNT},
                    {"limit", ACCEPTS_POSITIVE, .fallback = "100"}},
         relative_objection},
        IN_INPUTS | IN_OUTPUTS,
        TRAIT_RECALLS,
        "`mean` and `sd` of each column, for a series that has no values yet",
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .fit = fit_relative,
        .prepare = relative,
        .invert = absolute,
    },
    {
        {"ahead",
         "Makes a forecast: of the value so many `steps` later in the row's series.  It comes "
         "straight after the columns.  A list gives a column for each, as in `demand:+24`.",
         .params = {{"steps", .accepts = STEPS | ACCEPTS_COUNT}}, steps_objection},
        IN_OUTPUTS,
        TRAIT_FORECASTS | TRAIT_KEEPS_ORDER,
        .takes = KIND_NUMBER | KIND_CATEGORY,
        .gaps = GAPS_PASSED,
        .prepare = ahead,
    },
};

const Choices lag_stages = CHOICES(stages);
