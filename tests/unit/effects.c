/* tests/effects/changes.txt, each line of which must change a result, held against the tables of
 * stages and settings: a new stage, choice, argument or setting can't be left out of it. */
#include "modelling.h"

#include "language/stages/settings.h"

typedef struct {
    Arena *arena;
    LIST(const Program *) programs;
    Text lacking;
} Survey;

/* A program spelt out, but for the values of one parameter. */
typedef struct {
    Text text;
    const void *sought; /* that parameter, or else a signature */
    bool found;
} Outline;

static void outline_call(Outline *outline, const Call *call);

static void outline_pipeline(Outline *outline, const Pipeline *pipeline)
{
    for (size_t i = 0; i < pipeline->count; i++)
        outline_call(outline, pipeline->items[i]);
    text_add(&outline->text, ";");
}

static void outline_value(Outline *outline, const Param *param, const Value *value)
{
    if (param == outline->sought) {
        outline->found = true;
        return;
    }
    text_addf(&outline->text, "%d %g %s,", value->kind, value->number,
              value->text ? value->text : "");
    for (size_t i = 0; i < value->list.count; i++)
        outline_value(outline, param, &value->list.items[i]);
    if (value->kind == VALUE_CHOICE)
        outline_call(outline, value->choice);
    if (value->kind == VALUE_FORMULA)
        text_add(&outline->text, value->formula->function->name);
    outline_pipeline(outline, &value->pipeline);
}

static void outline_call(Outline *outline, const Call *call)
{
    outline->found |= call->signature == outline->sought;
    text_add(&outline->text, call->signature->name);
    for (int i = 0; i < signature_param_count(call->signature); i++)
        outline_value(outline, &call->signature->params[i], &call->arguments[i]);
}

/* NULL if the program does not use what is sought. */
static const char *outline_of(Arena *arena, const Program *program, const void *sought)
{
    Outline outline = {{.arena = arena}, .sought = sought};
    for (size_t i = 0; i < program->inputs.count; i++)
        outline_pipeline(&outline, &program->inputs.items[i].stages);
    for (size_t i = 0; i < program->outputs.count; i++)
        outline_pipeline(&outline, &program->outputs.items[i].stages);
    outline_pipeline(&outline, &program->network);
    for (size_t i = 0; i < setting_count; i++)
        outline_value(&outline, &setting_table[i].param, &program->settings.values[i]);
    return outline.found ? text_string(&outline.text) : NULL;
}

static bool is_used(const Survey *survey, const Signature *signature)
{
    for (size_t i = 0; i < survey->programs.count; i++)
        if (outline_of(survey->arena, survey->programs.items[i], signature))
            return true;
    return false;
}

/* Whether two programs differ in this parameter alone. */
static bool is_varied(const Survey *survey, const Param *param)
{
    Arena *arena = arena_new(survey->arena);
    const char **outlines = ARENA_ARRAY(arena, const char *, survey->programs.count);
    bool varied = false;
    for (size_t i = 0; i < survey->programs.count && !varied; i++) {
        outlines[i] = outline_of(arena, survey->programs.items[i], param);
        for (size_t k = 0; outlines[i] && k < i; k++)
            varied |= outlines[k] && strcmp(outlines[i], outlines[k]) == 0;
    }
    arena_free(arena);
    return varied;
}

/* `precision` needs a certain processor, and unit/train.c has it.  A glyph's width and height can
 * only change together.  `required` changes no result but refuses rows, as cli/valid.sh shows.
 * `effort` sizes only the default recipe, and cli/effort.sh has it. */
static bool is_excused(const char *owner, const Param *param)
{
    return strcmp(param->name, "precision") == 0 || strcmp(param->name, "required") == 0 ||
           strcmp(param->name, "effort") == 0 || (strcmp(owner, "glyph") == 0 && !param->fallback);
}

static void check_choices(Survey *survey, const Choices *choices);

static void check_param(Survey *survey, const char *owner, const Param *param)
{
    if (is_excused(owner, param))
        return;
    if (!is_varied(survey, param))
        text_addf(&survey->lacking, "\n  two lines that differ only in `%s` of `%s`", param->name,
                  owner);
    if (param->choices)
        check_choices(survey, param->choices);
}

static void check_choices(Survey *survey, const Choices *choices)
{
    for (size_t i = 0; i < choices->count; i++) {
        const Signature *signature = choices_at(choices, i);
        if (!is_used(survey, signature))
            text_addf(&survey->lacking, "\n  a line with `%s`", signature->name);
        for (int k = 0; k < signature_param_count(signature); k++)
            check_param(survey, signature->name, &signature->params[k]);
    }
}

static const Source *test_file(Arena *arena, const char *name, Diagnostics *diags)
{
    const char *path = string_format(arena, "%s/effects/%s", getenv("TESTS_DIR"), name);
    const Source *source = file_read(arena, path, INT32_MAX, diags);
    require(source, diags);
    return source;
}

static void resolve_changes(Survey *survey)
{
    Arena *arena = survey->arena;
    Diagnostics diags = {.arena = arena};
    const Source *source = test_file(arena, "program.net", &diags);
    const Source *changes = test_file(arena, "changes.txt", &diags);
    char *rest = ARENA_COPY(arena, char, changes->text, changes->length + 1);
    while (rest) {
        char *line = strsep(&rest, "\n");
        if (*line == '#' || *line == 0)
            continue;
        Overrides overrides = {0};
        while (line) {
            const char *set = strsep(&line, ";");
            assert_true(overrides_parse(arena, &overrides, set + strspn(set, " "), &diags));
        }
        const Program *program = resolve(arena, source, &overrides, &diags);
        require(program, &diags);
        LIST_PUSH(arena, survey->programs, program);
    }
}

static void every_argument_and_setting_is_changed(void **state)
{
    Survey survey = {*state, .lacking.arena = *state};
    resolve_changes(&survey);
    for (size_t i = 0; stage_at(i); i++)
        check_choices(&survey, &(Choices){stage_at(i), 1, sizeof(Stage)});
    for (size_t i = 0; i < setting_count; i++)
        if (strcmp(setting_block(&setting_table[i]), "train") ==
            0) /* cli/device.sh and cli/series.sh have the rest */
            check_param(&survey, "train", &setting_table[i].param);
    if (survey.lacking.length)
        fail_msg("tests/effects/changes.txt lacks:%s", text_string(&survey.lacking));
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(every_argument_and_setting_is_changed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
