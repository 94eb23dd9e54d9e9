/* Prints a syntax tree as canonical source text, which parses to the same tree.
 *
 * Trees built by hand print too: they need no spans, and their numbers may be negative. */
#ifndef NETC_SYNTAX_PRINT_H
#define NETC_SYNTAX_PRINT_H

#include "language/syntax/ast.h"

/* All definitions, then all blocks, without comments. */
void print_syntax(Text *out, const Syntax *syntax);

/* This ends its last line. */
void print_block(Text *out, const Block *block);

/* On one line, with parentheses where precedence asks for them. */
void print_expr(Text *out, const Expr *expr);
const char *expr_to_string(Arena *arena, const Expr *expr);

/* As a program must write it: in backticks, unless it is a plain name, which is a word
 * other than `and`, `or` and `not`. */
void print_name(Text *out, const char *name);
const char *name_in_program(Arena *arena, const char *name);
bool is_plain_name(const char *name);

#endif
