/* A program that leaves things to the default recipe in; the same with the recipe for its table
 * out. */
#include "pipeline/bind/binder.h"
#include "pipeline/recipe/recipe.h"

/* The recipe takes over the columns of lines that have no stage. */
static bool is_left_to_recipe(const Line *line)
{
    return line->stages.count == 0 && !line->formula;
}

typedef enum { ROLE_UNUSED, ROLE_SPOKEN_FOR, ROLE_LEFT_TO_RECIPE } Role;

static void assign_roles(const Lines *lines, Place place, Role *roles)
{
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        Role role =
            place == IN_INPUTS && is_left_to_recipe(line) ? ROLE_LEFT_TO_RECIPE : ROLE_SPOKEN_FOR;
        for (size_t k = 0; k < line->selectors.count; k++)
            roles[line->fields[k]] = role > roles[line->fields[k]] ? role : roles[line->fields[k]];
    }
}

static Survey survey_of(const Binder *binder, const Lines *inputs, const Lines *outputs)
{
    Role *roles = ARENA_ARRAY(binder->arena, Role, binder->column_count);
    assign_roles(inputs, IN_INPUTS, roles);
    assign_roles(outputs, IN_OUTPUTS, roles);
    Survey survey = {.table = binder->table, .rows = binder->surveyed};
    for (size_t i = 0; i < binder->column_count; i++) {
        if (roles[i] == ROLE_LEFT_TO_RECIPE)
            survey_add(binder->arena, &survey, i);
        else if (roles[i] == ROLE_UNUSED)
            LIST_PUSH(binder->arena, survey.groups[GROUP_UNUSED], i);
    }
    return survey;
}

bool apply_recipe(Binder *binder, Lines *inputs, const Lines *outputs)
{
    /* Faulty outputs are reported in their turn, so here they are passed over in silence. */
    Binder quiet = *binder;
    quiet.diags = &(Diagnostics){.arena = binder->arena};
    Lines tasks = {0};
    complete_lines(&quiet, outputs, IN_OUTPUTS, &tasks);

    Survey survey = survey_of(binder, inputs, outputs);
    Wishes wishes = {binder->program->overrides.recipe_width,
                     settings_from(binder->program->settings).split != SPLIT_RANDOM};
    const Source *recipe = recipe_for(binder->arena, &survey, &tasks, wishes);
    const Program *program =
        program_with_recipe(binder->arena, binder->program, recipe, binder->diags);
    if (!program)
        return false;
    binder->program = program;

    Lines lines = {0};
    for (size_t i = 0; i < inputs->count; i++)
        if (!is_left_to_recipe(&inputs->items[i]))
            LIST_PUSH(binder->arena, lines, inputs->items[i]);
    Lines added = select_named(binder, &program->recipe_inputs);
    for (size_t i = 0; i < added.count; i++)
        LIST_PUSH(binder->arena, lines, added.items[i]);
    *inputs = lines;
    return true;
}
