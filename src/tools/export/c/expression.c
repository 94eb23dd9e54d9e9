#include "tools/export/c/expression.h"

#include <float.h>

static const struct {
    const char *spelling;
    CPrecedence precedence;
} infixes[] = {
    [OP_ADD] = {"+", C_SUM},           [OP_SUB] = {"-", C_SUM},
    [OP_MUL] = {"*", C_PRODUCT},       [OP_DIV] = {"/", C_PRODUCT},
    [OP_LESS] = {"<", C_COMPARISON},   [OP_AT_MOST] = {"<=", C_COMPARISON},
    [OP_EQUAL] = {"==", C_COMPARISON},
};

static CExpr *keep(CExpr x)
{
    return ARENA_COPY(x.arena, CExpr, &x, 1);
}

/* A new expression of the same type as `like`. */
PRINTF_LIKE(4, 5)
static CExpr *compose(const CExpr *like, CPrecedence level, bool is_boolean, const char *format,
                      ...)
{
    const char *text;
    FORMAT_ARGUMENTS(text, like->arena, format);
    return keep((CExpr){like->arena, like->type, text, level, .is_boolean = is_boolean});
}

/* Its text, in parentheses unless it binds at least so tightly. */
static const char *operand(const CExpr *x, CPrecedence level)
{
    return x->precedence >= level ? x->text : string_format(x->arena, "(%s)", x->text);
}

static const char *number_operand(const CExpr *x, CPrecedence level)
{
    return operand(c_as_number(x, x->type), level);
}

const CExpr *c_variable(Arena *arena, CType type, const char *text, bool is_boolean)
{
    return keep((CExpr){arena, type, text, C_PRIMARY, .is_boolean = is_boolean});
}

const CExpr *c_literal(Arena *arena, CType type, double value)
{
    const char *text = value == FLT_MAX ? (type == C_FLOAT ? "FLT_MAX" : "(double)FLT_MAX")
                       : value == DBL_MAX && type == C_DOUBLE ? "DBL_MAX"
                                                              : c_number(arena, value, type);
    return keep((CExpr){arena, type, text, strchr("-(", *text) ? C_UNARY : C_PRIMARY,
                        .number = ARENA_COPY(arena, double, &value, 1)});
}

static bool is_literal(const CExpr *x, double value)
{
    return x->number && *x->number == value;
}

bool c_could_be_boolean(const CExpr *x)
{
    return x->is_boolean || is_literal(x, 0) || is_literal(x, 1);
}

const CExpr *c_as_boolean(const CExpr *x)
{
    if (x->is_boolean)
        return x;
    if (x->number)
        return c_variable(x->arena, x->type, is_literal(x, 0) ? "0" : "1", true);
    CExpr *test = compose(x, C_COMPARISON, true, "%s != 0", operand(x, C_SUM));
    test->tested = x;
    return test;
}

const CExpr *c_flag(const CExpr *number)
{
    CExpr *flag = keep(*c_as_boolean(number));
    flag->equals_tested = true;
    return flag;
}

static const CExpr *negation(const CExpr *x)
{
    if (x->opposite)
        return x->opposite;
    if (x->tested)
        return compose(x, C_COMPARISON, true, "%s == 0", operand(x->tested, C_SUM));
    CExpr *negated = compose(x, C_UNARY, true, "!%s", operand(x, C_PRIMARY));
    negated->opposite = x;
    return negated;
}

static const CExpr *conditional(const CExpr *condition, const CExpr *yes, const CExpr *no)
{
    if (condition->opposite)
        return conditional(condition->opposite, no, yes);
    CExpr *choice = compose(yes, C_CONDITIONAL, yes->is_boolean, "%s ? %s : %s",
                            operand(condition, C_OR), operand(yes, C_OR), no->text);
    if (yes->as_int && yes->precedence > C_CONDITIONAL && is_literal(no, 0))
        choice->as_int =
            string_format(yes->arena, "%s * %s", operand(condition, C_UNARY), yes->as_int);
    return choice;
}

const CExpr *c_as_number(const CExpr *x, CType type)
{
    if (x->equals_tested)
        x = x->tested;
    if (x->is_boolean)
        return conditional(x, c_literal(x->arena, type, 1), c_literal(x->arena, type, 0));
    if (x->type == type)
        return x;
    CExpr *cast = compose(x, C_UNARY, false, "(%s)%s", c_types[type].name, operand(x, C_UNARY));
    cast->type = type;
    cast->as_int = x->type < C_FLOAT ? x->text : NULL;
    return cast;
}

/* Compilers want `&&` in parentheses within `||`. */
static const CExpr *logic(CPrecedence level, const CExpr *a, const CExpr *b)
{
    return compose(a, level, true, level == C_OR ? "%s || %s" : "%s && %s",
                   operand(a, a->precedence == level ? level : C_COMPARISON),
                   operand(b, b->precedence == level ? level : C_COMPARISON));
}

static const CExpr *selection(const CExpr *condition, const CExpr *yes, const CExpr *no)
{
    if (!c_could_be_boolean(yes) || !c_could_be_boolean(no))
        return conditional(condition, c_as_number(yes, yes->type), c_as_number(no, no->type));
    if (is_literal(yes, 1) || yes == condition)
        return is_literal(no, 0) ? condition : logic(C_OR, condition, c_as_boolean(no));
    if (is_literal(yes, 0))
        return is_literal(no, 1) ? negation(condition)
                                 : logic(C_AND, negation(condition), c_as_boolean(no));
    if (is_literal(no, 1))
        return logic(C_OR, negation(condition), yes);
    return is_literal(no, 0) ? logic(C_AND, condition, yes) : conditional(condition, yes, no);
}

static const CExpr *infix(Op op, const CExpr *a, const CExpr *b)
{
    CPrecedence level = infixes[op].precedence;
    bool compares = level == C_COMPARISON;
    return compose(a, level, compares, "%s %s %s", number_operand(a, level + compares),
                   infixes[op].spelling, number_operand(b, level + 1));
}

static const CExpr *call(const char *function, const CExpr *a, const CExpr *b)
{
    return compose(a, C_PRIMARY, false, "%s(%s%s%s)", function, number_operand(a, C_CONDITIONAL),
                   b ? ", " : "", b ? number_operand(b, C_CONDITIONAL) : "");
}

static const CExpr *minus(const CExpr *x)
{
    return compose(x, C_UNARY, false, "-%s", number_operand(x, C_PRIMARY));
}

const CExpr *c_operation(Op op, const CExpr *const args[3], const char *function)
{
    const CExpr *a = args[0];
    const CExpr *b = op_info[op].arity > 1 ? args[1] : NULL;
    if (op == OP_SELECT)
        return selection(c_as_boolean(a), args[1], args[2]);
    if (b && op == OP_EQUAL && a == b)
        return negation(compose(a, C_PRIMARY, true, "isnan(%s)", number_operand(a, C_CONDITIONAL)));
    if (b && op == OP_EQUAL && a->is_boolean && is_literal(b, 0))
        return negation(a);
    if (b && op == OP_MUL && a->is_boolean && b->is_boolean)
        return logic(C_AND, a, b);
    if (b && op == OP_ADD && b->number && *b->number < 0)
        return infix(OP_SUB, a, c_literal(b->arena, b->type, -*b->number));
    if (b && op < COUNT_OF(infixes) && infixes[op].spelling)
        return infix(op, a, b);
    if (op == OP_NEG)
        return minus(a);
    if (op == OP_SIGMOID) {
        const CExpr *one = c_literal(a->arena, a->type, 1);
        return infix(OP_DIV, one, infix(OP_ADD, one, call(function, minus(a), NULL)));
    }
    return call(function, a, b);
}
