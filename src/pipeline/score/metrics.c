#include "pipeline/score/metrics.h"

#include <math.h>
#include <string.h>

#include "language/stages/threshold.h"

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
    double weight, loss;

    double error, absolute_error;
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
};

Meter *meter_new(Arena *arena, const Model *model)
{
    Meter meter = {arena, model->targets.count, ARENA_ARRAY(arena, Tallies, model->targets.count)};
    for (size_t i = 0; i < meter.count; i++) {
        size_t classes = (size_t)model->targets.items[i].classes.count;
        meter.targets[i] = (Tallies){
            &model->targets.items[i], model_settings(model)->weighting,
            .confusion = classes ? ARENA_ARRAY(arena, size_t, (classes + 1) * classes) : NULL,
            .classes = ARENA_ARRAY(arena, ClassTally, classes + 1)};
    }
    return ARENA_COPY(arena, Meter, &meter, 1);
}

double row_loss(const Target *target, const double *answers, double actual)
{
    if (!has_classes(target))
        return (answers[target->answer] - actual) * (answers[target->answer] - actual);
    return -log(
        fmax(actual < 0 ? 0 : answers[target->probabilities + (int)actual], LEAST_PROBABILITY));
}

static void add_number(Tallies *it, const double *answers, double actual, double weight)
{
    const Target *target = it->target;
    if (target->head->interval) {
        it->covered += weight * (answers[target->low] <= actual && actual <= answers[target->high]);
        it->width += weight * (answers[target->high] - answers[target->low]);
    }
    it->error += weight * (answers[target->answer] - actual);
    it->absolute_error += weight * fabs(answers[target->answer] - actual);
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

void meter_add(Meter *meter, const double *answers, const double *actuals, double weight)
{
    for (Tallies *it = meter->targets; it < meter->targets + meter->count; it++, actuals++) {
        if (isnan(*actuals) || weight == 0)
            continue;
        double loss = weight * row_loss(it->target, answers, *actuals);
        it->row_count++;
        it->weight += weight;
        it->loss += loss;
        if (has_classes(it->target))
            add_class(meter->arena, it, answers, *actuals, weight, loss);
        else
            add_number(it, answers, *actuals, weight);
    }
}

/* A score that the rows leave undefined comes to 0 / 0, which is NaN. */

static double mean_loss(Tallies *it)
{
    return it->loss / it->weight;
}

static double rmse(Tallies *it)
{
    return sqrt(mean_loss(it));
}

static double mae(Tallies *it)
{
    return it->absolute_error / it->weight;
}

static double r2(Tallies *it)
{
    return it->squared_deviation > 0 ? 1 - it->loss / it->squared_deviation : NAN;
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

static bool has_interval(const Tallies *it)
{
    return it->target->head->interval;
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
    {"rmse", "RMSE", "typical error; large ones count more", false, is_number, rmse},
    {"mae", "MAE", "average error", false, is_number, mae},
    {"r2", "R2", "share of the variance explained", false, is_number, r2},
    {"bias", "bias", "mean of predicted less actual", false, is_number, bias},
    {"coverage", "coverage", "rows within their interval", true, has_interval, coverage},
    {"width", "width", "of the average interval", false, has_interval, width},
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
    return metrics_find(metrics, target->head->type->error);
}

const char *error_words(const Target *target)
{
    return metric_info(target->head->type->error)->label;
}
