/* Parses source text into a syntax tree. */
#ifndef NETC_SYNTAX_PARSE_H
#define NETC_SYNTAX_PARSE_H

#include "language/syntax/ast.h"

enum {
    /* No expression is deeper, so a recursive walk is safe.  Each operator of a chain such as
     * a + b + c is a level; lists, pipes and blocks are flat. */
    SYNTAX_MAX_DEPTH = 1000,
    SYNTAX_MAX_BYTES = 8 << 20,
    SYNTAX_MAX_TOKENS = 1000000,
    SYNTAX_MAX_NAMED = 256, /* parameters of a definition, or named arguments of a call */
    SYNTAX_MAX_ERRORS = 20,
};

/* Both report the syntax errors that they find and then return NULL.  The tree lives in `arena`,
 * and its spans point to `source`, which must outlive it. */
const Syntax *parse_program(Arena *arena, const Source *source, Diagnostics *diags);

/* A source that holds just what may follow `name =` in a block. */
const Expr *parse_expression(Arena *arena, const Source *source, Diagnostics *diags);

#endif
