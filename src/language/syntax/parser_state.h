/* What one parse works on.  Private to this folder and grammar/. */
#ifndef NETC_SYNTAX_PARSER_STATE_H
#define NETC_SYNTAX_PARSER_STATE_H

#include "language/syntax/tokens.h"

typedef struct {
    Arena *arena;
    const Source *source;
    Diagnostics *diags;

    const Token *next;      /* the one before it is the last that the parser has seen */
    const Token *statement; /* the first token of the current statement */
    bool statement_failed;
    size_t error_count;
    Diagnostics unreported; /* takes the errors that follow from an earlier one */

    Syntax *syntax;
    const Expr *expression; /* the result, when a lone expression is parsed */
} Parser;

static inline Span token_span(const Parser *parser, const Token *token)
{
    return (Span){parser->source, token->begin, token->end};
}

#endif
