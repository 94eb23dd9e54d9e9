/* The definitions are scikit-learn's. */
#include "pipeline/score/metrics.h"

#include <math.h>
#include <string.h>

#include "language/stages/statistics.h"

#define LEAST_PROBABILITY 1e-15

struct Meter {
    Arena *arena;
    size_t class_count, positive, rows;

    double squared_error, absolute_error;
    double mean, squared_deviation; /* of the actual values */
    bool has_interval;
    size_t covered;
    double width;

    double log_loss;
    size_t *confusion;       /* with a last row for classes that training never saw */
    LIST(double) chances[2]; /* of being positive, for negative and for positive rows */
};

Meter *meter_new(Arena *arena, const Target *target)
{
    Meter *meter = ARENA_NEW(arena, Meter);
    size_t count = (size_t)target->classes.count;
    *meter = (Meter){arena, count, .positive = target->negative == 0,
                     .has_interval = target->coverage > 0,
                     .confusion = ARENA_ARRAY(arena, size_t, (count + 1) * count)};
    return meter;
}

static void add_number(Meter *meter, const double *answers, double actual)
{
    if (meter->has_interval) {
        meter->covered += answers[1] <= actual && actual <= answers[2];
        meter->width += answers[2] - answers[1];
    }
    double predicted = answers[0];
    meter->squared_error += (predicted - actual) * (predicted - actual);
    meter->absolute_error += fabs(predicted - actual);
    double shift = actual - meter->mean;
    meter->mean += shift / (double)meter->rows;
    meter->squared_deviation += shift * (actual - meter->mean);
}

static double surprise(const double *probabilities, double actual)
{
    return -log(fmax(actual < 0 ? 0 : probabilities[(size_t)actual], LEAST_PROBABILITY));
}

double row_loss(const Target *target, const double *answers, double actual)
{
    return target->classes.count > 0 ? surprise(answers + 1, actual)
                                     : (answers[0] - actual) * (answers[0] - actual);
}

static void add_class(Meter *meter, size_t chosen, const double *probabilities, double actual)
{
    size_t row = actual < 0 ? meter->class_count : (size_t)actual;
    meter->confusion[row * meter->class_count + chosen]++;
    meter->log_loss += surprise(probabilities, actual);
    if (meter->class_count == 2)
        LIST_PUSH(meter->arena, meter->chances[row == meter->positive],
                  probabilities[meter->positive]);
}

void meter_add(Meter *meter, const double *answers, double actual)
{
    meter->rows++;
    if (meter->class_count == 0)
        add_number(meter, answers, actual);
    else
        add_class(meter, (size_t)answers[0], answers + 1, actual);
}

/* The share of the pairs of a positive and a negative row that are in order; a tie is half. */
static double area_under_curve(Meter *meter)
{
    size_t negative_count = meter->chances[0].count;
    size_t positive_count = meter->chances[1].count;
    double *negatives = meter->chances[0].items;
    double *positives = meter->chances[1].items;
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

typedef struct {
    double right, actual, chosen;
} ClassCounts;

static ClassCounts class_counts(const Meter *meter, size_t which)
{
    size_t count = meter->class_count;
    ClassCounts counts = {0};
    for (size_t other = 0; other < count; other++)
        counts.actual += (double)meter->confusion[which * count + other];
    for (size_t other = 0; other <= count && which < count; other++)
        counts.chosen += (double)meter->confusion[other * count + which];
    counts.right = which < count ? (double)meter->confusion[which * count + which] : 0;
    return counts;
}

static void add_metric(Meter *meter, Metrics *metrics, const char *name, double value)
{
    LIST_PUSH(meter->arena, metrics->metrics, (Metric){name, value});
}

static Metrics read_classes(Meter *meter)
{
    double right = 0;
    double f1 = 0;
    int present = 0;
    for (size_t which = 0; which <= meter->class_count; which++) {
        ClassCounts counts = class_counts(meter, which);
        right += counts.right;
        if (counts.actual + counts.chosen > 0) {
            f1 += 2 * counts.right / (counts.actual + counts.chosen);
            present++;
        }
    }
    Metrics metrics = {.confusion = meter->confusion};
    add_metric(meter, &metrics, "accuracy", right / (double)meter->rows);
    add_metric(meter, &metrics, "log_loss", meter->log_loss / (double)meter->rows);
    add_metric(meter, &metrics, "macro_f1", f1 / present);
    if (meter->class_count == 2) {
        ClassCounts positive = class_counts(meter, meter->positive);
        add_metric(meter, &metrics, "auc", area_under_curve(meter));
        add_metric(meter, &metrics, "precision", positive.right / fmax(positive.chosen, 1));
        add_metric(meter, &metrics, "recall", positive.right / fmax(positive.actual, 1));
    }
    return metrics;
}

Metrics meter_read(Meter *meter)
{
    if (meter->class_count > 0)
        return read_classes(meter);
    Metrics metrics = {0};
    add_metric(meter, &metrics, "rmse", sqrt(meter->squared_error / (double)meter->rows));
    add_metric(meter, &metrics, "mae", meter->absolute_error / (double)meter->rows);
    add_metric(meter, &metrics, "r2",
               meter->squared_deviation > 0 ? 1 - meter->squared_error / meter->squared_deviation
                                            : NAN);
    if (meter->has_interval) {
        add_metric(meter, &metrics, "coverage",
                   isnan(meter->width) ? NAN : (double)meter->covered / (double)meter->rows);
        add_metric(meter, &metrics, "width", meter->width / (double)meter->rows);
    }
    return metrics;
}

double metrics_find(const Metrics *metrics, const char *name)
{
    for (size_t i = 0; i < metrics->metrics.count; i++)
        if (strcmp(metrics->metrics.items[i].name, name) == 0)
            return metrics->metrics.items[i].value;
    return NAN;
}

Metric metrics_error(const Metrics *metrics)
{
    return metrics->metrics.items[metrics->confusion ? 1 : 0];
}

const char *error_words(const Target *target)
{
    return target->classes.count ? "log loss" : "RMSE";
}
