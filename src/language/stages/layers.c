/* The plain layers of a network. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/initializers.h"
#include "language/stages/stage.h"

enum { MAX_UNITS = 1000000 };

/* With fewer rows in a step, scaling the weights costs more than scaling the rows. */
enum { LEAST_ROWS_TO_FOLD = 32 };

/* Whether `x` is its first operand times a factor for each unit, as `scale` makes. */
static bool is_scaled(const Node *x)
{
    return node_is_map(x, OP_MUL) && node_has_shape(x->args[0], x->extent) &&
           x->args[1]->kind == NODE_TENSOR && x->args[1]->extent[0] == x->extent[0] &&
           x->args[1]->extent[1] == 1;
}

/* In training, factors on the network's inputs move onto the first layer's weights.  Their gradient
 * then follows from the weights', and inputs that train nothing need none of their own. */
static Node *weighted_sums(const Lowering *lowering, Node *weights, const Signal *signal)
{
    Node *x = signal->node;
    if (signal->sparse_index && !lowering->for_integers)
        return node_gather(weights, signal->sparse_index, signal->sparse_value);
    if (is_scaled(x) && lowering->network.dense_inputs.count == 0 &&
        lowering->pass.rows >= LEAST_ROWS_TO_FOLD)
        return node_matmul(node_mul(weights, node_transpose(x->args[1])), x->args[0]);
    return node_matmul(weights, x);
}

static void connect(Lowering *lowering, const Call *call, Signal *signal, int width)
{
    const Call *init = call_argument(call, "init")->choice;
    Weights wanted = {
        "weight",
        {width, signal->width},
        .treatment = {.decays = true,
                      .l1 = call_number(call, "l1"),
                      .l2 = call_number(call, "l2"),
                      .max_norm = call_number(call, "max_norm")},
        .initialize = ((const Initializer *)init->signature)->initialize,
        .call = init,
    };
    Node *sum = weighted_sums(lowering, trained(lowering, wanted), signal);
    LIST_PUSH(lowering->graph->arena, lowering->network.dense_inputs, signal->node);
    Node *bias = call_number(call, "bias") != 0
                     ? trained(lowering, (Weights){"bias", .extent = {width, 1}})
                     : NULL;
    if (bias && call_has(call, TRAIT_OUTPUT))
        lowering->network.output_bias = bias->tensor;
    signal->node = node_accumulate(sum, bias);
}

static void dense(Lowering *lowering, const Call *call, Signal *signal)
{
    connect(lowering, call, signal, (int)call_number(call, "n"));
}

static const char *dense_objection(const Call *call)
{
    return call_number(call, "n") > MAX_UNITS ? "a layer has at most a million units" : NULL;
}

static void output(Lowering *lowering, const Call *call, Signal *signal)
{
    connect(lowering, call, signal, lowering->network.output_width);
    signal->node = node_accumulate(signal->node, lowering->network.shortcut);
    lowering->network.shortcut = NULL;
}

/* Factors stay outermost, where the next layer can find them. */
static void dropout(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *x = signal->node;
    double share = call_number(call, "p");
    signal->node = is_scaled(x) ? node_mul(dropped_out(lowering, x->args[0], share), x->args[1])
                                : dropped_out(lowering, x, share);
}

/* Box and Muller's transform makes two uniform draws a normal one. */
static void noise(Lowering *lowering, const Call *call, Signal *signal)
{
    double sd = call_number(call, "sd");
    if (!lowering->pass.training || sd == 0)
        return;
    Node *x = signal->node;
    Node *above_zero = node_sub(node_number(x, 1), graph_random(x->graph, x->type, signal->width));
    Node *radius = node_unary(OP_SQRT, node_times(node_unary(OP_LOG, above_zero), -2));
    Node *angle = node_times(graph_random(x->graph, x->type, signal->width), M_PI);
    signal->node = node_add(x, node_mul(node_times(radius, sd), node_unary(OP_COS, angle)));
}

static void repeat(Lowering *lowering, const Call *call, Signal *signal)
{
    int times = (int)call_number(call, "n");
    for (int i = 0; i < times && !lowering->failed; i++)
        lower_layers(lowering, &call_argument(call, "layers")->pipeline, signal);
}

static bool is_penalized(const Call *call)
{
    return call_number(call, "l1") > 0 || call_number(call, "l2") > 0 ||
           call_number(call, "max_norm") > 0;
}

/* What `dense` and `output` share. */
#define CONNECTION_PARAMS                                               \
    {"init", .fallback = "glorot", .choices = &initializers},           \
        {"bias", ACCEPTS_TRUTH, .fallback = "true"},                    \
        {"l1", ACCEPTS_NON_NEGATIVE, .fallback = "0"},                  \
        {"l2", ACCEPTS_NON_NEGATIVE, .fallback = "0"},                  \
    {                                                                   \
        "max_norm", ACCEPTS_POSITIVE | ACCEPTS_NONE, .fallback = "none" \
    }

static const Stage stages[] = {
    {
        {"dense",
         "A fully connected layer: `n` units, each a weighted sum of all the units before.  Biases "
         "start at 0.  For L1 and L2 regularisation, a weight's gradient gains `l1 * sign(w) + l2 "
         "* w`, and after each step a unit's weights are shortened to `max_norm`.",
         .params = {{"n", .accepts = ACCEPTS_COUNT}, CONNECTION_PARAMS}, dense_objection},
        IN_NETWORK,
        TRAIT_HIDDEN,
        "Trained: `weight`, units by inputs, and `bias`",
        .regularizes = is_penalized,
        .layer = dense,
    },
    {
        {"output", "The last layer: a `dense` as wide as the outputs need.  It is added if absent.",
         .params = {CONNECTION_PARAMS}},
        IN_NETWORK,
        TRAIT_OUTPUT,
        "Trained: `weight`, units by inputs, and `bias`",
        .regularizes = is_penalized,
        .layer = output,
    },
    {
        {"dropout",
         "In training, zeroes each unit of each row with probability `p`, and scales the rest by "
         "`1 / (1 - p)`.",
         .params = {{"p", ACCEPTS_SHARE, .fallback = "0.5"}}},
        IN_NETWORK,
        TRAIT_PER_UNIT | TRAIT_KEEPS_SIGN,
        .regularizes = is_switched_on,
        .layer = dropout,
    },
    {
        {"noise",
         "In training, adds normal noise with a standard deviation of `sd` to each unit of each "
         "row.",
         .params = {{"sd", .accepts = ACCEPTS_NON_NEGATIVE}}},
        IN_NETWORK,
        TRAIT_PER_UNIT,
        .regularizes = is_switched_on,
        .layer = noise,
    },
    {
        {"repeat", "The same layers `n` times, with new weights each time.",
         .params = {{"n", .accepts = ACCEPTS_WHOLE}, {"layers", .accepts = ACCEPTS_PIPELINE}}},
        IN_NETWORK,
        TRAIT_REPEATS,
        .layer = repeat,
    },
};

const Choices layer_stages = CHOICES(stages);
