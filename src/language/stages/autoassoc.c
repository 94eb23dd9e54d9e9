/* The network has one tanh layer, and sees standardised columns with 0 in their gaps.  The plain
 * kind copies complete rows through a bottleneck.  The masked kind has more values hidden from it
 * at each step, and is judged on those alone.  It is also told where the gaps are, and makes
 * several passes, each correcting the guesses so far.  The best guess solves equations that differ
 * with the pattern of gaps, which one pass can't learn to do. */
#include "language/stages/autoassoc.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "language/stages/initializers.h"
#include "language/stages/statistics.h"
#include "runtime/counts.h"

enum { UPDATES = 5000, BATCH = 32, LEAST_MASKED_UNITS = 16, MOST_UNITS = 1024 };
enum { MOST_CELLS = 1 << 25, MOST_WEIGHTS = 1 << 27 };
enum { PASSES = 6, PASSES_IF_LARGE = 2, MOST_WEIGHTS_IF_SMALL = 1 << 16 };
static const double rate = 0.005, warmup = 0.05;
static const double decay_for_one_row = 60; /* the fewer the rows, the more is learnt by heart */

/* A network of one pass has no GAP_WEIGHT. */
enum { HIDDEN_WEIGHT, HIDDEN_BIAS, OUTPUT_WEIGHT, OUTPUT_BIAS, GAP_WEIGHT, TENSOR_COUNT };
static const char *const tensor_names[] = {"hidden.weight", "hidden.bias", "output.weight",
                                           "output.bias", "gaps.weight"};

typedef struct {
    Parameter parameters[TENSOR_COUNT];
    int passes;
    double mask;
} Associator;

static int tensor_count(int passes)
{
    return passes > 1 ? TENSOR_COUNT : GAP_WEIGHT;
}

static int extent_of(int tensor, int axis, int width, int hidden)
{
    const int shapes[TENSOR_COUNT][2] = {
        {hidden, width}, {hidden, 1}, {width, hidden}, {width, 1}, {hidden, width}};
    return shapes[tensor][axis];
}

/* `shown` has 0 wherever `known` does. */
static Node *forward(Node *const tensors[TENSOR_COUNT], int passes, Node *shown, Node *known)
{
    Node *bias = tensors[HIDDEN_BIAS], *guess = NULL;
    if (passes > 1)
        bias = node_add(node_matmul(tensors[GAP_WEIGHT], node_not(known)), bias);
    for (int pass = 0; pass < passes; pass++) {
        Node *x = guess ? node_select(known, shown, guess) : shown;
        Node *hidden = node_unary(OP_TANH, node_add(node_matmul(tensors[HIDDEN_WEIGHT], x), bias));
        guess = node_accumulate(
            guess, node_add(node_matmul(tensors[OUTPUT_WEIGHT], hidden), tensors[OUTPUT_BIAS]));
    }
    return guess;
}

/* Examples have NaN in their gaps. */
static Node *lower_loss(void *context, Node *examples, Pass pass)
{
    (void)pass;
    const Associator *associator = context;
    Graph *graph = examples->graph;
    Node *tensors[TENSOR_COUNT] = {0};
    for (int i = 0; i < tensor_count(associator->passes); i++)
        tensors[i] = graph_tensor(graph, associator->parameters[i].tensor);

    Node *zero = graph_number(graph, 0);
    Node *judged = node_equal(examples, examples);
    Node *values = node_select(judged, examples, zero);
    Node *shown = values, *known = judged;
    if (associator->mask > 0) {
        Node *draw = graph_random(graph, TYPE_F32, examples->extent[0]);
        judged = node_mul(judged, node_less(draw, graph_number(graph, associator->mask)));
        shown = node_select(judged, zero, values);
        known = node_sub(known, judged);
    }
    Node *error =
        node_mul(node_sub(forward(tensors, associator->passes, shown, known), values), judged);
    return node_times(node_sum(node_mul(error, error), 0), 0.5);
}

/* As many rows as the updates can reach, drawn evenly from all that qualify. */
static Examples sample_rows(Fit *fit, const Moments *moments, bool complete_only)
{
    size_t width = (size_t)fit->input.width;
    size_t room = (size_t)fmin(fmin((double)fit->row_count, UPDATES * BATCH),
                               fmax(1, MOST_CELLS / (double)width));
    float *values = ARENA_ARRAY(fit->arena, float, width *room);
    Reservoir reservoir = {room, .random = random_stream(fit->seed, "autoassoc rows")};
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
        for (size_t row = 0; row < block.row_count; row++) {
            bool qualifies = true;
            for (int unit = 0; complete_only && unit < block.unit_count; unit++)
                qualifies &= !isnan(block_unit(&block, unit)[row]);
            if (!qualifies)
                continue;
            size_t place = reservoir_place(&reservoir);
            for (int unit = 0; place < room && unit < block.unit_count; unit++) {
                double deviation = block_unit(&block, unit)[row] - moments[unit].mean;
                values[place * width + unit] =
                    (float)(moments[unit].sd > 0 ? deviation / moments[unit].sd : deviation * 0);
            }
        }
    }
    return (Examples){values, (int)width,
                      .train = rows_in_order(fit->arena, SMALLER(reservoir.seen, room))};
}

static int hidden_units(const Call *call, int width)
{
    if (call_number(call, "hidden") > 0)
        return (int)call_number(call, "hidden");
    int usual =
        call_number(call, "mask") > 0 ? (int)fmax(LEAST_MASKED_UNITS, 2 * width) : width / 2;
    return SMALLER(usual, MOST_UNITS);
}

static Associator associator_new(Fit *fit, const Call *call)
{
    int width = fit->input.width;
    int hidden = hidden_units(call, width);
    const Initializer *glorot = (const Initializer *)choices_find(&initializers, "glorot");
    Random random = random_stream(fit->seed, fit->scope);
    Associator associator = {.mask = call_number(call, "mask")};
    associator.passes = associator.mask == 0                      ? 1
                        : width * hidden <= MOST_WEIGHTS_IF_SMALL ? PASSES
                                                                  : PASSES_IF_LARGE;
    for (int i = 0; i < tensor_count(associator.passes); i++) {
        Tensor *tensor = tensor_new(fit->arena, TYPE_F32, extent_of(i, 0, width, hidden),
                                    extent_of(i, 1, width, hidden));
        if (i == HIDDEN_WEIGHT || i == OUTPUT_WEIGHT)
            glorot->initialize(tensor, NULL, &random);
        associator.parameters[i] =
            (Parameter){tensor, .decays = i != HIDDEN_BIAS && i != OUTPUT_BIAS, .rate_factor = 1};
    }
    return associator;
}

static bool train_associator(Fit *fit, Associator *associator, Examples examples)
{
    size_t steps = DIVIDE_UP(examples.train.count, BATCH);
    TrainJob job = {
        {lower_loss, associator, associator->parameters, (size_t)tensor_count(associator->passes)},
        examples,
        {.optimizer = {OPTIMIZER_ADAM,
                       {SCHEDULE_COSINE, .rate = rate, .warmup = warmup},
                       .betas = {0.9, 0.999},
                       .decay = decay_for_one_row / (double)examples.train.count},
         .epochs = (int)(DIVIDE_UP(UPDATES, steps)),
         .batch = BATCH,
         .goal = -INFINITY,
         .seed = fit->seed},
        .engine = fit->engine,
    };
    return train(fit->arena, &job, &(TrainResult){0}, fit->diags);
}

static void store_network(Fit *fit, const Associator *associator)
{
    tensor_set(fit_store(fit, "passes", 1, 1), 0, 0, associator->passes);
    for (int k = 0; k < tensor_count(associator->passes); k++) {
        const Tensor *trained = associator->parameters[k].tensor;
        tensor_copy(fit_store(fit, tensor_names[k], trained->extent[0], trained->extent[1]),
                    trained);
    }
}

static const Moments *store_scales(Fit *fit, const Call *call)
{
    const Moments *moments = fit_store_moments(fit);
    for (int unit = 0; unit < fit->input.width; unit++)
        if (!isfinite(moments[unit].sd))
            fit_reject_large(fit, call, fit_unit_name(fit, unit));
    return moments;
}

void autoassoc_fit(Fit *fit, const Call *call)
{
    if (fit->input.width < 2)
        diag_help(fit_fail(fit, call->span,
                           "`autoassoc` fills a column from the line's others, and there are none"),
                  "list related columns on this line, as in `a, b, c | impute(autoassoc)`");
    if ((double)hidden_units(call, fit->input.width) * fit->input.width > MOST_WEIGHTS)
        diag_help(fit_fail(fit, call->span, "this network is too large"),
                  "give it fewer `hidden` units");
    Examples examples = sample_rows(fit, store_scales(fit, call), call_number(call, "mask") == 0);
    if (examples.train.count == 0)
        diag_help(
            fit_fail(
                fit, call->span,
                "with `mask = 0` this learns from rows with no missing values, and there are none"),
            "leave `mask` out, and it learns from every row");
    if (fit->failed || examples.train.count == 0)
        return;
    Associator associator = associator_new(fit, call);
    fit->failed = !train_associator(fit, &associator, examples);
    store_network(fit, &associator);
}

Node *autoassoc_guess(Lowering *lowering, Node *x)
{
    int width = x->extent[0];
    int hidden = fitted(lowering, tensor_names[HIDDEN_BIAS], ANY_EXTENT)->extent[0];
    int passes = store_findf(lowering->tensors, "%s.passes", lowering->scope)
                     ? *fitted_wholes(lowering, "passes", 1, 1, PASSES)
                     : 1;
    Node *tensors[TENSOR_COUNT] = {0};
    for (int i = 0; i < tensor_count(passes); i++)
        tensors[i] = graph_tensor(lowering->graph, fitted_tensor(lowering, tensor_names[i],
                                                                 extent_of(i, 0, width, hidden),
                                                                 extent_of(i, 1, width, hidden)));

    Node *mean = fitted(lowering, "mean", width);
    Node *sd = fitted(lowering, "sd", width);
    Node *shown = node_select(node_mul(node_equal(x, x), sd), node_div(node_sub(x, mean), sd),
                              node_number(x, 0));
    return node_add(node_mul(forward(tensors, passes, shown, node_equal(x, x)), sd), mean);
}
