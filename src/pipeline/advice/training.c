/* Warns of what a finished training's losses and scores show: overfitting, or too few epochs. */
#include <math.h>

#include "pipeline/advice/adviser.h"
#include "runtime/counts.h"

enum { PARTS_OF_TRAINING = 5, ROWS_RESCORED = 1000 };

/* A change in a loss counts if it is this share of that loss, and also this share of the loss of
 * knowing nothing: near 0, a loss can double and mean nothing. */
typedef struct {
    double of_itself, of_ignorance;
} Margin;

static const Margin improving = {0.05, 0.01};
static const Margin generalising = {1, 0.2};

static bool exceeds(double high, double low, double ignorance, Margin margin)
{
    return high - low > fmax(margin.of_itself * fabs(low), margin.of_ignorance * fabs(ignorance));
}

static Span epochs_place(const Program *program)
{
    return written_or(program, setting_value(&program->settings, "epochs")->span,
                      network_place(program));
}

/* The lowest of epochs `first` up to `end`, counted from 0. */
static double lowest_loss(const TrainResult *training, size_t first, size_t end)
{
    double lowest = INFINITY;
    for (size_t i = first; i < end; i++) {
        EpochLoss loss = training->history.items[i];
        lowest = fmin(lowest, isnan(loss.validation) ? loss.train : loss.validation);
    }
    return lowest;
}

/* The last part of training is compared with all before it. */
static void advise_on_history(const Program *program, const TrainResult *training,
                              Diagnostics *diags)
{
    size_t count = training->history.count;
    if (count < 2)
        return;
    size_t tail = count - DIVIDE_UP(count, PARTS_OF_TRAINING);
    const EpochLoss *history = training->history.items;
    double earlier = lowest_loss(training, 0, tail);
    double late = lowest_loss(training, tail, count);

    if (training->stop == STOP_FINISHED && exceeds(earlier, late, history->train, improving)) {
        Diag *diag = diag_warning(diags, epochs_place(program),
                                  "the network was still improving when training ended");
        diag_note(diag, NO_SPAN, "its %s loss fell from %.3g to %.3g after epoch %zu of %zu",
                  isnan(history->validation) ? "training" : "validation", earlier, late, tail,
                  count);
        diag_help(diag, "train for longer%s",
                  option_advice(diags, ": try `{set epochs=%zu}`", count < 25 ? 100 : 4 * count));
    }
}

/* With no validation rows, only the test rows can show overfitting.  True if they do. */
static bool advise_on_gap(Arena *arena, AdviceInput input, const Scores *scores, Diagnostics *diags)
{
    const Model *model = input.model;
    Scores seen;
    if (!score_rows(arena, model, input.data->table,
                    rows_sample(arena, input.split.train, ROWS_RESCORED),
                    (ScoreOptions){.engine = SMALL_JOB}, &seen, &(Diagnostics){.arena = arena}))
        return false;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        double fresh = target_error(target, &scores->model[i]);
        double learnt = target_error(target, &seen.model[i]);
        if (!exceeds(fresh, learnt, target_error(target, &scores->constant[i]), generalising))
            continue;
        Diag *diag =
            diag_warning(diags, network_place(&model->bound->program), "the network overfits");
        diag_note(diag, NO_SPAN, "the %s of `%s` is %.4g on training rows, and %.4g on test rows",
                  error_words(target), target->name, learnt, fresh);
        diag_help(diag, "set `validation = 0.1` in `train`, so that the best epoch is kept");
        return true;
    }
    return false;
}

void advise_after_training(Arena *arena, AdviceInput input, const TrainResult *training,
                           const Scores *scores, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    if (training->history.count > 0 &&
        !(scores->row_count > 0 && isnan(training->history.items->validation) &&
          advise_on_gap(scratch, input, scores, diags)))
        advise_on_history(&input.model->bound->program, training, diags);
    arena_free(scratch);
}
