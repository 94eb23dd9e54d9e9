#include "tools/export/c/expression.h"

#include <float.h>
#include <math.h>

#include "core/plan/c_ranges.h"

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

/* A new expression of the type to which C promotes `like`. */
PRINTF_LIKE(4, 5)
static CExpr *compose(const CExpr *like, CPrecedence level, bool is_boolean, const char *format,
                      ...)
{
    const char *text;
    FORMAT_ARGUMENTS(text, like->arena, format);
    return keep((CExpr){like->arena, like->type < C_INT ? C_INT : like->type, text, level,
                        .is_boolean = is_boolean});
}

const char *c_operand(const CExpr *x)
{
    return x->precedence >= C_UNARY ? x->text : string_format(x->arena, "(%s)", x->text);
}

/* `a + b - c` and `a && b && c` need no parentheses. */
static const char *chained(const CExpr *x, CPrecedence level)
{
    return x->precedence == level ? x->text : c_operand(x);
}

static const CExpr *number_of(const CExpr *x)
{
    return c_as_number(x, x->type);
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
    CExpr *literal = keep((CExpr){arena, type, text, strchr("-(", *text) ? C_UNARY : C_PRIMARY,
                                  .number = ARENA_COPY(arena, double, &value, 1)});
    if (type >= C_FLOAT && value == floor(value) && fabs(value) <= C_LARGEST_INTEGER)
        literal->integer = c_literal(arena, C_INT, value + 0.0);
    return literal;
}

static bool is_literal(const CExpr *x, double value)
{
    return x->number && *x->number == value;
}

bool c_could_be_boolean(const CExpr *x)
{
    return x->is_boolean || is_literal(x, 0) || is_literal(x, 1);
}

static CExpr *compared_with_zero(const CExpr *x, const char *relation)
{
    const CExpr *plain = x->integer ? x->integer : x;
    return compose(x, C_COMPARISON, true, "%s %s %s", c_operand(plain), relation,
                   c_number(x->arena, 0, plain->type));
}

const CExpr *c_as_boolean(const CExpr *x)
{
    if (x->is_boolean)
        return x;
    if (x->number)
        return c_variable(x->arena, x->type, is_literal(x, 0) ? "false" : "true", true);
    CExpr *test = compared_with_zero(x, "!=");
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
        return compared_with_zero(x->tested, "==");
    CExpr *negated = compose(x, C_UNARY, true, "!%s", c_operand(x));
    negated->opposite = x;
    return negated;
}

static CExpr *conditional(const CExpr *condition, const CExpr *yes, const CExpr *no)
{
    if (condition->opposite)
        return conditional(condition->opposite, no, yes);
    return compose(yes, C_CONDITIONAL, yes->is_boolean, "%s ? %s : %s", c_operand(condition),
                   c_operand(yes), c_operand(no));
}

const CExpr *c_as_number(const CExpr *x, CType type)
{
    if (x->equals_tested)
        x = x->tested;
    if (x->is_boolean) {
        CExpr *choice = conditional(x, c_literal(x->arena, type, 1), c_literal(x->arena, type, 0));
        choice->type = type;
        return choice;
    }
    if (x->type == type)
        return x;
    if (x->integer && type < C_FLOAT)
        return c_as_number(x->integer, type);
    if (x->number)
        return c_literal(x->arena, type, *x->number);
    if (x->type < type && type < C_FLOAT)
        return x;
    CExpr *cast = compose(x, C_UNARY, false, "(%s)%s", c_types[type].name, c_operand(x));
    cast->type = type;
    cast->integer = x->type < C_FLOAT ? x : x->integer;
    return cast;
}

static const CExpr *logic(CPrecedence level, const CExpr *a, const CExpr *b)
{
    return compose(a, level, true, level == C_OR ? "%s || %s" : "%s && %s", chained(a, level),
                   chained(b, level));
}

static const CExpr *selection(const CExpr *condition, const CExpr *yes, const CExpr *no)
{
    if (!c_could_be_boolean(yes) || !c_could_be_boolean(no))
        return conditional(condition, number_of(yes), number_of(no));
    if (is_literal(yes, 1) || yes == condition)
        return is_literal(no, 0) ? condition : logic(C_OR, condition, c_as_boolean(no));
    if (is_literal(yes, 0))
        return is_literal(no, 1) ? negation(condition)
                                 : logic(C_AND, negation(condition), c_as_boolean(no));
    if (is_literal(no, 1))
        return logic(C_OR, negation(condition), yes);
    return is_literal(no, 0) ? logic(C_AND, condition, yes) : conditional(condition, yes, no);
}

static CExpr *infix(Op op, const CExpr *a, const CExpr *b)
{
    if (op == OP_ADD && b->number && *b->number < 0)
        return infix(OP_SUB, a, c_literal(b->arena, b->type, -*b->number));
    CPrecedence level = infixes[op].precedence;
    bool compares = level == C_COMPARISON;
    return compose(a, level, compares, "%s %s %s",
                   compares ? c_operand(number_of(a)) : chained(number_of(a), level),
                   infixes[op].spelling, c_operand(number_of(b)));
}

static const CExpr *call(const char *function, const CExpr *a, const CExpr *b)
{
    return compose(a, C_PRIMARY, false, "%s(%s%s%s)", function, number_of(a)->text, b ? ", " : "",
                   b ? number_of(b)->text : "");
}

static const CExpr *minus(const CExpr *x)
{
    x = number_of(x);
    return compose(x, C_UNARY, false, x->precedence == C_PRIMARY ? "-%s" : "-(%s)", x->text);
}

static bool has_integer_form(const CExpr *x)
{
    return x->is_boolean || x->integer;
}

static const CExpr *integer_of(const CExpr *x)
{
    return c_as_number(x, C_INT);
}

static const CExpr *first_form(Op op, const CExpr *const args[3], const char *function)
{
    const CExpr *a = args[0];
    const CExpr *b = op_info[op].arity > 1 ? args[1] : NULL;
    if (op == OP_SELECT)
        return selection(c_as_boolean(a), args[1], args[2]);
    if (b && op == OP_EQUAL && a == b && !has_integer_form(a))
        return negation(compose(a, C_PRIMARY, true, "isnan(%s)", a->text));
    if (b && op == OP_EQUAL && a == b)
        return c_literal(a->arena, a->type, 1);
    if (b && op == OP_EQUAL && a->is_boolean && is_literal(b, 0))
        return negation(a);
    if (b && op == OP_MUL && a->is_boolean && b->is_boolean)
        return logic(C_AND, a, b);
    if (b && op < COUNT_OF(infixes) && infixes[op].spelling) {
        bool compares_integers =
            infixes[op].precedence == C_COMPARISON && has_integer_form(a) && has_integer_form(b);
        CExpr *result =
            compares_integers ? infix(op, integer_of(a), integer_of(b)) : infix(op, a, b);
        result->type = a->type;
        return result;
    }
    if (op == OP_NEG)
        return minus(a);
    if (op == OP_SIGMOID) {
        const CExpr *one = c_literal(a->arena, a->type, 1);
        return infix(OP_DIV, one, infix(OP_ADD, one, call(function, minus(a), NULL)));
    }
    return call(function, a, b);
}

/* MISRA takes a formula to have the type of its widest operand, and a literal the narrowest that
 * holds it.  So one operand is cast, unless there is an `int` already. */
static const CExpr *widened(const CExpr *x, const CExpr *other)
{
    if ((x->type == C_INT && !x->number) || (other->type == C_INT && !other->number))
        return x;
    return compose(x, C_UNARY, false, "(int)%s", c_operand(x));
}

static const CExpr *second_form(Op op, const CExpr *const args[3])
{
    const CExpr *second = integer_of(args[1]);
    if (op != OP_SELECT && integer_of(args[0])->number)
        return infix(op, integer_of(args[0]), widened(second, integer_of(args[0])));
    if (op != OP_SELECT)
        return infix(op, widened(integer_of(args[0]), second), second);
    const CExpr *condition = c_as_boolean(args[0]), *no = integer_of(args[2]);
    const CExpr *yes = widened(second, no);
    /* Compilers give a product vectors, but not a load that may be skipped. */
    if (is_literal(args[2], 0) && !second->number && second->precedence == C_PRIMARY)
        return infix(OP_MUL, integer_of(condition), yes);
    return conditional(condition, yes, no);
}

const CExpr *c_operation(Op op, const CExpr *const args[3], const char *function, bool is_integer)
{
    const CExpr *first = first_form(op, args, function);
    if (!is_integer || has_integer_form(first))
        return first;
    CExpr *both = keep(*first);
    both->integer = second_form(op, args);
    return both;
}
