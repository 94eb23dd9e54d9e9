#include "pipeline/fit/row_weights.h"

#include <math.h>

/* Under `balanced`, each output of classes adds its own, or the average of 1 if it is missing. */
static double weight_of(const Model *model, const Table *table, uint32_t row, const float *example)
{
    if (model_settings(model)->weighting == WEIGHTING_COLUMN)
        return table->columns[model->bound->weight_column].numbers[row];
    double weight = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        float actual = example[target->head->in_example];
        if (has_classes(target) && !(actual < 0))
            weight += isnan(actual) ? 1 : balancing_weight(model, target, (int)actual);
    }
    return weight;
}

bool row_weights_fill(const Model *model, const Table *table, RowSet rows, size_t learnt,
                      float *examples, Diagnostics *diags)
{
    size_t width = (size_t)model->example_width;
    const Value *setting = setting_value(model_settings(model), "weight");
    double mean = 0;
    for (size_t i = 0; i < rows.count; i++) {
        double weight = weight_of(model, table, rows.items[i], examples + i * width);
        if (!(weight >= 0)) {
            diag_help(diag_error(diags, setting->span, "the weight `%s` is %s on line %zu of %s",
                                 setting->text, isnan(weight) ? "missing" : "negative",
                                 table_line(table, rows.items[i]), table->name),
                      "give each row a weight of 0 or more");
            return false;
        }
        mean += i < learnt ? weight / (double)learnt : 0;
    }
    if (mean == 0) {
        diag_error(diags, setting->span, "every training row has a weight of 0");
        return false;
    }
    for (size_t i = 0; i < rows.count; i++)
        examples[(i + 1) * width - 1] =
            (float)(weight_of(model, table, rows.items[i], examples + i * width) / mean);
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
