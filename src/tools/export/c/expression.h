/* Writes scalar operations as C expressions.  Operators of different precedence are always parted
 * by parentheses, and no conversion is implicit.
 *
 * A graph has only floating-point numbers.  Here a comparison stays a boolean for as long as it is
 * used as one, so that a choice between booleans reads `a && !b`.  A number that is known to be a
 * small integer has a second form as an `int`, and its user takes the one that suits it. */
#ifndef NETC_C_EXPRESSION_H
#define NETC_C_EXPRESSION_H

#include "runtime/op.h"
#include "tools/export/c/text.h"

/* How tightly an expression's outermost operator binds. */
typedef enum {
    C_CONDITIONAL,
    C_OR,
    C_AND,
    C_COMPARISON,
    C_SUM,
    C_PRODUCT,
    C_UNARY,
    C_PRIMARY,
} CPrecedence;

typedef struct CExpr {
    Arena *arena;
    CType type; /* for a boolean, that of the number that it stands for */
    const char *text;
    CPrecedence precedence;
    bool is_boolean;
    const struct CExpr *integer;  /* its second form, or NULL */
    const double *number;         /* of a literal */
    const struct CExpr *opposite; /* of a boolean that is written with `!` */
    const struct CExpr *tested;   /* of one that asks whether this number is not 0 */
    bool equals_tested;           /* that number being 1 or 0 */
} CExpr;

/* A variable, an element of an array, or a call. */
const CExpr *c_variable(Arena *arena, CType type, const char *text, bool is_boolean);
const CExpr *c_literal(Arena *arena, CType type, double value);

/* Arguments that are the same value must be the same pointer.  `function` is what to call if the
 * operation is no operator; for a sigmoid, that is the exponential.  The result has a second form
 * if it `is_integer`. */
const CExpr *c_operation(Op op, const CExpr *const args[3], const char *function, bool is_integer);

/* A number that is known to be 1 or 0, as a boolean. */
const CExpr *c_flag(const CExpr *number);

const CExpr *c_as_boolean(const CExpr *x);

/* In an integer type, it takes the second form if it has one. */
const CExpr *c_as_number(const CExpr *x, CType type);

/* Whether it is a boolean, or a literal 1 or 0. */
bool c_could_be_boolean(const CExpr *x);

/* Its text as the operand of any operator. */
const char *c_operand(const CExpr *x);

#endif
