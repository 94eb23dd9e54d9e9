/* Models: their files, and what they tell of themselves. */
#include <math.h>

#include "library/handles.h"
#include "pipeline/model/model_file.h"

static netc_field public_field(const Schema *schema, int position, double coverage)
{
    const Field *it = &schema->fields[position];
    netc_type type = it->kind == KIND_CATEGORY ? NETC_CATEGORY
                     : it->kind == KIND_DATE   ? NETC_DATE
                                               : NETC_NUMBER;
    return (netc_field){it->name,         type,    it->levels.names, (size_t)it->levels.count,
                        (size_t)position, coverage};
}

netc_model *model_handle_new(Arena *arena, const Source *file, Diagnostics *diags)
{
    const Model *model = model_decode(arena, file, diags);
    if (!model)
        return NULL;
    netc_model *handle = ARENA_NEW(arena, netc_model);
    *handle = (netc_model){arena,
                           file,
                           model,
                           ARENA_ARRAY(arena, netc_field, model->inputs.count),
                           ARENA_ARRAY(arena, netc_field, model->targets.count),
                           .coder = coder_new(arena, &model->inputs)};
    for (int i = 0; i < model->inputs.count; i++)
        handle->inputs[i] = public_field(&model->inputs, i, 0);
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *it = &model->targets.items[i];
        handle->outputs[i] = public_field(&model->answers, it->answer, it->coverage);
    }
    return handle;
}

void netc_model_free(netc_model *model)
{
    if (model)
        arena_free(model->arena);
}

typedef struct {
    const char *path;
    const void *bytes;
    size_t size;
    netc_model **model;
} Loading;

static bool load_file(Entry *entry, void *arguments)
{
    const Loading *it = arguments;
    if (!require_argument(entry, it->path, "path") || !require_argument(entry, it->model, "model"))
        return false;
    Arena *arena = entry_result(entry);
    const char *path = string_format(arena, "%s", plain_path(it->path));
    const Source *file = file_read(arena, path, MAX_MODEL_BYTES, entry->diags);
    return file && (*it->model = model_handle_new(arena, file, entry->diags));
}

static bool load_bytes(Entry *entry, void *arguments)
{
    const Loading *it = arguments;
    if (!require_argument(entry, it->bytes, "bytes") ||
        !require_argument(entry, it->model, "model"))
        return false;
    Arena *arena = entry_result(entry);
    Source *file = ARENA_NEW(arena, Source);
    *file = (Source){"the model", string_copy(arena, it->bytes, it->size), it->size};
    return (*it->model = model_handle_new(arena, file, entry->diags));
}

netc_status netc_load(const char *path, netc_model **model, netc_log *log)
{
    netc_status status = enter(load_file, &(Loading){path, .model = model}, log);
    if (model && status != NETC_OK)
        *model = NULL;
    return status;
}

netc_status netc_load_bytes(const void *bytes, size_t size, netc_model **model, netc_log *log)
{
    netc_status status = enter(load_bytes, &(Loading){NULL, bytes, size, model}, log);
    if (model && status != NETC_OK)
        *model = NULL;
    return status;
}

typedef struct {
    const netc_model *model;
    const char *path;
} Saving;

static bool save(Entry *entry, void *arguments)
{
    const Saving *it = arguments;
    if (!require_argument(entry, it->model, "model") || !require_argument(entry, it->path, "path"))
        return false;
    const Source *file = it->model->file;
    return file_write(plain_path(it->path), file->text, file->length, entry->diags);
}

netc_status netc_save(const netc_model *model, const char *path, netc_log *log)
{
    return enter(save, &(Saving){model, path}, log);
}

const void *netc_model_bytes(const netc_model *model, size_t *size)
{
    *size = model->file->length;
    return model->file->text;
}

const netc_field *netc_inputs(const netc_model *model, size_t *count)
{
    *count = (size_t)model->model->inputs.count;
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

double netc_score(const netc_model *model, size_t output, const char *metric)
{
    if (!model->scores || output >= model->model->targets.count)
        return NAN;
    return metrics_find(&model->scores[output], metric);
}

typedef struct {
    const netc_model *model;
    size_t input;
    const char *text;
    double *code;
} Coding;

static bool find_code(Entry *entry, void *arguments)
{
    const Coding *it = arguments;
    if (!require_argument(entry, it->model, "model") || !require_argument(entry, it->code, "code"))
        return false;
    if (it->input >= (size_t)it->model->model->inputs.count ||
        it->model->inputs[it->input].type != NETC_CATEGORY) {
        diag_error(entry->diags, NO_SPAN, "input %zu of the model is no category", it->input);
        return false;
    }
    *it->code = coder_code(&it->model->coder, (int)it->input, it->text);
    return true;
}

netc_status netc_code(const netc_model *model, size_t input, const char *text, double *code,
                      netc_log *log)
{
    return enter(find_code, &(Coding){model, input, text, code}, log);
}
