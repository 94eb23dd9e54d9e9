/* Reports a search: its trials, best first, and whether the best one's values are taken. */
#include "tools/report/chart.h"
#include "tools/report/results.h"
#include "tools/report/sections.h"

enum { TRIALS_SHOWN = 10, TRIALS_ON_PAGE = 20, SCORE_WIDTH = 10, GAP = 2 };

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
    else if (result->was_interrupted)
        text_add(out, "The best trial's values are taken, but were not checked on fresh folds");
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

static void add_search(Text *out, const TuneResult *result, const char *path, double seconds)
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
    if (path)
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
    return json_pack("{ss sb sI si sf so so si so so}", "metric", result->metric, "interrupted",
                     result->was_interrupted, "rows", (json_int_t)result->row_count, "folds",
                     result->fold_count, "seconds", seconds, "gain", number_json(result->gain),
                     "gain_error", number_json(result->gain_error), "chosen",
                     result->chosen->number, "values", values_json(result, result->chosen),
                     "trials", trials);
}

static void draw_trial_chart(Text *page, const TuneResult *result)
{
    Chart chart = {page->arena, "Trials", "Lower is better. Trial 0 has the program's own values.",
                   .x = {"trial", .is_whole = true},
                   .y = {score_label(result->metric), .may_be_logarithmic = true}};
    ChartSeries *finished = chart_series(&chart, SERIES_DOTS, 0, "scored on every fold");
    ChartSeries *stopped = chart_series(&chart, SERIES_DOTS, 1, "stopped early");
    ChartSeries *chosen = chart_series(&chart, SERIES_DOTS, 2, "chosen");
    for (size_t i = 0; i < result->trials.count; i++) {
        const Trial *trial = &result->trials.items[i];
        ChartSeries *series = trial->number == result->chosen->number ? chosen
                              : trial->end == TRIAL_FINISHED          ? finished
                                                                      : stopped;
        series_add(series, trial->number, trial->score);
    }
    draw_chart(page, &chart);
}

static void draw_trial_table(Text *page, const TuneResult *result)
{
    figure_open(page, FIGURE_WHOLE, "Best first", NULL);
    text_add(page, "<table>");
    table_row(page, "trial");
    table_cell(page, score_label(result->metric));
    table_cell(page, "folds");
    for (size_t k = 0; k < result->spaces.count; k++)
        table_cell(page, result->spaces.items[k].name);
    for (size_t i = 0; i < result->trials.count && i < TRIALS_ON_PAGE; i++) {
        const Trial *trial = &result->trials.items[i];
        table_row(page, string_format(page->arena, "%d%s", trial->number,
                                      trial->number == result->chosen->number ? ", chosen" : ""));
        table_cell(page, trial->end == TRIAL_FAILED ? "failed"
                                                    : score_text(page->arena, trial->score, false));
        table_cell(page, string_format(page->arena, "%d", trial->folds));
        for (size_t k = 0; k < result->spaces.count; k++)
            table_cell(page, trial->values[k]);
    }
    table_close(page);
}

static void draw_search(Text *page, const TuneResult *result)
{
    page_element(page, "p", "%s on %s, none of them a test row.",
                 count_of(page->arena, result->trials.count, "trial"),
                 count_of(page->arena, result->row_count, "row"));
    if (result->was_interrupted)
        page_element(page, "p",
                     "The search was interrupted, so no gain was checked on fresh folds.");
    if (!isnan(result->gain))
        page_element(page, "p", "On fresh folds the best one gained %.1f%%, give or take %.1f%%.",
                     100 * result->gain, 100 * result->gain_error);
    int chosen = result->chosen->number;
    page_section(page, chosen == 0 ? "The program's own values stand"
                                   : string_format(page->arena, "Trial %d is chosen", chosen));
    draw_trial_chart(page, result);
    draw_trial_table(page, result);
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

void report_tune(const Report *report, const TuneResult *result)
{
    warn_of_failures(result, report->diags);
    if (result->was_interrupted)
        diag_warning(report->diags, NO_SPAN,
                     "the search was interrupted; the best values so far are in %s", report->path);
    if (report->text) {
        add_split(report, result->data);
        add_search(report->text, result, report->path, report->seconds);
    }
    if (report->json)
        report_json(report,
                    with_split(report->arena, tune_json(result, report->seconds), result->data));
    if (report->page) {
        draw_split(report, result->data);
        draw_search(report->page, result);
    }
}
