/* Source text and a table in, a model out. */
#include <stdlib.h>

#include "language/syntax/parse.h"
#include "library/handles.h"
#include "pipeline/driver/run.h"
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
        LIST_PUSH(arena, program->overrides.sets, string_format(arena, "%s", *setting));
    return program->source &&
           program_resolve(entry->arena, program->source, &program->overrides, entry->diags);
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

static bool open_project(Entry *entry, const Training *it, Outcome *run)
{
    Arena *arena = entry->arena;
    const Program *program =
        program_resolve(arena, it->program->source, &it->program->overrides, entry->diags);
    if (!program)
        return false;
    if (it->from_file)
        return require_argument(entry, it->path, "path") &&
               project_of_file(arena, program, plain_path(it->path), run->engine.threads,
                               &run->project, entry->diags);
    const ColumnArray *arrays = columns_taken(entry, it->columns, it->column_count);
    Table *table = arrays ? table_of_arrays(arena, arrays, it->column_count, it->row_count,
                                            &program->table_options, entry->diags)
                          : NULL;
    return table && project_of_table(arena, program, table, &run->project, entry->diags);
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

static void keep_scores(netc_model *model, const Scores *scores)
{
    if (scores->row_count == 0)
        return;
    size_t count = model->model->targets.count;
    model->scores = ARENA_ARRAY(model->arena, Metrics, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < scores->model[i].metrics.count; k++) {
            Metric metric = scores->model[i].metrics.items[k];
            metric.name = string_format(model->arena, "%s", metric.name);
            LIST_PUSH(model->arena, model->scores[i].metrics, metric);
        }
    }
}

static bool train_model(Entry *entry, void *arguments)
{
    Training *it = arguments;
    it->entry = entry;
    Outcome run = {0};
    Monitor monitor = {it->options && it->options->progress ? pass_progress : NULL, it};
    if (!require_argument(entry, it->program, "program") ||
        !require_argument(entry, it->model, "model") ||
        !engine_of_options(entry, it->options, &run.engine) || !open_project(entry, it, &run) ||
        !run_prepare(entry->arena, &run, entry->diags) ||
        !run_finish(entry->arena, &run, monitor, entry->diags) || entry->cancelled)
        return false;

    Arena *arena = entry_result(entry);
    *it->model = model_handle_new(arena, encode(arena, entry->arena, run.model), entry->diags);
    if (*it->model)
        keep_scores(*it->model, &run.scores);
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
