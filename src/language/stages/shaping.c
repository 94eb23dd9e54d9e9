/* Layers that keep their width: they scale units, or add to them. */
#include "core/graph/arithmetic.h"
#include "language/stages/stage.h"

static const double layernorm_epsilon = 1e-5;

static Node *scaled(Lowering *lowering, Node *x, double rate_factor)
{
    Weights factors = {"weight", {x->extent[0], 1}, {.rate_factor = rate_factor}, .start = 1};
    return node_mul(x, trained(lowering, factors));
}

static void scale(Lowering *lowering, const Call *call, Signal *signal)
{
    signal->node = scaled(lowering, signal->node, call_number(call, "rate_factor"));
}

static Node *row_mean(Node *x)
{
    return node_times(node_sum(x, 0), 1.0 / x->extent[0]);
}

static void layernorm(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    Node *centred = node_sub(signal->node, row_mean(signal->node));
    Node *variance = node_plus(row_mean(node_mul(centred, centred)), layernorm_epsilon);
    Node *factor = node_div(node_number(variance, 1), node_unary(OP_SQRT, variance));
    Node *x = scaled(lowering, node_mul(centred, factor), 1);
    signal->node = node_add(x, trained(lowering, (Weights){"bias", .extent = {signal->width, 1}}));
}

static void residual(Lowering *lowering, const Call *call, Signal *signal)
{
    Signal branch = *signal;
    lower_layers(lowering, &call_argument(call, "layers")->pipeline, &branch);
    if (branch.width != signal->width)
        lowering_fail(lowering, call->span,
                      "`residual` adds its layers' result to their input, but they turn %d units "
                      "into %d",
                      signal->width, branch.width);
    else
        signal->node = node_add(signal->node, branch.node);
}

static const Stage stages[] = {
    {
        {"scale", "Multiplies each unit by a trained factor, which starts at 1.",
         .params = {RATE_FACTOR_PARAM}},
        IN_NETWORK,
        TRAIT_PER_UNIT,
        "Trained: `weight` of each unit",
        .layer = scale,
    },
    {
        {.name = "layernorm",
         .doc = "Layer normalisation: gives each row a mean of 0 and a variance of 1 over its "
                "units, then a trained scale and shift.  Epsilon is 1e-5."},
        IN_NETWORK,
        TRAIT_NORMALIZES,
        "Trained: `weight` and `bias` of each unit",
        .layer = layernorm,
    },
    {
        {"residual",
         "A residual connection: adds the result of `layers` to their input, which must be as "
         "wide.",
         .params = {{"layers", .accepts = ACCEPTS_PIPELINE}}},
        IN_NETWORK,
        .layer = residual,
    },
};

const Choices shaping_stages = CHOICES(stages);
