/* Scalar operations in, C expressions out, with no more parentheses than they need.
 *
 * A graph has only numbers.  Here a comparison stays a truth value for as long as it is used as
 * one, so that a choice between truth values reads `a && !b`. */
#ifndef NETC_C_EXPRESSION_H
#define NETC_C_EXPRESSION_H

#include "base/arena.h"
#include "runtime/op.h"
#include "runtime/tensor.h"

/* How tightly an expression's outermost operator binds. */
typedef enum {
    BINDS_CHOICE,
    BINDS_OR,
    BINDS_AND,
    BINDS_COMPARISON,
    BINDS_SUM,
    BINDS_PRODUCT,
    BINDS_PREFIX,
    BINDS_WHOLLY,
} Binding;

typedef struct Expression {
    const char *text;
    Binding binding;
    bool is_truth;
    const double *number;              /* of a literal */
    const struct Expression *opposite; /* of a truth value that is written with `!` */
    const struct Expression *tested;   /* of one that asks whether this number is not 0 */
    bool equals_tested;                /* that number being 1 or 0 */
} Expression;

typedef struct {
    Arena *arena;
    ElementType type;
} Arithmetic;

const Expression *expression_new(Arena *arena, const char *text, Binding binding, bool is_truth);
const Expression *expression_literal(Arithmetic arithmetic, double value);

/* Arguments that are the same value must be the same pointer. */
const Expression *expression_map(Arithmetic arithmetic, Op op, const Expression *const args[3]);

/* A number that is known to be 1 or 0, as a truth value. */
const Expression *expression_flag(Arena *arena, const Expression *number);

const Expression *as_number(Arithmetic arithmetic, const Expression *x);
const Expression *as_truth(Arena *arena, const Expression *x);

/* Whether it is a truth value, or a literal 1 or 0. */
bool could_be_truth(const Expression *x);

/* Its text, in parentheses unless it binds at least so tightly. */
const char *expression_text(Arena *arena, const Expression *x, Binding binding);

#endif
