#include "tools/export/c/expression.h"

#include <float.h>

#include "tools/export/c/text.h"

typedef struct {
    const char *spelling;
    Binding binding;
} Infix;

static const Infix infixes[] = {
    [OP_ADD] = {"+", BINDS_SUM},           [OP_SUB] = {"-", BINDS_SUM},
    [OP_MUL] = {"*", BINDS_PRODUCT},       [OP_DIV] = {"/", BINDS_PRODUCT},
    [OP_LESS] = {"<", BINDS_COMPARISON},   [OP_AT_MOST] = {"<=", BINDS_COMPARISON},
    [OP_EQUAL] = {"==", BINDS_COMPARISON},
};

static const Expression *keep(Arena *arena, Expression expression)
{
    return ARENA_COPY(arena, Expression, &expression, 1);
}

const Expression *expression_new(Arena *arena, const char *text, Binding binding, bool is_truth)
{
    return keep(arena, (Expression){text, binding, .is_truth = is_truth});
}

const Expression *expression_literal(Arithmetic arithmetic, double value)
{
    Arena *arena = arithmetic.arena;
    bool is_single = arithmetic.type == TYPE_F32;
    const char *text = value == FLT_MAX ? (is_single ? "FLT_MAX" : "(double)FLT_MAX")
                       : value == DBL_MAX && !is_single ? "DBL_MAX"
                                                        : c_number(arena, value, arithmetic.type);
    return keep(arena, (Expression){text, strchr("-(", *text) ? BINDS_PREFIX : BINDS_WHOLLY,
                                    .number = ARENA_COPY(arena, double, &value, 1)});
}

const char *expression_text(Arena *arena, const Expression *x, Binding binding)
{
    return x->binding >= binding ? x->text : string_format(arena, "(%s)", x->text);
}

static bool is_literal(const Expression *x, double value)
{
    return x->number && *x->number == value;
}

bool could_be_truth(const Expression *x)
{
    return x->is_truth || is_literal(x, 0) || is_literal(x, 1);
}

const Expression *as_truth(Arena *arena, const Expression *x)
{
    if (x->is_truth)
        return x;
    if (x->number)
        return expression_new(arena, is_literal(x, 0) ? "0" : "1", BINDS_WHOLLY, true);
    const char *text = string_format(arena, "%s != 0", expression_text(arena, x, BINDS_SUM));
    return keep(arena, (Expression){text, BINDS_COMPARISON, true, .tested = x});
}

const Expression *expression_flag(Arena *arena, const Expression *number)
{
    Expression flag = *as_truth(arena, number);
    flag.equals_tested = true;
    return keep(arena, flag);
}

static const Expression *negation(Arena *arena, const Expression *x)
{
    if (x->opposite)
        return x->opposite;
    if (x->tested)
        return expression_new(
            arena, string_format(arena, "%s == 0", expression_text(arena, x->tested, BINDS_SUM)),
            BINDS_COMPARISON, true);
    const char *text = string_format(arena, "!%s", expression_text(arena, x, BINDS_WHOLLY));
    return keep(arena, (Expression){text, BINDS_PREFIX, true, .opposite = x});
}

static const Expression *choice(Arena *arena, const Expression *condition, const Expression *yes,
                                const Expression *no)
{
    if (condition->opposite)
        return choice(arena, condition->opposite, no, yes);
    const char *text =
        string_format(arena, "%s ? %s : %s", expression_text(arena, condition, BINDS_OR),
                      expression_text(arena, yes, BINDS_OR), no->text);
    return expression_new(arena, text, BINDS_CHOICE, yes->is_truth);
}

const Expression *as_number(Arithmetic arithmetic, const Expression *x)
{
    if (!x->is_truth)
        return x;
    return x->equals_tested ? x->tested
                            : choice(arithmetic.arena, x, expression_literal(arithmetic, 1),
                                     expression_literal(arithmetic, 0));
}

/* Compilers want `&&` in parentheses within `||`. */
static const Expression *logic(Arena *arena, Binding binding, const Expression *a,
                               const Expression *b)
{
    const char *text = string_format(
        arena, "%s %s %s",
        expression_text(arena, a, a->binding == binding ? binding : BINDS_COMPARISON),
        binding == BINDS_OR ? "||" : "&&",
        expression_text(arena, b, b->binding == binding ? binding : BINDS_COMPARISON));
    return expression_new(arena, text, binding, true);
}

static const Expression *selection(Arithmetic arithmetic, const Expression *const args[3])
{
    Arena *arena = arithmetic.arena;
    const Expression *condition = as_truth(arena, args[0]);
    const Expression *yes = args[1];
    const Expression *no = args[2];
    if (!could_be_truth(yes) || !could_be_truth(no))
        return choice(arena, condition, as_number(arithmetic, yes), as_number(arithmetic, no));

    if (is_literal(yes, 1) || yes == condition)
        return is_literal(no, 0) ? condition
                                 : logic(arena, BINDS_OR, condition, as_truth(arena, no));
    if (is_literal(yes, 0))
        return is_literal(no, 1)
                   ? negation(arena, condition)
                   : logic(arena, BINDS_AND, negation(arena, condition), as_truth(arena, no));
    if (is_literal(no, 1))
        return logic(arena, BINDS_OR, negation(arena, condition), yes);
    return is_literal(no, 0) ? logic(arena, BINDS_AND, condition, yes)
                             : choice(arena, condition, yes, no);
}

static const Expression *infix(Arithmetic arithmetic, Infix it, const Expression *a,
                               const Expression *b)
{
    Arena *arena = arithmetic.arena;
    bool compares = it.binding == BINDS_COMPARISON;
    const char *text = string_format(
        arena, "%s %s %s", expression_text(arena, as_number(arithmetic, a), it.binding + compares),
        it.spelling, expression_text(arena, as_number(arithmetic, b), it.binding + 1));
    return expression_new(arena, text, it.binding, compares);
}

static const Expression *call(Arithmetic arithmetic, const char *function, const Expression *a,
                              const Expression *b)
{
    const char *text = string_format(
        arithmetic.arena, "%s%s(%s%s%s)", function, arithmetic.type == TYPE_F32 ? "f" : "",
        as_number(arithmetic, a)->text, b ? ", " : "", b ? as_number(arithmetic, b)->text : "");
    return expression_new(arithmetic.arena, text, BINDS_WHOLLY, false);
}

static const Expression *minus(Arithmetic arithmetic, const Expression *x)
{
    Arena *arena = arithmetic.arena;
    const char *operand = expression_text(arena, as_number(arithmetic, x), BINDS_WHOLLY);
    return expression_new(arena, string_format(arena, "-%s", operand), BINDS_PREFIX, false);
}

static const Expression *is_present(Arithmetic arithmetic, const Expression *x)
{
    Arena *arena = arithmetic.arena;
    const char *text = string_format(arena, "isnan(%s)", as_number(arithmetic, x)->text);
    return negation(arena, expression_new(arena, text, BINDS_WHOLLY, true));
}

const Expression *expression_map(Arithmetic arithmetic, Op op, const Expression *const args[3])
{
    const Expression *a = args[0];
    const Expression *b = op_info[op].arity > 1 ? args[1] : NULL;
    if (op == OP_SELECT)
        return selection(arithmetic, args);
    if (b && op == OP_EQUAL && a == b)
        return is_present(arithmetic, a);
    if (b && op == OP_EQUAL && a->is_truth && is_literal(b, 0))
        return negation(arithmetic.arena, a);
    if (b && op == OP_MUL && a->is_truth && b->is_truth)
        return logic(arithmetic.arena, BINDS_AND, a, b);
    if (b && op == OP_ADD && b->number && *b->number < 0)
        return infix(arithmetic, infixes[OP_SUB], a, expression_literal(arithmetic, -*b->number));
    if (b && op < COUNT_OF(infixes) && infixes[op].spelling)
        return infix(arithmetic, infixes[op], a, b);
    if (op == OP_NEG)
        return minus(arithmetic, a);
    if (op == OP_SIGMOID) {
        const Expression *one = expression_literal(arithmetic, 1);
        const Expression *power = call(arithmetic, "exp", minus(arithmetic, a), NULL);
        return infix(arithmetic, infixes[OP_DIV], one,
                     infix(arithmetic, infixes[OP_ADD], one, power));
    }
    return call(arithmetic, op == OP_ABS ? "fabs" : op_info[op].name, a, b);
}
