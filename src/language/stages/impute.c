/* Filling gaps.  A column with no value in any training row is filled with 0. */
#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "data/table/names.h"
#include "language/stages/autoassoc.h"
#include "language/stages/stage.h"
#include "language/stages/statistics.h"

/* `random` draws from so many of a column's values, evenly spaced in rank. */
enum { POOL_SIZE = 128 };

typedef struct {
    Signature signature;
    void (*fit)(Fit *fit, const Call *how);
    Node *(*fills)(Lowering *lowering, Node *x); /* what goes where `x` is missing */
} Filler;

static Tensor *store_fills(Fit *fit)
{
    return fit_store(fit, "fill", fit->input.width, 1);
}

static Node *fixed_fills(Lowering *lowering, Node *x)
{
    return fitted(lowering, "fill", x->extent[0]);
}

static void find_means(Fit *fit, const Call *how)
{
    (void)how;
    const Tensor *fills = store_fills(fit);
    const Moments *moments = fit_moments(fit);
    for (int unit = 0; unit < fit->input.width; unit++)
        tensor_set(fills, unit, 0, moments[unit].mean);
}

static void find_median(double *values, size_t count, const Tensor *fills[], int unit)
{
    tensor_set(fills[0], unit, 0, select_quantile(values, count, 0.5));
}

static void find_medians(Fit *fit, const Call *how)
{
    (void)how;
    fit_summaries(fit, find_median, (const Tensor *[]){store_fills(fit)});
}

static void find_modes(Fit *fit, const Call *how)
{
    (void)how;
    const Tensor *fills = store_fills(fit);
    const Tally *tallies = fit_tallies(fit);
    for (int unit = 0; unit < fit->input.width; unit++) {
        const Tally *tally = &tallies[unit];
        int best = 0;
        for (int i = 1; i < tally->count; i++)
            best = tally->rows[i] > tally->rows[best] ? i : best;
        if (tally->count > 0)
            tensor_set(fills, unit, 0, tally->values[best]);
        else if (fit->input.kind == KIND_CATEGORY)
            tensor_set(fills, unit, 0, CODE_UNSEEN);
    }
}

static void find_pool(double *values, size_t count, const Tensor *pools[], int unit)
{
    sort_values(values, count);
    for (size_t i = 0; i < POOL_SIZE; i++)
        tensor_set(pools[0], (size_t)unit * POOL_SIZE + i, 0,
                   values[(i * count + count / 2) / POOL_SIZE]);
}

static void find_pools(Fit *fit, const Call *how)
{
    (fit->input.kind == KIND_CATEGORY ? find_modes : find_medians)(fit, how);
    const Tensor *pools = fit_store(fit, "pool", POOL_SIZE * fit->input.width, 1);
    fit_summaries(fit, find_pool, &pools);
}

static Node *random_fills(Lowering *lowering, Node *x)
{
    if (!lowering->pass.training)
        return fixed_fills(lowering, x);
    int width = x->extent[0];
    Node *draw =
        node_add(graph_iota(x->graph, x->type, width), graph_random(x->graph, x->type, width));
    return node_lookup(fitted(lowering, "pool", POOL_SIZE * width),
                       node_unary(OP_FLOOR, node_times(draw, POOL_SIZE)));
}

static const Filler filler_rows[] = {
    {{.name = "mean", .doc = "The training mean."}, find_means, fixed_fills},
    {{.name = "median", .doc = "The training median."}, find_medians, fixed_fills},
    {{.name = "mode", .doc = "The most frequent value in training; the least, if several tie."},
     find_modes,
     fixed_fills},
    {{.name = "random",
      .doc = "In training and validation, one draw from 128 of the column's values, evenly spaced "
             "in rank.  In predictions, the median, or a category's mode."},
     find_pools,
     random_fills},
    {{"autoassoc",
      "The estimate of an autoencoder, which learns to predict each column from the line's others. "
      " It is saved in the model.",
      .params = {{"hidden", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},
                 {"mask", ACCEPTS_SHARE, .fallback = "0.2"}}},
     autoassoc_fit,
     autoassoc_guess},
};
static const Choices fillers = CHOICES(filler_rows);

static void find_level(Fit *fit, const Value *level)
{
    const Tensor *fills = store_fills(fit);
    for (int unit = 0; unit < fit->input.width && !fit->failed; unit++) {
        const Levels *levels = &fit->input.levels[unit];
        NameIndex *index = levels_index(fit->arena, levels);
        size_t code = name_index_find(index, level->text);
        tensor_set(fills, unit, 0, (double)code);
        if (code == NAME_NOT_FOUND)
            diag_help(fit_fail(fit, level->span, "no training row has \"%s\" in %s", level->text,
                               fit_unit_name(fit, unit)),
                      "with no `impute`, missing is a level of its own");
    }
}

static bool suits_kind(Fit *fit, const Value *how)
{
    bool category = fit->input.kind == KIND_CATEGORY;
    bool suits_any = how->kind == VALUE_CHOICE &&
                     (call_is(how->choice, "mode") || call_is(how->choice, "random"));
    if (suits_any || category == (how->kind == VALUE_TEXT))
        return true;
    diag_help(fit_fail(fit, how->span, "%s is a %s, so this can't fill its missing values",
                       fit_unit_name(fit, 0), kind_name(fit->input.kind)),
              category ? "write `impute(mode)`, or a level in quotes"
                       : "write `impute(median)`, or a number");
    return false;
}

static void store_constant(Fit *fit, double number)
{
    const Tensor *fills = store_fills(fit);
    for (int unit = 0; unit < fit->input.width; unit++)
        tensor_set(fills, unit, 0, number);
}

static void fit_impute(Fit *fit, const Call *call)
{
    const Value *how = call_argument(call, "how");
    if (!suits_kind(fit, how))
        return;
    if (how->kind == VALUE_CHOICE)
        ((const Filler *)how->choice->signature)->fit(fit, how->choice);
    else if (how->kind == VALUE_TEXT)
        find_level(fit, how);
    else
        store_constant(fit, how->number);
}

static void impute(Lowering *lowering, const Call *call, Signal *signal)
{
    const Value *how = call_argument(call, "how");
    Node *x = signal->node;
    Node *fills = how->kind == VALUE_CHOICE
                      ? ((const Filler *)how->choice->signature)->fills(lowering, x)
                      : fixed_fills(lowering, x);
    signal->node = node_select(node_equal(x, x), x, fills);
}

static bool check_impute(Arena *arena, const Call *call, const Table *table, Field *field,
                         Diagnostics *diags)
{
    (void)arena;
    if (call_argument(call, "how")->kind != VALUE_CHOICE ||
        table->columns[field->column].field.kind != KIND_EMPTY)
        return true;
    diag_help(diag_error(diags, call->span, "`%s` has no value to impute from in %s", field->name,
                         table->name),
              "take the column off this line, or use a table in which it has values");
    return false;
}

/* Flags get a line of their own, so that the stages after the `impute` leave them alone. */
static const char *line_of_flags(Arena *arena, const Call **call)
{
    if (call_number(*call, "flag") == 0)
        return NULL;
    *call = call_with(arena, *call, "flag", 0);
    return "is_missing";
}

static bool trains_a_network(const Call *call)
{
    const Call *how = call_argument(call, "how")->choice;
    return how && call_is(how, "autoassoc");
}

static void fit_is_missing(Fit *fit, const Call *call)
{
    (void)call;
    const Moments *moments = fit_moments(fit);
    const Tensor *had_gaps = fit_store(fit, "had_gaps", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++)
        tensor_set(had_gaps, unit, 0, moments[unit].count < fit->row_count);
}

/* A flag that training never raised has weights that learnt nothing, so it stays down. */
static void is_missing(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    signal->node = node_mul(node_is_nan(signal->node), fitted(lowering, "had_gaps", signal->width));
}

#define FILLING IN_INPUTS, .takes = KIND_NUMBER | KIND_DATE | KIND_CATEGORY, .gaps = GAPS_FILLED

static const Stage stages[] = {
    {
        {"impute",
         "Fills missing values, in one of the ways of `how`, or with a number or a level in "
         "quotes.  `flag` adds a line of `is_missing` for the same columns, straight after this "
         "one.",
         .params = {{"how", ACCEPTS_NUMBER | ACCEPTS_TEXT, "median", &fillers},
                    {"flag", ACCEPTS_TRUTH, .fallback = "false"}}},
        FILLING,
        .traits = TRAIT_IMPUTES | TRAIT_KEEPS_ORDER,
        .tensors =
            "`fill` of each column, and for `random` a `pool` of 128 values.  For `autoassoc` "
            "instead `mean`, `sd`, `hidden.weight`, `hidden.bias`, `output.weight`, "
            "`output.bias` and `passes`, which is 1 if absent; and with more, `gaps.weight`",
        .fit = fit_impute,
        .prepare = impute,
        .check = check_impute,
        .second_line = line_of_flags,
        .fits_slowly = trains_a_network,
    },
    {
        {.name = "is_missing",
         .doc = "A missing-value indicator: 1 where the value is missing, and 0 elsewhere.  Always "
                "0 for a column that had none missing in training."},
        IN_INPUTS,
        .takes = KIND_NUMBER | KIND_DATE | KIND_CATEGORY | KIND_PROSE,
        .gaps = GAPS_FILLED,
        .gives = KIND_NUMBER,
        .tensors = "`had_gaps` of each column",
        .fit = fit_is_missing,
        .prepare = is_missing,
    },
};

const Choices impute_stages = CHOICES(stages);
