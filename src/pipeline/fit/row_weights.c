#include "pipeline/fit/row_weights.h"

#include <math.h>

#include "core/graph/arithmetic.h"

double class_weight(const Model *model, int answer, int count, int which)
{
    return 1 / (model->baseline[answer + 1 + which] * count);
}

/* With several outputs of classes, each has its say. */
static double balancing_weight(const Model *model, const float *example)
{
    double weight = 0;
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        int slot = head->coded.kind == KIND_SLOT ? (int)example[head->in_example] : -1;
        if (slot >= 0)
            weight += class_weight(model, head->first_answer, head->unit_count, slot);
    }
    return weight;
}

static double weight_of(const Model *model, const Table *table, uint32_t row, const float *example)
{
    const Design *design = model->design;
    return design->settings.weighting == WEIGHTING_BALANCED
               ? balancing_weight(model, example)
               : table->columns[design->weight_column].numbers[row];
}

bool row_weights_fill(const Model *model, const Table *table, RowSet rows, size_t learnt,
                      float *examples, Diagnostics *diags)
{
    size_t width = (size_t)model->example_width;
    const Value *setting = model->design->settings.weight;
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
    const Settings *settings = &model->design->settings;
    RowSet rows = examples->validation;
    if (settings->weighting != WEIGHTING_COLUMN || rows.count == 0)
        return true;
    for (size_t i = 0; i < rows.count; i++)
        if (examples->values[((size_t)rows.items[i] + 1) * (size_t)examples->width - 1] > 0)
            return true;
    diag_help(diag_error(diags, settings->weight->span, "every validation row has a weight of 0"),
              "take such rows out of the table, or raise `validation`");
    return false;
}

Node *row_weights_apply(const Model *model, Node *examples, Node *losses)
{
    if (model->design->settings.weighting == WEIGHTING_NONE)
        return losses;
    return node_mul(losses, node_slice(examples, model->example_width - 1, 1));
}
