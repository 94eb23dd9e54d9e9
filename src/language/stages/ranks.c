/* Stages that scale numbers by their order, so that a few extreme values have no say.  As in
 * scaling.c, a column that is constant in training stays constant. */
#include <math.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "language/stages/search.h"
#include "language/stages/stage.h"
#include "language/stages/statistics.h"

enum { MAX_KNOTS = 1025 };

/* Half of the width of the middle `share` of the values.  Halves cannot overflow. */
static double half_width(double *values, size_t count, double share)
{
    return select_quantile(values, count, 0.5 + share / 2) / 2 -
           select_quantile(values, count, 0.5 - share / 2) / 2;
}

static void find_quartiles(double *values, size_t count, const Tensor *tensors[], int unit)
{
    double spread = 2 * half_width(values, count, 0.5);
    tensor_set(tensors[0], unit, 0, select_quantile(values, count, 0.5));
    tensor_set(tensors[1], unit, 0, spread > 0 ? spread : half_width(values, count, 1));
}

static void fit_robust(Fit *fit, const Call *call)
{
    (void)call;
    const Tensor *medians = fit_store(fit, "median", fit->input.width, 1);
    const Tensor *spreads = fit_store(fit, "spread", fit->input.width, 1);
    fit_summaries(fit, find_quartiles, (const Tensor *[]){medians, spreads});
}

/* 0 where there is nothing to divide by, unless `x` is missing. */
static Node *share_of(Node *x, Node *whole)
{
    return node_select(whole, node_div(x, whole), node_select(node_equal(x, x), whole, x));
}

static void robust(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    Node *centred = node_sub(signal->node, fitted(lowering, "median", signal->width));
    signal->node = share_of(centred, fitted(lowering, "spread", signal->width));
}

static void unrobust(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    Node *centred = node_mul(signal->node, fitted(lowering, "spread", signal->width));
    signal->node = node_add(centred, fitted(lowering, "median", signal->width));
}

/* Each distinct value's place, from 0 to 1, blends its rank among those with the middle rank of its
 * rows.  By rows alone, one common value would squeeze all the others together. */
static size_t place_values(double *values, size_t count, double ties, double *places)
{
    sort_values(values, count);
    size_t distinct = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && values[end] == values[first])
            end++;
        values[distinct] = values[first];
        places[distinct++] = (double)(first + end);
    }
    size_t last = distinct - 1;
    double start = places[0], span = places[last] - start;
    for (size_t i = 0; i <= last; i++)
        places[i] =
            last ? (1 - ties) * (double)i / (double)last + ties * (places[i] - start) / span : 0;
    return last;
}

/* The tensors are the knots, the reaches and the argument `ties`. */
static void find_knots(double *values, size_t count, const Tensor *tensors[], int unit)
{
    Arena *arena = arena_new(NULL);
    double *places = ARENA_ARRAY(arena, double, count);
    size_t last = place_values(values, count, tensor_get(tensors[2], 0, 0), places);
    size_t gaps = (size_t)(tensors[0]->extent[0] / tensors[1]->extent[0]) - 1;
    for (size_t knot = 0, at = 0; knot <= gaps; knot++) {
        double place = (double)knot / (double)gaps;
        while (at < last && (places[at + 1] <= place || knot == gaps))
            at++;
        double fraction = at < last ? (place - places[at]) / (places[at + 1] - places[at]) : 0;
        double step = fraction > 0 ? fraction * values[at + 1] - fraction * values[at] : 0;
        tensor_set(tensors[0], (size_t)unit * (gaps + 1) + knot, 0, values[at] + step);
    }
    tensor_set(tensors[1], unit, 0, last > 0 ? sqrt(3) : 0);
    arena_free(arena);
}

static bool knots_fit(const Call *call, int width)
{
    return call_number(call, "knots") * width <= MAX_SIGNAL_WIDTH;
}

static void fit_quantile(Fit *fit, const Call *call)
{
    int width = fit->input.width;
    if (!knots_fit(call, width)) {
        fit_fail(fit, call->span, "this makes over %d knots", MAX_SIGNAL_WIDTH);
        return;
    }
    const Tensor *knots = fit_store(fit, "knots", width * (int)call_number(call, "knots"), 1);
    const Tensor *reaches = fit_store(fit, "reach", width, 1);
    const Tensor *ties = tensor_new(fit->arena, TYPE_F64, 1, 1);
    tensor_set(ties, 0, 0, call_number(call, "ties"));
    fit_summaries(fit, find_knots, (const Tensor *[]){knots, reaches, ties});
}

static Tables knot_tables(Lowering *lowering, const Call *call, int width)
{
    int knots = knots_fit(call, width) ? (int)call_number(call, "knots") : 1;
    int *lengths = ARENA_ARRAY(lowering->graph->arena, int, width);
    for (int unit = 0; unit < width; unit++)
        lengths[unit] = knots;
    return tables_of(fitted(lowering, "knots", width * knots), lengths, width);
}

static void quantile(Lowering *lowering, const Call *call, Signal *signal)
{
    Tables knots = knot_tables(lowering, call, signal->width);
    double gaps = call_number(call, "knots") - 1;
    Node *x = signal->node;
    Tables lefts = knots; /* the last knot starts no gap */
    lefts.lengths = node_plus(knots.lengths, -1);
    lefts.shortest = lefts.longest = knots.longest - 1;
    Node *gap = tables_search(&lefts, x);
    Node *left = tables_entry(&knots, gap);
    Node *right = tables_entry(&knots, node_plus(gap, 1));
    Node *rank =
        node_add(gap, node_clamp(share_of(node_sub(x, left), node_sub(right, left)), 0, 1));
    signal->node = node_mul(node_plus(node_times(rank, 2 / gaps), -1),
                            fitted(lowering, "reach", signal->width));
}

static void unquantile(Lowering *lowering, const Call *call, Signal *signal)
{
    Tables knots = knot_tables(lowering, call, signal->width);
    double gaps = call_number(call, "knots") - 1;
    Node *place = share_of(signal->node, fitted(lowering, "reach", signal->width));
    Node *rank = node_clamp(node_times(node_plus(place, 1), gaps / 2), 0, gaps);
    Node *gap = node_min(node_unary(OP_FLOOR, rank), node_number(rank, gaps - 1));
    Node *left = tables_entry(&knots, gap);
    Node *right = tables_entry(&knots, node_plus(gap, 1));
    signal->node = node_add(left, node_mul(node_sub(rank, gap), node_sub(right, left)));
}

static const char *quantile_objection(const Call *call)
{
    double knots = call_number(call, "knots");
    return knots < 2 || knots > MAX_KNOTS ? "`knots` must be from 2 to 1025" : NULL;
}

static const Stage stages[] = {
    {
        {.name = "robust",
         .doc = "Subtracts the median, and divides by the interquartile range or, where that is 0, "
                "by half the range."},
        IN_INPUTS | IN_OUTPUTS,
        TRAIT_KEEPS_ORDER,
        "`median` and `spread` of each column",
        .takes = KIND_NUMBER,
        .gaps = GAPS_TOLERATED,
        .fit = fit_robust,
        .prepare = robust,
        .invert = unrobust,
    },
    {
        {"quantile",
         "A quantile transform: the rank among the distinct training values, spread evenly within "
         "sqrt(3) of 0.  It is interpolated between the `knots`, and flat beyond them.  A share "
         "`ties` of the rank counts rows instead, which gives a common value more room.",
         .params = {{"knots", ACCEPTS_COUNT, .fallback = "33"},
                    {"ties", ACCEPTS_SHARE, .fallback = "0"}},
         quantile_objection},
        IN_INPUTS | IN_OUTPUTS,
        TRAIT_KEEPS_ORDER,
        "`knots`, column after column, and the `reach` of each: the result at its last knot",
        .takes = KIND_NUMBER,
        .gaps = GAPS_TOLERATED,
        .fit = fit_quantile,
        .prepare = quantile,
        .invert = unquantile,
    },
};

const Choices rank_stages = CHOICES(stages);
