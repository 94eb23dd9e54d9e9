#include "pipeline/bind/bind.h"

#include "pipeline/bind/binder.h"

static Binder binder_new(Arena *arena, const Program *program, Table *table, const Schema *columns,
                         Diagnostics *diags)
{
    size_t count = columns ? (size_t)columns->count : table->column_count;
    Binder binder = {
        arena, diags, program, table, ARENA_ARRAY(arena, Field, count), .column_count = count};
    const char **names = ARENA_ARRAY(arena, const char *, count);
    for (size_t i = 0; i < count; i++) {
        binder.columns[i] = columns ? columns->fields[i] : field_of_column(table, i);
        names[i] = binder.columns[i].name;
    }
    binder.index = name_index_new(arena, names, count);
    return binder;
}

static bool bind_groups(Binder *binder, BoundProgram *bound)
{
    const Value *names = binder->program->settings.groups;
    for (size_t i = 0; names && i < names->list.count; i++) {
        const Value *name = &names->list.items[i];
        int found = binder_find_column(binder, name->text, name->span);
        if (found < 0)
            return false;
        size_t column = (size_t)found;
        if (binder->table->columns[column].problem &&
            !table_read_as_text(binder->table, &column, 1, binder->diags))
            return false;
        if (!table_check_column(binder->table, column, name->span, binder->diags))
            return false;
        binder->columns[column] = field_of_column(binder->table, column);
        LIST_PUSH(binder->arena, bound->group_columns, column);
    }
    return true;
}

static bool bind_weight(Binder *binder, BoundProgram *bound)
{
    const Value *name = setting_value(&binder->program->settings, "weight");
    if (binder->program->settings.weighting != WEIGHTING_COLUMN)
        return true;
    int column = binder_find_column(binder, name->text, name->span);
    if (column < 0 || !table_check_column(binder->table, (size_t)column, name->span, binder->diags))
        return false;
    bound->weight_column = (size_t)column;
    Kind type = binder->table->columns[column].field.kind;
    if (type != KIND_NUMBER)
        diag_error(binder->diags, name->span, "a weight is a number, but `%s` is %s%s", name->text,
                   type == KIND_EMPTY ? "" : "a ", kind_name(type));
    return type == KIND_NUMBER;
}

bool bound_has_classes(const BoundProgram *bound)
{
    for (size_t i = 0; i < bound->program.outputs.count; i++)
        if (bound->heads[i].type->has_labels)
            return true;
    return false;
}

static bool check_balancing(const BoundProgram *bound, Diagnostics *diags)
{
    const Settings *settings = &bound->program.settings;
    if (settings->weighting != WEIGHTING_BALANCED || bound_has_classes(bound))
        return true;
    diag_help(diag_error(diags, setting_value(settings, "weight")->span,
                         "`balanced` evens out classes, and no output has any"),
              "name a column of weights instead");
    return false;
}

static bool *columns_used(const Binder *binder, const Lines *lines)
{
    bool *used = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    lines_mark_fields(lines, used);
    return used;
}

static void warn_of_leaks(const Binder *binder, const Lines *outputs, const bool *is_input)
{
    for (size_t i = 0; i < outputs->count; i++) {
        const Line *line = &outputs->items[i];
        for (size_t k = 0; k < line->selectors.count && !line->formula; k++) {
            if (!is_input[line->fields[k]])
                continue;
            diag_warning(binder->diags, line->selectors.items[k].span,
                         "`%s` is an input too, so the network is shown the answer",
                         line->selectors.items[k].name);
            return;
        }
    }
}

/* Give each line its scope, and the positions that its columns have among those `kept`. */
static Lines renumbered(Arena *arena, const Lines *lines, const char *role, const int *kept)
{
    Lines result = {0};
    for (size_t i = 0; i < lines->count; i++) {
        Line line = lines->items[i];
        int *fields = ARENA_ARRAY(arena, int, line.selectors.count);
        for (size_t k = 0; k < line.selectors.count; k++)
            fields[k] = kept ? kept[line.fields[k]] : line.fields[k];
        line.fields = fields;
        line.scope = string_format(arena, "%s%zu", role, i + 1);
        LIST_PUSH(arena, result, line);
    }
    return result;
}

static void set_outputs(Arena *arena, BoundProgram *bound, Lines outputs)
{
    Head *heads = ARENA_ARRAY(arena, Head, outputs.count);
    for (size_t i = 0; i < outputs.count; i++)
        heads[i] = head_of_line(&outputs.items[i]);
    bound->program.outputs = outputs;
    bound->heads = heads;
}

static BoundProgram *bind_lines(Binder *binder, size_t headerless_width)
{
    Arena *arena = binder->arena;
    const Program *program = binder->program;
    BoundProgram *bound = ARENA_NEW(arena, BoundProgram);
    *bound = (BoundProgram){*program, .columns = {binder->columns, (int)binder->column_count,
                                                  &program->table_options, headerless_width}};
    Lines inputs, outputs;
    if ((binder->table && !(bind_groups(binder, bound) && bind_weight(binder, bound))) ||
        !select_columns(binder, bound, &inputs, &outputs) ||
        (binder->table && !check_table(binder, &inputs, &outputs)))
        return NULL;

    Lines own = {0}, heads = {0};
    for (const Line *line = inputs.items; line < inputs.items + inputs.count; line++) {
        Lines *lines =
            program->recipe && !line->stages.count && !line->formula ? &bound->for_recipe : &own;
        LIST_PUSH(arena, *lines, *line);
    }
    bound->program.inputs = (Lines){0};
    bool sound = check_formulas(binder, &own);
    sound &= check_formulas(binder, &outputs);
    sound &= complete_lines(binder, &own, IN_INPUTS, &bound->program.inputs);
    sound &= complete_lines(binder, &outputs, IN_OUTPUTS, &heads);
    if (!sound || !check_output_names(binder, &outputs))
        return NULL;
    set_outputs(arena, bound, renumbered(arena, &heads, "output", NULL));
    if (!check_balancing(bound, binder->diags) ||
        !check_sizes(&bound->program.inputs, binder->diags) || !check_sizes(&heads, binder->diags))
        return NULL;

    const bool *is_target = columns_used(binder, &heads);
    for (size_t i = 0; i < binder->column_count; i++)
        binder->columns[i].is_target = is_target[i];
    if (binder->table)
        warn_of_leaks(binder, &heads, columns_used(binder, &inputs));
    return bound;
}

static BoundProgram *keep_used_columns(const Binder *binder, BoundProgram *bound)
{
    Arena *arena = binder->arena;
    const bool *is_input = columns_used(binder, &bound->program.inputs);
    LIST(Field) fields = {0};
    int *kept = ARENA_ARRAY(arena, int, binder->column_count);
    for (int round = 0; round < 2; round++) {
        bound->input_count = (int)fields.count;
        for (size_t i = 0; i < binder->column_count; i++) {
            if (round == 0 ? !is_input[i] : is_input[i] || !binder->columns[i].is_target)
                continue;
            kept[i] = (int)fields.count;
            LIST_PUSH(arena, fields, binder->columns[i]);
        }
    }
    bound->columns.fields = fields.items;
    bound->columns.count = (int)fields.count;
    bound->program.inputs = renumbered(arena, &bound->program.inputs, "input", kept);
    set_outputs(arena, bound, renumbered(arena, &bound->program.outputs, "output", kept));
    return bound;
}

const BoundProgram *bind_own_lines(Arena *arena, const Program *program, Table *table,
                                   Diagnostics *diags)
{
    Binder binder = binder_new(arena, program, table, NULL, diags);
    return bind_lines(&binder, table->form.header ? 0 : table->column_count);
}

const BoundProgram *bind_finish(Arena *arena, const BoundProgram *own, const Program *with_recipe,
                                Table *table, Diagnostics *diags)
{
    BoundProgram *bound = ARENA_COPY(arena, BoundProgram, own, 1);
    Binder binder = binder_new(arena, with_recipe, table, &own->columns, diags);
    if (with_recipe) {
        bound->program = *with_recipe;
        bound->program.inputs =
            (Lines){LIST_SLICE(own->program.inputs, 0, own->program.inputs.count)};
        bound->program.outputs = own->program.outputs;
        bound->for_recipe = (Lines){0};
        Lines added = select_named(&binder, &with_recipe->recipe_inputs);
        if (!complete_lines(&binder, &added, IN_INPUTS, &bound->program.inputs) ||
            !check_sizes(&bound->program.inputs, diags))
            return NULL;
    }
    return keep_used_columns(&binder, bound);
}

BoundProgram *bind_to_schema(Arena *arena, const Program *program, const Schema *columns,
                             Diagnostics *diags)
{
    Binder binder = binder_new(arena, program, NULL, columns, diags);
    BoundProgram *bound = bind_lines(&binder, columns->headerless_width);
    return bound ? keep_used_columns(&binder, bound) : NULL;
}

BoundProgram *bound_with_seed(Arena *arena, const BoundProgram *bound, uint64_t seed)
{
    BoundProgram *copy = ARENA_COPY(arena, BoundProgram, bound, 1);
    copy->program.settings.train.seed = seed;
    return copy;
}
