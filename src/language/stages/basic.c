/* Functions as stages, and the words that only steer how a line is bound. */
#include "language/stages/formula.h"
#include "language/stages/stage.h"

static void prepare_formula(Lowering *lowering, const Call *call, Signal *signal)
{
    signal->node =
        formula_lower_checked(lowering, call->arguments[0].formula, signal, 1, signal->names);
}

static void invert_formula(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)lowering;
    signal->node = formula_invert(call->arguments[0].formula, signal->node);
}

static void formula_layer(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *value = formula_lower(lowering, call->arguments[0].formula, &signal->node, 1);
    signal->node = node_broadcast(value, signal->node->type, signal->width, ROWS);
}

const Stage formula_stage = {
    {"activation", "Applies a function to each value.", .params = {{.name = "formula"}}},
    IN_INPUTS | IN_OUTPUTS | IN_NETWORK,
    TRAIT_FUNCTION | TRAIT_PER_UNIT,
    .takes = KIND_NUMBER,
    .gaps = GAPS_PASSED,
    .prepare = prepare_formula,
    .invert = invert_formula,
    .layer = formula_layer,
};

static int expand_auto(Place place, const Field *field, bool is_binary,
                       const char *texts[MAX_EXPANSIONS_OF_STAGE])
{
    int count = 0;
    if (field->kind == KIND_CATEGORY || is_binary) {
        texts[count++] = place == IN_INPUTS ? "onehot" : "classes";
    } else if (place == IN_INPUTS && field->kind == KIND_PROSE) {
        texts[count++] = "text";
    } else if (place == IN_INPUTS && is_checkbox(field)) {
        texts[count++] = "impute(0) | standardize";
    } else if (field->kind != KIND_DATE) {
        texts[count++] = "standardize";
    } else if (place == IN_OUTPUTS) {
        texts[count++] = "days | standardize";
    } else {
        if (field->has_date) {
            texts[count++] = "days | standardize";
            texts[count++] = "day_of_year | cyclic(365.25)";
            texts[count++] = "weekday | cyclic(7)";
        }
        if (field->has_time || !field->has_date)
            texts[count++] = "time_of_day | cyclic(24)";
    }
    return count;
}

static const Stage stages[] = {
    {
        {.name = "raw", .doc = "Passes numbers on unchanged."},
        IN_INPUTS | IN_OUTPUTS,
        TRAIT_KEEPS_ORDER,
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
    },
    {
        {.name = "auto",
         .doc = "Standardizes numbers, one-hot encodes categories, turns dates into calendar "
                "features and gives free text to `text`."},
        IN_INPUTS | IN_OUTPUTS,
        .expand = expand_auto,
    },
    {
        {.name = "drop", .doc = "Gives nothing; it keeps columns out of `rest()`."},
        IN_INPUTS,
        .traits = TRAIT_DROPS,
    },
};

const Choices basic_stages = CHOICES(stages);
