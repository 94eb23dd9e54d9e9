/* `keep_sign` holds predictions at 0 or above, for targets that were never negative. */
#include "core/graph/arithmetic.h"
#include "language/stages/head.h"
#include "language/stages/statistics.h"

static void fit_signs(Fit *fit, const Call *call)
{
    (void)call;
    const Moments *moments = fit_moments(fit);
    const Tensor *nonnegative = fit_store(fit, "nonnegative", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++)
        tensor_set(nonnegative, unit, 0, moments[unit].minimum >= 0);
}

static void hold_at_zero(Lowering *lowering, const Call *call, Signal *signal)
{
    (void)call;
    Node *x = signal->node;
    signal->node = node_select(fitted(lowering, "nonnegative", signal->width),
                               node_max(x, node_number(x, 0)), x);
}

void head_allow_negative(const Head *head, int unit, const TensorStore *tensors, Arena *arena)
{
    for (size_t i = 0; i < head->transform_count; i++)
        if (call_has(head->line->stages.items[i], TRAIT_KEEPS_SIGN))
            tensor_set(store_findf(tensors, "%s.nonnegative", stage_scope(arena, head->line, i)),
                       unit, 0, 0);
}

static const Stage stages[] = {
    {
        {.name = "keep_sign",
         .doc =
             "If a column was never negative in training, neither is its prediction, nor a bound "
             "of its interval.  The default recipe puts it before the stages of every number."},
        IN_OUTPUTS,
        TRAIT_KEEPS_ORDER | TRAIT_KEEPS_SIGN,
        "`nonnegative`: 1 or 0 for each column",
        .takes = KIND_NUMBER,
        .gaps = GAPS_PASSED,
        .fit = fit_signs,
        .invert = hold_at_zero,
    },
};

const Choices sign_stages = CHOICES(stages);
