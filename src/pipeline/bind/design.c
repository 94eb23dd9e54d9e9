/* A program and a table's columns in, a design out: select, check, complete, then keep the columns
 * that are used. */
#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "pipeline/bind/binder.h"
#include "pipeline/model/frame.h"
#include "pipeline/split/split.h"

static Field field_of(const Table *table, size_t position)
{
    const Column *column = &table->columns[position];
    Field field = {column->name, KIND_NUMBER, .column = position};
    if (column->type == COLUMN_CATEGORY) {
        field.kind = KIND_CATEGORY;
        field.levels = (Levels){(int)column->level_count, column->levels};
    } else if (column->type == COLUMN_DATE) {
        field.kind = KIND_DATE;
        field.has_date = column->has_date;
        field.has_time = column->has_time;
    }
    return field;
}

static bool codes_categories(const Line *line)
{
    for (size_t i = 0; !line->formula && i < line->stages.count; i++)
        if (!call_is(line->stages.items[i], "impute"))
            return stage_of(line->stages.items[i])->takes & KIND_CATEGORY;
    return false;
}

/* Labels such as 1, 2 and 3+ are faulty as numbers, but sound where a line asks for categories. */
static bool reread_labels(Binder *binder, const Lines *lines)
{
    LIST(size_t) faulty = {0};
    bool *listed = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count && codes_categories(line); k++) {
            size_t position = (size_t)line->fields[k];
            if (binder->table->columns[position].problem && !listed[position])
                LIST_PUSH(binder->arena, faulty, position);
            listed[position] = true;
        }
    }
    if (faulty.count > 0 &&
        !table_read_as_text(binder->table, faulty.items, faulty.count, binder->diags))
        return false;
    for (size_t i = 0; i < faulty.count; i++)
        binder->columns[faulty.items[i]] = field_of(binder->table, faulty.items[i]);
    return true;
}

static bool check_columns(const Binder *binder, const Lines *lines, bool *checked)
{
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->selectors.count; k++) {
            size_t position = (size_t)line->fields[k];
            const Selector *selector = &line->selectors.items[k];
            Span use = selector->span.source == binder->program->source ? selector->span : NO_SPAN;
            if (checked[position])
                continue;
            checked[position] = true;
            if (!table_check_column(binder->table, position, use, binder->diags))
                sound = false;
            else if (binder->table->columns[position].type == COLUMN_EMPTY)
                diag_warning(binder->diags, use, "`%s` has no values in %s", selector->name,
                             binder->table->name);
        }
    }
    return sound;
}

static bool check_level(Binder *binder, Field *field, const Formula *level)
{
    if (field->kind != KIND_CATEGORY) {
        diag_error(binder->diags, level->span, "`%s` is a %s, so it can't be compared with text",
                   field->name, kind_word(field->kind));
        return false;
    }
    const Levels *levels = &field->levels;
    NameIndex *index = name_index_new(binder->arena, levels->names, (size_t)levels->count);
    size_t code = name_index_find(index, level->text);
    if (code == NAME_NOT_FOUND) {
        Diag *diag = diag_error(binder->diags, level->span, "no row has \"%s\" in `%s`",
                                level->text, field->name);
        const char *nearest = suggest_nearest(level->text, levels->names, (size_t)levels->count);
        if (nearest)
            diag_help(diag, "did you mean \"%s\"?", nearest);
        return false;
    }
    if (!field->quoted_levels)
        field->quoted_levels = ARENA_ARRAY(binder->arena, bool, levels->count);
    field->quoted_levels[code] = true;
    return true;
}

/* In a formula, a category can only be compared with one of its levels. */
static bool check_operands(Binder *binder, const Line *line, const Formula *call)
{
    if (call->kind != FORMULA_CALL)
        return true;
    int count = call->function->param_count;
    for (int i = 0; i < count; i++)
        if (call->arguments[i]->kind == FORMULA_LEVEL)
            return check_level(binder, &binder->columns[line->fields[call->arguments[i]->index]],
                               call->arguments[i]);
    for (int i = 0; i < count; i++) {
        const Formula *operand = call->arguments[i];
        const Field *field = &binder->columns[line->fields[operand->index]];
        if (operand->kind == FORMULA_INPUT && field->kind == KIND_CATEGORY) {
            diag_help(diag_error(binder->diags, operand->span, "`%s` is a category, not a number",
                                 field->name),
                      "compare it with a level, as in `== \"%s\"`",
                      field->levels.count ? field->levels.names[0] : "yes");
            return false;
        }
        if (!check_operands(binder, line, operand))
            return false;
    }
    return true;
}

static bool check_formulas(Binder *binder, const Lines *lines)
{
    bool sound = true;
    for (size_t i = 0; i < lines->count; i++)
        if (lines->items[i].formula)
            sound &= check_operands(binder, &lines->items[i], lines->items[i].formula);
    return sound;
}

static int by_name(const void *left, const void *right)
{
    return strcmp(((const Selector *)left)->name, ((const Selector *)right)->name);
}

/* Predictions and scores go by name. */
static bool check_output_names(const Binder *binder, const Lines *outputs)
{
    Selectors names = {0};
    for (size_t i = 0; i < outputs->count; i++) {
        const Line *line = &outputs->items[i];
        if (line->formula)
            LIST_PUSH(binder->arena, names, (Selector){.span = line->span, .name = line->name});
        for (size_t k = 0; k < line->selectors.count && !line->formula; k++)
            LIST_PUSH(binder->arena, names, line->selectors.items[k]);
    }
    if (names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, by_name);
    for (size_t i = 1; i < names.count; i++) {
        const Selector *a = &names.items[i - 1];
        const Selector *b = &names.items[i];
        if (by_name(a, b) == 0) {
            diag_error(binder->diags, a->span.begin > b->span.begin ? a->span : b->span,
                       "`%s` is an output twice", a->name);
            return false;
        }
    }
    return true;
}

static bool *columns_used(const Binder *binder, const Lines *lines)
{
    bool *used = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    for (size_t i = 0; i < lines->count; i++)
        for (size_t k = 0; k < lines->items[i].selectors.count; k++)
            used[lines->items[i].fields[k]] = true;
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

static void renumber(Arena *arena, Lines *lines, const char *role, const int *field_of_column)
{
    for (size_t i = 0; i < lines->count; i++) {
        Line *line = &lines->items[i];
        int *fields = ARENA_ARRAY(arena, int, line->selectors.count);
        for (size_t k = 0; k < line->selectors.count; k++)
            fields[k] = field_of_column[line->fields[k]];
        line->fields = fields;
        line->scope = string_format(arena, "%s%zu", role, i + 1);
    }
}

static void keep_used_columns(const Binder *binder, Design *design)
{
    Program *program = &design->program;
    const bool *is_input = columns_used(binder, &program->inputs);
    const bool *is_output = columns_used(binder, &program->outputs);
    if (binder->table)
        warn_of_leaks(binder, &program->outputs, is_input);

    Field *fields = ARENA_ARRAY(binder->arena, Field, binder->column_count);
    int *field_of_column = ARENA_ARRAY(binder->arena, int, binder->column_count);
    for (int round = 0; round < 2; round++) {
        design->input_field_count = design->field_count;
        for (size_t i = 0; i < binder->column_count; i++) {
            if (round == 0 ? !is_input[i] : is_input[i] || !is_output[i])
                continue;
            field_of_column[i] = design->field_count;
            fields[design->field_count++] = binder->columns[i];
        }
    }
    design->fields = fields;
    renumber(binder->arena, &program->inputs, "input", field_of_column);
    renumber(binder->arena, &program->outputs, "output", field_of_column);
}

static bool check_table(Binder *binder, const Lines *inputs, const Lines *outputs)
{
    if (!reread_labels(binder, inputs) || !reread_labels(binder, outputs))
        return false;
    bool *checked = ARENA_ARRAY(binder->arena, bool, binder->column_count);
    bool sound = meet_demands(binder, inputs) && check_columns(binder, inputs, checked);
    return check_columns(binder, outputs, checked) && sound;
}

static void index_columns(Binder *binder)
{
    const char **names = ARENA_ARRAY(binder->arena, const char *, binder->column_count);
    for (size_t i = 0; i < binder->column_count; i++)
        names[i] = binder->columns[i].name;
    binder->index = name_index_new(binder->arena, names, binder->column_count);
}

static bool bind_steering(Binder *binder, Design *design)
{
    if (!bind_steering_columns(binder, design))
        return false;
    /* Some may have been read again, as text. */
    for (size_t i = 0; i < design->group_columns.count; i++)
        binder->columns[design->group_columns.items[i]] =
            field_of(binder->table, design->group_columns.items[i]);
    return true;
}

static size_t line_terms(const Line *line)
{
    size_t terms = line->formula ? line->formula->size : 0;
    for (size_t i = 0; i < line->stages.count; i++) {
        const Call *call = line->stages.items[i];
        if (signature_param_count(call->signature) > 0 && call->arguments[0].kind == VALUE_FORMULA)
            terms += call->arguments[0].formula->size;
    }
    return terms;
}

/* Before any fit, since each lowers its line afresh. */
static bool check_sizes(const Lines *lines, Diagnostics *diags)
{
    enum { MAX_STAGES = 100 };
    size_t terms = 0;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        terms += line_terms(line);
        if (line->stages.count > MAX_STAGES)
            diag_error(diags, line->span, "this line has over %d stages", MAX_STAGES);
        else if (terms > MAX_TERMS)
            diag_error(diags, line->span, "the functions come to over %d terms, written out",
                       MAX_TERMS);
        else
            continue;
        return false;
    }
    return true;
}

static const Design *bind(Binder *binder, size_t headerless_width)
{
    Design *design = ARENA_NEW(binder->arena, Design);
    *design = (Design){*binder->program, .headerless_width = headerless_width,
                       .settings = settings_from(binder->program->settings)};
    index_columns(binder);
    Lines inputs;
    Lines outputs;
    if ((binder->table && !bind_steering(binder, design)) ||
        !select_columns(binder, design, &inputs, &outputs) ||
        (binder->table && !check_table(binder, &inputs, &outputs)))
        return NULL;
    if (binder->table && binder->program->from_recipe && !apply_recipe(binder, &inputs, &outputs))
        return NULL;

    design->program = *binder->program;
    design->settings = settings_from(binder->program->settings);
    design->program.inputs = design->program.outputs = (Lines){0};
    bool sound = check_formulas(binder, &inputs);
    sound &= check_formulas(binder, &outputs);
    sound &= complete_lines(binder, &inputs, IN_INPUTS, &design->program.inputs);
    sound &= complete_lines(binder, &outputs, IN_OUTPUTS, &design->program.outputs);
    if (!sound || !check_output_names(binder, &outputs) || !check_balancing(design, binder->diags))
        return NULL;
    if (!check_sizes(&design->program.inputs, binder->diags) ||
        !check_sizes(&design->program.outputs, binder->diags))
        return NULL;
    keep_used_columns(binder, design);
    return design;
}

static const Design *bind_table(Arena *arena, const Program *program, Table *table, RowSet surveyed,
                                Diagnostics *diags)
{
    Field *columns = ARENA_ARRAY(arena, Field, table->column_count);
    for (size_t i = 0; i < table->column_count; i++)
        columns[i] = field_of(table, i);
    Binder binder = {arena,
                     diags,
                     program,
                     table,
                     columns,
                     .column_count = table->column_count,
                     .surveyed = surveyed};
    return bind(&binder, table->form.header ? 0 : table->column_count);
}

/* Test rows must not shape the recipe, but it takes a design to tell which they are.  So the
 * program is bound twice; whatever is wrong with it or with its rows is reported the first time, or
 * later. */
const Design *design_bind(Arena *arena, const Program *program, Table *table, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    RowSet rows = rows_in_order(scratch, program->from_recipe ? table->row_count : 0);
    const Design *design = bind_table(arena, program, table, rows, diags);
    Diagnostics unheard = {.arena = scratch};
    Split split;
    if (design && program->from_recipe && usable_rows(scratch, design, table, &rows, &unheard) &&
        split_rows(scratch, design, table, rows, &design->settings, &split, &unheard)) {
        rows = rows_without(scratch, rows, split.test);
        const Design *blind = bind_table(arena, program, table, rows, &unheard);
        design = blind ? blind : design;
    }
    arena_free(scratch);
    return design;
}

const Design *design_restore(Arena *arena, const Program *program, const Field *fields,
                             size_t field_count, size_t headerless_width, Diagnostics *diags)
{
    Binder binder = {arena,
                     diags,
                     program,
                     NULL,
                     ARENA_COPY(arena, Field, fields, field_count),
                     .column_count = field_count};
    return bind(&binder, headerless_width);
}

Signal line_shape(Arena *arena, const Line *line, const Field *fields)
{
    int width = line->formula ? 1 : (int)line->selectors.count;
    const char **names = ARENA_ARRAY(arena, const char *, width);
    Levels *levels = ARENA_ARRAY(arena, Levels, width);
    for (int unit = 0; unit < width; unit++) {
        names[unit] = line->formula ? line->name : fields[line->fields[unit]].name;
        levels[unit] = fields[line->fields[unit]].levels;
    }
    bool computed = line->formula && line->formula->kind != FORMULA_INPUT;
    return (Signal){.width = width,
                    .kind = computed ? KIND_NUMBER : fields[line->fields[0]].kind,
                    .names = names,
                    .levels = levels};
}

const Call *line_loss(const Line *line)
{
    return line->stages.items[line->stages.count - 1];
}

bool line_has_classes(const Line *line)
{
    return line->stages.count > 1 && call_is(line->stages.items[line->stages.count - 2], "classes");
}

const Call *line_interval(const Line *line)
{
    const Call *call = line->stages.count > 1 ? line->stages.items[line->stages.count - 2] : NULL;
    return call && call_is(call, "interval") ? call : NULL;
}
