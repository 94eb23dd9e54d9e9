/* `monotone` keeps its columns out of the network, so its guarantee holds whatever the layers are.
 *
 * Each column becomes ramps, which go from -0.5 to 0.5 between neighbouring quantiles.  A small
 * network whose weights are never negative adds their effect to the last layer.  Its hidden units
 * let monotone columns interact, and the main network scales each by a positive gate, so the size
 * of the effect depends on the other columns.  From the ramps on there are only sums, products and
 * clamps, which keep the order under rounding too. */
#include "language/stages/monotone.h"

#include <math.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "runtime/counts.h"

enum { RAMPS_IN_RANGE = 16 };

typedef struct {
    int unit;
    double start, end;
} Ramp;

typedef LIST(Ramp) Ramps;

/* The first ramp carries a trend on, up to one range's width past the data.  The knots of the
 * others are at even ranks of the distinct values, which no common value can crowd. */
static void add_ramps(Arena *arena, Ramps *ramps, int unit, double *values, size_t count)
{
    size_t last = count > 0 ? sort_distinct(values, count) - 1 : 0;
    double range = values[last] - values[0];
    LIST_PUSH(arena, *ramps, (Ramp){unit, values[0] - range, values[last] + range});
    size_t gaps = SMALLER(last, RAMPS_IN_RANGE);
    for (size_t i = 0; i < gaps; i++)
        LIST_PUSH(arena, *ramps,
                  (Ramp){unit, values[i * last / gaps], values[(i + 1) * last / gaps]});
}

static void fit_ramps(Fit *fit, const Call *call)
{
    Ramps ramps = {0};
    for (FitBlock block = {0}; fit_next_units(fit, &block);)
        for (int unit = block.first_unit; unit < block.first_unit + block.unit_count; unit++)
            add_ramps(fit->arena, &ramps, unit, block_unit(&block, unit), fit->row_count);
    if (fit->failed)
        return;
    const Tensor *units = fit_store(fit, "units", (int)ramps.count, 1);
    const Tensor *middles = fit_store(fit, "middle", (int)ramps.count, 1);
    const Tensor *slopes = fit_store(fit, "slope", (int)ramps.count, 1);
    double sign = call_is(call_argument(call, "direction")->choice, "up") ? 1 : -1;
    for (size_t i = 0; i < ramps.count; i++) {
        Ramp it = ramps.items[i];
        if (!isfinite(it.end - it.start))
            fit_reject_large(fit, call, fit_unit_name(fit, it.unit));
        double slope = sign / (it.end - it.start);
        tensor_set(units, i, 0, it.unit);
        tensor_set(middles, i, 0, it.start / 2 + it.end / 2);
        tensor_set(slopes, i, 0, isfinite(slope) ? slope : 0);
    }
}

static void ramps(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    int count = fitted_tensor(lowering, "units", ANY_EXTENT, 1)->extent[0];
    Node *x = signal->width > 1 ? node_lookup(signal->node, fitted(lowering, "units", count))
                                : signal->node;
    x = node_mul(node_sub(x, fitted(lowering, "middle", count)), fitted(lowering, "slope", count));
    *signal = signal_of(node_clamp(x, -0.5, 0.5));
}

/* Each hidden unit starts with a few ramps of its own, and weights that add up to about 2. */
static void draw_ramp_weights(const Tensor *tensor, const Call *call, Random *random)
{
    (void)call;
    for (int j = 0; j < tensor->extent[1]; j++)
        for (int i = 0; i < tensor->extent[0]; i++)
            tensor_set(tensor, i, j, 8 * pow(random_uniform(random), 3) / tensor->extent[1]);
}

static void spread_biases(const Tensor *tensor, const Call *call, Random *random)
{
    (void)call, (void)random;
    for (int i = 0; i < tensor->extent[0]; i++)
        tensor_set(tensor, i, 0, (2.0 * i + 1) / tensor->extent[0] - 1);
}

/* A weight counts by its size.  At 0 it would have no gradient, so none starts there. */
static Node *positive_sums(Lowering *lowering, Weights weights, Node *x)
{
    return node_matmul(node_unary(OP_ABS, trained(lowering, weights)), x);
}

Node *monotone_effects(Lowering *lowering, Node *ramps, Node *gates, int width)
{
    const double small = 0.01;
    int count = ramps->extent[0];
    lowering_enter(lowering, "monotone");
    Node *sums = positive_sums(
        lowering, (Weights){"hidden", {MONOTONE_GATES, count}, .initialize = draw_ramp_weights},
        ramps);
    Node *biases =
        trained(lowering, (Weights){"bias", {MONOTONE_GATES, 1}, .initialize = spread_biases});
    Node *hidden = node_mul(node_clamp(node_add(sums, biases), -1, 1),
                            node_times(node_unary(OP_SIGMOID, gates), 2));
    Node *gated = positive_sums(
        lowering, (Weights){"weight", {width, MONOTONE_GATES}, .start = small}, hidden);
    Node *direct =
        positive_sums(lowering, (Weights){"shortcut", {width, count}, .start = small}, ramps);
    return node_add(gated, direct);
}

const Call *line_monotone(const Line *line)
{
    const Call *last = line->stages.count ? line->stages.items[line->stages.count - 1] : NULL;
    return last && call_has(last, TRAIT_MONOTONE) ? last : NULL;
}

bool line_flags_gaps(const Line *line)
{
    return !line->formula && call_is(line->stages.items[0], "is_missing");
}

static const Signature direction_rows[] = {
    {.name = "up", .doc = "The prediction never falls as the value rises."},
    {.name = "down", .doc = "The prediction never rises as the value rises."},
};
static const Choices directions = CHOICES(direction_rows);

static const Stage stages[] = {
    {
        {"monotone",
         "A monotonic constraint: guarantees that predictions move one way with each of these "
         "numbers, in every row and for every value.  Of two classes, it is the positive one's "
         "probability that does.  The numbers go round the network's layers, so no other line may "
         "read their columns.",
         .params = {{"direction", .choices = &directions}}},
        IN_INPUTS,
        TRAIT_MONOTONE,
        "The ramps that stand for the columns: `units`, the position in the line of each one's "
        "column, its `middle` and its `slope`.  Trained, for all lines together, in the scope "
        "`monotone`: `hidden`, `bias`, `weight` and `shortcut`",
        .takes = KIND_NUMBER,
        .gaps = GAPS_REFUSED,
        .fit = fit_ramps,
        .prepare = ramps,
    },
};

const Choices monotone_stages = CHOICES(stages);
