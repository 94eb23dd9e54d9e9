#include "pipeline/fit/row_weights.h"

#include <math.h>

#include "pipeline/model/weight_column.h"

/* Each output of classes adds its own, or the average of 1 if it is missing. */
static double balanced_weight(const Model *model, const float *example)
{
    double weight = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        float actual = example[target->head->in_example];
        if (has_classes(target) && !(actual < 0))
            weight += isnan(actual) ? 1 : balancing_weight(model, target, (int)actual);
    }
    return weight;
}

bool row_weights_fill(Arena *arena, const Model *model, const Table *table, RowSet rows,
                      size_t learnt, float *examples, Diagnostics *diags)
{
    size_t width = (size_t)model->example_width;
    const Settings *settings = model_settings(model);
    Batch batch = batch_of_table(arena, table, &model->columns);
    double *weights = read_weights(arena, model, &batch, &model->columns, rows, diags);
    if (!weights)
        return false;
    for (size_t i = 0; i < rows.count && settings->weighting == WEIGHTING_BALANCED; i++)
        weights[i] = balanced_weight(model, examples + i * width);
    double mean = 0;
    for (size_t i = 0; i < learnt; i++)
        mean += weights[i] / (double)learnt;
    if (mean == 0) {
        diag_error(diags, setting_value(settings, "weight")->span,
                   "every training row has a weight of 0");
        return false;
    }
    for (size_t i = 0; i < rows.count; i++)
        examples[(i + 1) * width - 1] = (float)(weights[i] / mean);
    return true;
}

bool row_weights_can_validate(const Model *model, const Examples *examples, Diagnostics *diags)
{
    const Settings *settings = model_settings(model);
    RowSet rows = examples->validation;
    if (settings->weighting != WEIGHTING_COLUMN || rows.count == 0)
        return true;
    for (size_t i = 0; i < rows.count; i++)
        if (examples->values[((size_t)rows.items[i] + 1) * (size_t)examples->width - 1] > 0)
            return true;
    diag_help(diag_error(diags, setting_value(settings, "weight")->span,
                         "every validation row has a weight of 0"),
              "take such rows out of the table, or raise `validation`");
    return false;
}
