#include "pipeline/score/metrics.h"

#include <math.h>
#include <string.h>

#include "language/stages/statistics.h"

#define LEAST_PROBABILITY 1e-15

/* What one target's metrics are made from. */
struct Tallies {
    const Target *target;
    double rows, loss;

    double absolute_error;
    double mean, squared_deviation; /* of the actual values */
    double covered, width;

    size_t *confusion;       /* with a last row for classes that training never saw */
    LIST(double) chances[2]; /* of being positive, for negative and for positive rows */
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
        meter.targets[i].target = &model->targets.items[i];
        meter.targets[i].confusion =
            classes ? ARENA_ARRAY(arena, size_t, (classes + 1) * classes) : NULL;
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

static void add_number(Tallies *it, const double *answers, double actual)
{
    const Target *target = it->target;
    if (target->head->interval) {
        it->covered += answers[target->low] <= actual && actual <= answers[target->high];
        it->width += answers[target->high] - answers[target->low];
    }
    it->absolute_error += fabs(answers[target->answer] - actual);
    double shift = actual - it->mean;
    it->mean += shift / it->rows;
    it->squared_deviation += shift * (actual - it->mean);
}

static void add_class(Arena *arena, Tallies *it, const double *answers, double actual)
{
    const Target *target = it->target;
    int row = actual < 0 ? target->classes.count : (int)actual;
    it->confusion[row * target->classes.count + (int)answers[target->answer]]++;
    if (positive_class(target))
        LIST_PUSH(arena, it->chances[row == target->positive], answers[target->explained]);
}

void meter_add(Meter *meter, const double *answers, const double *actuals)
{
    for (Tallies *it = meter->targets; it < meter->targets + meter->count; it++, actuals++) {
        if (isnan(*actuals))
            continue;
        it->rows++;
        it->loss += row_loss(it->target, answers, *actuals);
        if (has_classes(it->target))
            add_class(meter->arena, it, answers, *actuals);
        else
            add_number(it, answers, *actuals);
    }
}

static double mean_loss(Tallies *it)
{
    return it->loss / it->rows;
}

static double rmse(Tallies *it)
{
    return sqrt(mean_loss(it));
}

static double mae(Tallies *it)
{
    return it->absolute_error / it->rows;
}

static double r2(Tallies *it)
{
    return it->squared_deviation > 0 ? 1 - it->loss / it->squared_deviation : NAN;
}

static double coverage(Tallies *it)
{
    return isnan(it->width) ? NAN : it->covered / it->rows;
}

static double width(Tallies *it)
{
    return it->width / it->rows;
}

typedef struct {
    double right, actual, chosen;
} ClassCounts;

static ClassCounts class_counts(const Tallies *it, int which)
{
    int count = it->target->classes.count;
    ClassCounts counts = {.right =
                              which < count ? (double)it->confusion[which * count + which] : 0};
    for (int other = 0; other < count; other++)
        counts.actual += (double)it->confusion[which * count + other];
    for (int other = 0; other <= count && which < count; other++)
        counts.chosen += (double)it->confusion[other * count + which];
    return counts;
}

static double accuracy(Tallies *it)
{
    double right = 0;
    for (int which = 0; which < it->target->classes.count; which++)
        right += class_counts(it, which).right;
    return right / it->rows;
}

static double macro_f1(Tallies *it)
{
    double sum = 0;
    int present = 0;
    for (int which = 0; which <= it->target->classes.count; which++) {
        ClassCounts counts = class_counts(it, which);
        if (counts.actual + counts.chosen > 0) {
            sum += 2 * counts.right / (counts.actual + counts.chosen);
            present++;
        }
    }
    return sum / present;
}

/* The share of the pairs of a positive and a negative row that are in order; a tie is half. */
static double auc(Tallies *it)
{
    size_t negative_count = it->chances[0].count;
    size_t positive_count = it->chances[1].count;
    double *negatives = it->chances[0].items;
    double *positives = it->chances[1].items;
    sort_values(negatives, negative_count);
    sort_values(positives, positive_count);
    double pairs = 0;
    for (size_t i = 0, below = 0, up_to = 0; i < positive_count; i++) {
        while (below < negative_count && negatives[below] < positives[i])
            below++;
        while (up_to < negative_count && negatives[up_to] <= positives[i])
            up_to++;
        pairs += (double)(below + up_to) / 2;
    }
    return negative_count && positive_count
               ? pairs / (double)negative_count / (double)positive_count
               : NAN;
}

static double precision(Tallies *it)
{
    ClassCounts positive = class_counts(it, it->target->positive);
    return positive.right / fmax(positive.chosen, 1);
}

static double recall(Tallies *it)
{
    ClassCounts positive = class_counts(it, it->target->positive);
    return positive.right / fmax(positive.actual, 1);
}

static bool is_number(const Target *target)
{
    return !has_classes(target);
}

static bool has_interval(const Target *target)
{
    return target->head->interval;
}

static bool is_binary(const Target *target)
{
    return positive_class(target);
}

static const MetricInfo metric_table[] = {
    {"rmse", "RMSE", "typical error; large ones count more", false, is_number, rmse},
    {"mae", "MAE", "average error", false, is_number, mae},
    {"r2", "R2", "share of the variance explained", false, is_number, r2},
    {"coverage", "coverage", "rows within their interval", true, has_interval, coverage},
    {"width", "width", "of the average interval", false, has_interval, width},
    {"accuracy", "accuracy", "rows given the right class", true, has_classes, accuracy},
    {"log_loss", "log loss", "error of the probabilities; 0 is perfect", false, has_classes,
     mean_loss},
    {"macro_f1", "macro F1", "weighs all classes alike; 1 is perfect", false, has_classes,
     macro_f1},
    {"auc", "AUC", "ranking of the two classes; 1 is perfect", false, is_binary, auc},
    {"precision", "precision", "right, of the rows predicted as ", true, is_binary, precision},
    {"recall", "recall", "found, of the rows that are ", true, is_binary, recall},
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
        all[i] = (Metrics){.row_count = (size_t)it->rows,
                           .classes = it->target->classes,
                           .confusion = it->confusion};
        for (const MetricInfo *info = metric_table; info < metric_table + COUNT_OF(metric_table);
             info++)
            if (info->applies(it->target))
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
