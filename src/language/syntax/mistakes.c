#include "language/syntax/mistakes.h"

#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "base/suggest.h"
#include "grammar/parser.h"
#include "language/syntax/literal.h"
#include "language/syntax/parse.h"

enum { MAX_EXCERPT = 60 };

Diagnostics *mistake(Parser *parser)
{
    if (parser->statement_failed)
        return &parser->unreported;
    parser->statement_failed = true;
    if (++parser->error_count == SYNTAX_MAX_ERRORS + 1)
        diag_inform(parser->diags, NO_SPAN, "only the first %d errors are shown",
                    SYNTAX_MAX_ERRORS);
    return parser->error_count > SYNTAX_MAX_ERRORS ? &parser->unreported : parser->diags;
}

/* A span's text for use in a message: cut short if it is long. */
static const char *excerpt(const Parser *parser, Span span)
{
    const char *text = parser->source->text + span.begin;
    size_t length = 0;
    while (length < span.end - span.begin && length < MAX_EXCERPT)
        length += character_size(text + length);
    return string_format(parser->arena, "%.*s%s", (int)length, text,
                         length < span.end - span.begin ? "..." : "");
}

static const char *text_of(const Parser *parser, const Token *token)
{
    return excerpt(parser, token_span(parser, token));
}

void report_unclosed_block(Parser *parser, Span brace, Span end)
{
    Diag *diag = diag_error(mistake(parser), brace, "this `{` is never closed");
    diag_note(diag, end, "add a `}` after this");
}

void report_too_deep(Parser *parser, Span span)
{
    Diag *diag = diag_error(mistake(parser), span, "this expression is more than %d levels deep",
                            SYNTAX_MAX_DEPTH);
    diag_help(diag,
              "each bracket is a level, and so is each operator of a chain such as a + b + c");
}

/* Habits from other languages, and what word processors do to a program. */
static const struct {
    const char *symbols; /* each between blanks */
    const char *help;
} symbol_advice[] = {
    {" & && ", "write `and`"},
    {" || ", "write `or`, or a single `|` between stages"},
    {" ! ", "write `not`, or `!=` to compare"},
    {" <> \u2260 ", "write `!=`"},
    {" =< \u2264 ", "write `<=`"},
    {" => \u2265 ", "write `>=`"},
    {" ** \u00b2 \u00b3 ",
     "a power is written `x^2`; a column with this in its name takes backticks"},
    {" \u00d7 \u00b7 ", "write `*`"},
    {" \u2212 \u2013 \u2014 ", "write a plain `-`"},
    {" // /* ", "a comment starts with `#`"},
    {" -> |> %>% \u2192 ", "stages are joined by `|`"},
    {" ... \u2026 ", "a range has two dots: `first..last`"},
    {" : ", "a value is given with `=`, and a range is written `first..last`"},
    {" % ",
     "write a share as a fraction: 0.2 for 20%; a column with this in its name takes backticks"},
    {" ? ", "a choice is written `if(condition, a, b)`"},
    {" \\ ", "a line goes on by itself after `|`, `,`, `=` or an operator, and inside brackets"},
    {" ' \u2018 \u2019 \u201c \u201d \u201e \u00ab \u00bb \u00b4 ",
     "a string takes straight double quotes, \"like this\", and a column's name takes backticks"},
};

static void report_symbol(Parser *parser, Span span, const char *symbol)
{
    int32_t code;
    utf8proc_iterate((const uint8_t *)symbol, -1, &code);
    Diag *diag = code < 0x80 ? diag_error(mistake(parser), span, "unexpected `%s`", symbol)
                             : diag_error(mistake(parser), span, "unexpected `%s` (U+%04X)", symbol,
                                          (unsigned)code);

    const char *key = string_format(parser->arena, " %s ", symbol);
    diag_help(diag, "if it is part of a column's name, put the whole name in backticks");
    for (size_t i = 0; i < COUNT_OF(symbol_advice); i++)
        if (strstr(symbol_advice[i].symbols, key))
            diag_help(diag, "%s", symbol_advice[i].help);
}

/* A name with the unit or the like that follows it in brackets, as in `PT08.S1(CO)`. */
static Span with_bracket(Span name)
{
    const char *text = name.source->text;
    size_t at = name.end + strspn(text + name.end, " ");
    size_t end = at + strcspn(text + at, ")`\n");
    if (text[at] == '(' && text[end] == ')')
        name.end = end + 1;
    return name;
}

/* A size such as `16K` or `2MiB` as netc spells it, or NULL if the text is no size. */
static const char *respelt_size(Arena *arena, const char *text)
{
    size_t digits = strspn(text, "0123456789.");
    const char *unit = text + digits;
    if (!*unit || !strchr("kKmM", *unit) ||
        (unit[1] && strcasecmp(unit + 1, "b") != 0 && strcasecmp(unit + 1, "ib") != 0))
        return NULL;
    return string_format(arena, "%.*s%c", (int)digits, text, strchr("kK", *unit) ? 'k' : 'M');
}

static void report_leading_digit(Parser *parser, Span span, const char *text)
{
    Diag *diag = diag_error(mistake(parser), span, "`%s` is neither a number nor a name", text);
    const char *size = respelt_size(parser->arena, text);
    if (size)
        diag_help(diag, "a size in bytes ends in `k` or `M`: write `%s`", size);
    else
        diag_help(diag, "a product needs its `*`, and a name that starts with a digit needs "
                        "backticks");
}

/* Text that is no token gets a message that says what to write instead. */
static void report_flaw(Parser *parser, const Token *token)
{
    Span span = token_span(parser, token);
    const char *text = excerpt(parser, span);
    Diag *diag;
    switch (token->flaw) {
    case FLAW_NONE:
        break;
    case FLAW_SYMBOL:
        report_symbol(parser, span, text);
        break;
    case FLAW_DOTTED_NAME:
        diag = diag_error(mistake(parser), span, "a name with a `.` in it needs backticks");
        diag_help(diag, "write it with them: `%s`", excerpt(parser, with_bracket(span)));
        break;
    case FLAW_LEADING_DIGIT:
        report_leading_digit(parser, span, text);
        break;
    case FLAW_BARE_POINT:
        diag = diag_error(mistake(parser), span, "a number's point needs a digit after it");
        diag_help(diag, "write `%s0`", text);
        break;
    case FLAW_OUT_OF_RANGE:
        diag = diag_error(mistake(parser), span, "`%s` is out of the range of numbers", text);
        diag_help(diag, "apart from 0, sizes run from 5e-324 to about 1.8e308");
        break;
    case FLAW_SINGLE_QUOTES:
        diag = diag_error(mistake(parser), span, "single quotes have no meaning");
        diag_help(diag, "a string takes double quotes, and a column's name takes backticks");
        break;
    case FLAW_UNCLOSED_QUOTE:
        diag = diag_error(mistake(parser), span, "this %s is never closed",
                          *text == '"' ? "string" : "name");
        diag_help(diag, "end it with a %s on the same line", *text == '"' ? "`\"`" : "backtick");
        break;
    case FLAW_ESCAPE:
        diag = diag_error(mistake(parser), span, "`%s` is not a valid escape", text);
        diag_help(diag, "write `\\\\` for a backslash; the others are \\\" \\` \\n \\r \\t and "
                        "\\u{e9}, with a character's number");
        break;
    }
}

static bool is_one_of(const Token *token, const char *characters)
{
    return token->kind > 0 && token->kind < 0x80 && strchr(characters, token->kind);
}

static bool is_comparison(const Token *token)
{
    return is_one_of(token, "<>") || token->kind == TOKEN_EQUAL || token->kind == TOKEN_NOT_EQUAL ||
           token->kind == TOKEN_LESS_EQUAL || token->kind == TOKEN_GREATER_EQUAL;
}

static bool is_reserved(const Token *token)
{
    return token->kind == TOKEN_AND || token->kind == TOKEN_OR || token->kind == TOKEN_NOT;
}

static bool is_atom(const Token *token)
{
    return token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER || token->kind == TOKEN_STRING;
}

/* The innermost bracket that is open at `token`, or NULL. */
static const Token *enclosing_bracket(const Parser *parser, const Token *token)
{
    for (size_t closed = 0; token-- > parser->statement;) {
        if (is_one_of(token, ")]"))
            closed++;
        else if (is_one_of(token, "([") && closed-- == 0)
            return token;
    }
    return NULL;
}

static const char *describe_found(const Parser *parser, const Token *token)
{
    switch (token->kind) {
    case TOKEN_YYEOF:
        return "nothing";
    case TOKEN_END:
        return "the end of the line";
    case TOKEN_STRING:
        return "a string";
    default:
        return string_format(parser->arena, "`%s`",
                             token->kind == TOKEN_NAME && strlen(token->text) < MAX_EXCERPT
                                 ? token->text
                                 : text_of(parser, token));
    }
}

/* The likeliest few of the tokens that would do. */
static const char *describe_expected(Expected expected)
{
    if (expected.value)
        return "a value";
    if (expected.name)
        return "a name";
    if (expected.close_parenthesis)
        return expected.comma ? "`,` or `)`" : "`)`";
    if (expected.close_bracket)
        return "`,` or `]`";
    if (expected.end)
        return expected.assign ? "`=`, `|` or the end of the line" : "`|` or the end of the line";
    if (expected.assign)
        return "`=`";
    return expected.open_parenthesis ? "`(` and the function's parameters" : "nothing more";
}

/* The keyword that a word before a definition's name was meant to be. */
static const char *intended_keyword(const Token *word)
{
    static const char *const keywords[] = {"let", "fn"};
    const char *nearest = suggest_nearest(word->text, keywords, COUNT_OF(keywords));
    return nearest ? nearest : word[2].kind == '(' ? "fn" : "let";
}

static void report_outside_block(Parser *parser, const Token *token)
{
    Diag *diag =
        diag_error(mistake(parser), token_span(parser, token),
                   "expected `let`, `fn` or a block, found %s", describe_found(parser, token));
    const char *word = text_of(parser, token);
    int next = token->kind == TOKEN_NAME ? token[1].kind : 0;
    if (next == TOKEN_NAME && is_one_of(&token[2], "=("))
        diag_help(diag, "did you mean `%s`?", intended_keyword(token));
    else if (next == '=' && token[2].kind != TOKEN_BLOCK_OPEN)
        diag_help(diag, "write `let %s = ...`, or move a setting into its block", word);
    else if (is_atom(token) && token[1].kind == ',' && token[-1].kind == TOKEN_START_PROGRAM)
        diag_help(diag, "if this is the table, name the program first: `model.net data.csv`");
    else
        diag_help(diag, "a block is a name and lines in braces, such as `outputs { price }`");
}

/* Two values stand side by side. */
static void advise_on_gap(const Parser *parser, Diag *diag, const Token *token, Expected expected)
{
    const Token *first = token, *last = token;
    while (first > parser->statement && is_atom(first - 1))
        first--;
    while (is_atom(last + 1))
        last++;
    const char *words = excerpt(parser, (Span){parser->source, first->begin, last->end});
    bool is_phrase = first == parser->statement && first->kind == TOKEN_NAME &&
                     !strpbrk(words, "`\"") && last[1].kind != '(';

    if (token_starts_definition(parser->source, parser->statement))
        diag_help(diag, "`%s` belongs outside the blocks", parser->statement->text);
    else if (!expected.end)
        diag_help(diag, "is a `,` or an operator missing before it?");
    else if (expected.assign && token->kind != TOKEN_NAME)
        diag_help(diag, "a setting is written `%s = %s`", text_of(parser, first),
                  text_of(parser, token));
    else if (is_phrase)
        diag_help(diag, "if this is one column, write its name with backticks: `%s`", words);
    else
        diag_help(diag, "is a `|` or an operator missing before it?");
}

static void advise(const Parser *parser, Diag *diag, const Token *token, Expected expected)
{
    bool is_first = token == parser->statement;
    if (expected.name && (is_reserved(token) || (!is_first && token[-1].kind == TOKEN_NOT)))
        diag_help(diag, "`and`, `or` and `not` are reserved; as names they take backticks");
    else if (expected.value && is_first && is_one_of(token, "+*/^,="))
        diag_help(diag, "to go on from the line before, end that line with the `%c`", token->kind);
    else if (is_one_of(token, "{") || token->kind == TOKEN_BLOCK_OPEN)
        diag_help(diag, "blocks do not nest, and a list is written `[a, b]`");
    else if (expected.arithmetic && is_atom(token))
        advise_on_gap(parser, diag, token, expected);
    else if (expected.end && (token->kind == ',' || (token->kind == '=' && token[-2].kind == ',')))
        diag_help(diag, "statements are separated by `;` or a line end, not by `,`");
    else if (expected.arithmetic && token->kind == '=')
        diag_help(diag, "only a name can be given a value; to compare, write `==`");
    else if (expected.assign && token->kind == TOKEN_EQUAL)
        diag_help(diag, "write a single `=`");
}

/* A statement that runs over a line end may not have been meant to. */
static void note_joined_lines(const Parser *parser, Diag *diag, const Token *token)
{
    const Token *bracket = enclosing_bracket(parser, token);
    if (bracket && token->after_line_end)
        diag_note(diag, token_span(parser, bracket), "this `%c` is still open", bracket->kind);
    else if (!bracket && token->kind == '=' && token[-1].after_line_end && token[-2].kind != ',')
        diag_note(diag, token_span(parser, &token[-2]),
                  "this joins the next line to its own; is a value missing after it?");
}

void report_unexpected(Parser *parser, Expected expected)
{
    const Token *token = parser->next - 1;
    const Token *bracket = enclosing_bracket(parser, token);
    Span span = token_span(parser, token);

    if (token->flaw) {
        report_flaw(parser, token);
    } else if (is_one_of(token, ")]}") && !token->paired) {
        diag_error(mistake(parser), span, "this `%c` has nothing to close", token->kind);
    } else if (expected.definition) {
        report_outside_block(parser, token);
    } else if (bracket && !bracket->paired &&
               (token->kind == TOKEN_END || is_one_of(token, ")]"))) {
        Diag *diag = diag_error(mistake(parser), token_span(parser, bracket),
                                "this `%c` is never closed", bracket->kind);
        diag_note(diag, span, "expected `%c` by here", bracket->kind == '(' ? ')' : ']');
    } else if (expected.arithmetic && is_comparison(token)) {
        Diag *diag = diag_error(mistake(parser), span, "comparisons do not chain");
        diag_help(diag, "join two comparisons with `and`, as in `0 < x and x < 1`");
    } else if (expected.arithmetic && token->kind == TOKEN_DOTS) {
        diag_error(mistake(parser), span, "a range has only two ends");
    } else {
        Diag *diag = diag_error(mistake(parser), span, "expected %s, found %s",
                                describe_expected(expected), describe_found(parser, token));
        note_joined_lines(parser, diag, token);
        if (!diag->notes.count || bracket)
            advise(parser, diag, token, expected);
    }
}
