/* Warns of what a model's scores show: no gain over a baseline, a class that it never predicts, or
 * totals and bounds that are off. */
#include <math.h>

#include "base/render.h"
#include "language/stages/quantiles.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"
#include "pipeline/score/naive.h"

enum { LEAST_ROWS_MISSED = 3 };

/* Twice the log likelihood, over all rows, that a model gains by luck once in forty times. */
static const double lucky_gain = 4;
/* However few the rows, an error below this share of the constant's is a gain. */
static const double clear_gain = 0.9;

/* The share of its own error, and of the constant's, by which a network may trail the linear model.
 */
static const double linear_margin = 0.05;

/* The share of the total, and the standard errors, by which a bias counts. */
static const double bias_share = 0.1;
static const double bias_errors = 3;

/* One target's scores. */
typedef struct {
    const Model *model;
    const Target *target;
    const Metrics *own, *constant, *linear, *naive, *latest, *full;
    Span place;
    Diagnostics *diags;
} TargetScores;

static bool is_balanced(const TargetScores *it)
{
    return has_classes(it->target) && model_settings(it->model)->weighting == WEIGHTING_BALANCED;
}

/* A model is judged by what it was trained for. */
static double error_of(const TargetScores *it, const Metrics *metrics)
{
    return is_balanced(it) ? metrics_find(metrics, "balanced_log_loss")
                           : target_error(it->target, metrics);
}

/* Of balanced classes, the best constant gives each the same probability. */
static double constant_error(const TargetScores *it)
{
    return is_balanced(it) ? log(it->target->classes.count) : error_of(it, it->constant);
}

static void note_errors(Diag *diag, const TargetScores *it, double rival)
{
    diag_note(diag, NO_SPAN, "its %s%s is %.4g, against %.4g", is_balanced(it) ? "balanced " : "",
              error_words(it->target), error_of(it, it->own), rival);
}

/* If a model that was made to fit a device is far behind the full one, say that it lacks room. */
static bool blames_device(Diag *diag, const TargetScores *it)
{
    if (!it->full)
        return false;
    double own = error_of(it, it->own), full = error_of(it, it->full);
    if (!(own - full > (1 - clear_gain) * fabs(own)))
        return false;
    diag_help(diag, "allow more `flash` or `ram` in `device`: the full model's %s is %.4g",
              error_words(it->target), full);
    return true;
}

static void advise_on_constant(const TargetScores *it, SharedWarning *warning)
{
    double own = error_of(it, it->own), rival = constant_error(it);
    double gain = has_classes(it->target) ? rival - own : log1p((rival - own) / fabs(own));
    if (!(rival - own < (1 - clear_gain) * fabs(rival) &&
          2 * gain * (double)it->own->row_count < lucky_gain) ||
        !warning_add(warning, it->target->name, it->place))
        return;
    warning->diag = diag_warning(
        it->diags, it->place, "the model is no better than a constant on `%s`", it->target->name);
    note_errors(warning->diag, it, rival);
    if (!blames_device(warning->diag, it))
        diag_help(warning->diag,
                  "don't rely on it: the inputs may not tell `%s`, or these rows may be "
                  "unlike those that it learnt from",
                  it->target->name);
}

/* A forecast may aim at either error, so a gain in one is enough. */
static bool beats(const TargetScores *it, const Metrics *naive)
{
    const double slight_gain = 0.98;
    const char *measure = naive_measure(it->target);
    double own = metrics_find(it->own, measure), rival = metrics_find(naive, measure);
    if (has_classes(it->target))
        return !(1 - own >= slight_gain * (1 - rival));
    return !(own >= slight_gain * rival) ||
           (!it->target->quantiles &&
            metrics_find(it->own, "rmse") < slight_gain * metrics_find(naive, "rmse"));
}

static void advise_on_naive(const TargetScores *it, SharedWarning *warning)
{
    if (!it->naive)
        return;
    const Metrics *rival = it->latest && !beats(it, it->latest) ? it->latest : it->naive;
    if (beats(it, rival) || !warning_add(warning, it->target->name, it->place))
        return;
    const MetricInfo *metric = metric_info(naive_measure(it->target));
    warning->diag = diag_warning(
        it->diags, it->place, "the forecast of `%s` is hardly better than the naive one, if at all",
        it->target->name);
    diag_note(warning->diag, NO_SPAN, "its %s is %.4g, against %.4g for repeating the latest %s",
              metric->label, metrics_find(it->own, metric->name), metrics_find(rival, metric->name),
              rival == it->naive && it->latest ? "season" : "value");
    if (!blames_device(warning->diag, it))
        diag_help(warning->diag,
                  "the past may hold no more than that; check `season`, or add columns "
                  "that move before this one does");
}

static bool has_hidden_layer(const Model *model)
{
    for (size_t i = 0; i < model->inventory.layers.count; i++)
        if (call_has(model->inventory.layers.items[i].call, TRAIT_HIDDEN))
            return true;
    return false;
}

static void advise_on_linear(const TargetScores *it, SharedWarning *warning)
{
    if (!it->linear || !has_hidden_layer(it->model))
        return;
    double own = error_of(it, it->own), rival = error_of(it, it->linear);
    double noise = fabs(rival) / sqrt((double)it->own->row_count);
    if (!(own - rival > fmax(noise, linear_margin * fabs(constant_error(it)))) ||
        !warning_add(warning, it->target->name, it->place))
        return;
    warning->diag = diag_warning(
        it->diags, it->place, "the network does not beat a linear model on `%s`", it->target->name);
    note_errors(warning->diag, it, rival);
    if (!blames_device(warning->diag, it))
        diag_help(warning->diag, it->model->bound->program.recipe
                                     ? "`netc tune` may find better settings"
                                     : "leave out `network` and `train` to try the default recipe, "
                                       "which has a linear part");
}

/* How many rows are of a class, if none at all was predicted to be; else 0. */
static size_t rows_missed(const Metrics *metrics, int which)
{
    int count = metrics->classes.count;
    size_t rows = 0;
    for (int other = 0; other <= count; other++) {
        if (metrics->confusion[other * count + which] > 0)
            return 0;
        rows += other < count ? metrics->confusion[which * count + other] : 0;
    }
    return rows;
}

static void advise_on_classes(const TargetScores *it)
{
    const Levels *classes = &it->target->classes;
    SharedWarning warning = {0};
    for (int which = 0; which < classes->count; which++) {
        size_t rows = rows_missed(it->own, which);
        if (rows < LEAST_ROWS_MISSED || !warning_add(&warning, classes->names[which], NO_SPAN))
            continue;
        warning.diag =
            diag_warning(it->diags, it->place, "the model never predicts \"%s\" for `%s`",
                         classes->names[which], it->target->name);
        diag_note(warning.diag, NO_SPAN, "that class has %s of the %s scored",
                  count_text(it->diags->arena, rows),
                  count_of(it->diags->arena, it->own->row_count, "row"));
        if (!blames_device(warning.diag, it))
            diag_help(warning.diag, "go by its probability%s",
                      classes->count == 2
                          ? ", or choose a lower threshold, as with `classes(threshold = best(f1))`"
                      : is_balanced(it)
                          ? ""
                          : "; or set `weight = balanced`, which gives up accuracy to "
                            "find rare classes");
    }
    warning_end(&warning);
}

/* The mean of logarithms, once decoded, is not the mean; and so for any function that bends. */
static void advise_on_total(const TargetScores *it)
{
    const Head *head = it->target->head;
    const Call *bend = NULL;
    for (size_t i = 0; i < head->transform_count; i++)
        if (call_has(head->line->stages.items[i], TRAIT_FUNCTION))
            bend = head->line->stages.items[i];
    double bias = metrics_find(it->own, "bias");
    double mean = it->model->constant[it->target->answer] - metrics_find(it->constant, "bias");
    double noise = metrics_find(it->own, "rmse") / sqrt((double)it->own->row_count);
    if (!bend || it->target->quantiles ||
        !(fabs(bias) > bias_share * fabs(mean) && fabs(bias) > bias_errors * noise))
        return;
    Diag *diag = diag_warning(it->diags, it->place, "the predictions of `%s` add up to too %s",
                              it->target->name, bias < 0 ? "little" : "much");
    diag_note(diag, NO_SPAN, "their mean is %.4g, and the actual mean is %.4g", mean + bias, mean);
    diag_help(diag,
              "if totals matter, leave out `%s`, which predicts typical values, not means; `gamma` "
              "and `tweedie` predict the means of skewed amounts",
              call_summary(it->diags->arena, bend));
}

/* The share of the rows that its score `coverage` should come to; 0 if it has no bounds. */
static double promised_coverage(const Target *target)
{
    if (!target->quantiles)
        return target->coverage;
    int last = quantile_count(target->head) - 1;
    return quantile_level(target->head, last) - (last > 0 ? quantile_level(target->head, 0) : 0);
}

static void advise_on_coverage(const TargetScores *it, SharedWarning *warning)
{
    const double least_shortfall = 0.1;
    double promised = promised_coverage(it->target), own = metrics_find(it->own, "coverage");
    double noise = sqrt(promised * (1 - promised) / (double)it->own->row_count);
    if (!(promised - own > fmax(least_shortfall, bias_errors * noise)) ||
        !warning_add(warning, it->target->name, it->place))
        return;
    warning->diag = diag_warning(it->diags, it->place,
                                 "the bounds of `%s` cover %.0f%% of the rows scored, not %.3g%%",
                                 it->target->name, 100 * own, 100 * promised);
    diag_help(warning->diag, "these rows are unlike those that set the bounds, as when the data "
                             "drift; train again often, and check new rows with `netc eval`");
}

/* A straight trend runs on below 0 where an amount only dwindles. */
static void advise_on_zeros(const TargetScores *it, const ScoredRows *sample,
                            SharedWarning *warning)
{
    enum { LEAST_ZEROS = 10 };
    const double least_share = 0.1;
    const Model *model = it->model;
    size_t position = (size_t)(it->target - model->targets.items), rows = 0, zeros = 0;
    for (size_t row = 0; row < sample->count; row++) {
        double actual = sample->actuals[row * model->targets.count + position];
        if (actual <= 0)
            return;
        rows += actual > 0;
        zeros += actual > 0 &&
                 sample->answers[row * (size_t)model->answers.count + it->target->answer] == 0;
    }
    if (it->target->head->type != &number_head || zeros < LEAST_ZEROS ||
        (double)zeros < least_share * (double)rows ||
        !warning_add(warning, it->target->name, it->place))
        return;
    warning->diag =
        diag_warning(it->diags, it->place,
                     "`%s` is predicted to be 0 in %.0f%% of the rows scored, and is 0 in none",
                     it->target->name, 100 * (double)zeros / (double)rows);
    diag_help(warning->diag,
              "write `%s | gamma`, whose predictions shrink towards 0 and never reach it",
              name_in_program(it->diags->arena, it->target->name));
}

void advise_on_scores(const Model *model, const Scores *scores, Diagnostics *diags)
{
    SharedWarning useless = {0}, trailing = {0}, naive = {0}, narrow = {0}, zeros = {0};
    for (size_t i = 0; scores->model && i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        TargetScores it = {model,
                           target,
                           &scores->model[i],
                           &scores->constant[i],
                           scores->linear ? &scores->linear[i] : NULL,
                           scores->naive && is_forecast_target(target) ? &scores->naive[i] : NULL,
                           scores->latest ? &scores->latest[i] : NULL,
                           scores->full ? &scores->full[i] : NULL,
                           written_or(&model->bound->program, target->head->line->span, NO_SPAN),
                           diags};
        advise_on_constant(&it, &useless);
        advise_on_naive(&it, &naive);
        advise_on_linear(&it, &trailing);
        (has_classes(target) ? advise_on_classes : advise_on_total)(&it);
        advise_on_coverage(&it, &narrow);
        advise_on_zeros(&it, &scores->sample, &zeros);
    }
    warning_end(&useless);
    warning_end(&naive);
    warning_end(&trailing);
    warning_end(&narrow);
    warning_end(&zeros);
}
