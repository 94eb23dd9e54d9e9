#include "language/syntax/parse.h"

#include <utf8proc.h>

#include "grammar/parser.h"
#include "language/syntax/mistakes.h"

int next_token(YYSTYPE *value, Span *span, Parser *parser)
{
    if (parser->error_count > SYNTAX_MAX_ERRORS)
        return TOKEN_YYEOF;

    const Token *token = parser->next++;
    if (token->starts_statement) {
        parser->statement = token;
        parser->statement_failed = false;
    }
    *span = token_span(parser, token);
    if (token->kind == TOKEN_NUMBER)
        value->TOKEN_NUMBER = token->number;
    else
        value->TOKEN_NAME = token->text;
    return token->kind;
}

static bool check_text(const Source *source, Diagnostics *diags)
{
    if (source->length > SYNTAX_MAX_BYTES) {
        diag_error(diags, NO_SPAN, "%s is too large for a program: the limit is %d MiB",
                   source->name, SYNTAX_MAX_BYTES >> 20);
        return false;
    }
    const uint8_t *bytes = (const uint8_t *)source->text;
    for (size_t at = 0; at < source->length;) {
        int32_t code;
        utf8proc_ssize_t size =
            utf8proc_iterate(bytes + at, (utf8proc_ssize_t)(source->length - at), &code);
        if (size < 0 || code == 0) {
            Diag *diag = diag_error(diags, (Span){source, at, at + 1}, "this is not UTF-8 text");
            diag_help(diag, "a program is a text file; save it with the encoding UTF-8");
            return false;
        }
        at += (size_t)size;
    }
    return true;
}

static bool parse(Parser *parser, bool is_program)
{
    if (!check_text(parser->source, parser->diags))
        return false;
    parser->syntax = ARENA_NEW(parser->arena, Syntax);

    Arena *scratch = arena_new(parser->arena);
    Tokens tokens = scan_source(parser->arena, scratch, parser->source, parser->syntax);
    if (tokens.count - 1 > SYNTAX_MAX_TOKENS) {
        diag_error(mistake(parser), NO_SPAN,
                   "%s is too long for a program: the limit is %d words and symbols",
                   parser->source->name, SYNTAX_MAX_TOKENS);
    } else {
        parser->next = mark_statements(scratch, parser->source, tokens, is_program).items;
        parser->unreported.arena = scratch;
        yyparse(parser);
    }
    arena_free(scratch);
    return parser->error_count == 0;
}

const Syntax *parse_program(Arena *arena, const Source *source, Diagnostics *diags)
{
    Parser parser = {.arena = arena, .source = source, .diags = diags};
    return parse(&parser, true) ? parser.syntax : NULL;
}

const Expr *parse_expression(Arena *arena, const Source *source, Diagnostics *diags)
{
    Parser parser = {.arena = arena, .source = source, .diags = diags};
    return parse(&parser, false) ? parser.expression : NULL;
}
