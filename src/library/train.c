/* Compiles programs, and trains them on arrays or on a file. */
#include "base/file.h"
#include "data/open.h"
#include "language/syntax/parse.h"
#include "library/entry.h"
#include "pipeline/advice/advice.h"
#include "pipeline/driver/driver.h"
#include "tools/report/results.h"

/* Each training resolves it afresh, in memory of its own, so threads share nothing that changes. */
struct netc_program {
    Arena *arena;
    const Source *source;
    Overrides overrides;
};

typedef struct {
    const char *text; /* or the path to it */
    bool is_path;
    const char *const *settings;
} CompileArguments;

static bool compile(ApiCall *call, void *arguments)
{
    const CompileArguments *it = arguments;
    if (!require_argument(call, it->text, it->is_path ? "path" : "source"))
        return false;
    Arena *arena = call->handle_arena;
    netc_program *program = call->handle = ARENA_NEW(arena, netc_program);
    program->arena = arena;
    const char *text = string_duplicate(arena, it->text);
    program->source = it->is_path
                          ? file_read(arena, plain_path(text), SYNTAX_MAX_BYTES, call->diags)
                          : source_new(arena, "program", text);
    for (const char *const *setting = it->settings; setting && *setting; setting++)
        if (!overrides_parse(arena, &program->overrides, string_duplicate(arena, *setting),
                             call->diags))
            diag_error(call->diags, NO_SPAN, "the setting `%s` should be written NAME=EXPR",
                       *setting);
    if (call->diags->error_count > 0)
        return false;
    const Program *resolved =
        resolve(call->arena, program->source, &program->overrides, call->diags);
    if (resolved)
        advise_on_program(call->arena, resolved, call->diags);
    return resolved;
}

netc_status netc_compile(const char *source, const char *const *settings, netc_program **program,
                         netc_log *log)
{
    return enter_to_make("program", program, compile, &(CompileArguments){source, false, settings},
                         log);
}

netc_status netc_compile_file(const char *path, const char *const *settings, netc_program **program,
                              netc_log *log)
{
    return enter_to_make("program", program, compile, &(CompileArguments){path, true, settings},
                         log);
}

void netc_program_free(netc_program *program)
{
    if (program)
        arena_free(program->arena);
}

const Program *program_taken(ApiCall *call, const netc_program *program)
{
    return require_argument(call, program, "program")
               ? resolve(call->arena, program->source, &program->overrides, call->diags)
               : NULL;
}

typedef struct {
    const netc_program *program;
    const netc_request *given;
    bool with_advice; /* no one would read it without a log or a result */
    bool with_result;

    /* Sets the request's table, from some of the fields below.  False after an error. */
    bool (*take_table)(ApiCall *call, const void *arguments, RunRequest *request);
    const netc_table *table;
    const char *path;
    const netc_column *columns;
    size_t column_count, row_count;
} TrainArguments;

static bool take_arrays(ApiCall *call, const void *arguments, RunRequest *request)
{
    const TrainArguments *it = arguments;
    const ColumnArray *arrays = columns_taken(call, it->columns, it->column_count);
    return arrays &&
           (request->table = table_of_arrays(call->arena, arrays, it->column_count, it->row_count,
                                             &request->program->table_options, call->diags));
}

static bool take_path(ApiCall *call, const void *arguments, RunRequest *request)
{
    const TrainArguments *it = arguments;
    return require_argument(call, it->path, "path") &&
           (request->paths = one_path(call->arena, plain_path(it->path)));
}

static bool take_handle(ApiCall *call, const void *arguments, RunRequest *request)
{
    const TrainArguments *it = arguments;
    return require_argument(call, it->table, "table") && (request->paths = it->table->paths);
}

static bool finish_fits(ApiCall *call, RunResult *run, const netc_options *options)
{
    ProgressRelay relay = {call, options, .fit_count = 1 + (run->refit != NULL)};
    for (RunResult *fit = run; fit; fit = fit->refit, relay.fits_done++) {
        relay.epochs = model_settings(fit->model)->train.epochs;
        if (!run_finish(call->arena, fit, relay_monitor(&relay), call->diags) || call->cancelled)
            return false;
    }
    return true;
}

static bool train_model(ApiCall *call, void *arguments)
{
    const TrainArguments *it = arguments;
    netc_request given;
    Engine engine;
    if (!request_taken(call, it->given, &given, &engine))
        return false;
    RunRequest request = {program_taken(call, it->program),
                          .engine = engine,
                          .test_paths = given.test ? given.test->paths : NULL,
                          .test_options = options_for_tables(call, engine, it->table, given.test),
                          .start = given.start ? given.start->model : NULL,
                          .refits_on_test = given.refit,
                          .with_linear = it->with_advice,
                          .with_advice = it->with_advice,
                          .keeps_test_rows = given.html};
    RunResult run;
    if (!request.program || !it->take_table(call, it, &request) ||
        !run_prepare(call->arena, &request, &run, call->diags))
        return false;
    const Dataset *data = run.experiment.data;
    if (data->rule.kind != SPLIT_RANDOM || data->originals)
        diag_inform(call->diags, NO_SPAN, "held out %s", split_words(call->arena, data));

    netc_model *handle = finish_fits(call, &run, &given.options)
                             ? model_handle_of(call, run_final_model(&run))
                             : NULL;
    if (handle && run.scores.model)
        handle->scores = metrics_copy(handle->arena, run.scores.model, run.model->targets.count);
    if (handle && it->with_result) {
        Report report = result_begin(call, &given, "run", run.experiment.table->name);
        report_run(&report, &run);
        handle->result = result_end(call, &report);
    }
    return handle;
}

static netc_status train_with_options(TrainArguments it, const netc_options *options,
                                      netc_model **model, netc_log *log)
{
    it.given =
        &(netc_request){sizeof(netc_request), .options = options ? *options : (netc_options){0}};
    it.with_advice = log != NULL;
    return enter_to_make("model", model, train_model, &it, log);
}

netc_status netc_train(const netc_program *program, const netc_column *columns, size_t column_count,
                       size_t row_count, const netc_options *options, netc_model **model,
                       netc_log *log)
{
    TrainArguments it = {program, .take_table = take_arrays, .columns = columns,
                         .column_count = column_count, .row_count = row_count};
    return train_with_options(it, options, model, log);
}

netc_status netc_train_file(const netc_program *program, const char *path,
                            const netc_options *options, netc_model **model, netc_log *log)
{
    return train_with_options((TrainArguments){program, .take_table = take_path, .path = path},
                              options, model, log);
}

netc_status netc_run(const netc_program *program, const netc_table *table,
                     const netc_request *request, netc_model **model, netc_log *log)
{
    TrainArguments it = {program,     request,       .with_advice = true, .with_result = true,
                         take_handle, .table = table};
    return enter_to_make("model", model, train_model, &it, log);
}
