/* Stages that end an input line and are trained with the network. */
#include <math.h>
#include <string.h>

#include "core/graph/arithmetic.h"
#include "language/stages/categories.h"
#include "language/stages/stage.h"
#include "language/stages/statistics.h"

enum { MAX_FEATURES = 1024, MAX_OCTAVES = 24, MAX_SPLINE_KNOTS = 100000, FEW_TABLES = 16 };

static void draw_normal(const Tensor *tensor, const Call *call, Random *random)
{
    double sd = call_number(call, "sd");
    for (int j = 0; j < tensor->extent[1]; j++)
        for (int i = 0; i < tensor->extent[0]; i++)
            tensor_set(tensor, i, j, sd * random_normal(random));
}

/* With `octaves`, each number's frequencies are spread evenly over those, on a log scale. */
static void draw_frequencies(const Tensor *tensor, const Call *call, Random *random)
{
    double octaves = call_number(call, "octaves");
    int each = (int)call_number(call, "n");
    if (octaves == 0)
        draw_normal(tensor, call, random);
    for (int i = 0; i < tensor->extent[0] && octaves > 0; i++) {
        double place = (i % each + random_uniform(random)) / each - 0.5;
        tensor_set(tensor, i, 0, call_number(call, "sd") * exp2(octaves * place));
    }
}

static void draw_phases(const Tensor *tensor, const Call *call, Random *random)
{
    (void)call;
    for (int i = 0; i < tensor->extent[0]; i++)
        tensor_set(tensor, i, 0, random_uniform(random));
}

static const char *count_objection(const Call *call)
{
    return call_number(call, "n") > MAX_FEATURES ? "`n` is at most 1024" : NULL;
}

static const char *periodic_objection(const Call *call)
{
    return call_number(call, "octaves") > MAX_OCTAVES ? "`octaves` is at most 24"
                                                      : count_objection(call);
}

static bool has_room(Lowering *lowering, const Call *call, const Signal *signal)
{
    if ((call_number(call, "n") + 1) * signal->width > MAX_SIGNAL_WIDTH)
        lowering_fail(lowering, call->span, "this makes over %d inputs", MAX_SIGNAL_WIDTH);
    return !lowering->failed;
}

/* All the sines of a line are one map, whose units each look up the number that they stem from. */
static void periodic(Lowering *lowering, const Call *call, Signal *signal)
{
    int each = (int)call_number(call, "n");
    if (each == 0 || !has_room(lowering, call, signal))
        return;
    int count = signal->width * each;
    Tensor *sources = tensor_named(lowering->graph->arena, "periodic.source", TYPE_F32, count);
    for (int unit = 0, at = 0; unit < signal->width; unit++)
        for (int i = 0; i < each; i++)
            tensor_set(sources, at++, 0, unit);
    Node *x = node_lookup(signal->node, graph_tensor(lowering->graph, sources));

    Parameter quick = {.rate_factor = call_number(call, "rate_factor")};
    Node *frequency = trained(
        lowering,
        (Weights){"frequency", {count, 1}, quick, .initialize = draw_frequencies, .call = call});
    Node *phase =
        trained(lowering, (Weights){"phase", .extent = {count, 1}, .initialize = draw_phases});
    Node *angle =
        node_add(node_mul(x, node_times(frequency, 2 * M_PI)), node_times(phase, 2 * M_PI));
    Node *sines = dropped_out(lowering, node_unary(OP_SIN, angle), call_number(call, "dropout"));
    signal->node = node_concat((Node *[]){signal->node, sines}, 2);
}

/* Dropout readies the network for new values, so they call for no caution. */
static void code_for_embedding(Lowering *lowering, const Call *call, Signal *signal)
{
    size_t cautions = lowering->checks.caution_sites.count;
    code_slots(lowering, call, signal);
    if (call_number(call, "dropout") > 0)
        lowering->checks.caution_sites.count = cautions;
}

/* Tables that will not change, as one map: each unit looks up its column's slot, and then that in
 * its own run of one long table.  A run starts with the 0 of an unseen level. */
static Node *joined_tables(Lowering *lowering, const Signal *signal, Node *const *tables, int size)
{
    Graph *graph = lowering->graph;
    int each = tables[0]->extent[0];
    const char *first_name = tables[0]->tensor->name; /* which ends in its number, 1 */
    const char *name =
        string_format(graph->arena, "%.*ss", (int)strlen(first_name) - 1, first_name);
    Tensor *joined = tensor_named(graph->arena, name, TYPE_F32, size);
    Tensor *sources = tensor_named(graph->arena, "embed.source", TYPE_F32, each * signal->width);
    Tensor *starts = tensor_named(graph->arena, "embed.start", TYPE_F32, each * signal->width);
    for (int unit = 0, at = 0; unit < each * signal->width; unit++) {
        int column = unit / each;
        const Tensor *table = tables[column]->tensor;
        tensor_set(sources, unit, 0, column);
        tensor_set(starts, unit, 0, ++at);
        for (int slot = 0; slot < table->extent[1]; slot++)
            tensor_set(joined, at++, 0, tensor_get(table, unit % each, slot));
    }
    Node *slots = node_lookup(signal->node, graph_tensor(graph, sources));
    return node_lookup(graph_tensor(graph, joined), node_add(graph_tensor(graph, starts), slots));
}

static Node *table_of(Lowering *lowering, const Call *call, int unit, int entries)
{
    return trained(lowering, (Weights){string_format(lowering->graph->arena, "table%d", unit + 1),
                                       {(int)call_number(call, "n"), entries},
                                       {.decays = call_number(call, "decays") != 0,
                                        .rate_factor = call_number(call, "rate_factor")},
                                       .initialize = draw_normal,
                                       .call = call});
}

/* Not scaled up as in `dropout`: the network is to learn both cases as they will be. */
static Node *present_rows(Lowering *lowering, const Call *call, Node *seen)
{
    double share = lowering->pass.training ? call_number(call, "dropout") : 0;
    return node_times(dropped_out(lowering, seen, share), 1 - share);
}

/* A table for each column.  A level that is unseen or dropped out gets zeros. */
static void embed(Lowering *lowering, const Call *call, Signal *signal)
{
    if (!has_room(lowering, call, signal))
        return;
    Arena *arena = lowering->graph->arena;
    Node *zero = node_number(signal->node, 0);
    Node **parts = ARENA_ARRAY(arena, Node *, signal->width);
    double size = 0;
    for (int unit = 0; unit < signal->width; unit++) {
        parts[unit] = table_of(lowering, call, unit, signal->levels[unit].count);
        size += call_number(call, "n") * (signal->levels[unit].count + 1);
    }
    if (lowering->weights_are_final && !lowering->failed && signal->width > FEW_TABLES &&
        size <= MAX_SIGNAL_WIDTH) { /* so that float32 holds each position */
        signal->node = joined_tables(lowering, signal, parts, (int)size);
        return;
    }
    for (int unit = 0; unit < signal->width; unit++) {
        Node *slot = node_slice(signal->node, unit, 1);
        Node *present = present_rows(lowering, call, node_map(OP_AT_MOST, zero, slot, NULL));
        parts[unit] = node_gather(parts[unit], node_max(slot, zero), present);
    }
    signal->node = node_concat(parts, (size_t)signal->width);
}

static void fit_spline(Fit *fit, const Call *call)
{
    const Moments *moments = fit_moments(fit);
    const Tensor *starts = fit_store(fit, "start", fit->input.width, 1);
    const Tensor *densities = fit_store(fit, "density", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        double density =
            (call_number(call, "knots") - 1) / (moments[unit].maximum - moments[unit].minimum);
        tensor_set(starts, unit, 0, moments[unit].minimum);
        tensor_set(densities, unit, 0, isfinite(density) ? density : 0);
    }
}

/* A place among the knots, in float64 since a date has too many digits for the network. */
static void place_among_knots(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *x = node_sub(signal->node, fitted(lowering, "start", signal->width));
    x = node_mul(x, fitted(lowering, "density", signal->width));
    signal->node = node_clamp(x, -1, call_number(call, "knots"));
}

/* Each of the two nearest knots weighs 1 less its distance, so past the ends all fades to 0. */
static void spline(Lowering *lowering, const Call *call, Signal *signal)
{
    if (!has_room(lowering, call, signal))
        return;
    Arena *arena = lowering->graph->arena;
    int knots = (int)call_number(call, "knots");
    Node **parts = ARENA_ARRAY(arena, Node *, signal->width);
    for (int unit = 0; unit < signal->width; unit++) {
        Node *x = node_slice(signal->node, unit, 1), *zero = node_number(x, 0);
        Node *left = node_clamp(node_unary(OP_FLOOR, x), 0, knots - 2);
        Node *nearest = node_add(left, graph_iota(x->graph, TYPE_F32, 2));
        Node *distance = node_unary(OP_ABS, node_sub(x, nearest));
        Node *weight = node_max(node_sub(node_number(x, 1), distance), zero);
        parts[unit] = node_gather(table_of(lowering, call, unit, knots), nearest,
                                  node_mul(weight, present_rows(lowering, call, node_equal(x, x))));
    }
    signal->node = node_concat(parts, (size_t)signal->width);
}

static const char *spline_objection(const Call *call)
{
    double knots = call_number(call, "knots");
    return knots < 2 || knots > MAX_SPLINE_KNOTS ? "`knots` must be from 2 to 100000"
                                                 : count_objection(call);
}

static void shortcut(Lowering *lowering, const Call *call, Signal *signal)
{
    signal->node = signal_numbers(signal).node;
    Weights weights = {"weight",
                       .extent = {lowering->network.output_width, signal->node->extent[0]},
                       .treatment = {.rate_factor = call_number(call, "rate_factor")}};
    Shortcut term = {trained(lowering, weights), signal->node};
    LIST_PUSH(lowering->graph->arena, lowering->network.shortcuts, term);
    Node *sum = node_matmul(term.weights, term.inputs);
    lowering->network.shortcut = node_accumulate(lowering->network.shortcut, sum);
}

static const Stage stages[] = {
    {
        {"periodic",
         "A periodic embedding: the line's numbers, then for each number x, `n` of `sin(2 * pi * "
         "(f * x + p))` with trained f and p.  f starts normal with that `sd`, or spread over so "
         "many `octaves` around it, and learns at `rate_factor` times the learning rate; p starts "
         "uniform in [0, 1).  `dropout` touches the sines only.",
         .params = {{"n", .accepts = ACCEPTS_WHOLE},
                    {"sd", ACCEPTS_POSITIVE, .fallback = "1"},
                    {"dropout", ACCEPTS_SHARE, .fallback = "0"},
                    RATE_FACTOR_PARAM,
                    {"octaves", ACCEPTS_NON_NEGATIVE, .fallback = "0"}},
         periodic_objection},
        IN_INPUTS,
        TRAIT_TRAINS,
        "Trained: `frequency` and `phase`, `n` for each column",
        .takes = KIND_NUMBER,
        .gaps = GAPS_REFUSED,
        .layer = periodic,
    },
    {
        {"embed",
         "An embedding: `n` trained numbers for each level, which start normal with that `sd`.  "
         "Rare levels share theirs, as in `onehot`.  An unseen level gets zeros.  In training, so "
         "does a share `dropout` of the rows; unseen numbers are then not reported.  With "
         "`decays`, the optimiser's weight `decay` applies.",
         .params = {{"n", .accepts = ACCEPTS_COUNT},
                    {"max", ACCEPTS_COUNT, .fallback = "10000"},
                    {"min_rows", ACCEPTS_COUNT, .fallback = "1"},
                    {"sd", ACCEPTS_POSITIVE, .fallback = "0.1"},
                    {"dropout", ACCEPTS_SHARE, .fallback = "0"},
                    RATE_FACTOR_PARAM,
                    {"decays", ACCEPTS_TRUTH, .fallback = "false"}},
         count_objection},
        IN_INPUTS,
        TRAIT_TRAINS,
        "`slots`, `values` and `counts`, as for `onehot`.  Trained: `table1`, `table2` and so on, "
        "`n` by the slots of each column",
        CODES_LEVELS,
        .fit = fit_slots,
        .prepare = code_for_embedding,
        .layer = embed,
    },
    {
        {"spline",
         "Like `embed`, for a number whose near values are alike.  It trains `n` numbers at each "
         "of the `knots`, which are spread evenly over the training range, and interpolates "
         "between them.  Beyond that range it fades to zeros, within one knot's distance.",
         .params = {{"n", .accepts = ACCEPTS_COUNT},
                    {"knots", .accepts = ACCEPTS_COUNT},
                    {"sd", ACCEPTS_POSITIVE, .fallback = "0.01"},
                    {"dropout", ACCEPTS_SHARE, .fallback = "0"},
                    RATE_FACTOR_PARAM,
                    {"decays", ACCEPTS_TRUTH, .fallback = "false"}},
         spline_objection},
        IN_INPUTS,
        TRAIT_TRAINS,
        "`start`, the first knot of each column, and `density`, its knots to a unit.  Trained: "
        "`table1`, `table2` and so on, `n` by `knots`",
        .takes = KIND_NUMBER,
        .gaps = GAPS_REFUSED,
        .fit = fit_spline,
        .prepare = place_among_knots,
        .layer = spline,
    },
    {
        {"shortcut",
         "A linear skip connection.  It passes on numbers, or the result of `onehot`.  Their "
         "weighted sums, which start at 0 and do not decay, are also added to `output`.",
         .params = {RATE_FACTOR_PARAM}},
        IN_INPUTS,
        TRAIT_TRAINS | TRAIT_LINEAR | TRAIT_KEEPS_ORDER,
        "Trained: `weight`, the output's units by the line's",
        .takes = KIND_NUMBER | KIND_SLOT,
        .gaps = GAPS_REFUSED,
        .layer = shortcut,
    },
};

const Choices feature_stages = CHOICES(stages);
