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

/* The input columns as the training rows had them, without their cells. */
static Column *input_columns(Arena *arena, const Model *model)
{
    Column *columns = ARENA_ARRAY(arena, Column, model->inputs.count);
    for (int i = 0; i < model->inputs.count; i++)
        columns[i].field = model->inputs.fields[i];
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
    size_t count = (size_t)model->inputs.count;
    summarize_saved_model(out, model);
    text_add(out, "\n");
    size_t width = add_columns_heading(out, columns, count);
    for (size_t i = 0; i < count; i++) {
        const Levels *levels = &model->columns.fields[i].levels;
        add_column_start(out, &columns[i], width);
        if (columns[i].field.kind == KIND_CATEGORY)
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
                  has_classes(target)         ? "one of"
                  : target->kind == KIND_DATE ? "a date"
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
        json_pack("{ss ss sI}", "name", column->field.name, "type", kind_name(column->field.kind),
                  "missing", (json_int_t)column->field.missing_count);
    if (column->field.kind == KIND_CATEGORY) {
        json_put(json, "levels", names_json(levels));
    } else {
        json_put(json, "minimum", value_json(arena, column, column->field.minimum));
        json_put(json, "maximum", value_json(arena, column, column->field.maximum));
    }
    return json;
}

static json_t *target_json(const Target *target)
{
    if (!has_classes(target))
        return json_pack("{ss ss}", "name", target->name, "type",
                         target->kind == KIND_DATE ? "date" : "number");
    return json_pack("{ss ss so}", "name", target->name, "type", "classes", "classes",
                     names_json(&target->classes));
}

static json_t *model_json(Arena *arena, const Model *model, const Column *columns,
                          const char *program)
{
    json_t *json = steps_json(arena, model), *inputs = json_array(), *outputs = json_array();
    json_put(json, "members", json_integer(model->member_count));
    json_put(json, "columns", inputs);
    json_put(json, "outputs", outputs);
    for (int i = 0; i < model->inputs.count; i++)
        json_push(inputs, column_json(arena, &columns[i], &model->columns.fields[i].levels));
    for (size_t i = 0; i < model->targets.count; i++)
        json_push(outputs, target_json(&model->targets.items[i]));
    json_put(json, "program", json_string(program));
    json_put(json, "source", json_string(model->bound->program.source->text));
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
    program_print(&program, &model->bound->program);
    if (invocation->json)
        print_json(&out, model_json(arena, model, columns, text_string(&program)));
    else
        add_model(&out, model, columns, text_string(&program));
    fputs(text_string(&out), stdout);
    return STATUS_OK;
}
