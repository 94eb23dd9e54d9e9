#include "pipeline/model/given_threshold.h"

#include <string.h>

#include "base/render.h"
#include "base/suggest.h"
#include "language/stages/threshold.h"

static void set_threshold(Model *model, const Target *target, double value)
{
    double old = threshold_of(target->head, &model->tensors).value;
    threshold_store(target->head, &model->tensors, (Threshold){.value = value});
    if (model->test_scores && old != value)
        model->test_scores = string_format(
            model->arena, "%s%s was scored at a threshold of %.4g, not %.4g.\n", model->test_scores,
            string_escaped(model->arena, target->name), old, value);
}

bool model_set_threshold(Model *model, const char *name, double value, Diagnostics *diags)
{
    if (!(value >= 0 && value < 1)) {
        diag_error(diags, NO_SPAN, "a threshold is a number from 0 to below 1, not %g", value);
        return false;
    }
    Suggestion suggestion = {.wanted = name};
    size_t count = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        if (!positive_class(target))
            continue;
        if (name && strcmp(name, target->name) != 0) {
            suggest_consider(&suggestion, target->name);
            continue;
        }
        set_threshold(model, target, value);
        count++;
    }
    if (count == 0)
        diag_suggest(diag_error(diags, NO_SPAN,
                                "a threshold is for an output of two classes, and the model has "
                                "none%s",
                                name ? string_format(diags->arena, " named `%s`", name) : ""),
                     suggestion.best);
    return count > 0;
}
