/* Reports a run: the model, its training and its scores. */
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { BARS_SHOWN = 6, TARGETS_WITH_BARS = 2 };

/* In multiply-adds: what is over in a few milliseconds, and a share of the forward passes of
 * training, which are a third of its work. */
static const double least_budget = 2e8;
static const double share_of_training = 0.05;

static double training_seconds(const RunResult *run)
{
    return run->fit.overall.compile_seconds + run->fit.overall.train_seconds;
}

static size_t rows_in_all(const RunResult *run)
{
    return run->experiment.split.train.count + run->experiment.split.validation.count;
}

static Chart loss_chart(Arena *arena, const RunResult *run)
{
    const TrainResult *training = &run->fit.overall;
    bool alone = run->model->member_count == 1;
    Chart chart = {arena, "Loss",
                   alone ? "The dashed line marks the epoch whose weights were kept."
                         : "The mean of the members'.",
                   .x = {"epoch", .is_whole = true}, .y = {"loss", .may_be_logarithmic = true}};
    ChartSeries *train = chart_series(&chart, SERIES_LINE, 0, "training");
    ChartSeries *validation = chart_series(&chart, SERIES_LINE, 1, "validation");
    for (size_t i = 0; i < training->history.count; i++) {
        series_add(train, (double)i + 1, training->history.items[i].train);
        series_add(validation, (double)i + 1, training->history.items[i].validation);
    }
    ChartRange y = chart_range(&chart, true);
    if (alone)
        chart_guide(&chart, (Dot){.x = training->kept_epoch, .y = y.least},
                    (Dot){.x = training->kept_epoch, .y = y.most});
    return chart;
}

static void add_kept_epochs(Text *out, const RunResult *run)
{
    int count = run->model->member_count;
    text_add(out, count == 1 ? "Kept epoch " : "Kept epochs ");
    for (int i = 0; i < count; i++)
        text_addf(out, "%d, ", run->fit.kept_epochs[i]);
    text_addf(out, "%s on %s\n", count == 1 ? "the best" : "each chosen",
              count_of(out->arena, run->experiment.split.validation.count,
                       row_noun(out->arena, run->model, "validation row")));
}

static const char *search_sentence(Arena *arena, const RunResult *run)
{
    const DeviceSearch *search = run->search;
    if (!run_has_student(run))
        return "The full model fits the device";
    return string_format(
        arena, "Chose the best of %s on %s, and distilled it from the full model (%s, %s)",
        count_of(arena, (size_t)search->found.trial_count, "small model"),
        count_of(arena, search->job.validation.count, "validation row"),
        count_of(arena, (size_t)search->full_model->inputs.count, "column"),
        count_of(arena, model_parameter_count(search->full_model), "parameter"));
}

/* By how much of the full model's error a target's is higher. */
static double error_given_up(const RunResult *run, size_t index)
{
    const Target *target = &run->model->targets.items[index];
    return target_error(target, &run->scores.model[index]) /
               target_error(target, &run->scores.full[index]) -
           1;
}

static void show_losses_given_up(const Report *report, const RunResult *run, bool on_page)
{
    for (size_t i = 0; run->scores.full && i < run->model->targets.count && i < TARGETS_SHOWN;
         i++) {
        const Target *target = &run->model->targets.items[i];
        double share = error_given_up(run, i);
        const char *change = share >= 1
                                 ? string_format(report->arena, "%.*f times", share < 9, 1 + share)
                                 : string_format(report->arena, "%.1f%% %s than", 100 * fabs(share),
                                                 share < 0 ? "lower" : "higher");
        const char *sentence =
            string_format(report->arena, "To fit the device, the %s of %s is %s the full model's",
                          error_words(target), target->name, change);
        if (isfinite(share) && on_page)
            page_element(report->page, "p", "%s.", sentence);
        else if (isfinite(share))
            text_addf(report->text, "%s\n", string_escaped(report->arena, sentence));
    }
}

static json_t *search_json(const RunResult *run)
{
    const DeviceSearch *search = run->search;
    json_t *given_up = json_object();
    for (size_t i = 0; run->scores.full && i < run->model->targets.count; i++)
        json_put(given_up, run->model->targets.items[i].name, number_json(error_given_up(run, i)));
    return json_pack(
        "{si so so so so}", "trials", search->found.trial_count, "synthetic_rows",
        count_json(search->found.synthetic_rows), "full_parameters",
        count_json(model_parameter_count(search->full_model)), "full_test",
        metrics_json(run->model, run->scores.full ? run->scores.full : run->scores.model),
        "given_up", given_up);
}

static void add_training(Text *out, const RunResult *run)
{
    const TrainResult *training = &run->fit.overall;
    size_t synthetic = run->search ? run->search->found.synthetic_rows : 0;
    if (run->search)
        text_addf(out, "%s\n", search_sentence(out->arena, run));
    text_addf(out, "Trained on %s%s for %s in %.2f s (%s, %s)",
              count_of(out->arena, run->fit.row_count, row_noun(out->arena, run->model, "row")),
              synthetic ? string_format(out->arena, " and %s",
                                        count_of(out->arena, synthetic, "synthetic one"))
                        : "",
              count_of(out->arena, training->history.count, "epoch"), training_seconds(run),
              engine_name(training->engine),
              count_of(out->arena, (size_t)training->threads, "thread"));
    text_add(out, training->stop == STOP_PATIENCE    ? ", until early stopping\n"
                  : training->stop == STOP_CONVERGED ? ", until it converged\n"
                  : training->stop == STOP_GOAL      ? ", until it reached the goal\n"
                                                     : "\n");
    if (run_has_student(run))
        return;
    if (run->experiment.split.validation.count > 0 && training->kept_epoch > 0)
        add_kept_epochs(out, run);
    else if (training->history.count > 0)
        text_addf(out, "The last epoch's training loss was %.4g\n",
                  training->history.items[training->history.count - 1].train);
}

/* The bars take a few percent of the work of training.  Where that buys too few rows, as in a very
 * wide table, they are left out. */
static void add_bars(Text *out, const RunResult *run, bool colour)
{
    const Model *model = run->model;
    const Split *split = &run->experiment.split;
    bool tests = split->test.count > 0;
    double work = (double)model_parameter_count(model) * (double)split->train.count *
                  (double)run->fit.overall.history.count;
    Explanation brief;
    if (model->inputs.count < 2 ||
        !explain_briefly(out->arena, model, run->experiment.table,
                         tests ? split->test : split->validation, run->job.engine,
                         fmax(least_budget, share_of_training * work), &brief,
                         &(Diagnostics){.arena = out->arena}) ||
        !brief.rankings)
        return;
    for (size_t i = 0; i < model->targets.count && i < TARGETS_WITH_BARS; i++) {
        const Target *target = &model->targets.items[i];
        text_addf(out, "\n%s: the rise in %s when a column is shuffled, on %s\n",
                  string_escaped(out->arena, target->name), error_words(target),
                  count_of(out->arena, brief.sample_count,
                           row_noun(out->arena, model, tests ? "test row" : "validation row")));
        add_importance_bars(out, &brief.rankings[i], BARS_SHOWN, colour);
    }
}

static bool scores_apart(const RunResult *run)
{
    return run->experiment.data->rule.kind == SPLIT_KEY && !run->test && run->scores.row_count > 0;
}

/* Add or draw the scores, the worse kind first if there are two.  That has the importance. */
static void show_scores(const Report *report, const RunResult *run, bool on_page,
                        const Explanation *importance)
{
    const Scores *both[] = {&run->scores, &run->other_scores};
    for (KeyKind i = 0; i < KEY_KINDS && both[i]->row_count > 0; i++) {
        const char *kind = scores_apart(run) ? key_kind_words(report->arena, run->experiment.data,
                                                              i ^ run->leading_kind)
                                             : NULL;
        if (on_page)
            draw_scores(report, run->model, both[i], "test row", kind, i == 0 ? importance : NULL);
        else
            add_scores(report, run->model, both[i], "test row", kind);
    }
}

static const char *refit_sentence(Arena *arena, const RunResult *run)
{
    const char *rows = count_of(arena, rows_in_all(run->refit), row_noun(arena, run->model, "row"));
    if (!run->refit->job.scored_model)
        return string_format(
            arena, "Trained again with the test rows, on %s in all; that model has no scores",
            rows);
    return string_format(
        arena,
        "Trained again on all %s, to know %s; its epochs, temperatures, thresholds "
        "and intervals are the first fit's",
        rows, splits_in_time(&run->experiment.data->rule) ? "the newest" : "every key");
}

/* NULL unless a student had to shrink when it learnt from more rows. */
static const char *shrinking_sentence(Arena *arena, const RunResult *run)
{
    const DeviceSearch *again = run_was_refitted(run) ? run->refit->search : NULL;
    if (!again || !again->scored || !again->found.has_shrunk)
        return NULL;
    return string_format(
        arena, "To fit again, the saved network is smaller than the one that was scored: %s units",
        widths_text(arena, run->refit->model));
}

static const char *why_no_scores(const RunResult *run)
{
    return run->is_unscored ? "The saved model may know the test rows"
                            : "No rows were held back for testing";
}

static const Footprint *final_footprint(const RunResult *run)
{
    return run->refit ? &run->refit->footprint : &run->footprint;
}

static void add_run(const Report *report, const RunResult *run)
{
    Text *out = report->text;
    add_model_summary(out, run->model, true);
    add_footprint(out, run->model, final_footprint(run));
    add_split(report, run->experiment.data);
    add_training(out, run);
    add_thresholds(out, run->model);
    if (report->pictures && run->fit.overall.history.count > 1) {
        text_addf(out, "\nLoss by epoch: o training%s\n",
                  isnan(run->fit.overall.history.items->validation) ? "" : ", * validation");
        Chart losses = loss_chart(out->arena, run);
        add_chart(out, &losses, PLOT_SHORT);
    }
    if (report->pictures)
        add_bars(out, run, report->colour);
    show_scores(report, run, false, NULL);
    if (run->scores.row_count == 0)
        text_addf(out, "%s, so there are no scores\n", why_no_scores(run));
    text_add(out, "\n");
    show_losses_given_up(report, run, false);
    if (run_was_refitted(run))
        text_addf(out, "%s\n", refit_sentence(out->arena, run));
    const char *shrinking = shrinking_sentence(out->arena, run);
    if (shrinking)
        text_addf(out, "%s\n", shrinking);
    if (report->path)
        text_addf(out, "Saved %s\n", string_escaped(out->arena, report->path));
}

static json_t *by_key_json(const RunResult *run)
{
    json_t *json = json_object();
    for (KeyKind kind = 0; kind < KEY_KINDS; kind++) {
        const Scores *scores = kind == run->leading_kind ? &run->scores : &run->other_scores;
        json_put(json, key_kind_name(kind),
                 json_pack("{so so}", "rows", count_json(scores->row_count), "test",
                           scores_json(run->model, scores)));
    }
    return json;
}

static json_t *run_json(const RunResult *run, double seconds)
{
    const TrainResult *training = &run->fit.overall;
    json_t *history = json_array();
    for (size_t i = 0; i < training->history.count; i++)
        json_push(history, json_pack("{sI so so}", "epoch", (json_int_t)i + 1, "train",
                                     number_json(training->history.items[i].train), "validation",
                                     number_json(training->history.items[i].validation)));

    json_t *json = json_object();
    json_put(json, "engine", json_string(engine_name(training->engine)));
    json_put(json, "threads", json_integer(training->threads));
    json_put(json, "parameters", count_json(model_parameter_count(run->model)));
    json_put(json, "epochs", count_json(training->history.count));
    json_put(json, "kept_epoch", json_integer(training->kept_epoch));
    json_put(json, "rows",
             json_pack("{sI sI sI}", "train", (json_int_t)run->experiment.split.train.count,
                       "validation", (json_int_t)run->experiment.split.validation.count, "test",
                       (json_int_t)run->scores.row_count));
    json_put(json, "seconds",
             json_pack("{sf sf sf sf}", "read", run->experiment.read_seconds, "compile",
                       training->compile_seconds, "train", training->train_seconds, "total",
                       seconds));
    json_put(json, "history", history);
    json_put(json, "test", scores_json(run->model, &run->scores));
    json_put(json, "baseline",
             json_pack("{so so}", "constant", metrics_json(run->model, run->scores.constant),
                       "linear", metrics_json(run->model, run->scores.linear)));
    if (run->search)
        json_put(json, "search", search_json(run));
    if (run->scores.naive)
        json_put(json_object_get(json, "baseline"), "naive",
                 metrics_json(run->model, run->scores.naive));
    if (run->scores.latest)
        json_put(json_object_get(json, "baseline"), "latest",
                 metrics_json(run->model, run->scores.latest));
    if (scores_apart(run))
        json_put(json, "by_key", by_key_json(run));
    if (run_was_refitted(run))
        json_put(json, "refit",
                 json_pack("{sI sf}", "rows", (json_int_t)rows_in_all(run->refit), "seconds",
                           training_seconds(run->refit)));
    return with_footprint(json, run->model, final_footprint(run));
}

static void draw_run(const Report *report, const RunResult *run)
{
    Arena *arena = report->arena;
    if (run->scores.row_count == 0)
        page_element(report->page, "p", "%s.", why_no_scores(run));
    if (run->model->bound->series)
        page_element(report->page, "p", "%s. %s.", series_sentence(arena, run->model),
                     rhythm_sentence(arena, run->model));
    draw_split(report, run->experiment.data);
    if (run_was_refitted(run))
        page_element(report->page, "p", "%s.", refit_sentence(arena, run));
    const char *shrinking = shrinking_sentence(arena, run);
    if (shrinking)
        page_element(report->page, "p", "%s.", shrinking);
    if (run->search)
        page_element(report->page, "p", "%s.", search_sentence(arena, run));
    show_losses_given_up(report, run, true);
    show_scores(report, run, true,
                importance_on_sample(arena, run->model, &run->scores, run->job.engine));
    draw_footprint(report->page, run->model, final_footprint(run));
    Chart losses = loss_chart(arena, run);
    losses.note =
        string_format(arena, "%s Training took %.2f s.", losses.note, training_seconds(run));
    draw_model(report->page, run->model, run->fit.overall.history.count > 0 ? &losses : NULL);
}

void report_run(const Report *report, const RunResult *run)
{
    if (report->text)
        add_run(report, run);
    if (report->json)
        report_json(report, with_split(report->arena,
                                       with_series(report->arena, run_json(run, report->seconds),
                                                   run->model),
                                       run->experiment.data));
    if (report->page)
        draw_run(report, run);
}
