/* Cross-validates and tunes programs. */
#include "base/clock.h"
#include "library/entry.h"
#include "tools/report/results.h"

typedef struct {
    const netc_program *program;
    const netc_table *table;
    const netc_request *given;

    netc_request request;
    Engine engine;
    Experiment experiment;
    ProgressRelay relay;
} StudyCall;

static bool open_study(ApiCall *call, StudyCall *it)
{
    if (!require_argument(call, it->table, "table"))
        return false;
    it->relay = (ProgressRelay){call, &it->request.options, .fit_count = 1};
    RunRequest request = {program_taken(call, it->program), it->table->paths, .engine = it->engine,
                          .test_options = options_for_tables(call, it->engine, it->table, NULL)};
    return request.program && study_open(call->arena, &request, &it->experiment, call->diags);
}

static bool run_cv(ApiCall *call, void *arguments)
{
    StudyCall *it = arguments;
    if (!request_taken(call, it->given, &it->request, &it->engine))
        return false;
    int folds = it->request.folds ? it->request.folds : USUAL_FOLDS;
    if (folds < 2 || folds > MAX_FOLDS) {
        diag_error(call->diags, NO_SPAN, "`folds` takes a number from 2 to %d", MAX_FOLDS);
        return false;
    }
    if (!open_study(call, it))
        return false;
    CvRequest request = {&it->experiment, folds, it->engine, .monitor = relay_monitor(&it->relay)};
    CvResult result;
    if (!cross_validate(call->arena, &request, &result, call->diags))
        return false;
    Report report = result_begin(call, &it->request, "cv", it->experiment.table->name);
    report_cv(&report, &result);
    return result_end(call, &report);
}

netc_status netc_cv(const netc_program *program, const netc_table *table,
                    const netc_request *request, netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, run_cv, &(StudyCall){program, table, .given = request},
                         log);
}

static bool run_tune(ApiCall *call, void *arguments)
{
    static const atomic_int never;
    StudyCall *it = arguments;
    if (!request_taken(call, it->given, &it->request, &it->engine))
        return false;
    int trials = it->request.trials;
    double seconds = it->request.seconds != 0 ? it->request.seconds : INFINITY;
    if (trials < 0 || trials > MAX_WHOLE_NUMBER || !(seconds > 0)) {
        diag_error(call->diags, NO_SPAN,
                   "`trials` takes a number up to %d, and neither it nor `seconds` can be negative",
                   MAX_WHOLE_NUMBER);
        return false;
    }
    if (!open_study(call, it))
        return false;
    TuneRequest request = {&it->experiment,
                           trials ? trials : usual_trials(seconds),
                           fmax(seconds - (clock_seconds() - call->start), 0),
                           it->engine,
                           relay_monitor(&it->relay),
                           &never};
    TuneResult result;
    if (!tune(call->arena, &request, &result, call->diags))
        return false;
    Report report = result_begin(call, &it->request, "tune", it->experiment.table->name);
    report_tune(&report, &result);
    result_end(call, &report)->program = string_duplicate(call->handle_arena, result.program);
    return true;
}

netc_status netc_tune(const netc_program *program, const netc_table *table,
                      const netc_request *request, netc_result **result, netc_log *log)
{
    return enter_to_make("result", result, run_tune, &(StudyCall){program, table, .given = request},
                         log);
}
