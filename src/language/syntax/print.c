#include "language/syntax/print.h"

#include <math.h>
#include <string.h>

#include "language/syntax/literal.h"

/* How tightly an expression holds together; the order is that of grammar/parser.y. */
typedef enum {
    LEVEL_PIPE,
    LEVEL_OR,
    LEVEL_AND,
    LEVEL_NOT,
    LEVEL_COMPARISON,
    LEVEL_RANGE,
    LEVEL_SUM,
    LEVEL_PRODUCT,
    LEVEL_NEGATION,
    LEVEL_POWER,
    LEVEL_ATOM,
} Precedence;

/* An operator's level, and the least that each operand needs to go without parentheses. */
static const struct {
    const char *spelling;
    Precedence level, left, right;
} operators[] = {
    [OPERATOR_OR] = {"or", LEVEL_OR, LEVEL_OR, LEVEL_AND},
    [OPERATOR_AND] = {"and", LEVEL_AND, LEVEL_AND, LEVEL_NOT},
    [OPERATOR_NOT] = {"not", LEVEL_NOT, .right = LEVEL_NOT},
    [OPERATOR_EQUAL] = {"==", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_NOT_EQUAL] = {"!=", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_LESS] = {"<", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_LESS_EQUAL] = {"<=", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_GREATER] = {">", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_GREATER_EQUAL] = {">=", LEVEL_COMPARISON, LEVEL_RANGE, LEVEL_RANGE},
    [OPERATOR_ADD] = {"+", LEVEL_SUM, LEVEL_SUM, LEVEL_PRODUCT},
    [OPERATOR_SUBTRACT] = {"-", LEVEL_SUM, LEVEL_SUM, LEVEL_PRODUCT},
    [OPERATOR_MULTIPLY] = {"*", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_NEGATION},
    [OPERATOR_DIVIDE] = {"/", LEVEL_PRODUCT, LEVEL_PRODUCT, LEVEL_NEGATION},
    [OPERATOR_NEGATE] = {"-", LEVEL_NEGATION, .right = LEVEL_NEGATION},
    [OPERATOR_POWER] = {"^", LEVEL_POWER, LEVEL_ATOM, LEVEL_NEGATION},
};

bool is_plain_name(const char *name)
{
    size_t length = strlen(name);
    return length > 0 && word_length(name, length) == length && strcmp(name, "and") != 0 &&
           strcmp(name, "or") != 0 && strcmp(name, "not") != 0;
}

void print_name(Text *out, const char *name)
{
    if (is_plain_name(name))
        text_add(out, name);
    else
        literal_quote(out, name, '`');
}

const char *name_in_program(Arena *arena, const char *name)
{
    Text text = {.arena = arena};
    print_name(&text, name);
    return text_string(&text);
}

static Precedence level_of(const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        return signbit(expr->number) ? LEVEL_NEGATION : LEVEL_ATOM;
    case EXPR_UNARY:
    case EXPR_BINARY:
        return operators[expr->op].level;
    case EXPR_RANGE:
        return LEVEL_RANGE;
    case EXPR_PIPE:
        return LEVEL_PIPE;
    default:
        return LEVEL_ATOM;
    }
}

static void print_operand(Text *out, const Expr *expr, Precedence needed)
{
    bool is_loose = level_of(expr) < needed;
    text_add(out, is_loose ? "(" : "");
    print_expr(out, expr);
    text_add(out, is_loose ? ")" : "");
}

static void print_joined(Text *out, Exprs items, const char *separator, Precedence needed)
{
    for (size_t i = 0; i < items.count; i++) {
        text_add(out, i ? separator : "");
        print_operand(out, items.items[i], needed);
    }
}

static void print_arguments(Text *out, Bindings arguments)
{
    text_add(out, "(");
    for (size_t i = 0; i < arguments.count; i++) {
        const Binding *argument = &arguments.items[i];
        text_add(out, i ? ", " : "");
        if (argument->name)
            print_name(out, argument->name);
        text_add(out, argument->name && argument->value ? " = " : "");
        if (argument->value)
            print_expr(out, argument->value);
    }
    text_add(out, ")");
}

static void print_operation(Text *out, const Expr *expr)
{
    const char *gap = expr->op == OPERATOR_POWER || expr->op == OPERATOR_NEGATE ? "" : " ";
    if (expr->kind == EXPR_BINARY) {
        print_operand(out, expr->left, operators[expr->op].left);
        text_add(out, gap);
    }
    text_add(out, operators[expr->op].spelling);
    text_add(out, gap);
    print_operand(out, expr->right, operators[expr->op].right);
}

void print_expr(Text *out, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NUMBER:
        text_add(out, number_literal(out->arena, expr->number));
        break;
    case EXPR_STRING:
        literal_quote(out, expr->text, '"');
        break;
    case EXPR_NAME:
        if (expr->quoted)
            literal_quote(out, expr->text, '`');
        else
            print_name(out, expr->text);
        break;
    case EXPR_LIST:
        text_add(out, "[");
        print_joined(out, expr->items, ", ", LEVEL_PIPE);
        text_add(out, "]");
        break;
    case EXPR_CALL:
        print_name(out, expr->text);
        print_arguments(out, expr->arguments);
        break;
    case EXPR_UNARY:
    case EXPR_BINARY:
        print_operation(out, expr);
        break;
    case EXPR_RANGE:
        print_operand(out, expr->left, LEVEL_SUM);
        text_add(out, "..");
        print_operand(out, expr->right, LEVEL_SUM);
        break;
    case EXPR_PIPE:
        print_joined(out, expr->items, " | ", LEVEL_OR);
        break;
    }
}

const char *expr_to_string(Arena *arena, const Expr *expr)
{
    Text text = {.arena = arena};
    print_expr(&text, expr);
    return text_string(&text);
}

static void print_definition(Text *out, const Definition *definition)
{
    text_add(out, definition->kind == DEFINITION_LET ? "let " : "fn ");
    print_name(out, definition->name);
    if (definition->parameters.count > 0)
        print_arguments(out, definition->parameters);
    text_add(out, " = ");
    print_expr(out, definition->value);
    if (definition->search) {
        text_add(out, " in ");
        print_operand(out, definition->search, LEVEL_OR);
    }
    text_add(out, "\n");
}

/* A line without a name starts with its columns, which need no brackets. */
static void print_line(Text *out, const Binding *line)
{
    if (line->name) {
        print_name(out, line->name);
        text_add(out, " = ");
    }
    const Expr *value = line->value;
    const Expr *first = value->kind == EXPR_PIPE ? value->items.items[0] : value;
    if (line->name || first->kind != EXPR_LIST || first->items.count < 2) {
        print_expr(out, value);
        return;
    }
    print_joined(out, first->items, ", ", LEVEL_OR);
    if (value != first) {
        text_add(out, " | ");
        print_joined(out, (Exprs){LIST_SLICE(value->items, 1, value->items.count - 1)}, " | ",
                     LEVEL_OR);
    }
}

void print_block(Text *out, const Block *block)
{
    print_name(out, block->name);
    text_add(out, " {\n");
    for (size_t i = 0; i < block->lines.count; i++) {
        text_add(out, "  ");
        print_line(out, &block->lines.items[i]);
        text_add(out, "\n");
    }
    text_add(out, "}\n");
}

void print_syntax(Text *out, const Syntax *syntax)
{
    for (size_t i = 0; i < syntax->definitions.count; i++)
        print_definition(out, &syntax->definitions.items[i]);
    for (size_t i = 0; i < syntax->blocks.count; i++) {
        text_add(out, i > 0 || syntax->definitions.count > 0 ? "\n" : "");
        print_block(out, &syntax->blocks.items[i]);
    }
}
