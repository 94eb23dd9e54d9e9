#include "pipeline/bind/bind.h"

#include "language/stages/series.h"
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
    for (size_t i = 0, column; names && i < names->list.count; i++) {
        if (!bind_labels(binder, &names->list.items[i], &column))
            return false;
        LIST_PUSH(binder->arena, bound->group_columns, column);
    }
    return true;
}

static bool bind_settings(Binder *binder, BoundProgram *bound)
{
    const Settings *settings = &binder->program->settings;
    return bind_groups(binder, bound) &&
           bind_setting(binder, settings->clock, KIND_DATE | KIND_NUMBER,
                        "a time is a date or a number", &bound->clock_column) &&
           bind_setting(binder, setting_value(settings, "weight"), KIND_NUMBER,
                        "a weight is a number", &bound->weight_column);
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
                         "`%s` is an input too, so the target leaks into the inputs",
                         line->selectors.items[k].name);
            return;
        }
    }
}

static int *kept_fields(Arena *arena, const int *fields, size_t count, const int *kept)
{
    int *positions = ARENA_ARRAY(arena, int, count);
    for (size_t i = 0; i < count; i++)
        positions[i] = kept ? kept[fields[i]] : fields[i];
    return positions;
}

/* Give each line its scope, and the positions that its columns have among those `kept`. */
static Lines renumbered(Arena *arena, const Lines *lines, const char *role, const int *kept)
{
    Lines result = {0};
    for (size_t i = 0; i < lines->count; i++) {
        Line line = lines->items[i];
        line.fields = kept_fields(arena, line.fields, line.selectors.count, kept);
        if (line.present)
            line.present = kept_fields(arena, line.present, line.selectors.count, kept);
        line.scope = string_format(arena, "%s%zu", role, i + 1);
        LIST_PUSH(arena, result, line);
    }
    return result;
}

static int find_exposure(Arena *arena, const Head *head, const Schema *columns)
{
    const Value *name = head_exposure_name(head);
    if (!name)
        return -1;
    const char **names = ARENA_ARRAY(arena, const char *, columns->count);
    for (int i = 0; i < columns->count; i++)
        names[i] = columns->fields[i].name;
    return (int)name_index_find(name_index_new(arena, names, (size_t)columns->count), name->text);
}

static bool check_exposures(Binder *binder, const BoundProgram *bound)
{
    for (size_t i = 0; i < bound->program.outputs.count; i++) {
        const Head *head = &bound->heads[i];
        const Value *name = head_exposure_name(head);
        if (name && head->line->present) {
            diag_help(diag_error(binder->diags, name->span, "a forecast can't have an `exposure`"),
                      "leave it out, since that of a later row is not known yet");
            return false;
        }
        if (name && binder->columns[head->exposure].is_target) {
            diag_error(binder->diags, name->span,
                       "`%s` is an output, but an exposure must be known before a prediction",
                       name->text);
            return false;
        }
        if (binder->table &&
            !bind_setting(binder, name, KIND_NUMBER, "an exposure is a number", &(size_t){0}))
            return false;
    }
    return true;
}

void mark_exposures(const BoundProgram *bound, bool *marks)
{
    for (size_t i = 0; i < bound->program.outputs.count; i++)
        if (bound->heads[i].exposure >= 0)
            marks[bound->heads[i].exposure] = true;
}

static void set_outputs(Arena *arena, BoundProgram *bound, Lines outputs)
{
    Head *heads = ARENA_ARRAY(arena, Head, outputs.count);
    bound->columns.targets = (TargetFieldsList){0};
    for (size_t i = 0; i < outputs.count; i++) {
        const Line *line = &outputs.items[i];
        heads[i] = head_of_line(line);
        heads[i].exposure = find_exposure(arena, &heads[i], &bound->columns);
        size_t step = line->formula ? line->selectors.count : 1;
        for (size_t first = 0; first < line->selectors.count; first += step)
            LIST_PUSH(arena, bound->columns.targets,
                      (TargetFields){line->fields + first, step, line_screen(arena, line)});
    }
    bound->program.outputs = outputs;
    bound->heads = heads;
}

/* Whether the line says nothing of its columns, or only which of their numbers are values. */
static bool is_left_to_recipe(const Binder *binder, const Line *line)
{
    for (size_t i = 0; i < line->selectors.count && line->stages.count > 0; i++)
        if (binder->columns[line->fields[i]].kind != KIND_NUMBER)
            return false;
    return binder->program->recipe && !line->formula &&
           leading_screens(&line->stages) == line->stages.count;
}

static BoundProgram *bind_lines(Binder *binder, size_t headerless_width)
{
    Arena *arena = binder->arena;
    const Program *program = binder->program;
    BoundProgram *bound = ARENA_NEW(arena, BoundProgram);
    *bound = (BoundProgram){*program, .columns = {binder->columns, (int)binder->column_count,
                                                  &program->table_options,
                                                  .headerless_width = headerless_width}};
    Lines inputs, outputs;
    if ((binder->table && !bind_settings(binder, bound)) || !bind_series_columns(binder, bound) ||
        !select_columns(binder, bound, &inputs, &outputs) ||
        (binder->table && !check_table(binder, &inputs, &outputs)) ||
        (bound->series && !bind_series_lines(binder, bound, &inputs, &outputs)))
        return NULL;
    binder->program = &bound->program;

    Lines own = {0}, heads = {0};
    for (const Line *line = inputs.items; line < inputs.items + inputs.count; line++) {
        Lines *lines = is_left_to_recipe(binder, line) ? &bound->for_recipe : &own;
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
    if (!check_exposures(binder, bound) || !check_monotone(binder, bound))
        return NULL;
    if (binder->table)
        warn_of_leaks(binder, &heads, columns_used(binder, &inputs));
    return !binder->table || check_sentinels(binder, &own, &heads) ? bound : NULL;
}

static void set_screens(const Binder *binder, const Lines *lines)
{
    for (size_t i = lines->count; i-- > 0;) {
        const Line *line = &lines->items[i];
        const Screen *screen = line_screen(binder->arena, line);
        for (size_t k = 0; screen && k < line->selectors.count; k++)
            binder->columns[line->fields[k]].screen = screen;
    }
}

/* A forecast's own column is an input if its line reads its past, and is needed for scores anyway.
 */
static void mark_series_columns(const BoundProgram *bound, bool *is_input, bool *is_needed)
{
    series_mark_fields(bound->series, is_needed);
    const Lines *lines = &bound->program.outputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (size_t i = 0; line->present && i < line->selectors.count; i++)
            (line_recalls(line) ? is_input : is_needed)[line->present[i]] = true;
}

static const Series *renumbered_series(Arena *arena, Series series, const int *kept)
{
    series.keys.items = kept_fields(arena, series.keys.items, series.keys.count, kept);
    series.keys.capacity = 0;
    series.time = series.time == NO_FIELD ? NO_FIELD : kept[series.time];
    return ARENA_COPY(arena, Series, &series, 1);
}

static BoundProgram *keep_used_columns(const Binder *binder, BoundProgram *bound)
{
    Arena *arena = binder->arena;
    set_screens(binder, &bound->program.outputs);
    set_screens(binder, &bound->program.inputs);
    bool *is_input = columns_used(binder, &bound->program.inputs);
    bool *is_needed = columns_used(binder, &bound->program.outputs);
    if (bound->series)
        mark_series_columns(bound, is_input, is_needed);
    mark_exposures(bound, is_input);
    LIST(Field) fields = {0};
    int *kept = ARENA_ARRAY(arena, int, binder->column_count);
    for (int round = 0; round < 2; round++) {
        bound->input_count = (int)fields.count;
        for (size_t i = 0; i < binder->column_count; i++) {
            if (round == 0 ? !is_input[i] : is_input[i] || !is_needed[i])
                continue;
            kept[i] = (int)fields.count;
            Field field = binder->columns[i];
            if (round == 1 && !field.is_target)
                field.levels = (Levels){
                    .exact = field.levels.exact}; /* the names of series are no part of a model */
            LIST_PUSH(arena, fields, field);
        }
    }
    bound->columns.fields = fields.items;
    bound->columns.count = (int)fields.count;
    bound->program.inputs = renumbered(arena, &bound->program.inputs, "input", kept);
    set_outputs(arena, bound, renumbered(arena, &bound->program.outputs, "output", kept));
    if (bound->series)
        bound->series = renumbered_series(arena, *bound->series, kept);
    return bound;
}

const BoundProgram *bind_own_lines(Arena *arena, const Program *program, Table *table,
                                   Diagnostics *diags)
{
    if (!table_check_declarations(table, &program->table_options, diags))
        return NULL;
    Binder binder = binder_new(arena, program, table, NULL, diags);
    return bind_lines(&binder, table->form.header ? 0 : table->column_count);
}

/* The recipe repeats a program's screens as text, but their faults must point to the program. */
static void restore_screens(Arena *arena, const Lines *added, const Lines *own, size_t column_count)
{
    Pipeline *screens = ARENA_ARRAY(arena, Pipeline, column_count);
    for (size_t k = 0; k < own->count; k++)
        for (size_t i = 0; i < own->items[k].selectors.count; i++)
            screens[own->items[k].fields[i]] = own->items[k].stages;
    for (size_t k = 0; k < added->count; k++) {
        Line *line = &added->items[k];
        Pipeline written = screens[line->fields[0]];
        line->stages.items =
            ARENA_COPY(arena, const Call *, line->stages.items, line->stages.count);
        line->stages.capacity = line->stages.count;
        for (size_t i = 0; i < written.count && i < leading_screens(&line->stages); i++)
            if (line->stages.items[i]->signature == written.items[i]->signature)
                line->stages.items[i] = written.items[i];
    }
}

const BoundProgram *bind_finish(Arena *arena, const BoundProgram *own, const Program *with_recipe,
                                Table *table, Diagnostics *diags)
{
    BoundProgram *bound = ARENA_COPY(arena, BoundProgram, own, 1);
    Binder binder = binder_new(arena, with_recipe, table, &own->columns, diags);
    if (with_recipe) {
        bound->program = *with_recipe;
        bound->program.settings =
            settings_with_series(arena, &with_recipe->settings, &own->program.settings);
        bound->program.inputs =
            (Lines){LIST_SLICE(own->program.inputs, 0, own->program.inputs.count)};
        bound->program.outputs = own->program.outputs;
        bound->for_recipe = (Lines){0};
        Lines added = select_named(&binder, &with_recipe->recipe_inputs);
        restore_screens(arena, &added, &own->for_recipe, table->column_count);
        if (!complete_lines(&binder, &added, IN_INPUTS, &bound->program.inputs) ||
            !check_sizes(&bound->program.inputs, diags) || !check_monotone(&binder, bound))
            return NULL;
    }
    return keep_used_columns(&binder, bound);
}

BoundProgram *bind_to_schema(Arena *arena, const Program *program, const Schema *columns,
                             Diagnostics *diags)
{
    size_t headerless_width = columns->headerless_width;
    Binder binder = binder_new(arena, program, NULL, columns, diags);
    BoundProgram *bound = bind_lines(&binder, headerless_width);
    return bound ? keep_used_columns(&binder, bound) : NULL;
}

BoundProgram *bound_with_program(Arena *arena, const BoundProgram *bound, const Program *program)
{
    BoundProgram *copy = ARENA_COPY(arena, BoundProgram, bound, 1);
    copy->program = *program;
    Schema columns = bound->columns;
    Binder binder = binder_new(arena, &copy->program, NULL, &columns, NULL);
    return keep_used_columns(&binder, copy);
}

BoundProgram *bound_with_seed(Arena *arena, const BoundProgram *bound, uint64_t seed)
{
    BoundProgram *copy = ARENA_COPY(arena, BoundProgram, bound, 1);
    copy->program.settings.train.seed = seed;
    return copy;
}

BoundProgram *bound_with_setting(Arena *arena, const BoundProgram *bound, const char *name,
                                 double number)
{
    BoundProgram *copy = ARENA_COPY(arena, BoundProgram, bound, 1);
    Settings *settings = &copy->program.settings;
    Value value = *setting_value(settings, name);
    value.number = number;
    *settings = settings_with(arena, settings, name, value);
    return copy;
}
