/* Words a syntax error, from where the parser stopped and what it could have taken there. */
#ifndef NETC_SYNTAX_MISTAKES_H
#define NETC_SYNTAX_MISTAKES_H

#include "language/syntax/parser_state.h"

/* Where to report a mistake.  Only a statement's first is shown, and only a source's first few. */
Diagnostics *mistake(Parser *parser);

typedef struct {
    bool definition, value, name, arithmetic, assign, comma;
    bool open_parenthesis, close_parenthesis, close_bracket, end;
} Expected;

/* The last token that the parser has seen does not fit. */
void report_unexpected(Parser *parser, Expected expected);

void report_unclosed_block(Parser *parser, Span brace, Span end);
void report_too_deep(Parser *parser, Span span);

#endif
