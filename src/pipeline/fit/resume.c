#include "pipeline/fit/resume.h"

#include <string.h>

#include "pipeline/device/footprint.h"
#include "pipeline/model/prediction.h"

static const char *target_keys(Arena *arena, const BoundProgram *bound)
{
    Text names = {.arena = arena};
    for (size_t i = 0; i < bound->program.outputs.count; i++) {
        Signal shape = line_shape(arena, &bound->program.outputs.items[i], bound->columns.fields);
        for (int unit = 0; unit < shape.width; unit++)
            text_addf(&names, "%s\n", name_key(arena, shape.names[unit]));
    }
    return text_string(&names);
}

static bool steps_alike(const BoundProgram *saved, const BoundProgram *bound)
{
    const Series *a = saved->series, *b = bound->series;
    return a && b ? a->rhythm.step == b->rhythm.step && a->window == b->window &&
                        a->horizon == b->horizon && a->rhythm.warmup == b->rhythm.warmup &&
                        a->rhythm.hop == b->rhythm.hop && a->keys.count == b->keys.count
                  : a == b;
}

static bool share_a_column(const Line *a, const Line *b)
{
    for (size_t i = 0; i < a->selectors.count; i++)
        for (size_t k = 0; k < b->selectors.count; k++)
            if (strcmp(a->selectors.items[i].name, b->selectors.items[k].name) == 0)
                return true;
    return false;
}

/* Whether what an override set in `line` is so in `old`.  Its other columns may come and go. */
static bool is_kept_by(const Line *line, const Line *old)
{
    return line->columns_are_overridden
               ? line_equal(line, old)
               : pipelines_equal(&line->stages, &old->stages) && share_a_column(line, old);
}

static bool overrides_are_kept(const Lines *lines, const Lines *old)
{
    for (size_t i = 0; i < lines->count; i++) {
        bool kept = !lines->items[i].is_overridden;
        for (size_t k = 0; !kept && k < old->count; k++)
            kept = is_kept_by(&lines->items[i], &old->items[k]);
        if (!kept)
            return false;
    }
    return true;
}

/* The recipe is sized for each table, so only what a program states has to agree. */
static bool check_agreement(Arena *arena, const Model *saved, const BoundProgram *bound,
                            Diagnostics *diags)
{
    const Program *program = &bound->program;
    const Program *old = &saved->bound->program;
    const char *problem = NULL;
    if (strcmp(target_keys(arena, saved->bound), target_keys(arena, bound)) != 0)
        problem = "predicts other columns";
    else if (!steps_alike(saved->bound, bound))
        problem = "has other settings of series";
    else if (program->states_network && !pipelines_equal(&program->network, &old->network))
        problem = "has another network";
    else if ((!program->recipe || setting_is_stated(&program->settings, "ensemble")) &&
             (program->settings.min_gain > 0 ? program->settings.ensemble < saved->member_count
                                             : program->settings.ensemble != saved->member_count))
        problem = "has another `ensemble`";
    else if (!overrides_are_kept(&program->inputs, &old->inputs))
        problem = "has other inputs";
    else if (!overrides_are_kept(&program->outputs, &old->outputs))
        problem = "has other outputs";

    if (problem)
        diag_help(
            diag_error(diags, NO_SPAN, "the saved model %s than %s%s", problem,
                       program->source->name,
                       program->overrides.sets.count ? " with these settings" : ""),
            "`netc inspect` shows a saved model; only `train`, `data` and `device` can change");
    else if (!lines_equal(&program->outputs, &old->outputs) ||
             (!program->recipe && !lines_equal(&program->inputs, &old->inputs)))
        diag_warning(
            diags, NO_SPAN,
            "%s gives other inputs or outputs for this table; those of the saved model are kept",
            program->source->name);
    return !problem;
}

/* The model may come to predict negative values, but it can't gain classes. */
static bool admit_targets(const Model *model, const Table *table, RowSet rows, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    Batch batch = batch_of_table(arena, table, &model->columns);
    const double *actual = read_actuals(arena, model, &batch, rows, diags);
    size_t width = (size_t)model->actual_width;
    for (size_t i = 0; actual && i < rows.count * width; i++) {
        if (!(actual[i] < 0)) /* as no exposure is */
            continue;
        const Target *target = &model->targets.items[i % width];
        if (!has_classes(target)) {
            head_allow_negative(target->head, (int)(i % width) - target->head->first_target,
                                &model->tensors, arena);
            continue;
        }
        diag_help(
            diag_error(diags, NO_SPAN, "%s has a class of `%s` that the saved model lacks",
                       place_words(diags->arena, table_place(table, rows.items[i / width]), NULL),
                       target->name),
            "a model can't gain classes, so train afresh");
        actual = NULL;
    }
    bool sound = actual != NULL;
    arena_free(arena);
    return sound;
}

Model *model_resume(Arena *arena, const Model *saved, const BoundProgram *bound, Table *table,
                    RowSet rows, Diagnostics *diags)
{
    if (!check_agreement(arena, saved, bound, diags))
        return NULL;
    const BoundProgram *old = saved->bound;
    Field *fields = ARENA_COPY(arena, Field, old->columns.fields, old->columns.count);
    for (int i = 0; i < old->columns.count; i++)
        if (!table_attach(table, &fields[i], diags))
            return NULL;

    BoundProgram *resumed = ARENA_COPY(arena, BoundProgram, bound, 1);
    Program *program = &resumed->program;
    program->inputs = old->program.inputs;
    program->outputs = old->program.outputs;
    program->network = old->program.network;
    program->prelude = old->program.prelude;
    program->settings = settings_with(arena, &program->settings, "ensemble",
                                      *setting_value(&old->program.settings, "ensemble"));
    if (!setting_is_stated(&program->settings, "ridge")) /* the recipe's suits its own inputs */
        program->settings = settings_with(arena, &program->settings, "ridge",
                                          *setting_value(&old->program.settings, "ridge"));
    /* The recipe's temperatures would take room that a model for a device may not have. */
    if (program->recipe && device_has_limits(old->program.settings.device) &&
        !old->program.settings.calibrate && !setting_is_stated(&program->settings, "calibrate"))
        program->settings = settings_with(arena, &program->settings, "calibrate",
                                          *setting_value(&old->program.settings, "calibrate"));
    /* Only an interrupted run has still to choose its members. */
    Value min_gain = *setting_value(&old->program.settings, "min_gain");
    min_gain.number *= saved->is_unfinished;
    program->settings = settings_with(arena, &program->settings, "min_gain", min_gain);
    program_inherit_data(arena, program, &old->program);
    resumed->columns.options = &program->table_options;
    resumed->columns.fields = fields;
    resumed->columns.count = old->columns.count;
    resumed->columns.targets = old->columns.targets;
    resumed->input_count = old->input_count;
    resumed->heads = old->heads;
    resumed->series = old->series;

    Model *model = model_clone(arena, saved, resumed);
    model->columns = resumed->columns;
    model->test_scores = NULL;
    model->is_resumed = true;
    if (!model_describe(model, diags) || !admit_targets(model, table, rows, diags))
        return NULL;
    temperatures_create(model);
    return model;
}
