#include "pipeline/model/given_threshold.h"

#include <math.h>
#include <string.h>

#include "base/render.h"
#include "base/suggest.h"
#include "core/integer/program.h"
#include "language/stages/threshold.h"

/* False unless its label comes from one comparison of the probability, which then moves. */
static bool move_integer_threshold(Model *model, const Target *target, double value)
{
    IntegerProgram *program = integer_program_copy(model->arena, model->integer);
    IntegerPort probability = program->outputs.items[target->probabilities + target->positive];
    size_t item;
    IntegerStep *step = integer_maker(program, program->outputs.items[target->answer].slot, &item);
    if (!step || step->op != INTEGER_MATCH || step->operands[0].items[item] != probability.slot)
        return false;
    int64_t least = llround(value * probability.scale);
    least += (double)least / probability.scale <= value;
    step->args[ARG_LOW].items[item] = least;
    step->args[ARG_SPAN].items[item] = INT32_MAX - least;
    model->integer = program;
    return true;
}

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
        if (model->integer && !move_integer_threshold(model, target, value)) {
            diag_help(diag_error(diags, NO_SPAN,
                                 "the integer code of `%s` has no threshold to move", target->name),
                      "state it in `classes`, and train again");
            return false;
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
