/* Loads and saves models, and lists their columns and scores. */
#include <math.h>
#include <stdlib.h>

#include "base/file_kind.h"
#include "language/stages/threshold.h"
#include "library/entry.h"
#include "pipeline/model/given_threshold.h"
#include "pipeline/model/model_file.h"

static netc_field public_field(const Schema *schema, int position, double coverage)
{
    const Field *it = &schema->fields[position];
    netc_type type = it->kind == KIND_CATEGORY ? NETC_CATEGORY
                     : it->kind == KIND_PROSE  ? NETC_TEXT
                     : it->kind == KIND_DATE   ? NETC_DATE
                                               : NETC_NUMBER;
    return (netc_field){it->name,         type,    it->levels.names, (size_t)it->levels.count,
                        (size_t)position, coverage};
}

/* A model's inputs, and then whichever of its series' time and keys those lack. */
static Schema listed_inputs(Arena *arena, const Model *model)
{
    const Series *series = model->bound->series;
    Schema listed = model->inputs;
    LIST(Field) fields = {(Field *)listed.fields, .count = (size_t)listed.count};
    for (size_t i = 0; series && i <= series->keys.count; i++) {
        int field = i == 0 ? series->time : series->keys.items[i - 1];
        if (field >= listed.count)
            LIST_PUSH(arena, fields, model->columns.fields[field]);
    }
    listed.fields = fields.items;
    listed.count = (int)fields.count;
    return listed;
}

/* `file` belongs to the handle's arena. */
static netc_model *model_handle_new(ApiCall *call, const Source *file)
{
    Arena *arena = call->handle_arena;
    const Model *model = model_decode(arena, file, call->diags);
    if (!model)
        return NULL;
    netc_model *handle = ARENA_NEW(arena, netc_model);
    Schema listed = listed_inputs(arena, model);
    *handle = (netc_model){arena,
                           file,
                           model,
                           ARENA_ARRAY(arena, netc_field, listed.count),
                           ARENA_ARRAY(arena, netc_field, model->targets.count),
                           .listed = listed};
    handle->coder = coder_new(arena, &handle->listed);
    Schema *answers = ARENA_COPY(arena, Schema, &model->answers, 1);
    answers->options = listed.options;
    handle->answer_coder = coder_new(arena, answers);
    for (int i = 0; i < listed.count; i++)
        handle->inputs[i] = public_field(&listed, i, 0);
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *it = &model->targets.items[i];
        handle->outputs[i] = public_field(&model->answers, it->answer, it->coverage);
    }
    return call->handle = handle;
}

void netc_model_free(netc_model *model)
{
    if (model)
        arena_free(model->arena);
}

static netc_model *model_handle_of_bytes(ApiCall *call, const char *bytes, size_t size)
{
    Source file = {"the model", string_copy(call->handle_arena, bytes, size), size};
    return model_handle_new(call, ARENA_COPY(call->handle_arena, Source, &file, 1));
}

static void release_memory_file(void *resource)
{
    MemoryFile *file = resource;
    if (file->stream)
        fclose(file->stream);
    free(file->bytes);
}

MemoryFile *memory_file_new(ApiCall *call)
{
    MemoryFile *file = ARENA_NEW(call->arena, MemoryFile);
    arena_defer(call->arena, release_memory_file, file);
    if (!(file->stream = open_memstream(&file->bytes, &file->size)))
        arena_out_of_memory();
    return file;
}

void memory_file_end(MemoryFile *file)
{
    if (fflush(file->stream) != 0 || ferror(file->stream))
        arena_out_of_memory();
}

/* Reading it back from the model's file leaves the table and all of training behind. */
netc_model *model_handle_of(ApiCall *call, const Model *model)
{
    MemoryFile *file = memory_file_new(call);
    model_encode(model, file->stream);
    memory_file_end(file);
    return model_handle_of_bytes(call, file->bytes, file->size);
}

static bool load_file(ApiCall *call, void *arguments)
{
    const char *path = *(const char **)arguments;
    if (!require_argument(call, path, "path"))
        return false;
    path = string_duplicate(call->handle_arena, plain_path(path));
    const Source *file = file_read(call->handle_arena, path, MAX_MODEL_BYTES, call->diags);
    return file && model_handle_new(call, file);
}

netc_status netc_load(const char *path, netc_model **model, netc_log *log)
{
    return enter_to_make("model", model, load_file, &path, log);
}

static bool load_bytes(ApiCall *call, void *arguments)
{
    const Source *it = arguments;
    return require_argument(call, it->text, "bytes") &&
           model_handle_of_bytes(call, it->text, it->length);
}

netc_status netc_load_bytes(const void *bytes, size_t size, netc_model **model, netc_log *log)
{
    return enter_to_make("model", model, load_bytes, &(Source){.text = bytes, .length = size}, log);
}

typedef struct {
    const netc_model *model;
    const char *path;
} SaveArguments;

static bool save(ApiCall *call, void *arguments)
{
    const SaveArguments *it = arguments;
    if (!require_argument(call, it->model, "model") || !require_argument(call, it->path, "path"))
        return false;
    const Source *file = it->model->file;
    return check_file_kind(it->path, FILE_MODEL, call->diags) &&
           file_write(plain_path(it->path), file->text, file->length, call->diags);
}

netc_status netc_save(const netc_model *model, const char *path, netc_log *log)
{
    return enter(save, &(SaveArguments){model, path}, log);
}

const void *netc_model_bytes(const netc_model *model, size_t *size)
{
    *size = model->file->length;
    return model->file->text;
}

const netc_field *netc_inputs(const netc_model *model, size_t *count)
{
    *count = (size_t)model->listed.count;
    return model->inputs;
}

const netc_field *netc_outputs(const netc_model *model, size_t *count)
{
    *count = model->model->targets.count;
    return model->outputs;
}

size_t netc_answer_count(const netc_model *model)
{
    return (size_t)model->model->answers.count;
}

const char *netc_answer_name(const netc_model *model, size_t answer)
{
    return answer < netc_answer_count(model) ? model->model->answers.fields[answer].name : NULL;
}

double netc_score(const netc_model *model, size_t output, const char *metric)
{
    if (!model->scores || output >= model->model->targets.count)
        return NAN;
    return metrics_find(&model->scores[output], metric);
}

const netc_result *netc_model_result(const netc_model *model)
{
    return model->result;
}

static const Target *two_class_output(const netc_model *model, size_t output)
{
    const Targets *targets = &model->model->targets;
    return output < targets->count && positive_class(&targets->items[output])
               ? &targets->items[output]
               : NULL;
}

double netc_threshold(const netc_model *model, size_t output)
{
    const Target *target = two_class_output(model, output);
    return target ? threshold_of(target->head, &model->model->tensors).value : NAN;
}

typedef struct {
    const netc_model *model;
    size_t output;
    double threshold;
} ThresholdArguments;

static bool copy_with_threshold(ApiCall *call, void *arguments)
{
    const ThresholdArguments *it = arguments;
    if (!require_argument(call, it->model, "model"))
        return false;
    const Target *target = two_class_output(it->model, it->output);
    if (!target) {
        diag_error(call->diags, NO_SPAN, "output %zu of the model does not have two classes",
                   it->output);
        return false;
    }
    Model *copy = model_clone(call->arena, it->model->model, it->model->model->bound);
    return model_set_threshold(copy, target->name, it->threshold, call->diags) &&
           model_handle_of(call, copy);
}

netc_status netc_with_threshold(const netc_model *model, size_t output, double threshold,
                                netc_model **copy, netc_log *log)
{
    return enter_to_make("copy", copy, copy_with_threshold,
                         &(ThresholdArguments){model, output, threshold}, log);
}

typedef struct {
    const netc_model *model;
    bool is_output;
    size_t position;
    const char *text;
    double *code;
} CodeArguments;

static bool find_code(ApiCall *call, void *arguments)
{
    const CodeArguments *it = arguments;
    const netc_model *model = it->model;
    if (!require_argument(call, model, "model") || !require_argument(call, it->code, "code"))
        return false;
    size_t count;
    const netc_field *fields = (it->is_output ? netc_outputs : netc_inputs)(model, &count);
    if (it->position >= count || fields[it->position].type != NETC_CATEGORY) {
        diag_error(call->diags, NO_SPAN, "%s %zu of the model is no category",
                   it->is_output ? "output" : "input", it->position);
        return false;
    }
    *it->code = coder_code(it->is_output ? &model->answer_coder : &model->coder,
                           (int)fields[it->position].position, it->text);
    return true;
}

netc_status netc_code(const netc_model *model, size_t input, const char *text, double *code,
                      netc_log *log)
{
    return enter(find_code, &(CodeArguments){model, false, input, text, code}, log);
}

netc_status netc_output_code(const netc_model *model, size_t output, const char *text, double *code,
                             netc_log *log)
{
    return enter(find_code, &(CodeArguments){model, true, output, text, code}, log);
}
