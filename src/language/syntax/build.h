/* The grammar's actions, which build nodes.  They report what the grammar alone lets through, such
 * as an argument that is given twice, and return a node all the same. */
#ifndef NETC_SYNTAX_BUILD_H
#define NETC_SYNTAX_BUILD_H

#include "language/syntax/parser_state.h"

const Expr *new_expr(Parser *parser, Expr expr);
const Expr *new_name(Parser *parser, Span span, const char *name);
const Expr *new_pipe(Parser *parser, Span span, const Expr *first, Exprs stages);

/* `left` is NULL for a unary operator. */
const Expr *new_operation(Parser *parser, Span span, const Expr *left, Operator op, Span head,
                          const Expr *right);

Exprs with_item(Parser *parser, Exprs items, const Expr *item);
Bindings with_line(Parser *parser, Bindings lines, Binding line);

/* For parameters too. */
Bindings with_argument(Parser *parser, Bindings arguments, Binding argument);

void add_definition(Parser *parser, Definition definition);
void add_block(Parser *parser, Block block);

#endif
