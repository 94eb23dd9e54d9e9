/* Source text and a table in, a model out. */
#include <stdlib.h>

#include "language/syntax/parse.h"
#include "library/handles.h"
#include "pipeline/driver/driver.h"
#include "pipeline/model/model_file.h"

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
    netc_program **program;
} Compiling;

static bool compile(Entry *entry, void *arguments)
{
    const Compiling *it = arguments;
    if (!require_argument(entry, it->text, it->is_path ? "path" : "source") ||
        !require_argument(entry, it->program, "program"))
        return false;
    Arena *arena = entry_result(entry);
    netc_program *program = *it->program = ARENA_NEW(arena, netc_program);
    program->arena = arena;
    const char *text = string_format(arena, "%s", it->text);
    program->source = it->is_path
                          ? file_read(arena, plain_path(text), SYNTAX_MAX_BYTES, entry->diags)
                          : source_new(arena, "program", text);
    for (const char *const *setting = it->settings; setting && *setting; setting++)
        if (!overrides_parse(arena, &program->overrides, string_format(arena, "%s", *setting),
                             entry->diags))
            diag_error(entry->diags, NO_SPAN, "the setting `%s` should be written NAME=EXPR",
                       *setting);
    return entry->diags->error_count == 0 &&
           resolve(entry->arena, program->source, &program->overrides, entry->diags);
}

static netc_status enter_compiling(Compiling compiling, netc_log *log)
{
    netc_status status = enter(compile, &compiling, log);
    if (compiling.program && status != NETC_OK)
        *compiling.program = NULL;
    return status;
}

netc_status netc_compile(const char *source, const char *const *settings, netc_program **program,
                         netc_log *log)
{
    return enter_compiling((Compiling){source, false, settings, program}, log);
}

netc_status netc_compile_file(const char *path, const char *const *settings, netc_program **program,
                              netc_log *log)
{
    return enter_compiling((Compiling){path, true, settings, program}, log);
}

void netc_program_free(netc_program *program)
{
    if (program)
        arena_free(program->arena);
}

typedef struct {
    const netc_program *program;
    const netc_options *options;
    netc_model **model;
    bool from_file;
    const char *path;
    const netc_column *columns;
    size_t column_count, row_count;
    Entry *entry;
} Training;

/* The callback is the caller's code, so it runs in the caller's surroundings. */
static bool pass_progress(void *context, const Progress *progress)
{
    const Training *it = context;
    Entry *entry = it->entry;
    netc_progress told = {progress->share_done, progress->epoch, progress->latest.train,
                          progress->latest.validation};
    if (!entry->cancelled) {
        surroundings_swap(&entry->callers);
        entry->cancelled = it->options->progress(it->options->context, &told) != 0;
        surroundings_swap(&entry->callers);
    }
    return !entry->cancelled;
}

static bool make_request(Entry *entry, const Training *it, RunRequest *request)
{
    request->program =
        resolve(entry->arena, it->program->source, &it->program->overrides, entry->diags);
    if (!request->program || !engine_of_options(entry, it->options, &request->engine))
        return false;
    if (it->from_file)
        return require_argument(entry, it->path, "path") && (request->path = plain_path(it->path));
    const ColumnArray *arrays = columns_taken(entry, it->columns, it->column_count);
    return arrays &&
           (request->table = table_of_arrays(entry->arena, arrays, it->column_count, it->row_count,
                                             &request->program->table_options, entry->diags));
}

typedef struct {
    FILE *stream;
    char *bytes;
    size_t size;
} MemoryFile;

static void release_memory_file(void *resource)
{
    MemoryFile *file = resource;
    if (file->stream)
        fclose(file->stream);
    free(file->bytes);
}

/* The model's file, in `arena`.  Reading that back leaves the table and all of training behind. */
static const Source *encode(Arena *arena, Arena *scratch, const Model *model)
{
    MemoryFile *file = ARENA_NEW(scratch, MemoryFile);
    arena_defer(scratch, release_memory_file, file);
    file->stream = open_memstream(&file->bytes, &file->size);
    if (file->stream)
        model_encode(model, file->stream);
    if (!file->stream || fflush(file->stream) != 0 || ferror(file->stream))
        arena_out_of_memory();
    Source source = {"the model", string_copy(arena, file->bytes, file->size), file->size};
    return ARENA_COPY(arena, Source, &source, 1);
}

static bool train_model(Entry *entry, void *arguments)
{
    Training *it = arguments;
    it->entry = entry;
    RunRequest request = {0};
    RunResult run;
    Monitor monitor = {it->options && it->options->progress ? pass_progress : NULL, it};
    if (!require_argument(entry, it->program, "program") ||
        !require_argument(entry, it->model, "model") || !make_request(entry, it, &request) ||
        !run_prepare(entry->arena, &request, &run, entry->diags) ||
        !run_finish(entry->arena, &run, monitor, entry->diags) || entry->cancelled)
        return false;

    Arena *arena = entry_result(entry);
    *it->model = model_handle_new(arena, encode(arena, entry->arena, run.model), entry->diags);
    if (*it->model && run.scores.model)
        (*it->model)->scores = metrics_copy(arena, run.scores.model, run.model->targets.count);
    return *it->model;
}

static netc_status enter_training(Training training, netc_log *log)
{
    netc_status status = enter(train_model, &training, log);
    if (training.model && status != NETC_OK)
        *training.model = NULL;
    return status;
}

netc_status netc_train(const netc_program *program, const netc_column *columns, size_t column_count,
                       size_t row_count, const netc_options *options, netc_model **model,
                       netc_log *log)
{
    return enter_training((Training){program, options, model, .columns = columns,
                                     .column_count = column_count, .row_count = row_count},
                          log);
}

netc_status netc_train_file(const netc_program *program, const char *path,
                            const netc_options *options, netc_model **model, netc_log *log)
{
    return enter_training((Training){program, options, model, .from_file = true, .path = path},
                          log);
}
