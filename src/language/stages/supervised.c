/* Stages that go by how each column bears on the targets in the training rows. */
#include <math.h>
#include <stdlib.h>

#include "core/graph/arithmetic.h"
#include "language/stages/stage.h"
#include "runtime/counts.h"

/* NULL, with an error, unless each unit stems from one column. */
static const Relevance *const *relevance_of(Fit *fit, const Call *call)
{
    const Relevance *const *columns = fit->relevance(fit->context);
    if (!columns)
        diag_help(
            fit_fail(fit, call->span, "`%s` needs a column of the table behind each value",
                     call->signature->name),
            "put it before any stage that mixes or expands columns, and on no derived column");
    return columns;
}

static int count_relevant(const Relevance *const *columns, int width)
{
    int count = 0;
    for (int unit = 0; unit < width; unit++)
        count += is_relevant(columns[unit]);
    return count;
}

/* A unit, or one of its cuts, in a ranking. */
typedef struct {
    double gain, strength;
    int unit;
    const Cut *cut;
} Contender;

static int by_unit(const void *a, const void *b)
{
    const Contender *x = a, *y = b;
    return x->unit != y->unit ? x->unit - y->unit : (x->cut > y->cut) - (x->cut < y->cut);
}

static int best_first(const void *a, const void *b)
{
    const Contender *x = a, *y = b;
    double lead = x->gain != y->gain ? x->gain - y->gain : x->strength - y->strength;
    return lead > 0 ? -1 : lead < 0 ? 1 : by_unit(a, b);
}

/* Move the best `kept` to the front in the line's order, and store their units. */
static void store_best(Fit *fit, Contender *ranking, size_t count, int kept)
{
    qsort(ranking, count, sizeof *ranking, best_first);
    qsort(ranking, (size_t)kept, sizeof *ranking, by_unit);
    const Tensor *units = fit_store(fit, "units", kept, 1);
    for (int i = 0; i < kept; i++)
        tensor_set(units, i, 0, ranking[i].unit);
}

/* Replace the signal by the units that the fit stored. */
static void take_units(Lowering *lowering, Signal *signal)
{
    int count = fitted_tensor(lowering, "units", ANY_EXTENT, 1)->extent[0];
    const int *units = fitted_wholes(lowering, "units", count, 0, signal->width - 1);
    const char **names = ARENA_ARRAY(lowering->graph->arena, const char *, count);
    Levels *levels = ARENA_ARRAY(lowering->graph->arena, Levels, count);
    bool is_same = count == signal->width;
    for (int i = 0; i < count && !lowering->failed; i++) {
        names[i] = signal->names ? signal->names[units[i]] : NULL;
        levels[i] = signal->levels ? signal->levels[units[i]] : (Levels){0};
        is_same &= units[i] == i;
    }
    if (!is_same)
        *signal = (Signal){node_lookup(signal->node, fitted(lowering, "units", count)), count,
                           signal->kind, .names = signal->names ? names : NULL, .levels = levels};
}

/* The evidence for a column can fall just short, so as many again are kept as are relevant. */
static void fit_select(Fit *fit, const Call *call)
{
    enum { LEAST_KEPT = 8 };
    const Relevance *const *columns = relevance_of(fit, call);
    if (!columns)
        return;
    int width = fit->input.width;
    Contender *ranking = ARENA_ARRAY(fit->arena, Contender, width);
    for (int unit = 0; unit < width; unit++)
        ranking[unit] = (Contender){columns[unit]->gain, columns[unit]->strength, .unit = unit};
    int wanted = LARGER(2 * count_relevant(columns, width), LEAST_KEPT);
    store_best(fit, ranking, (size_t)width,
               (int)fmin(SMALLER(wanted, width), call_number(call, "n")));
}

static void select_units(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    take_units(lowering, signal);
}

/* However many the others are, they then add about as much noise as they would if they were few. */
static void fit_weigh(Fit *fit, const Call *call)
{
    const Relevance *const *columns = relevance_of(fit, call);
    if (!columns)
        return;
    int width = fit->input.width;
    double others =
        call_number(call, "others") * sqrt((count_relevant(columns, width) + 1.0) / (width + 1));
    const Tensor *factors = fit_store(fit, "factor", width, 1);
    for (int unit = 0; unit < width; unit++)
        tensor_set(factors, unit, 0, is_relevant(columns[unit]) ? 1 : others);
}

static void weigh(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    if (signal->kind == KIND_SLOT)
        signal->factors = fitted_tensor(lowering, "factor", signal->width, 1);
    else
        signal->node = node_mul(signal->node, fitted(lowering, "factor", signal->width));
}

static double value_at(Fit *fit, int unit, size_t row)
{
    double value = 0;
    fit->failed = fit->failed || !fit->read(fit->context, &(FitBlock){row, 1, unit, 1, &value});
    return value;
}

static void fit_steps(Fit *fit, const Call *call)
{
    const Relevance *const *columns = relevance_of(fit, call);
    if (!columns)
        return;
    LIST(Contender) ranking = {0};
    for (int unit = 0; unit < fit->input.width; unit++) {
        const Cut *cuts = columns[unit]->cuts.items;
        for (size_t i = 0; i < columns[unit]->cuts.count; i++)
            LIST_PUSH(fit->arena, ranking, (Contender){cuts[i].gain, 0, unit, &cuts[i]});
    }
    if (ranking.count == 0)
        LIST_PUSH(fit->arena, ranking, (Contender){0});
    int kept = (int)fmin((double)ranking.count, call_number(call, "n"));
    store_best(fit, ranking.items, ranking.count, kept);
    const Tensor *thresholds = fit_store(fit, "threshold", kept, 1);
    for (int i = 0; i < kept && ranking.items[i].cut; i++) {
        Contender it = ranking.items[i];
        tensor_set(thresholds, i, 0,
                   value_at(fit, it.unit, it.cut->row_below) / 2 +
                       value_at(fit, it.unit, it.cut->row_above) / 2);
    }
}

static void steps(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    take_units(lowering, signal);
    Node *x = signal->node;
    signal->node = node_select(node_less(fitted(lowering, "threshold", signal->width), x),
                               node_number(x, 1), node_number(x, -1));
}

static const Stage stages[] = {
    {
        {"select",
         "Feature selection: keeps the columns that best predict the outputs, twice as many as "
         "clearly help, at least 8, and at most `n`.  A few small trees on the training rows are "
         "the judge.",
         .params = {{"n", .accepts = ACCEPTS_COUNT}}},
        IN_INPUTS,
        TRAIT_SUPERVISED | TRAIT_MIXES | TRAIT_KEEPS_ORDER,
        "`units`: the positions in the line of those kept",
        .takes = KIND_NUMBER | KIND_CATEGORY,
        .gaps = GAPS_PASSED,
        .fit = fit_select,
        .prepare = select_units,
    },
    {
        {"weigh",
         "Scales down the columns that, judged as by `select`, don't clearly help.  Their factor "
         "is `others` times the root of the share of the line's columns that do.  It may follow "
         "`onehot`.",
         .params = {{"others", ACCEPTS_SHARE, .fallback = "0.4"}}},
        IN_INPUTS,
        TRAIT_SUPERVISED | TRAIT_KEEPS_ORDER,
        "`factor` of each column",
        .takes = KIND_NUMBER | KIND_SLOT,
        .gaps = GAPS_PASSED,
        .fit = fit_weigh,
        .prepare = weigh,
    },
    {
        {"steps",
         "Up to `n` numbers, each 1 if a column is above a threshold and else -1.  The thresholds "
         "are where the trees of `select` gain most; if they find none, the one threshold is 0.",
         .params = {{"n", .accepts = ACCEPTS_COUNT}}},
        IN_INPUTS,
        TRAIT_SUPERVISED | TRAIT_MIXES,
        "`units`, the position in the line of each step's column, and its `threshold`",
        .takes = KIND_NUMBER,
        .gaps = GAPS_REFUSED,
        .fit = fit_steps,
        .prepare = steps,
    },
};

const Choices supervised_stages = CHOICES(stages);
