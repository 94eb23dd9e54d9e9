#include "pipeline/fit/resume.h"

#include <string.h>

#include "data/table/names.h"
#include "pipeline/fit/calibration.h"
#include "pipeline/fit/line_fit.h"

static bool attach_field(Field *field, Table *table, Diagnostics *diags)
{
    field->column = table_find_column(table, field->name);
    if (field->column == NAME_NOT_FOUND) {
        diag_error(diags, NO_SPAN, "%s has no column `%s`, which the saved model reads",
                   table->name, field->name);
        return false;
    }
    if ((field->kind == KIND_CATEGORY && !table_read_as_text(table, &field->column, 1, diags)) ||
        !table_check_column(table, field->column, NO_SPAN, diags))
        return false;
    ColumnType type = table->columns[field->column].type;
    bool suits = field->kind == KIND_CATEGORY || type == COLUMN_EMPTY ||
                 type == (field->kind == KIND_DATE ? COLUMN_DATE : COLUMN_NUMBER);
    if (!suits)
        diag_error(diags, NO_SPAN, "`%s` is a %s in the saved model, but a %s in %s", field->name,
                   kind_word(field->kind), column_type_name(type), table->name);
    return suits;
}

static bool prints_alike(Arena *arena, const Program *ours, const Program *theirs)
{
    Text a = {.arena = arena};
    Text b = {.arena = arena};
    program_print(&a, ours);
    program_print(&b, theirs);
    return strcmp(text_string(&a), text_string(&b)) == 0;
}

static bool predicts_alike(const Model *saved, const Design *design, Arena *arena)
{
    size_t at = 0;
    for (size_t i = 0; i < design->program.outputs.count; i++) {
        Signal shape = line_shape(arena, &design->program.outputs.items[i], design->fields);
        for (int unit = 0; unit < shape.width; unit++, at++)
            if (at == saved->targets.count ||
                strcmp(name_key(arena, shape.names[unit]),
                       name_key(arena, saved->targets.items[at].name)) != 0)
                return false;
    }
    return at == saved->targets.count;
}

static bool networks_agree(Arena *arena, const Program *ours, const Program *theirs)
{
    Program mixed = *ours;
    mixed.network = theirs->network;
    return prints_alike(arena, &mixed, ours);
}

/* Which parts of a program are the user's choice, and not the recipe's. */
typedef struct {
    bool network, inputs, ensemble;
} Chosen;

static Chosen chosen_parts(Arena *arena, const Program *program)
{
    if (!program->from_recipe)
        return (Chosen){true, true, true};
    ptrdiff_t ensemble = setting_find("ensemble") - setting_table;
    Chosen chosen = {.ensemble = program->settings[ensemble].span.source != program->recipe};
    Program bare = *program;
    bare.overrides.sets.count = 0;
    const Program *unset =
        program_with_recipe(arena, &bare, program->recipe, &(Diagnostics){.arena = arena});
    if (unset) {
        chosen.ensemble |= program->settings[ensemble].number != unset->settings[ensemble].number;
        chosen.network = !networks_agree(arena, program, unset);
        Program with_sets = *program;
        with_sets.inputs = program->recipe_inputs;
        bare.inputs = unset->recipe_inputs;
        chosen.inputs = !prints_alike(arena, &with_sets, &bare);
    }
    return chosen;
}

/* The recipe is sized for each table, so only what a program spells out has to agree. */
static bool check_agreement(Arena *arena, const Model *saved, const Design *design,
                            Diagnostics *diags)
{
    const Program *program = &design->program;
    const Program *old = &saved->design->program;
    Chosen chosen = chosen_parts(arena, program);
    Program lines = *program;
    lines.outputs = old->outputs;
    lines.inputs = chosen.inputs ? old->inputs : program->inputs;

    const char *problem = NULL;
    if (!predicts_alike(saved, design, arena))
        problem = "predicts other columns";
    else if (chosen.network && !networks_agree(arena, program, old))
        problem = "has another network";
    else if (chosen.ensemble && design->settings.ensemble != saved->design->settings.ensemble)
        problem = "has another `ensemble`";
    if (problem)
        diag_help(diag_error(diags, NO_SPAN, "the saved model %s than %s", problem,
                             program->source->name),
                  "`netc inspect` shows a saved model; only `train` and `data` can change");
    else if (!prints_alike(arena, &lines, program))
        diag_warning(
            diags, NO_SPAN,
            "%s gives other inputs or outputs for this table; those of the saved model are kept",
            program->source->name);
    return !problem;
}

Model *model_resume(Arena *arena, const Model *saved, const Design *design, Table *table,
                    Diagnostics *diags)
{
    if (!check_agreement(arena, saved, design, diags))
        return NULL;
    const Design *old = saved->design;
    Field *fields = ARENA_COPY(arena, Field, old->fields, old->field_count);
    for (int i = 0; i < old->field_count; i++)
        if (!attach_field(&fields[i], table, diags))
            return NULL;

    Value *settings = ARENA_COPY(arena, Value, design->program.settings, setting_count);
    ptrdiff_t ensemble = setting_find("ensemble") - setting_table;
    settings[ensemble] = old->program.settings[ensemble];
    Design *resumed = ARENA_COPY(arena, Design, design, 1);
    resumed->program.inputs = old->program.inputs;
    resumed->program.outputs = old->program.outputs;
    resumed->program.network = old->program.network;
    resumed->program.prelude = old->program.prelude;
    resumed->program.settings = settings;
    resumed->settings = settings_from(settings);
    resumed->fields = fields;
    resumed->field_count = old->field_count;
    resumed->input_field_count = old->input_field_count;

    Model *model = ARENA_NEW(arena, Model);
    *model = (Model){arena, resumed, fields, store_clone(arena, &saved->tensors),
                     .epochs_done = saved->epochs_done};
    if (!model_describe(model, diags))
        return NULL;
    temperatures_create(model);
    return model;
}

static size_t first_unknown_class(Fit *fit)
{
    for (Window block = {0}; fit_next_rows(fit, &block);)
        for (size_t row = 0; row < block.row_count; row++)
            if (block.values[row] < 0)
                return block.first_row + row;
    return SIZE_MAX;
}

bool model_knows_classes(const Model *model, const Table *table, RowSet rows, Diagnostics *diags)
{
    Model unchanged = *model;
    Frame frame = frame_of_table(model->arena, model->design, model->fields, table);
    Sample sample = {&unchanged, &frame, rows, {ENGINE_INTERP, .threads = 1}, diags};
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        if (head->coded.kind != KIND_SLOT)
            continue;
        Fit *fit = line_fit_begin(&sample, head->line, head->line->stages.count);
        size_t row = first_unknown_class(fit);
        if (!line_fit_end(fit))
            return false;
        if (row != SIZE_MAX) {
            diag_help(diag_error(diags, NO_SPAN,
                                 "line %zu of %s has a class of `%s` that the saved model lacks",
                                 table_line(table, rows.items[row]), table->name,
                                 head->coded.names[0]),
                      "a model can't gain classes, so train afresh");
            return false;
        }
    }
    return true;
}
