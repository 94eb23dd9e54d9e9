#include "pipeline/score/metrics.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "language/stages/means.h"
#include "language/stages/quantiles.h"
#include "language/stages/threshold.h"
#include "pipeline/model/own_losses.h"

#define LEAST_PROBABILITY 1e-15

/* The weights of one class's rows. */
typedef struct {
    double right, actual, chosen;
    double loss; /* summed over those that are actually of it */
} ClassTally;

/* What one target's metrics are made from.  All sums are weighted. */
struct Tallies {
    const Target *target;
    Weighting weighting;
    size_t row_count;
    double weight, loss; /* that is the one by which the target is judged */
    const Head *judge;
    double unit; /* of a row's loss */

    double error, absolute_error, squared_error;
    double exposure;
    double mean, squared_deviation; /* of the actual values */
    double covered, width;

    /* These two have a last row for classes that training never saw. */
    size_t *confusion;
    ClassTally *classes;
    RankedRows ranked[2]; /* the negative and the positive rows */
};

struct Meter {
    Arena *arena;
    size_t count;
    Tallies *targets;
    const Model *model;
    const OwnLosses *own_losses;
    double *predicted, *constant; /* room for each target's value, and for a row's answers */
};

static double unit_of_loss(const Model *judge, const Target *target)
{
    const Head *head = target->head;
    bool is_alone = judge->targets.count == 1;
    if (head->type == &mean_head) {
        double rate = judge->constant[target->answer];
        return mean_exposure(head, &judge->tensors) *
               (is_alone || rate == 0 ? 1 : pow(rate, 2 - head_power(head)));
    }
    if (is_alone || !(target->spread > 0) || head_has_own_loss(head))
        return 1;
    return head->type == &quantile_head ? target->spread : target->spread * target->spread;
}

Meter *meter_new(Arena *arena, const Model *model)
{
    return meter_judged_as(arena, model, model);
}

Meter *meter_judged_as(Arena *arena, const Model *model, const Model *judge)
{
    if (judge->targets.count != model->targets.count)
        judge = model;
    Meter meter = {arena,
                   model->targets.count,
                   ARENA_ARRAY(arena, Tallies, model->targets.count),
                   model,
                   own_losses_new(arena, judge),
                   ARENA_ARRAY(arena, double, model->targets.count),
                   ARENA_COPY(arena, double, model->constant, model->answers.count)};
    for (size_t i = 0; i < meter.count; i++) {
        size_t classes = (size_t)model->targets.items[i].classes.count;
        meter.targets[i] = (Tallies){
            &model->targets.items[i],
            model_settings(model)->weighting,
            .judge = judge->targets.items[i].head,
            .unit = unit_of_loss(judge, &judge->targets.items[i]),
            .confusion = classes ? ARENA_ARRAY(arena, size_t, (classes + 1) * classes) : NULL,
            .classes = ARENA_ARRAY(arena, ClassTally, classes + 1)};
    }
    return ARENA_COPY(arena, Meter, &meter, 1);
}

static double unit_deviance(double power, double actual, double mean)
{
    if (power == 1)
        return 2 * ((actual > 0 ? actual * log(actual / mean) : 0) - actual + mean);
    if (power == 2)
        return 2 * (log(mean / actual) + actual / mean - 1);
    double low = 1 - power, high = 2 - power;
    return 2 * (pow(actual, high) / (low * high) - actual * pow(mean, low) / low +
                pow(mean, high) / high);
}

/* The mean over the listed levels.  A target that has none answers them all with its value. */
static double pinball_loss(const Tallies *it, const double *answers, double actual)
{
    const Target *target = it->target;
    const Head *head = target->quantiles ? target->head : it->judge;
    double sum = 0;
    for (int i = 0; i < quantile_count(head); i++) {
        double error = actual - answers[target->quantiles ? target->quantiles + i : target->answer];
        sum += error * (quantile_level(head, i) - (error < 0));
    }
    return sum / quantile_count(head);
}

static double row_loss(const Tallies *it, const double *answers, double actual, double exposure)
{
    const Target *target = it->target;
    double predicted = answers[target->answer];
    if (has_classes(target))
        return -log(
            fmax(actual < 0 ? 0 : answers[target->probabilities + (int)actual], LEAST_PROBABILITY));
    if (it->judge->type == &mean_head)
        return exposure * unit_deviance(head_power(it->judge), actual / exposure,
                                        fmax(predicted / exposure, DBL_MIN));
    if (it->judge->type == &quantile_head)
        return pinball_loss(it, answers, actual);
    return (predicted - actual) * (predicted - actual);
}

static void add_bounds(Tallies *it, double low, double high, double actual, double weight)
{
    it->covered += weight * (low <= actual && actual <= high);
    it->width += weight * (high - low);
}

static void add_number(Tallies *it, const double *answers, double actual, double weight)
{
    const Target *target = it->target;
    if (target->head->interval)
        add_bounds(it, answers[target->low], answers[target->high], actual, weight);
    else if (target->quantiles && target->quantiles + 1 < target->end)
        add_bounds(it, answers[target->quantiles], answers[target->end - 1], actual, weight);
    else if (target->quantiles)
        it->covered += weight * (actual <= answers[target->quantiles]);
    double error = answers[target->answer] - actual;
    it->error += weight * error;
    it->absolute_error += weight * fabs(error);
    it->squared_error += weight * (error * error);
    double shift = actual - it->mean;
    it->mean += shift * (weight / it->weight);
    it->squared_deviation += weight * shift * (actual - it->mean);
}

static void add_class(Arena *arena, Tallies *it, const double *answers, double actual,
                      double weight, double loss)
{
    const Target *target = it->target;
    int row = actual < 0 ? target->classes.count : (int)actual;
    int chosen = (int)answers[target->answer];
    it->confusion[row * target->classes.count + chosen]++;
    it->classes[row].actual += weight;
    it->classes[row].right += row == chosen ? weight : 0;
    it->classes[row].loss += loss;
    it->classes[chosen].chosen += weight;
    if (!positive_class(target))
        return;
    RankedRows *side = &it->ranked[row == target->positive];
    LIST_PUSH(arena, side->chances, answers[target->explained]);
    if (it->weighting == WEIGHTING_COLUMN)
        LIST_PUSH(arena, side->weights, weight);
}

static double exposure_of(const Target *target, const double *actuals)
{
    return target->head->exposure < 0 ? 1 : actuals[target->head->exposure_in_actuals];
}

static const double *constant_answers(Meter *meter, const double *actuals)
{
    for (size_t i = 0; i < meter->count; i++) {
        const Target *target = meter->targets[i].target;
        meter->constant[target->answer] =
            meter->model->constant[target->answer] * exposure_of(target, actuals);
    }
    return meter->constant;
}

static const double *own_losses(Meter *meter, const double *answers, const double *actuals)
{
    for (size_t i = 0; i < meter->count; i++)
        meter->predicted[i] = answers[meter->targets[i].target->answer];
    return own_losses_of(meter->own_losses, meter->predicted, actuals);
}

double meter_add(Meter *meter, const double *answers, const double *actuals, double weight)
{
    answers = answers ? answers : constant_answers(meter, actuals);
    const double *own = meter->own_losses ? own_losses(meter, answers, actuals) : NULL;
    double total = 0;
    for (size_t i = 0; i < meter->count; i++) {
        Tallies *it = &meter->targets[i];
        double actual = actuals[i], exposure = exposure_of(it->target, actuals);
        if (isnan(actual) || weight == 0)
            continue;
        double loss =
            own && head_has_own_loss(it->judge) ? own[i] : row_loss(it, answers, actual, exposure);
        loss *= weight;
        it->row_count++;
        it->weight += weight;
        it->exposure += weight * exposure;
        it->loss += loss;
        if (has_classes(it->target))
            add_class(meter->arena, it, answers, actual, weight, loss);
        else
            add_number(it, answers, actual, weight);
        if (it->weighting == WEIGHTING_BALANCED && has_classes(it->target) && actual >= 0)
            loss *= balancing_weight(meter->model, it->target, (int)actual);
        total += loss / it->unit;
    }
    return total;
}

/* A score that the rows leave undefined comes to 0 / 0, which is NaN. */

static double mean_loss(Tallies *it)
{
    return it->loss / it->weight;
}

static double rmse(Tallies *it)
{
    return sqrt(it->squared_error / it->weight);
}

static double deviance(Tallies *it)
{
    return it->loss / it->exposure;
}

static double total_ratio(Tallies *it)
{
    return it->mean > 0 ? 1 + it->error / (it->mean * it->weight) : NAN;
}

static double mae(Tallies *it)
{
    return it->absolute_error / it->weight;
}

static double r2(Tallies *it)
{
    return it->squared_deviation > 0 ? 1 - it->squared_error / it->squared_deviation : NAN;
}

static double bias(Tallies *it)
{
    return it->error / it->weight;
}

static double coverage(Tallies *it)
{
    return isnan(it->width) ? NAN : it->covered / it->weight;
}

static double width(Tallies *it)
{
    return it->width / it->weight;
}

static double accuracy(Tallies *it)
{
    double right = 0;
    for (int which = 0; which < it->target->classes.count; which++)
        right += it->classes[which].right;
    return right / it->weight;
}

/* The mean of a score over the classes for which it is defined. */
static double macro_average(const Tallies *it, double (*score)(ClassTally tally))
{
    double sum = 0;
    double count = 0;
    for (int which = 0; which <= it->target->classes.count; which++) {
        double value = score(it->classes[which]);
        sum += isnan(value) ? 0 : value;
        count += !isnan(value);
    }
    return sum / count;
}

static double class_f1(ClassTally tally)
{
    return 2 * tally.right / (tally.actual + tally.chosen);
}

static double class_recall(ClassTally tally)
{
    return tally.right / tally.actual;
}

static double class_loss(ClassTally tally)
{
    return tally.loss / tally.actual;
}

static double macro_f1(Tallies *it)
{
    return macro_average(it, class_f1);
}

static double balanced_accuracy(Tallies *it)
{
    return macro_average(it, class_recall);
}

static double balanced_log_loss(Tallies *it)
{
    return macro_average(it, class_loss);
}

static double auc(Tallies *it)
{
    return ranked_auc(it->ranked);
}

static double pr_auc(Tallies *it)
{
    return ranked_average_precision(it->ranked);
}

static double precision(Tallies *it)
{
    ClassTally positive = it->classes[it->target->positive];
    return positive.right / positive.chosen;
}

static double recall(Tallies *it)
{
    return class_recall(it->classes[it->target->positive]);
}

static double f1(Tallies *it)
{
    return class_f1(it->classes[it->target->positive]);
}

static double cost(Tallies *it)
{
    double costs[2] = {0};
    threshold_costs(threshold_rule(it->target->head), costs);
    ClassTally own = it->classes[it->target->positive];
    return (costs[0] * (own.chosen - own.right) + costs[1] * (own.actual - own.right)) / it->weight;
}

static bool has_costs(const Tallies *it)
{
    return threshold_costs(threshold_rule(it->target->head), (double[2]){0});
}

static bool is_number(const Tallies *it)
{
    return !has_classes(it->target);
}

static bool is_mean(const Tallies *it)
{
    return it->judge->type == &mean_head;
}

static bool has_quantiles(const Tallies *it)
{
    return it->judge->type == &quantile_head;
}

static bool has_own_loss(const Tallies *it)
{
    return head_has_own_loss(it->judge);
}

static bool has_bounds(const Tallies *it)
{
    return it->target->head->interval || it->target->quantiles;
}

static bool has_two_bounds(const Tallies *it)
{
    return has_bounds(it) && it->target->end > it->target->answer + 2;
}

static bool is_class(const Tallies *it)
{
    return has_classes(it->target);
}

static bool is_balanced(const Tallies *it)
{
    return is_class(it) && it->weighting == WEIGHTING_BALANCED;
}

static bool is_binary(const Tallies *it)
{
    return positive_class(it->target);
}

static const MetricInfo metric_table[] = {
    {"deviance", "deviance", "error of the means; 0 is perfect", false, is_mean, deviance},
    {"total_ratio", "total", "predicted total over actual total", false, is_mean, total_ratio},
    {"pinball", "pinball", "error of the quantiles; 0 is perfect", false, has_quantiles, mean_loss},
    {"loss", "loss", "the program's own; lower is better", false, has_own_loss, mean_loss},
    {"rmse", "RMSE", "typical error; large ones count more", false, is_number, rmse},
    {"mae", "MAE", "average error", false, is_number, mae},
    {"r2", "R2", "share of the variance explained", false, is_number, r2},
    {"bias", "bias", "mean of predicted less actual", false, is_number, bias},
    {"coverage", "coverage", "rows within their bounds", true, has_bounds, coverage},
    {"width", "width", "of the average interval", false, has_two_bounds, width},
    {"accuracy", "accuracy", "rows given the right class", true, is_class, accuracy},
    {"log_loss", "log loss", "error of the probabilities; 0 is perfect", false, is_class,
     mean_loss},
    {"macro_f1", "macro F1", "weighs all classes alike; 1 is perfect", false, is_class, macro_f1},
    {"auc", "AUC", "ranking of the two classes; 1 is perfect", false, is_binary, auc},
    {"pr_auc", "PR AUC", "average precision, in finding ", false, is_binary, pr_auc},
    {"precision", "precision", "right, of the rows predicted as ", true, is_binary, precision},
    {"recall", "recall", "found, of the rows that are ", true, is_binary, recall},
    {"f1", "F1", "precision and recall in one, for ", false, is_binary, f1},
    {"cost", "cost", "of misses and false alarms, per row", false, has_costs, cost},
    {"balanced_accuracy", "bal. acc.", "accuracy if all classes were equally common", true,
     is_balanced, balanced_accuracy},
    {"balanced_log_loss", "bal. loss", "log loss if all classes were equally common", false,
     is_balanced, balanced_log_loss},
};

const MetricInfo *metric_info(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(metric_table); i++)
        if (strcmp(metric_table[i].name, name) == 0)
            return &metric_table[i];
    return NULL;
}

Metrics *meter_read(Meter *meter)
{
    Metrics *all = ARENA_ARRAY(meter->arena, Metrics, meter->count);
    for (size_t i = 0; i < meter->count; i++) {
        Tallies *it = &meter->targets[i];
        ranked_sort(meter->arena, it->ranked);
        all[i] = (Metrics){.row_count = it->row_count,
                           .classes = it->target->classes,
                           .confusion = it->confusion,
                           .ranked = it->ranked};
        for (const MetricInfo *info = metric_table; info < metric_table + COUNT_OF(metric_table);
             info++)
            if (info->applies(it))
                LIST_PUSH(meter->arena, all[i].metrics, (Metric){info->name, info->value(it)});
    }
    return all;
}

double metrics_find(const Metrics *metrics, const char *name)
{
    for (size_t i = 0; i < metrics->metrics.count; i++)
        if (strcmp(metrics->metrics.items[i].name, name) == 0)
            return metrics->metrics.items[i].value;
    return NAN;
}

Metrics *metrics_copy(Arena *arena, const Metrics *metrics, size_t count)
{
    Metrics *copies = ARENA_ARRAY(arena, Metrics, count);
    for (size_t i = 0; metrics && i < count; i++) {
        copies[i].row_count = metrics[i].row_count;
        for (size_t k = 0; k < metrics[i].metrics.count; k++)
            LIST_PUSH(arena, copies[i].metrics, metrics[i].metrics.items[k]);
    }
    return copies;
}

double target_error(const Target *target, const Metrics *metrics)
{
    return metrics_find(metrics, head_error(target->head));
}

const char *error_words(const Target *target)
{
    return metric_info(head_error(target->head))->label;
}
