/* Lowers formulas to the graph's scalar operations. */
#include "language/stages/formula.h"

#include <float.h>
#include <string.h>

#include "core/graph/arithmetic.h"
#include "data/table/names.h"

enum { MAX_BUILTIN_PARAMS = 3 };

static const char *const one[] = {"x"};
static const char *const two[] = {"a", "b"};
static const char *const three[] = {"condition", "yes", "no"};

const Function builtin_functions[] = {
    {"if", 3, three, .rule = RULE_IF,
     .doc =
         "`yes` where the condition is not 0, else `no`.  Only the branch taken can be invalid."},
    {"min", 2, two, .rule = RULE_MIN, .doc = "The smaller."},
    {"max", 2, two, .rule = RULE_MAX, .doc = "The larger."},
    {"learn", 1, one, .rule = RULE_LEARN,
     .doc = "In the network: a trained value for each unit, which starts at `x`."},
    {"abs", 1, one, .op = OP_ABS, .doc = "The absolute value."},
    {"sqrt", 1, one, .op = OP_SQRT, .doc = "The square root."},
    {"exp", 1, one, .op = OP_EXP, .doc = "e to the power of `x`."},
    {"expm1", 1, one, .op = OP_EXPM1, .doc = "`exp(x) - 1`, precise near 0."},
    {"log", 1, one, .op = OP_LOG, .doc = "The natural logarithm."},
    {"log1p", 1, one, .op = OP_LOG1P, .doc = "`log(1 + x)`, precise near 0."},
    {"sigmoid", 1, one, .op = OP_SIGMOID, .doc = "`1 / (1 + exp(-x))`, from 0 to 1."},
    {"tanh", 1, one, .op = OP_TANH, .doc = "The hyperbolic tangent, from -1 to 1."},
    {"sin", 1, one, .op = OP_SIN, .doc = "The sine, of radians."},
    {"cos", 1, one, .op = OP_COS, .doc = "The cosine, of radians."},
    {"atan", 1, one, .op = OP_ATAN, .doc = "The arctangent, in radians."},
    {"erf", 1, one, .op = OP_ERF, .doc = "The error function."},
    {"floor", 1, one, .op = OP_FLOOR, .doc = "The largest whole number that is not above `x`."},
};
const size_t builtin_function_count = COUNT_OF(builtin_functions);

#define COMPARISON .param_count = 2, .rule = RULE_COMPARE
const Function operator_functions[] = {
    [OPERATOR_OR] = {.param_count = 2, .rule = RULE_OR},
    [OPERATOR_AND] = {.param_count = 2, .rule = RULE_AND},
    [OPERATOR_NOT] = {.param_count = 1, .rule = RULE_NOT},
    [OPERATOR_EQUAL] = {COMPARISON, .op = OP_EQUAL},
    [OPERATOR_NOT_EQUAL] = {COMPARISON, .op = OP_EQUAL, .negated = true},
    [OPERATOR_LESS] = {COMPARISON, .op = OP_LESS},
    [OPERATOR_LESS_EQUAL] = {COMPARISON, .op = OP_AT_MOST},
    [OPERATOR_GREATER] = {COMPARISON, .op = OP_LESS, .swapped = true},
    [OPERATOR_GREATER_EQUAL] = {COMPARISON, .op = OP_AT_MOST, .swapped = true},
    [OPERATOR_ADD] = {.param_count = 2, .op = OP_ADD},
    [OPERATOR_SUBTRACT] = {.param_count = 2, .op = OP_SUB},
    [OPERATOR_MULTIPLY] = {.param_count = 2, .op = OP_MUL},
    [OPERATOR_DIVIDE] = {.param_count = 2, .op = OP_DIV},
    [OPERATOR_NEGATE] = {.param_count = 1, .op = OP_NEG},
    [OPERATOR_POWER] = {.param_count = 2, .rule = RULE_POWER, .op = OP_POW},
};

const Function *builtin_function(const char *name)
{
    for (size_t i = 0; i < builtin_function_count; i++)
        if (strcmp(builtin_functions[i].name, name) == 0)
            return &builtin_functions[i];
    return NULL;
}

bool formula_is_truth(const Formula *formula)
{
    if (formula->kind != FORMULA_CALL)
        return false;
    if (formula->function->body)
        return formula_is_truth(formula->function->body);
    Rule rule = formula->function->rule;
    return rule == RULE_COMPARE || rule == RULE_AND || rule == RULE_OR || rule == RULE_NOT;
}

/* A value, and the fault met on the way to it: a site's first code, 0, or NULL for never. */
typedef struct {
    Node *value, *fault;
} Term;

typedef struct {
    Lowering *lowering;
    int width;
    int learnt; /* how many `learn`s so far */

    /* Set in preprocessing only */
    const Signal *inputs;
    const char *const *names;
    Span span;
} Walk;

static Node *truth(Node *x)
{
    return node_select(x, node_number(x, 1), node_number(x, 0));
}

static Node *learn(Walk *walk, Node *start, Span span)
{
    if (start->kind != NODE_NUMBER)
        lowering_fail(walk->lowering, span, "`learn` needs a constant to start from");
    const char *name = string_format(start->graph->arena, "learn%d", ++walk->learnt);
    return trained(walk->lowering, (Weights){name, {walk->width, 1}, .start = start->number});
}

static Node *apply(Walk *walk, const Formula *call, Node *a, Node *b, Node *c)
{
    const Function *function = call->function;
    switch (function->rule) {
    case RULE_PLAIN:
    case RULE_POWER:
        break;
    case RULE_COMPARE: {
        bool swapped = function->swapped;
        Node *result = node_map(function->op, swapped ? b : a, swapped ? a : b, NULL);
        return function->negated ? node_not(result) : result;
    }
    case RULE_AND:
        return node_select(a, truth(b), node_number(a, 0));
    case RULE_OR:
        return node_select(a, node_number(a, 1), truth(b));
    case RULE_NOT:
        return node_not(a);
    case RULE_IF:
        return node_select(a, b, c);
    case RULE_MIN:
        return node_min(a, b);
    case RULE_MAX:
        return node_max(a, b);

    case RULE_LEARN:
        return learn(walk, a, call->span);
    }
    return node_map(function->op, a, b, NULL);
}

/* `value`, or NaN where `operand` is. */
static Node *unless_missing(Node *operand, Node *value)
{
    return node_select(node_equal(operand, operand), value, operand);
}

/* The fault of the branch that `condition` takes; a missing condition takes neither. */
static Node *branch_fault(Node *condition, Node *yes, Node *no)
{
    if (!yes && !no)
        return NULL;
    Node *zero = node_number(condition, 0);
    Node *taken = node_select(condition, yes ? yes : zero, no ? no : zero);
    return node_select(node_equal(condition, condition), taken, zero);
}

static Node *operand_fault(Rule rule, const Term *terms)
{
    Node *condition = terms[0].value;
    Node *second = terms[1].fault;
    if (rule == RULE_IF || rule == RULE_AND)
        second = branch_fault(condition, second, terms[2].fault);
    else if (rule == RULE_OR)
        second = branch_fault(condition, NULL, second);
    return node_either(terms[0].fault, second);
}

static Node *site_fault(Walk *walk, Node *invalid, const char *problem, const char *help)
{
    if (node_is_number(invalid, 0))
        return NULL;
    FaultSite site = {walk->span, problem, help, walk->names, .width = walk->width};
    return node_times(invalid, fault_site_add(walk->lowering, site));
}

/* The fault of an operation that is handed a value outside its domain. */
static Node *domain_fault(Walk *walk, Op op, Node *a, Node *b)
{
    Node *zero = node_number(a, 0);
    if (op == OP_LOG)
        return site_fault(walk, node_map(OP_AT_MOST, a, zero, NULL), "`log` needs a value above 0",
                          "`log1p` takes 0 too; or guard it, as in `if(x > 0, log(x), 0)`");
    if (op == OP_LOG1P)
        return site_fault(walk, node_map(OP_AT_MOST, a, node_number(a, -1), NULL),
                          "`log1p` needs a value above -1",
                          "put `max(0)` before it, or list the value under `missing` in `data`");
    if (op == OP_SQRT)
        return site_fault(walk, node_less(a, zero), "`sqrt` needs a value of 0 or more",
                          "put `max(0)` before it, or list the value under `missing` in `data`");
    if (op == OP_DIV)
        return site_fault(walk, node_select(node_equal(a, a), node_not(b), zero), "division by 0",
                          "guard it, as in `if(b != 0, a / b, 0)`");
    if (op == OP_POW) {
        Node *fraction = node_less(node_unary(OP_FLOOR, b), b);
        Node *invalid = node_add(node_select(fraction, node_less(a, zero), zero),
                                 node_select(node_less(b, zero), node_not(a), zero));
        return site_fault(walk, invalid,
                          "`^` can't take a root of a negative value, or divide by 0",
                          "guard it, as in `if(x > 0, x^p, 0)`");
    }
    return NULL;
}

static Term apply_builtin(Walk *walk, const Formula *call, const Term *terms)
{
    const Function *function = call->function;
    Term result = {.value = apply(walk, call, terms[0].value, terms[1].value, terms[2].value)};
    if (!walk->inputs)
        return result;

    /* Plain arithmetic keeps a NaN by itself; the rest would turn it into a value. */
    int guarded = function->rule == RULE_PLAIN ? 0
                  : function->rule == RULE_IF  ? 1
                                               : function->param_count;
    for (int i = 0; i < guarded; i++)
        result.value = unless_missing(terms[i].value, result.value);

    /* An invalid value must not pass for a missing one, in case its fault is never raised. */
    Node *own_fault = domain_fault(walk, function->op, terms[0].value, terms[1].value);
    if (own_fault)
        result.value = node_select(own_fault, node_number(own_fault, 1), result.value);
    result.fault = node_either(operand_fault(function->rule, terms), own_fault);
    return result;
}

static Node *level_code(Walk *walk, const Formula *level)
{
    Graph *graph = walk->lowering->graph;
    const Levels *levels = walk->inputs[level->index].levels;
    NameIndex *index = name_index_new(graph->arena, levels->names, (size_t)levels->count);
    size_t code = name_index_find(index, level->text);
    return graph_number(graph, code == NAME_NOT_FOUND ? levels->count : (double)code);
}

static Term evaluate(Walk *walk, const Formula *formula, const Term *inputs)
{
    Graph *graph = walk->lowering->graph;
    switch (formula->kind) {
    case FORMULA_NUMBER:
        return (Term){.value = graph_number(graph, formula->number)};
    case FORMULA_INPUT:
        return inputs[formula->index];
    case FORMULA_LEVEL:
        return (Term){.value = level_code(walk, formula)};
    case FORMULA_CALL:
        break;
    }
    const Function *function = formula->function;
    Term *terms = ARENA_ARRAY(graph->arena, Term, function->param_count + MAX_BUILTIN_PARAMS);
    for (int i = 0; i < function->param_count; i++)
        terms[i] = evaluate(walk, formula->arguments[i], inputs);
    return function->body ? evaluate(walk, function->body, terms)
                          : apply_builtin(walk, formula, terms);
}

/* Each formula is bounded, but `repeat` and `let` can ask for one many times over. */
static bool exceeds_limit(Lowering *lowering, const Formula *formula)
{
    lowering->term_total += formula->size;
    if (lowering->term_total > MAX_TERMS)
        lowering_fail(lowering, formula->span, "the functions come to over %d terms, written out",
                      MAX_TERMS);
    return lowering->term_total > MAX_TERMS;
}

Node *formula_lower(Lowering *lowering, const Formula *formula, Node *const *inputs,
                    int input_count)
{
    if (lowering->network.inventory && exceeds_limit(lowering, formula))
        return inputs[0];
    Term *terms = ARENA_ARRAY(lowering->graph->arena, Term, input_count);
    for (int i = 0; i < input_count; i++)
        terms[i].value = inputs[i];
    Walk walk = {.lowering = lowering, .width = input_count ? inputs[0]->extent[0] : 1};
    return evaluate(&walk, formula, terms).value;
}

Node *formula_lower_checked(Lowering *lowering, const Formula *formula, const Signal *inputs,
                            int input_count, const char *const *names)
{
    int width = inputs[0].width;
    Term *terms = ARENA_ARRAY(lowering->graph->arena, Term, input_count);
    Node *complete = graph_number(lowering->graph, 1);
    for (int i = 0; i < input_count; i++) {
        terms[i].value = inputs[i].node;
        complete = node_mul(complete, node_equal(inputs[i].node, inputs[i].node));
    }
    Walk walk = {lowering, width, .inputs = inputs, .names = names, .span = formula->span};
    Term result = evaluate(&walk, formula, terms);
    Node *value = node_broadcast(result.value, TYPE_F64, width, ROWS);

    if (lowering->for_integers) {
        if (result.fault)
            fault_raise(lowering, result.fault);
        return value;
    }

    /* A NaN that no missing input explains is an overflow too, such as infinity less infinity. */
    Node *infinite = node_less(node_number(value, DBL_MAX), node_unary(OP_ABS, value));
    Node *overflow = site_fault(&walk, node_select(node_is_nan(value), complete, infinite),
                                "the result is too large", "scale the value down first");
    fault_raise(lowering, node_either(result.fault, overflow));
    return value;
}
