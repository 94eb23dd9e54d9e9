/* netc inspect: a saved model in; what it reads, what it predicts, its sizes and its program out.
 */
#include <math.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/inspect.h"
#include "cli/steps.h"
#include "cli/summary.h"
#include "pipeline/model/model_file.h"

bool looks_like_model(const char *path)
{
    static const char opening[] = "{\"__metadata__\"";
    enum { HEADER_START = 8 };
    const char *suffix = strrchr(path, '.');
    if (suffix && strcmp(suffix, ".netm") == 0)
        return true;
    struct stat status;
    FILE *file = stat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char start[HEADER_START + sizeof opening - 1];
    bool whole = fread(start, sizeof start, 1, file) == 1;
    fclose(file);
    return whole && memcmp(start + HEADER_START, opening, sizeof opening - 1) == 0;
}

static double seen_in_training(const Model *model, const char *tensor, int field)
{
    return tensor_get(store_find(&model->tensors, tensor), (size_t)field, 0);
}

/* The input columns as the training rows had them, without their cells. */
static Column *input_columns(Arena *arena, const Model *model)
{
    Column *columns = ARENA_ARRAY(arena, Column, model->design->input_field_count);
    for (int i = 0; i < model->design->input_field_count; i++) {
        const Field *field = &model->fields[i];
        Column *column = &columns[i];
        *column = (Column){
            .name = field->name,
            .type = field_column_type(field),
            .missing_count =
                (size_t)fmin(fabs(seen_in_training(model, "columns.missing", i)), UINT32_MAX),
            .minimum = seen_in_training(model, "columns.minimum", i),
            .maximum = seen_in_training(model, "columns.maximum", i),
            .has_date = field->has_date,
            .has_time = field->has_time,
        };
        column->whole =
            column->minimum == floor(column->minimum) && column->maximum == floor(column->maximum);
    }
    return columns;
}

static void add_names(Text *out, const Levels *levels)
{
    for (int i = 0; i < levels->count && i < LEVELS_SHOWN; i++) {
        text_add(out, i ? ", " : ": ");
        add_level_name(out, levels->names[i]);
    }
    text_add(out, levels->count > LEVELS_SHOWN ? ", ..." : "");
}

static void add_model(Text *out, const Model *model, const Column *columns, const char *program)
{
    size_t count = (size_t)model->design->input_field_count;
    summarize_saved_model(out, model);
    text_add(out, "\n");
    size_t width = add_columns_heading(out, columns, count);
    for (size_t i = 0; i < count; i++) {
        const Levels *levels = &model->fields[i].levels;
        add_column_start(out, &columns[i], width);
        if (columns[i].type == COLUMN_CATEGORY)
            text_add(out, count_of(out->arena, (size_t)levels->count, "level"));
        else
            add_range(out, &columns[i]);
        add_names(out, levels);
        text_add(out, "\n");
    }
    text_add(out, "\n");
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        text_add(out, "predicts ");
        add_padded(out, target->name, 0, false);
        text_addf(out, " as %s",
                  target->classes.count ? "one of"
                  : target->date        ? "a date"
                                        : "a number");
        add_names(out, &target->classes);
        text_add(out, "\n");
    }
    add_steps(out, model);
    text_addf(out, "\n%s", program);
}

static json_t *names_json(const Levels *levels)
{
    json_t *names = json_array();
    for (int i = 0; i < levels->count; i++)
        json_push(names, json_string(levels->names[i]));
    return names;
}

static json_t *column_json(Arena *arena, const Column *column, const Levels *levels)
{
    json_t *json =
        json_pack("{ss ss sI}", "name", column->name, "type", column_type_name(column->type),
                  "missing", (json_int_t)column->missing_count);
    if (column->type == COLUMN_CATEGORY) {
        json_put(json, "levels", names_json(levels));
    } else {
        json_put(json, "minimum", value_json(arena, column, column->minimum));
        json_put(json, "maximum", value_json(arena, column, column->maximum));
    }
    return json;
}

static json_t *target_json(const Target *target)
{
    if (target->classes.count == 0)
        return json_pack("{ss ss}", "name", target->name, "type", target->date ? "date" : "number");
    return json_pack("{ss ss so}", "name", target->name, "type", "classes", "classes",
                     names_json(&target->classes));
}

static json_t *model_json(Arena *arena, const Model *model, const Column *columns,
                          const char *program)
{
    json_t *json = steps_json(arena, model), *inputs = json_array(), *outputs = json_array();
    json_put(json, "members", json_integer(model->design->settings.ensemble));
    json_put(json, "columns", inputs);
    json_put(json, "outputs", outputs);
    for (int i = 0; i < model->design->input_field_count; i++)
        json_push(inputs, column_json(arena, &columns[i], &model->fields[i].levels));
    for (size_t i = 0; i < model->targets.count; i++)
        json_push(outputs, target_json(&model->targets.items[i]));
    json_put(json, "program", json_string(program));
    json_put(json, "source", json_string(model->design->program.source->text));
    return json;
}

Status inspect_model(Invocation *invocation)
{
    Arena *arena = invocation->arena;
    const Model *model = model_load(arena, invocation->operands[0], invocation->diags);
    if (!model)
        return STATUS_FAILED;
    const Column *columns = input_columns(arena, model);
    Text program = {.arena = arena}, out = {.arena = arena};
    program_print(&program, &model->design->program);
    if (invocation->json)
        print_json(&out, model_json(arena, model, columns, text_string(&program)));
    else
        add_model(&out, model, columns, text_string(&program));
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}
