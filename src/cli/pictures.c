#include "cli/pictures.h"

#include <math.h>

#include "base/render.h"
#include "cli/explanation.h"
#include "cli/plot.h"

enum { BARS_SHOWN = 6, TARGETS_SHOWN = 2 };

/* In multiply-adds: what is over in a few milliseconds, and a share of the forward passes of
 * training, which are a third of its work. */
static const double least_budget = 2e8;
static const double share_of_training = 0.05;

static void add_loss_plot(Text *out, const TrainResult *training)
{
    size_t count = training->history.count;
    if (count < 2)
        return;
    double *epochs = ARENA_ARRAY(out->arena, double, count);
    double *train = ARENA_ARRAY(out->arena, double, count);
    double *validation = ARENA_ARRAY(out->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        epochs[i] = (double)(i + 1);
        train[i] = training->history.items[i].train;
        validation[i] = training->history.items[i].validation;
    }
    text_addf(out, "\nLoss by epoch: o training%s\n", isnan(*validation) ? "" : ", * validation");
    plot_add(out, (Series[]){{'o', epochs, train, count}, {'*', epochs, validation, count}}, 2,
             PLOT_SHORT);
}

static void add_bars(Text *out, const RunResult *run, bool colour)
{
    const Model *model = run->model;
    bool tests = run->experiment.split.test.count > 0;
    double work = (double)model_parameter_count(model) * (double)run->experiment.split.train.count *
                  (double)run->fit.overall.history.count;
    Explanation glance;
    if (model->inputs.count < 2 ||
        !explain_briefly(out->arena, model, run->experiment.table,
                         tests ? run->experiment.split.test : run->experiment.split.validation,
                         run->job.engine, fmax(least_budget, share_of_training * work), &glance,
                         &(Diagnostics){.arena = out->arena}) ||
        !glance.rankings)
        return;
    for (size_t i = 0; i < model->targets.count && i < TARGETS_SHOWN; i++) {
        const Target *target = &model->targets.items[i];
        text_addf(out, "\n%s: the rise in %s when a column is shuffled, on %s\n",
                  string_escaped(out->arena, target->name), error_words(target),
                  count_of(out->arena, glance.sample_count, tests ? "test row" : "validation row"));
        add_importance_bars(out, &glance.rankings[i], BARS_SHOWN, colour);
    }
}

void add_run_pictures(Text *out, const RunResult *run, bool colour)
{
    add_loss_plot(out, &run->fit.overall);
    add_bars(out, run, colour);
}
