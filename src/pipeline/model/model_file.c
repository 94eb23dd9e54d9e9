#include "pipeline/model/model_file.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#include "core/integer/verify.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/safetensors.h"

#define FORMAT_NAME "netc"
#define FORMAT_VERSION "2"
#define OLDER_VERSION "1" /* it only lacks some keys and tensors, so the same code reads it */

const char *model_checksum(Arena *arena, json_t *metadata, const TensorStore *tensors)
{
    uint32_t sum = safetensors_checksum(arena, tensors);
    for (void *it = json_object_iter(metadata); it; it = json_object_iter_next(metadata, it)) {
        const char *key = json_object_iter_key(it);
        const json_t *value = json_object_iter_value(it);
        uLong crc = crc32_z(0, (const Bytef *)key, strlen(key));
        if (strcmp(key, "checksum") != 0)
            sum += (uint32_t)crc32_z(crc, (const Bytef *)json_string_value(value),
                                     json_string_length(value));
    }
    return string_format(arena, "%08" PRIx32, sum);
}

static json_t *field_json(const Field *field)
{
    json_t *json = json_pack("{ss ss}", "name", field->name, "type", kind_name(field->kind));
    if (field->reading.is_known)
        json_put(json, "reading", reading_json(&field->reading));
    if (field->declared)
        json_put(json, "declared", json_true());
    if (field->kind == KIND_DATE) {
        json_put(json, "date", json_boolean(field->has_date));
        json_put(json, "time", json_boolean(field->has_time));
    } else if (field->kind == KIND_CATEGORY) {
        json_t *levels = json_array();
        json_put(json, "levels", levels);
        for (int i = 0; i < field->levels.count; i++)
            json_push(levels, json_string(field->levels.names[i]));
    }
    return json;
}

static const char *epochs_text(Arena *arena, const Model *model)
{
    json_t *list = json_owned(arena, json_array());
    for (int member = 0; member < model->member_count; member++)
        json_push(list, json_real(model->members[member].epochs_done));
    return json_text(arena, list, JSON_COMPACT);
}

/* All but its checksum. */
static json_t *metadata_of(Arena *arena, const Model *model)
{
    const BoundProgram *bound = model->bound;
    Text program = {.arena = arena};
    program_print(&program, &bound->program);
    json_t *columns = json_owned(arena, json_array());
    for (int i = 0; i < bound->columns.count; i++)
        json_push(columns, field_json(&model->columns.fields[i]));

    json_t *metadata = json_owned(
        arena, json_pack("{ss ss ss ss ss ss}", "format", FORMAT_NAME, "version", FORMAT_VERSION,
                         "source", bound->program.source->text, "program", text_string(&program),
                         "columns", json_text(arena, columns, JSON_COMPACT), "headerless_width",
                         string_format(arena, "%zu", bound->columns.headerless_width)));
    if (model->is_unfinished)
        json_put(metadata, "epochs_done", json_string(epochs_text(arena, model)));
    if (model->integer)
        json_put(
            metadata, "integer",
            json_string(json_text(arena, json_owned(arena, integer_program_json(model->integer)),
                                  JSON_COMPACT)));
    if (model->test_scores)
        json_put(metadata, "scores", json_string(model->test_scores));
    if (model->training_digest)
        json_put(metadata, "training_digest", json_string(model->training_digest));
    if (model->periods)
        json_put(metadata, "periods", json_string(model->periods));
    return metadata;
}

const char *model_id(Arena *arena, const Model *model)
{
    return model_checksum(arena, metadata_of(arena, model), &model->tensors);
}

void model_encode(const Model *model, FILE *stream)
{
    Arena *arena = arena_new(model->arena);
    json_t *metadata = metadata_of(arena, model);
    json_put(metadata, "checksum", json_string(model_checksum(arena, metadata, &model->tensors)));
    safetensors_write(arena, stream, &model->tensors, metadata);
    arena_free(arena);
}

bool model_save(const Model *model, OutputFile *file, Diagnostics *diags)
{
    model_encode(model, output_stream(file));
    return output_commit(file, diags);
}

static bool read_field(Arena *arena, json_t *json, Field *field)
{
    static const Kind kinds[] = {KIND_NUMBER, KIND_DATE, KIND_CATEGORY, KIND_PROSE};
    const char *type;
    int has_date = 0;
    int has_time = 0;
    json_t *levels = NULL;
    if (json_unpack(json, "{ss ss s?b s?b s?o}", "name", &field->name, "type", &type, "date",
                    &has_date, "time", &has_time, "levels", &levels) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (strcmp(type, kind_name(kinds[i])) == 0)
            field->kind = kinds[i];
    field->has_date = has_date;
    field->has_time = has_time;
    field->declared = json_is_true(json_object_get(json, "declared"));

    const char **names = ARENA_ARRAY(arena, const char *, json_array_size(levels));
    field->levels = (Levels){(int)json_array_size(levels), names, field->declared};
    for (int i = 0; i < field->levels.count; i++) {
        names[i] = json_string_value(json_array_get(levels, (size_t)i));
        if (!names[i])
            return false;
    }
    return field->kind != 0 && reading_from_json(json_object_get(json, "reading"), &field->reading);
}

static const char *metadata_text(const json_t *metadata, const char *key)
{
    const char *text = json_string_value(json_object_get(metadata, key));
    return text ? text : "";
}

static const BoundProgram *read_program(Arena *arena, const char *name, const json_t *metadata,
                                        Diagnostics *diags)
{
    json_t *columns = json_loads(metadata_text(metadata, "columns"), 0, NULL);
    size_t count = columns ? json_array_size(json_owned(arena, columns)) : 0;
    Field *fields = ARENA_ARRAY(arena, Field, count);
    for (size_t i = 0; i < count; i++)
        if (!read_field(arena, json_array_get(columns, i), &fields[i]))
            return NULL;

    const Program *resolved = program_resolve(
        arena, source_new(arena, name, metadata_text(metadata, "program")), NULL, NULL, diags);
    if (!resolved || count == 0)
        return NULL;
    Program *program = ARENA_COPY(arena, Program, resolved, 1);
    program->source = source_new(arena, name, metadata_text(metadata, "source"));
    Schema schema = {fields, (int)count,
                     .headerless_width =
                         strtoul(metadata_text(metadata, "headerless_width"), NULL, 10)};
    return bind_to_schema(arena, program, &schema, diags);
}

static bool read_epochs_done(Model *model, const char *text)
{
    json_t *list = json_loads(text, 0, NULL);
    model->is_unfinished = true;
    bool sound =
        list && json_array_size(json_owned(model->arena, list)) == (size_t)model->member_count;
    for (int i = 0; sound && i < model->member_count; i++) {
        model->members[i].epochs_done = json_number_value(json_array_get(list, (size_t)i));
        sound = model->members[i].epochs_done >= 0;
    }
    return sound;
}

/* Needs: `model_describe`. */
static bool read_integer_program(Model *model, const char *text, Diagnostics *diags)
{
    if (!*text)
        return true;
    Arena *arena = arena_new(model->arena);
    json_t *json = json_loads(text, 0, NULL);
    const IntegerProgram *it =
        json ? integer_program_from_json(arena, json_owned(arena, json)) : NULL;
    const char *problem = it && it->flag_count == STATUS_COUNT &&
                                  it->inputs.count >= (size_t)model->inputs.count &&
                                  it->outputs.count == (size_t)model->answers.count
                              ? integer_objection(arena, it)
                              : "it is malformed";
    if (problem)
        diag_error(diags, NO_SPAN, "its integer code is unsound: %s", problem);
    else
        model->integer = integer_program_copy(model->arena, it);
    arena_free(arena);
    return model->integer;
}

/* Sets `result`, or else returns what is wrong. */
static const char *read_model(Arena *arena, const Source *file, json_t *header, Model **result)
{
    json_t *metadata = json_object_get(header, "__metadata__");
    TensorStore tensors = {.arena = arena};
    const char *problem = safetensors_read(file, header, &tensors);
    if (problem)
        return problem;
    if (strcmp(metadata_text(metadata, "checksum"), model_checksum(arena, metadata, &tensors)) != 0)
        return "its checksum does not match";

    Diagnostics diags = {.arena = arena};
    const BoundProgram *bound = read_program(arena, file->name, metadata, &diags);
    if (bound) {
        Model *model = model_new(arena, bound, NULL);
        model->tensors = tensors;
        model->test_scores = json_string_value(json_object_get(metadata, "scores"));
        model->training_digest = json_string_value(json_object_get(metadata, "training_digest"));
        model->periods = json_string_value(json_object_get(metadata, "periods"));
        const char *epochs_done = metadata_text(metadata, "epochs_done");
        if (*epochs_done && !read_epochs_done(model, epochs_done))
            return "its `epochs_done` is malformed";
        Arena *scratch = arena_new(arena);
        bool sound = model_describe(model, &diags) &&
                     read_integer_program(model, metadata_text(metadata, "integer"), &diags) &&
                     prediction_graph(scratch, model, &diags);
        arena_free(scratch);
        if (sound) {
            *result = model;
            return NULL;
        }
    }
    return diags.list.count ? diags.list.items[0]->message.text : "its columns are malformed";
}

static void reject_unknown_file(const Source *file, Diagnostics *diags)
{
    static const char opening[] = "{\"__metadata__\":{\"format\":\"" FORMAT_NAME "\"";
    if (memmem(file->text, file->length, opening, sizeof opening - 1))
        diag_error(diags, NO_SPAN, "%s is damaged: its header is cut short or garbled", file->name);
    else
        diag_help(diag_error(diags, NO_SPAN, "%s is not a netc model", file->name),
                  "a model is the .netm file that `netc run` saves");
}

Model *model_load(Arena *arena, const char *path, Diagnostics *diags)
{
    const Source *file = file_read(arena, path, MAX_MODEL_BYTES, diags);
    return file ? model_decode(arena, file, diags) : NULL;
}

Model *model_decode(Arena *arena, const Source *file, Diagnostics *diags)
{
    json_t *header = safetensors_header(arena, file);
    const json_t *metadata = json_object_get(header, "__metadata__");
    if (strcmp(metadata_text(metadata, "format"), FORMAT_NAME) != 0) {
        reject_unknown_file(file, diags);
        return NULL;
    }
    const char *version = metadata_text(metadata, "version");
    if (strcmp(version, FORMAT_VERSION) != 0 && strcmp(version, OLDER_VERSION) != 0) {
        diag_help(diag_error(diags, NO_SPAN,
                             "%s has format version %s, and this netc reads only %s and %s",
                             file->name, version, OLDER_VERSION, FORMAT_VERSION),
                  "use a newer netc");
        return NULL;
    }
    Model *model = NULL;
    const char *problem = read_model(arena, file, header, &model);
    if (!model)
        diag_error(diags, NO_SPAN, "%s is damaged: %s", file->name, problem);
    else if (model->is_unfinished)
        diag_warning(diags, NO_SPAN, "%s is unfinished: its training was cut short", file->name);
    return model;
}
