#include "tools/report/score_words.h"

#include <math.h>
#include <string.h>

#include "base/render.h"

typedef struct {
    const char *name, *label, *meaning;
    bool is_share;
} MetricWords;

static const MetricWords metric_words[] = {
    {"rmse", "RMSE", "typical error; large ones count more", false},
    {"mae", "MAE", "average error", false},
    {"r2", "R2", "share of the variance explained", false},
    {"coverage", "coverage", "rows within their interval", true},
    {"width", "width", "of the average interval", false},
    {"accuracy", "accuracy", "rows given the right class", true},
    {"log_loss", "log loss", "error of the probabilities; 0 is perfect", false},
    {"macro_f1", "macro F1", "weighs all classes alike; 1 is perfect", false},
    {"auc", "AUC", "ranking of the two classes; 1 is perfect", false},
    {"precision", "precision", "right, of the rows predicted as ", true},
    {"recall", "recall", "found, of the rows that are ", true},
};

const char *score_text(Arena *arena, double value, bool is_share)
{
    if (isnan(value))
        return "-";
    if (is_share)
        return string_format(arena, "%.1f%%", 100 * value);
    if (value >= 1e3 && value < 1e9)
        return count_text(arena, (size_t)round(value));
    /* An R2 just below 0 would be too long for its column. */
    return string_format(arena, value < 0 && value > -1e-3 ? "%#.3g" : "%#.4g", value);
}

/* NULL if there are none. */
static const MetricWords *words_for(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(metric_words); i++)
        if (strcmp(metric_words[i].name, name) == 0)
            return &metric_words[i];
    return NULL;
}

const char *score_label(const char *name)
{
    return words_for(name) ? words_for(name)->label : name;
}

bool score_is_share(const char *name)
{
    return words_for(name)->is_share;
}

const char *score_meaning(Arena *arena, const char *name, const char *positive)
{
    const char *meaning = words_for(name)->meaning;
    bool names_a_class = positive && meaning[strlen(meaning) - 1] == ' ';
    return names_a_class ? string_format(arena, "%s%s", meaning, positive) : meaning;
}
