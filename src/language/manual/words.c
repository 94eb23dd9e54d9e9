#include "language/manual/words.h"

#include <string.h>

#include "language/program/program.h"
#include "language/stages/settings.h"

static const Signature column_type_rows[] = {
    {.name = "number", .doc = "Only the columns of numbers."},
    {.name = "category", .doc = "Only the columns of text."},
    {.name = "date", .doc = "Only the columns of dates and times."},
};
static const Choices column_types = CHOICES(column_type_rows);
static const Param rest_param = {"type", .choices = &column_types};
static const Param like_param = {"pattern", .accepts = ACCEPTS_TEXT};

/* The words that the resolver knows without a table.  tests/unit/words.c holds them against it. */
static const Word structure[] = {
    {WORD_KEYWORD, "let", "let NAME = VALUE",
     .doc = "Names a constant or a pipeline, which may take parameters."},
    {WORD_KEYWORD, "fn", "fn NAME(x) = FORMULA",
     .doc = "Defines a function of numbers, for use as a transform, an activation or a loss."},
    {WORD_BLOCK, "inputs", "inputs { COLUMNS | STAGE }",
     .doc = "The columns that the network reads, and how each is prepared."},
    {WORD_BLOCK, "outputs", "outputs { COLUMNS | STAGE }",
     .doc = "The columns to predict.  Their stages are undone for predictions."},
    {WORD_BLOCK, "network", "network { LAYER | LAYER }",
     .doc = "The layers.  Without this block, the default recipe supplies all that is unsaid."},
    {WORD_BLOCK, "train", "train { SETTING = VALUE }", .doc = "How the network is trained."},
    {WORD_BLOCK, "data", "data { SETTING = VALUE }",
     .doc = "What can't be told from the table itself."},
    {WORD_BLOCK, "device", "device { SETTING = VALUE }",
     .doc = "The microcontroller that the model is to run on."},
    {WORD_SELECTOR, "rest", "rest()",
     "The columns that no other line selects and no output uses, or those of one type.",
     &rest_param, .param_count = 1},
    {WORD_SELECTOR, "like", "like(pattern)",
     "The columns whose names match, as in `like(\"px*\")`.", &like_param, .param_count = 1},
};

const char *param_synopsis(Arena *arena, const Param *param)
{
    return param->fallback ? string_format(arena, "%s = %s", param->name, param->fallback)
                           : param->name;
}

static const char *places_text(Arena *arena, unsigned places)
{
    static const char *const names[] = {"inputs", "outputs", "network"}; /* by bit */
    Text text = {.arena = arena};
    for (size_t bit = 0; bit < COUNT_OF(names); bit++)
        if (places & 1U << bit)
            text_addf(&text, "%s`%s`", text.length ? ", " : "", names[bit]);
    return text_string(&text);
}

static Word callable(Arena *arena, WordKind kind, const char *name, const char *doc,
                     const Param *params, int count)
{
    Text synopsis = {.arena = arena};
    text_add(&synopsis, name);
    for (int i = 0; i < count; i++)
        text_addf(&synopsis, "%s%s", i ? ", " : "(", param_synopsis(arena, &params[i]));
    text_add(&synopsis, count ? ")" : "");
    return (Word){kind, name, text_string(&synopsis), doc, params, .param_count = count};
}

static Word signature_word(Arena *arena, WordKind kind, const Signature *signature)
{
    return callable(arena, kind, signature->name, signature->doc, signature->params,
                    signature_param_count(signature));
}

static Word function_word(Arena *arena, const Function *function)
{
    Param *params = ARENA_ARRAY(arena, Param, function->param_count);
    for (int i = 0; i < function->param_count; i++)
        params[i] = (Param){function->param_names[i], .accepts = ACCEPTS_NUMBER};
    return callable(arena, WORD_FUNCTION, function->name, function->doc, params,
                    function->param_count);
}

Words builtin_words(Arena *arena)
{
    Words words = {0};
    for (size_t i = 0; i < COUNT_OF(structure); i++)
        LIST_PUSH(arena, words, structure[i]);
    for (size_t i = 0; stage_at(i); i++) {
        LIST_PUSH(arena, words, signature_word(arena, WORD_STAGE, &stage_at(i)->signature));
        words.items[words.count - 1].stage = stage_at(i);
    }
    for (const Setting *setting = setting_table; setting < setting_table + setting_count; setting++)
        LIST_PUSH(arena, words,
                  (Word){strcmp(setting_block(setting), "train") == 0  ? WORD_SETTING
                         : strcmp(setting_block(setting), "data") == 0 ? WORD_DATA_SETTING
                                                                       : WORD_DEVICE_SETTING,
                         setting->param.name, param_synopsis(arena, &setting->param), setting->doc,
                         .value = &setting->param});
    static const Param columns = {"columns", .accepts = ACCEPTS_LIST | ACCEPTS_COLUMN};
    for (size_t i = 0; i < TABLE_OPTION_COUNT; i++)
        LIST_PUSH(arena, words,
                  (Word){WORD_DATA_SETTING, table_option_info[i].name, table_option_info[i].name,
                         .doc = sentence(arena, table_option_info[i].doc),
                         .value = table_option_info[i].names_columns ? &columns : NULL});
    for (size_t i = 0; i < builtin_function_count; i++)
        LIST_PUSH(arena, words, function_word(arena, &builtin_functions[i]));
    add_definitions(arena, &words, &prelude_source);
    return words;
}

const char *sentence(Arena *arena, const char *phrase)
{
    bool is_small = *phrase >= 'a' && *phrase <= 'z';
    return string_format(arena, "%c%s.", *phrase + (is_small ? 'A' - 'a' : 0), phrase + 1);
}

void add_choices(Arena *arena, Words *words, const Param *param)
{
    static const struct {
        unsigned flag;
        const char *name;
    } literals[] = {{ACCEPTS_TRUTH, "true"}, {ACCEPTS_TRUTH, "false"}, {ACCEPTS_NONE, "none"}};

    for (size_t i = 0; param->choices && i < param->choices->count; i++)
        LIST_PUSH(arena, *words, signature_word(arena, WORD_CHOICE, choices_at(param->choices, i)));
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (param->accepts & literals[i].flag)
            LIST_PUSH(arena, *words, callable(arena, WORD_CHOICE, literals[i].name, "", NULL, 0));
}

static const char *takes_text(Arena *arena, const Stage *stage)
{
    static const Kind kinds[] = {KIND_NUMBER, KIND_DATE, KIND_CATEGORY, KIND_PROSE};
    Text text = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (stage->takes & kinds[i])
            text_addf(&text, "%s a %s", text.length ? " or" : " Takes", kind_name(kinds[i]));
    text_add(&text, text.length ? "." : "");
    text_add(&text, stage->traits & TRAIT_TRAINS ? " Ends its line." : "");
    return text_string(&text);
}

static void add_accepted(Text *out, const Param *param)
{
    const char *accepted = param_describe(out->arena, param);
    if (*accepted)
        text_addf(out, "\n- `%s`: %s", param->name, accepted);
}

const char *word_documentation(Arena *arena, const Word *word)
{
    Text text = {.arena = arena};
    text_add(&text, word->doc);
    if (word->stage)
        text_addf(&text, " In %s.%s", places_text(arena, word->stage->places),
                  takes_text(arena, word->stage));
    text_add(&text, text.length ? "\n" : "");
    if (word->value && !word->place.source)
        add_accepted(&text, word->value);
    for (int i = 0; (word->stage || word->kind == WORD_CHOICE) && i < word->param_count; i++)
        add_accepted(&text, &word->params[i]);
    return text_string(&text);
}

static void add_groups(Arena *arena, ChoiceGroups *groups, const Param *param, const char *owner)
{
    if (!param->choices)
        return;
    size_t at = 0;
    while (at < groups->count && groups->items[at].choices != param->choices)
        at++;
    bool is_new = at == groups->count;
    if (is_new)
        LIST_PUSH(arena, *groups, (ChoiceGroup){param->choices, .param = param->name});
    if (owner)
        LIST_PUSH(arena, groups->items[at].owners, owner);
    for (size_t i = 0; is_new && i < param->choices->count; i++) {
        const Signature *choice = choices_at(param->choices, i);
        for (int k = 0; k < signature_param_count(choice); k++)
            add_groups(arena, groups, &choice->params[k], choice->name);
    }
}

ChoiceGroups choice_groups(Arena *arena, Words words)
{
    ChoiceGroups groups = {0};
    for (const Word *word = words.items; word < words.items + words.count; word++) {
        if (word->value)
            add_groups(arena, &groups, word->value, NULL);
        for (int i = 0; i < word->param_count; i++)
            add_groups(arena, &groups, &word->params[i], word->name);
    }
    return groups;
}
