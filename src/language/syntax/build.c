#include "language/syntax/build.h"

#include <string.h>

#include "language/syntax/mistakes.h"
#include "language/syntax/parse.h"

static int depth_over(int depth, const Expr *child)
{
    return child && child->depth >= depth ? child->depth + 1 : depth;
}

const Expr *new_expr(Parser *parser, Expr expr)
{
    expr.depth = depth_over(depth_over(0, expr.left), expr.right);
    for (size_t i = 0; i < expr.items.count; i++)
        expr.depth = depth_over(expr.depth, expr.items.items[i]);
    for (size_t i = 0; i < expr.arguments.count; i++)
        expr.depth = depth_over(expr.depth, expr.arguments.items[i].value);
    if (expr.depth == SYNTAX_MAX_DEPTH + 1)
        report_too_deep(parser, expr.head_span.source ? expr.head_span : expr.span);
    return ARENA_COPY(parser->arena, Expr, &expr, 1);
}

const Expr *new_name(Parser *parser, Span span, const char *name)
{
    bool quoted = parser->source->text[span.begin] == '`';
    return new_expr(parser,
                    (Expr){.kind = EXPR_NAME, .span = span, .text = name, .quoted = quoted});
}

const Expr *new_pipe(Parser *parser, Span span, const Expr *first, Exprs stages)
{
    Exprs items = with_item(parser, (Exprs){0}, first);
    for (size_t i = 0; i < stages.count; i++)
        items = with_item(parser, items, stages.items[i]);
    return new_expr(parser, (Expr){.kind = EXPR_PIPE, .span = span, .items = items});
}

const Expr *new_operation(Parser *parser, Span span, const Expr *left, Operator op, Span head,
                          const Expr *right)
{
    ExprKind kind = left ? EXPR_BINARY : EXPR_UNARY;
    return new_expr(parser, (Expr){kind, span, head, .op = op, .left = left, .right = right});
}

Exprs with_item(Parser *parser, Exprs items, const Expr *item)
{
    LIST_PUSH(parser->arena, items, item);
    return items;
}

Bindings with_line(Parser *parser, Bindings lines, Binding line)
{
    LIST_PUSH(parser->arena, lines, line);
    return lines;
}

/* Hold an argument against the named ones before it, which are the last of the list. */
static void check_argument(Parser *parser, Bindings earlier, Binding argument)
{
    for (size_t i = earlier.count; i-- > 0 && earlier.items[i].name && !parser->statement_failed;) {
        const Binding *named = &earlier.items[i];
        if (!argument.name) {
            Diag *diag = diag_error(mistake(parser), argument.value->span,
                                    "an argument without a name follows `%s`", named->name);
            diag_help(diag, "put it before the named arguments, or give it a name too");
        } else if (strcmp(named->name, argument.name) == 0) {
            Diag *diag =
                diag_error(mistake(parser), argument.name_span, "`%s` is given twice", named->name);
            diag_note(diag, named->name_span, "it is first given here");
        } else if (earlier.count - i == SYNTAX_MAX_NAMED) {
            diag_error(mistake(parser), argument.name_span,
                       "more than %d parameters or named arguments", SYNTAX_MAX_NAMED);
        }
    }
}

Bindings with_argument(Parser *parser, Bindings arguments, Binding argument)
{
    check_argument(parser, arguments, argument);
    LIST_PUSH(parser->arena, arguments, argument);
    return arguments;
}

void add_definition(Parser *parser, Definition definition)
{
    if (definition.search && definition.parameters.count > 0) {
        Diag *diag =
            diag_error(mistake(parser), definition.search->span,
                       "`%s` has parameters, so it cannot have a search space", definition.name);
        diag_help(diag, "give the value to search a `let` of its own, and use that here");
    }
    LIST_PUSH(parser->arena, parser->syntax->definitions, definition);
}

void add_block(Parser *parser, Block block)
{
    LIST_PUSH(parser->arena, parser->syntax->blocks, block);
}
