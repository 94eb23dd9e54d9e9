#include "pipeline/fit/balance.h"

#include <math.h>

#include "core/train/validation.h"
#include "language/stages/means.h"

typedef struct {
    const Model *model;
    const Head *head;
    Diagnostics *diags;
} Balancing;

static Node *lower_amounts(void *context, Node *examples, Pass pass)
{
    const Balancing *it = context;
    const Model *model = it->model;
    Lowering lowering = {examples->graph, &model->tensors, it->diags, .pass = pass};
    Node *units =
        head_units(it->head, mean_outputs(&lowering, model, 0, model->member_count, examples));
    return weighted_losses(model, examples, unbalanced_means(&lowering, it->head, units, examples));
}

static double set_balances(void *context, const Evidence *evidence)
{
    const Balancing *it = context;
    int width = it->head->unit_count;
    for (int unit = 0; unit < width; unit++) {
        double actual = 0, predicted = 0;
        const float *amounts = evidence->values + unit;
        for (size_t row = 0; row < evidence->row_count; row++, amounts += evidence->width) {
            actual += isnan(amounts[0]) ? 0 : amounts[0];
            predicted += isnan(amounts[0]) ? 0 : amounts[width];
        }
        tensor_set(balance_of(it->head, &it->model->tensors), unit, 0,
                   isnormal(actual / predicted) ? actual / predicted : 1);
    }
    return 0;
}

bool balance_totals(Arena *arena, const Model *model, TrainJob training, Diagnostics *diags)
{
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        Validator totals = {lower_amounts, set_balances, &(Balancing){model, head, diags}};
        if (head->type == &mean_head && !validate_once(arena, training, totals, diags))
            return false;
    }
    return true;
}
