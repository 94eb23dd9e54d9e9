/* The grammar's actions, which build nodes.  They report what the grammar alone lets through, such
 * as an argument that is given twice, and return a node all the same. */
#ifndef NETC_SYNTAX_BUILD_H
#define NETC_SYNTAX_BUILD_H

#include "language/syntax/parser_state.h"

const Expr *new_number(Parser *parser, Span span, double number);
const Expr *new_string(Parser *parser, Span span, const char *text);
const Expr *new_name(Parser *parser, Span span, const char *name);
const Expr *new_list(Parser *parser, Span span, Exprs items);
const Expr *new_call(Parser *parser, Span span, const char *name, Span head, Bindings arguments);
const Expr *new_range(Parser *parser, Span span, const Expr *left, Span head, const Expr *right);
const Expr *new_pipe(Parser *parser, Span span, const Expr *first, Exprs stages);

/* `left` is NULL for a unary operator. */
const Expr *new_operation(Parser *parser, Span span, const Expr *left, Operator op, Span head,
                          const Expr *right);

Exprs one_item(Parser *parser, const Expr *item);
Exprs with_item(Parser *parser, Exprs items, const Expr *item);
Bindings with_line(Parser *parser, Bindings lines, Binding line);

/* For parameters too. */
Bindings with_argument(Parser *parser, Bindings arguments, Binding argument);

void add_definition(Parser *parser, Definition definition);
void add_block(Parser *parser, Block block);

#endif
