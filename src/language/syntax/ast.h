/* The syntax tree: what a program says, with no meaning attached.
 *
 * Any word can name a block, a stage, a setting or a column here; the resolver decides which do.
 * All text is terminated UTF-8, without its quotes or escapes. */
#ifndef NETC_SYNTAX_AST_H
#define NETC_SYNTAX_AST_H

#include "base/diag.h"

typedef enum {
    OPERATOR_OR,
    OPERATOR_AND,
    OPERATOR_NOT, /* unary */
    OPERATOR_EQUAL,
    OPERATOR_NOT_EQUAL,
    OPERATOR_LESS,
    OPERATOR_LESS_EQUAL,
    OPERATOR_GREATER,
    OPERATOR_GREATER_EQUAL,
    OPERATOR_ADD,
    OPERATOR_SUBTRACT,
    OPERATOR_MULTIPLY,
    OPERATOR_DIVIDE,
    OPERATOR_NEGATE, /* unary */
    OPERATOR_POWER,
} Operator;

typedef enum {
    EXPR_NUMBER, /* `number`: finite, and as parsed never negative, since -2 negates 2 */
    EXPR_STRING, /* "`text`" */
    EXPR_NAME,   /* `text`; `quoted` if it stood in backticks */
    EXPR_LIST,   /* [`items`] */
    EXPR_CALL,   /* `text`(`arguments`), the positional ones first; no name occurs twice */
    EXPR_UNARY,  /* `op` `right` */
    EXPR_BINARY, /* `left` `op` `right` */
    EXPR_RANGE,  /* `left`..`right` */
    EXPR_PIPE,   /* two or more `items`, joined by | */
} ExprKind;

typedef struct Expr Expr;

/* `name = value`: an argument, a parameter or a line of a block. */
typedef struct {
    const char *name; /* NULL for a positional argument, or a line without `=` */
    Span name_span;
    const Expr *value; /* NULL for a parameter without a default */
} Binding;

typedef LIST(Binding) Bindings;
typedef LIST(const Expr *) Exprs;

/* Only the fields that `ExprKind` names are set; the others are zero. */
struct Expr {
    ExprKind kind;
    Span span;
    Span head_span; /* of a call's name, or of an operator */
    double number;
    const char *text;
    bool quoted;
    Operator op;
    const Expr *left, *right;
    Exprs items;
    Bindings arguments;
    int depth; /* levels of the tree below this one, as parsed */
};

/* `let name = value in search`, `let name(parameters) = value`, `fn name(parameters) = value` */
typedef struct {
    enum { DEFINITION_LET, DEFINITION_FN } kind;
    Span span;
    const char *name;
    Span name_span;
    Bindings parameters; /* distinct; a `fn` has at least one */
    const Expr *value;
    const Expr *search; /* NULL without `in`, which only a `let` without parameters can have */
} Definition;

/* `name { lines }`.  Commas at the start of a line's value make a list, so that `a, b | f` is the
 * same tree as `[a, b] | f`. */
typedef struct {
    Span span;
    const char *name;
    Span name_span;
    Bindings lines;
} Block;

/* Each list is in source order.  Names may repeat. */
typedef struct {
    LIST(Definition) definitions;
    LIST(Block) blocks;
    LIST(Span) comments; /* each from its # up to the line end */
} Syntax;

#endif
