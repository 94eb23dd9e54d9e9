/* Text that the lexer could make no token of in, a message that says what to write instead out. */
#include "language/syntax/mistakes.h"

#include <string.h>
#include <utf8proc.h>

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

void report_flaw(Parser *parser, const Token *token)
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
        diag = diag_error(mistake(parser), span, "`%s` is neither a number nor a name", text);
        diag_help(diag, "a product needs its `*`, and a name that starts with a digit needs "
                        "backticks");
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
