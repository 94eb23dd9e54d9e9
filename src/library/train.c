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
    const char *text = string_format(arena, "%s", it->text);
    program->source = it->is_path
                          ? file_read(arena, plain_path(text), SYNTAX_MAX_BYTES, call->diags)
                          : source_new(arena, "program", text);
    for (const char *const *setting = it->settings; setting && *setting; setting++)
        if (!overrides_parse(arena, &program->overrides, string_format(arena, "%s", *setting),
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

typedef struct {
    const netc_program *program;
    const netc_options *options;
    bool has_log; /* else no one would read the advice */
    bool from_file;
    const char *path;
    const netc_column *columns;
    size_t column_count, row_count;
    ApiCall *call;
    int fits_done, fit_count; /* a refit is a second */
} TrainArguments;

/* The callback is the caller's code, so it runs in the caller's environment. */
static bool pass_progress(void *context, const Progress *progress)
{
    const TrainArguments *it = context;
    ApiCall *call = it->call;
    netc_progress told = {(it->fits_done + progress->share_done) / it->fit_count, progress->epoch,
                          progress->latest.train, progress->latest.validation};
    if (!call->cancelled) {
        environment_swap(&call->callers);
        call->cancelled = it->options->progress(it->options->context, &told) != 0;
        environment_swap(&call->callers);
    }
    return !call->cancelled;
}

static bool make_request(ApiCall *call, const TrainArguments *it, RunRequest *request)
{
    request->program =
        resolve(call->arena, it->program->source, &it->program->overrides, call->diags);
    if (!request->program || !engine_of_options(call, it->options, &request->engine))
        return false;
    if (it->from_file)
        return require_argument(call, it->path, "path") &&
               (request->paths = one_path(call->arena, plain_path(it->path)));
    const ColumnArray *arrays = columns_taken(call, it->columns, it->column_count);
    return arrays &&
           (request->table = table_of_arrays(call->arena, arrays, it->column_count, it->row_count,
                                             &request->program->table_options, call->diags));
}

static bool train_model(ApiCall *call, void *arguments)
{
    TrainArguments *it = arguments;
    it->call = call;
    RunRequest request = {.with_linear = it->has_log, .with_advice = it->has_log};
    RunResult run;
    Monitor monitor = {it->options && it->options->progress ? pass_progress : NULL, it};
    if (!require_argument(call, it->program, "program") || !make_request(call, it, &request) ||
        !run_prepare(call->arena, &request, &run, call->diags))
        return false;
    const Dataset *data = run.experiment.data;
    if (data->rule.kind != SPLIT_RANDOM || data->originals)
        diag_inform(call->diags, NO_SPAN, "held out %s", split_words(call->arena, data));
    it->fit_count = 1 + (run.refit != NULL);
    for (RunResult *fit = &run; fit; fit = fit->refit, it->fits_done++)
        if (!run_finish(call->arena, fit, monitor, call->diags) || call->cancelled)
            return false;

    netc_model *handle = model_handle_of(call, run_final_model(&run));
    if (handle && run.scores.model)
        handle->scores = metrics_copy(handle->arena, run.scores.model, run.model->targets.count);
    return handle;
}

netc_status netc_train(const netc_program *program, const netc_column *columns, size_t column_count,
                       size_t row_count, const netc_options *options, netc_model **model,
                       netc_log *log)
{
    TrainArguments it = {program,
                         options,
                         log != NULL,
                         .columns = columns,
                         .column_count = column_count,
                         .row_count = row_count};
    return enter_to_make("model", model, train_model, &it, log);
}

netc_status netc_train_file(const netc_program *program, const char *path,
                            const netc_options *options, netc_model **model, netc_log *log)
{
    TrainArguments it = {program, options, log != NULL, .from_file = true, .path = path};
    return enter_to_make("model", model, train_model, &it, log);
}
