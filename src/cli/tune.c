/* netc tune: a program with search spaces and a table in; a ranked table and a program out. */
#include "tools/study/tune.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "base/clock.h"
#include "base/render.h"
#include "cli/cli.h"
#include "cli/summary.h"
#include "tools/report/report.h"

enum { DEFAULT_TRIALS = 30, TRIALS_SHOWN = 10, SCORE_WIDTH = 10, GAP = 2 };

static const char *const end_words[] = {
    [TRIAL_FINISHED] = "finished",
    [TRIAL_UNFINISHED] = "unfinished",
    [TRIAL_STOPPED] = "stopped",
    [TRIAL_FAILED] = "failed",
};

static bool is_shown(const TuneResult *result, size_t rank)
{
    return rank < TRIALS_SHOWN || result->trials.items[rank].number == 0;
}

static size_t column_width(const TuneResult *result, size_t space)
{
    size_t width = display_width(result->spaces.items[space].name);
    for (size_t rank = 0; rank < result->trials.count; rank++) {
        size_t used = display_width(result->trials.items[rank].values[space]);
        width = is_shown(result, rank) && used > width ? used : width;
    }
    return GAP + width;
}

static void add_trial(Text *out, const TuneResult *result, size_t rank)
{
    const Trial *trial = &result->trials.items[rank];
    text_addf(out, "%6zu", rank + 1);
    add_padded(out, score_text(out->arena, trial->score, false), SCORE_WIDTH, true);
    for (size_t i = 0; i < result->spaces.count; i++)
        add_padded(out, trial->values[i], column_width(result, i), true);
    if (trial->number == 0)
        text_add(out, "   the program's own");
    else if (trial->end == TRIAL_FAILED)
        text_add(out, "   failed");
    else if (trial->end != TRIAL_FINISHED)
        text_addf(out, "   %s after %s", end_words[trial->end],
                  count_of(out->arena, (size_t)trial->folds, "fold"));
    text_add(out, "\n");
}

static void add_verdict(Text *out, const TuneResult *result)
{
    if (result->trials.items[0].number == 0)
        text_add(out, "No finished trial beat the program's own values, so they stay");
    else if (isnan(result->gain))
        text_add(out,
                 "The best trial did not hold up on fresh folds, so the program's own values stay");
    else
        text_addf(out, "On fresh folds the best trial %s %.1f%% (standard error %.1f%%), so %s",
                  result->gain < 0 ? "loses" : "gains", 100 * fabs(result->gain),
                  100 * result->gain_error,
                  result->chosen->number > 0 ? "its values are taken"
                                             : "the program's own values stay");
    text_add(out, "\n");
}

static void summarize(Text *out, const TuneResult *result, const char *path, double seconds)
{
    text_addf(out, "Ran %s in %.1f s, on %d folds of the %s that are not test rows\n\n  rank%*s",
              count_of(out->arena, result->trials.count, "trial"), seconds, result->fold_count,
              count_of(out->arena, result->row_count, "row"), SCORE_WIDTH,
              score_label(result->metric));
    for (size_t i = 0; i < result->spaces.count; i++)
        add_padded(out, result->spaces.items[i].name, column_width(result, i), true);
    text_add(out, "\n");
    for (size_t rank = 0; rank < result->trials.count; rank++)
        if (is_shown(result, rank))
            add_trial(out, result, rank);
    text_add(out, "\n");
    add_verdict(out, result);
    text_addf(out, "Wrote %s\n", string_escaped(out->arena, path));
}

static json_t *values_json(const TuneResult *result, const Trial *trial)
{
    json_t *values = json_object();
    for (size_t i = 0; i < result->spaces.count; i++) {
        json_t *number = json_loads(trial->values[i], JSON_DECODE_ANY, NULL);
        json_put(values, result->spaces.items[i].name,
                 json_is_number(number) ? json_incref(number) : json_string(trial->values[i]));
        json_decref(number);
    }
    return values;
}

static json_t *tune_json(const TuneResult *result, double seconds)
{
    json_t *trials = json_array();
    for (size_t i = 0; i < result->trials.count; i++) {
        const Trial *trial = &result->trials.items[i];
        json_push(trials, json_pack("{si ss si so so ss*}", "trial", trial->number, "end",
                                    end_words[trial->end], "folds", trial->folds, "score",
                                    number_json(trial->score), "values", values_json(result, trial),
                                    "problem", trial->problem));
    }
    return json_pack("{ss sI si sf so so si so so}", "metric", result->metric, "rows",
                     (json_int_t)result->row_count, "folds", result->fold_count, "seconds", seconds,
                     "gain", number_json(result->gain), "gain_error",
                     number_json(result->gain_error), "chosen", result->chosen->number, "values",
                     values_json(result, result->chosen), "trials", trials);
}

static void warn_of_failures(const TuneResult *result, Diagnostics *diags)
{
    const Trial *first = NULL;
    size_t count = 0;
    for (size_t i = 0; i < result->trials.count; i++)
        if (result->trials.items[i].end == TRIAL_FAILED && count++ == 0)
            first = &result->trials.items[i];
    if (first)
        diag_warning(diags, NO_SPAN, "%s failed; the first because %s",
                     count_of(diags->arena, count, "trial"), first->problem);
}

static Status tune_program(Invocation *invocation)
{
    double start = clock_seconds();
    const char *path =
        invocation->output ? invocation->output : default_output(invocation, ".tuned.net");
    const Program *program = read_program(invocation, invocation->operands[0]);
    OutputFile *file = program ? open_output(invocation, path) : NULL;
    Experiment experiment;
    if (!file || !open_experiment(invocation, program, invocation->operands[1], &experiment))
        return STATUS_FAILED;
    show_diagnostics(invocation);

    bool is_timed = invocation->seconds > 0;
    TuneRequest request = {&experiment,
                           invocation->trials ? invocation->trials
                           : is_timed         ? INT_MAX - 1
                                              : DEFAULT_TRIALS,
                           is_timed ? fmax(invocation->seconds - (clock_seconds() - start), 0)
                                    : INFINITY,
                           invocation->engine, progress_begin(invocation, 0)};
    TuneResult result;
    bool sound = tune(invocation->arena, &request, &result, invocation->diags);
    progress_end(request.monitor);
    if (!sound)
        return STATUS_FAILED;
    fputs(result.program, output_stream(file));
    if (!output_commit(file, invocation->diags))
        return STATUS_FAILED;

    warn_of_failures(&result, invocation->diags);
    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page = report_tune(invocation->arena, report_title(invocation), &result);
    Text out = {.arena = invocation->arena};
    if (invocation->json)
        print_json(&out, tune_json(&result, clock_seconds() - start));
    else
        summarize(&out, &result, path, clock_seconds() - start);
    fputs(text_string(&out), strcmp(path, "-") == 0 ? stderr : stdout);
    return STATUS_OK;
}

const Command tune_command = {
    "tune",
    "MODEL.net DATA.csv",
    "Search for better values of a program's `let`s, and write the program with them.",
    "output trials time set engine threads json report data",
    tune_program,
};
