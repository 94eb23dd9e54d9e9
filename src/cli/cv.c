/* netc cv: a program and a table in; its scores, cross-validated, out. */
#include "tools/study/cv.h"

#include "base/clock.h"
#include "base/render.h"
#include "cli/cli.h"
#include "cli/summary.h"
#include "tools/report/report.h"

enum { DEFAULT_FOLDS = 5 };

static void add_target(Text *out, const CvResult *result, const CvTarget *target)
{
    size_t rows = 0;
    for (int i = 0; i < result->fold_count; i++)
        rows += result->fold_rows[i];
    text_addf(out, "%s%s, on %s in %d folds\n", out->length ? "\n" : "",
              string_escaped(out->arena, target->name), count_of(out->arena, rows, "held-out row"),
              result->fold_count);
    static const char *const headings[] = {"mean", "sd", "linear", "constant"};
    add_score_headings(out, headings, COUNT_OF(headings));
    for (size_t i = 0; i < target->scores.count; i++) {
        const CvScore *score = &target->scores.items[i];
        double values[] = {score->model.mean, score->model.sd, score->linear.mean,
                           score->constant.mean};
        add_score_row(out, score->name, values, COUNT_OF(values), target->positive);
    }
}

static json_t *spread_json(const Spread *spread, int count)
{
    json_t *folds = json_array();
    for (int i = 0; i < count; i++)
        json_push(folds, number_json(spread->folds[i]));
    return json_pack("{so so so}", "mean", number_json(spread->mean), "sd", number_json(spread->sd),
                     "folds", folds);
}

static json_t *cv_json(const CvResult *result, double seconds)
{
    json_t *rows = json_array();
    for (int i = 0; i < result->fold_count; i++)
        json_push(rows, json_integer((json_int_t)result->fold_rows[i]));
    json_t *all[] = {json_object(), json_object(), json_object()};
    for (size_t which = 0; which < COUNT_OF(all); which++) {
        for (size_t i = 0; i < result->targets.count; i++) {
            const CvTarget *target = &result->targets.items[i];
            json_t *scores = json_object();
            json_put(all[which], target->name, scores);
            for (size_t k = 0; k < target->scores.count; k++) {
                const CvScore *score = &target->scores.items[k];
                const Spread *spreads[] = {&score->model, &score->constant, &score->linear};
                json_put(scores, score->name, spread_json(spreads[which], result->fold_count));
            }
        }
    }
    return json_pack("{si so sf so s{so so}}", "folds", result->fold_count, "rows", rows, "seconds",
                     seconds, "test", all[0], "baseline", "constant", all[1], "linear", all[2]);
}

static Status cv(Invocation *invocation)
{
    double start = clock_seconds();
    int folds = invocation->folds ? invocation->folds : DEFAULT_FOLDS;
    if (folds < 2 || folds > MAX_FOLDS)
        return wrong_call(invocation, "`--folds` takes a number from 2 to %d", MAX_FOLDS);
    const Program *program = read_program(invocation, invocation->operands[0]);
    Experiment experiment;
    if (!program || !open_experiment(invocation, program, invocation->operands[1], &experiment))
        return STATUS_FAILED;
    show_diagnostics(invocation);

    CvRequest request = {&experiment, folds, invocation->engine, progress_begin(invocation, 0)};
    CvResult result;
    bool sound = cross_validate(invocation->arena, &request, &result, invocation->diags);
    progress_end(request.monitor);
    if (!sound)
        return STATUS_FAILED;

    show_diagnostics(invocation);
    if (invocation->report)
        invocation->report_page = report_cv(invocation->arena, report_title(invocation), &result);
    Text out = {.arena = invocation->arena};
    if (invocation->json)
        print_json(&out, cv_json(&result, clock_seconds() - start));
    for (size_t i = 0; i < result.targets.count && !invocation->json; i++)
        add_target(&out, &result, &result.targets.items[i]);
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}

const Command cv_command = {
    "cv",
    "MODEL.net DATA.csv",
    "Score a program by cross-validation.",
    "folds set engine threads json report data",
    cv,
};
