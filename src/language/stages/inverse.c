/* Inverts a formula, by undoing each operation on the way down to its input. */
#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/formula.h"

/* A formula with its functions inlined: a constant, or the steps from the unknown up to here. */
typedef struct StageChain {
    enum { CHAIN_CONSTANT, CHAIN_UNKNOWN, CHAIN_STEP, CHAIN_TANGLED } kind;
    double constant; /* the value, or a step's other operand */
    Op op;
    bool constant_first;
    const struct StageChain *inner;
} StageChain;

static StageChain fold(Graph *graph, const Formula *call, const StageChain *operands)
{
    int count = call->function->param_count;
    Formula numbers[3];
    const Formula *arguments[3];
    for (int i = 0; i < count; i++) {
        numbers[i] = (Formula){FORMULA_NUMBER, .number = operands[i].constant};
        arguments[i] = &numbers[i];
    }
    Formula constant = {FORMULA_CALL, .function = call->function, .arguments = arguments};
    Lowering lowering = {.graph = graph};
    return (StageChain){CHAIN_CONSTANT,
                        .constant = formula_lower(&lowering, &constant, NULL, 0)->number};
}

static StageChain trace(Graph *graph, const Formula *formula, const StageChain *inputs)
{
    if (formula->kind == FORMULA_INPUT)
        return inputs[formula->index];
    if (formula->kind != FORMULA_CALL)
        return (StageChain){CHAIN_CONSTANT, .constant = formula->number};

    const Function *function = formula->function;
    StageChain *operands = ARENA_ARRAY(graph->arena, StageChain, function->param_count);
    int unknowns = 0;
    int at = 0;
    for (int i = 0; i < function->param_count; i++) {
        operands[i] = trace(graph, formula->arguments[i], inputs);
        if (operands[i].kind != CHAIN_CONSTANT) {
            unknowns++;
            at = i;
        }
    }
    if (function->body)
        return trace(graph, function->body, operands);
    if (unknowns == 0)
        return fold(graph, formula, operands);
    if (unknowns > 1 || (function->rule != RULE_PLAIN && function->rule != RULE_POWER))
        return (StageChain){.kind = CHAIN_TANGLED};
    double other = function->param_count == 2 ? operands[1 - at].constant : 0;
    return (StageChain){CHAIN_STEP, other, function->op, at == 1, &operands[at]};
}

static Node *raised(Node *x, double exponent)
{
    return node_map(OP_POW, x, node_number(x, exponent), NULL);
}

/* A root is never negative, so a prediction below 0 is nearest to the root of 0. */
static Node *undo_power(Node *y, double exponent)
{
    Node *zero = node_number(y, 0);
    if (exponent != floor(exponent))
        return raised(node_max(y, zero), 1 / exponent);
    if (fmod(exponent, 2) == 0)
        return NULL;
    Node *size = raised(node_unary(OP_ABS, y), 1 / exponent);
    return node_select(node_less(y, zero), node_unary(OP_NEG, size), size);
}

static Node *logit(Node *p)
{
    return node_sub(node_unary(OP_LOG, p), node_unary(OP_LOG1P, node_unary(OP_NEG, p)));
}

static Node *undo(const StageChain *step, Node *y)
{
    double constant = step->constant;
    Node *other = node_number(y, constant);
    switch (step->op) {
    case OP_ADD:
        return node_sub(y, other);
    case OP_SUB:
        return step->constant_first ? node_sub(other, y) : node_add(y, other);
    case OP_MUL:
        return constant == 0 ? NULL : node_div(y, other);
    case OP_DIV:
        if (constant == 0)
            return NULL;
        return step->constant_first ? node_div(other, y) : node_mul(y, other);
    case OP_POW:
        if (!step->constant_first)
            return undo_power(y, constant);
        if (constant <= 0 || constant == 1)
            return NULL;
        return node_times(node_unary(OP_LOG, y), 1 / log(constant));
    case OP_NEG:
        return node_unary(OP_NEG, y);
    case OP_SQRT:
        return undo_power(y, 0.5);
    case OP_EXP:
        return node_unary(OP_LOG, y);
    case OP_EXPM1:
        return node_unary(OP_LOG1P, y);
    case OP_LOG:
        return node_unary(OP_EXP, y);
    case OP_LOG1P:
        return node_unary(OP_EXPM1, y);
    case OP_SIGMOID:
        return logit(y);
    case OP_TANH:
        return node_times(logit(node_times(node_plus(y, 1), 0.5)), 0.5);
    case OP_ATAN:
        return node_div(node_unary(OP_SIN, y), node_unary(OP_COS, y));
    default:
        return NULL;
    }
}

Node *formula_invert(const Formula *formula, Node *result)
{
    StageChain unknown = {.kind = CHAIN_UNKNOWN};
    StageChain whole = trace(result->graph, formula, &unknown);
    const StageChain *chain = &whole;
    for (; result && chain->kind == CHAIN_STEP; chain = chain->inner)
        result = undo(chain, result);
    return chain->kind == CHAIN_UNKNOWN ? result : NULL;
}
