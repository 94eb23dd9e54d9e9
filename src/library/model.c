/* Models: their files, and what they tell of themselves. */
#include <math.h>

#include "library/handles.h"
#include "pipeline/model/model_file.h"

static netc_type type_of(Kind kind)
{
    return kind == KIND_CATEGORY ? NETC_CATEGORY : kind == KIND_DATE ? NETC_DATE : NETC_NUMBER;
}

static LevelFinder level_finder(Arena *arena, const Levels *levels)
{
    Dictionary *exact = dictionary_new(arena);
    for (int i = 0; i < levels->count; i++)
        dictionary_add(exact, cell_text(levels->names[i]));
    return (LevelFinder){exact, name_index_new(arena, levels->names, (size_t)levels->count)};
}

netc_model *model_handle_new(Arena *arena, const Source *file, Diagnostics *diags)
{
    const Model *model = model_decode(arena, file, diags);
    if (!model)
        return NULL;
    size_t count = (size_t)model->design->input_field_count;
    netc_model *handle = ARENA_NEW(arena, netc_model);
    *handle = (netc_model){arena, file, model, .input_count = count};
    handle->markers = markers_new(arena, &model->design->program.table_options);
    handle->inputs = ARENA_ARRAY(arena, netc_field, count);
    handle->finders = ARENA_ARRAY(arena, LevelFinder, count);
    for (size_t i = 0; i < count; i++) {
        const Field *it = &model->fields[i];
        handle->inputs[i] = (netc_field){it->name, type_of(it->kind), it->levels.names,
                                         (size_t)it->levels.count, .position = i};
        if (it->kind == KIND_CATEGORY)
            handle->finders[i] = level_finder(arena, &it->levels);
    }
    handle->outputs = ARENA_ARRAY(arena, netc_field, model->targets.count);
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *it = &model->targets.items[i];
        netc_type type = it->classes.count ? NETC_CATEGORY : it->date ? NETC_DATE : NETC_NUMBER;
        handle->outputs[i] = (netc_field){it->name,           type,
                                          it->classes.names,  (size_t)it->classes.count,
                                          (size_t)it->answer, it->coverage};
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
    *count = model->input_count;
    return model->inputs;
}

const netc_field *netc_outputs(const netc_model *model, size_t *count)
{
    *count = model->model->targets.count;
    return model->outputs;
}

size_t netc_answer_count(const netc_model *model)
{
    return (size_t)model->model->answer_count;
}

double netc_score(const netc_model *model, size_t output, const char *metric)
{
    if (!model->scores || output >= model->model->targets.count)
        return NAN;
    const Metrics *scores = &model->scores[output];
    for (size_t i = 0; i < scores->metrics.count; i++)
        if (strcmp(scores->metrics.items[i].name, metric) == 0)
            return scores->metrics.items[i].value;
    return NAN;
}

double code_of_text(const netc_model *model, size_t input, const char *text)
{
    if (!text)
        return NAN;
    const LevelFinder *finder = &model->finders[input];
    CellText cell = cell_text(text);
    size_t level = dictionary_find(finder->exact, cell);
    if (level < model->inputs[input].level_count)
        return (double)level;
    if (marker_of_cell(&model->markers, cell_text_trim(cell)) != NO_MARKER)
        return NAN;
    level = is_utf8(text) ? name_index_find(finder->loose, text) : NAME_NOT_FOUND;
    return level == NAME_NOT_FOUND ? CODE_UNSEEN : (double)level;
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
    if (it->input >= it->model->input_count || it->model->inputs[it->input].type != NETC_CATEGORY) {
        diag_error(entry->diags, NO_SPAN, "input %zu of the model is no category", it->input);
        return false;
    }
    *it->code = code_of_text(it->model, it->input, it->text);
    return true;
}

netc_status netc_code(const netc_model *model, size_t input, const char *text, double *code,
                      netc_log *log)
{
    return enter(find_code, &(Coding){model, input, text, code}, log);
}
