#include "pipeline/fit/adoption.h"

#include "language/stages/quantiles.h"
#include "pipeline/fit/calibration.h"
#include "pipeline/fit/shifts.h"

/* Only the fitted ones, which are float64: trained ones suit their own network. */
static void adopt_tensors(Model *model, const Model *scored, const char *prefix)
{
    for (size_t i = 0; i < scored->tensors.tensors.count; i++) {
        const Tensor *theirs = scored->tensors.tensors.items[i];
        if (!starts_with(theirs->name, prefix) || theirs->type != TYPE_F64)
            continue;
        Tensor *own = store_find(&model->tensors, theirs->name);
        *own = *tensor_like(model->arena, theirs, "");
        tensor_copy(own, theirs);
    }
}

/* An interval is in the network's units, so the stages that code its target come with it. */
void adopt_held_out_tensors(Model *model, const Model *scored)
{
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        for (size_t i = 0; head->interval && i <= head->transform_count; i++)
            adopt_tensors(
                model, scored,
                string_format(model->arena, "%s.", stage_scope(model->arena, head->line, i)));
        if (head->type == &quantile_head)
            adopt_tensors(model, scored, shifts_of(head, &model->tensors)->name);
        for (int i = 0; i < model->member_count && head_is_calibrated(model, head); i++)
            adopt_tensors(model, scored, temperature_name(model->arena, &model->members[i], head));
    }
}
