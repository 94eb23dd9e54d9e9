/* Writes the syntax files for Vim and for VS Code from the built-in words. */
#include <string.h>

#include "base/json.h"
#include "language/manual/pages.h"
#include "language/manual/words.h"

#define NOTICE "Written from the compiler's tables by `make update-generated`."

/* Where a word is in two classes, the first that fits colours it. */
static const struct {
    unsigned kinds; /* a bit for each */
    char before;    /* the symbol that must follow the word, or 0 */
    const char *vim_group, *vim_link, *scope;
} classes[] = {
    {1U << WORD_BLOCK, '{', "Block", "Structure", "storage.type.block"},
    {1U << WORD_SETTING | 1U << WORD_DATA_SETTING | 1U << WORD_DEVICE_SETTING, '=', "Setting",
     "Label", "variable.parameter"},
    {1U << WORD_SELECTOR, '(', "Selector", "Special", "support.function.selector"},
    {1U << WORD_STAGE, 0, "Stage", "Type", "support.class.stage"},
    {1U << WORD_FUNCTION, 0, "Function", "Function", "support.function"},
    {1U << WORD_CHOICE | 1U << WORD_LET, 0, "Choice", "Constant", "constant.language"},
};

static Words all_words(Arena *arena)
{
    Words words = builtin_words(arena);
    ChoiceGroups groups = choice_groups(arena, words);
    for (size_t i = 0; i < groups.count; i++)
        add_choices(arena, &words, &(Param){.choices = groups.items[i].choices});
    add_choices(arena, &words, &(Param){.accepts = ACCEPTS_TRUTH | ACCEPTS_NONE});
    return words;
}

/* The names of some kinds, each once, with `|` between. */
static const char *alternatives(Arena *arena, Words words, unsigned kinds)
{
    Text text = {.arena = arena};
    text_add(&text, "|");
    for (const Word *word = words.items; word < words.items + words.count; word++)
        if (kinds & 1U << word->kind &&
            !strstr(text_string(&text), string_format(arena, "|%s|", word->name)))
            text_addf(&text, "%s|", word->name);
    return string_copy(arena, text.bytes + 1, text.length - 2);
}

void write_vim_syntax(Text *out)
{
    text_add(out, "\" " NOTICE "\n"
                  "if exists('b:current_syntax')\n  finish\nendif\n\n");

    /* In Vim, the last match that fits wins. */
    Words words = all_words(out->arena);
    for (size_t i = COUNT_OF(classes); i-- > 0;) {
        text_addf(out, "syntax match netc%s /\\v<%%(%s)>", classes[i].vim_group,
                  alternatives(out->arena, words, classes[i].kinds));
        if (classes[i].before)
            text_addf(out, "\\ze\\s*[%c]\\=@!", classes[i].before);
        text_addf(out, "/\nhighlight default link netc%s %s\n", classes[i].vim_group,
                  classes[i].vim_link);
    }
    text_add(out,
             "\n"
             "syntax keyword netcKeyword and or not\n"
             "syntax match netcKeyword /\\v<%(let|fn|in)>\\ze\\s+%(\\k|[-`[(.])/\n"
             "syntax match netcPipe /|/\n"
             "syntax match netcNumber /\\v%(<\\d+%(\\.\\d+)?|\\.@1<!\\.\\d+)%([eE][-+]?\\d+)?>/\n"
             "syntax match netcString /\\v\"%([^\"\\\\]|\\\\.)*\"?/\n"
             "syntax match netcColumn /\\v`%([^`\\\\]|\\\\.)*`?/\n"
             "syntax match netcComment /#.*/ contains=@Spell\n"
             "highlight default link netcKeyword Keyword\n"
             "highlight default link netcPipe Operator\n"
             "highlight default link netcNumber Number\n"
             "highlight default link netcString String\n"
             "highlight default link netcColumn Identifier\n"
             "highlight default link netcComment Comment\n\n"
             "let b:current_syntax = 'netc'\n");
}

static void add_pattern(json_t *patterns, const char *scope, const char *match)
{
    json_push(patterns, json_pack("{ss+ ss}", "name", scope, ".netc", "match", match));
}

void write_textmate_grammar(Text *out)
{
    static const char *const fixed[][2] = {
        {"comment.line.number-sign", "#.*"},
        {"string.quoted.double", "\"([^\"\\\\]|\\\\.)*\"?"},
        {"variable.other.column", "`([^`\\\\]|\\\\.)*`?"},
        {"constant.numeric", "(\\b\\d+(\\.\\d+)?|(?<!\\.)\\.\\d+)([eE][-+]?\\d+)?\\b"},
        {"keyword.control", "\\b(and|or|not)\\b|\\b(let|fn|in)\\b(?=\\s+[-\\w`\\[(.])"},
        {"keyword.operator", "[-+*/^|]|[<>=!]=?|\\.\\."},
    };
    Arena *arena = out->arena;
    json_t *patterns = json_array();
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        add_pattern(patterns, fixed[i][0], fixed[i][1]);
    Words words = all_words(arena);
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        add_pattern(patterns, classes[i].scope,
                    string_format(arena, "\\b(%s)\\b%s",
                                  alternatives(arena, words, classes[i].kinds),
                                  classes[i].before
                                      ? string_format(arena, "(?=\\s*[%c](?!=))", classes[i].before)
                                      : ""));
    json_t *grammar =
        json_owned(arena, json_pack("{ss ss ss so}", "comment", NOTICE, "name", "netc", "scopeName",
                                    "source.netc", "patterns", patterns));
    text_addf(out, "%s\n", json_text(arena, grammar, JSON_INDENT(2)));
}
