#include "pipeline/score/naive.h"

#include <math.h>
#include <string.h>

int target_horizon(const Model *model, const Target *target)
{
    return is_forecast_target(target) ? model->columns.fields[target->head->line->fields[0]].ahead
                                      : 0;
}

/* The latest value at one step of the season, and the run of steps that it was seen in. */
typedef struct {
    double value;
    size_t run;
} PhaseValue;

static double *naive_column(Arena *arena, const Model *model, const Batch *batch, const Line *line,
                            size_t at, int season)
{
    const Field *later = &model->columns.fields[line->fields[at]];
    PhaseValue *phases = ARENA_ARRAY(arena, PhaseValue, season);
    double *values = ARENA_ARRAY(arena, double, batch->row_count), latest = NAN;

    /* The present values are read in the codes of the later ones. */
    Cells cells = batch->columns[line->present[at]];
    cells.recode = batch->columns[line->fields[at]].recode;
    batch_read(&(Batch){.columns = &cells}, 0, rows_in_order(arena, batch->row_count), values, 1);

    RowSet order = batch->timeline->order;
    for (size_t i = 0, run = 0; i < order.count; i++) {
        double *value = &values[order.items[i]];
        int step = batch->timeline->ticks[order.items[i]].known;
        run += step == 1;
        latest = step == 1 ? NAN : latest;
        if (screen_admits(later->screen, *value)) {
            latest = *value;
            phases[step % season] = (PhaseValue){latest, run};
        }
        const PhaseValue *wanted = &phases[(step + later->ahead) % season];
        *value = wanted->run == run ? wanted->value : latest;
    }
    return values;
}

Batch naive_batch(Arena *arena, const Model *model, const Batch *batch, int season)
{
    Batch naive = *batch;
    naive.columns = ARENA_COPY(arena, Cells, batch->columns, model->columns.count);
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        for (size_t i = 0; head->line->present && i < head->line->selectors.count; i++)
            naive.columns[head->line->fields[i]] =
                (Cells){.numbers = naive_column(arena, model, batch, head->line, i, season)};
    return naive;
}

bool naive_is_seasonal(const Model *model)
{
    for (size_t i = 0; i < model->targets.count; i++)
        if (target_horizon(model, &model->targets.items[i]) % model_settings(model)->series.season)
            return true;
    return false;
}

void naive_answers(const Model *model, const double *forecasts, double *answers)
{
    memcpy(answers, model->constant, (size_t)model->answers.count * sizeof *answers);
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        if (!is_forecast_target(target) || isnan(forecasts[i]))
            continue;
        if (has_classes(target) && forecasts[i] >= 0)
            answers[target->answer] = forecasts[i];
        for (int k = target->answer; k < target->end && !has_classes(target); k++)
            answers[k] = forecasts[i];
    }
}

Metrics *naive_scores(const Model *model, Metrics *metrics)
{
    static const char *const of_decisions[] = {
        "pinball",  "total_ratio", "rmse", "mae",       "r2",     "bias",
        "accuracy", "macro_f1",    "f1",   "precision", "recall", "balanced_accuracy"};
    for (size_t i = 0; i < model->targets.count; i++) {
        for (size_t k = 0; k < metrics[i].metrics.count; k++) {
            Metric *metric = &metrics[i].metrics.items[k];
            bool applies = false;
            for (size_t n = 0; n < COUNT_OF(of_decisions); n++)
                applies |= strcmp(metric->name, of_decisions[n]) == 0;
            if (!applies || !is_forecast_target(&model->targets.items[i]))
                metric->value = NAN;
        }
    }
    return metrics;
}
