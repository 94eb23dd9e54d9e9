#include "core/graph/tangent.h"

#include <math.h>

#include "core/graph/arithmetic.h"

/* A branch with no slope stays at 0 even where the factor is infinite, as in sqrt(relu(x)). */
static Node *scaled(Node *tangent, Node *factor)
{
    if (!tangent)
        return NULL;
    if (node_is_map(tangent, OP_SELECT)) {
        Node **args = tangent->args;
        if (node_is_number(args[2], 0))
            return node_select(args[0], node_mul(args[1], factor), args[2]);
        if (node_is_number(args[1], 0))
            return node_select(args[0], args[1], node_mul(args[2], factor));
    }
    return node_mul(tangent, factor);
}

static Node *negated(Node *tangent)
{
    return tangent ? node_unary(OP_NEG, tangent) : NULL;
}

static Node *reciprocal(Node *x)
{
    return node_div(node_number(x, 1), x);
}

static Node *one_minus(Node *x)
{
    return node_sub(node_number(x, 1), x);
}

/* For if(x > 0, x, 0) the result tells the branch as well as x does, and it is already in memory
 * for the next layer. */
static Node *branch_taken(Node *select)
{
    Node *condition = select->args[0];
    Node *zero = node_number(select, 0);
    bool rectifier = node_is_map(condition, OP_LESS) && condition->args[0] == zero &&
                     condition->args[1] == select->args[1] && select->args[2] == zero;
    return rectifier ? node_less(zero, select) : condition;
}

static Node *select_tangent(Node *select, Node *yes, Node *no)
{
    Node *zero = node_number(select, 0);
    return yes || no ? node_select(branch_taken(select), yes ? yes : zero, no ? no : zero) : NULL;
}

static Node *power_tangent(Node *power, Node *base_tangent, Node *exponent_tangent)
{
    Node *base = power->args[0];
    Node *exponent = power->args[1];
    Node *lower = node_map(OP_POW, base, node_plus(exponent, -1), NULL);
    return node_accumulate(scaled(base_tangent, node_mul(exponent, lower)),
                           scaled(exponent_tangent, node_mul(power, node_unary(OP_LOG, base))));
}

Node *map_tangent(Node *map, Node *const tangents[3])
{
    Node *a = map->args[0];
    Node *da = tangents[0];
    Node *db = tangents[1];
    switch (map->op) {
    case OP_ADD:
        return node_accumulate(da, db);
    case OP_SUB:
        return node_accumulate(da, negated(db));
    case OP_MUL:
        if (a == map->args[1])
            return scaled(da, node_add(a, a));
        return node_accumulate(scaled(da, map->args[1]), scaled(db, a));
    case OP_DIV:
        return scaled(node_accumulate(da, negated(scaled(db, map))), reciprocal(map->args[1]));
    case OP_NEG:
        return negated(da);
    case OP_ABS:
        return scaled(da, node_sign(a));
    case OP_SQRT:
        return scaled(da, node_div(node_number(a, 0.5), map));
    case OP_SELECT:
        return select_tangent(map, tangents[1], tangents[2]);
    case OP_EXP:
        return scaled(da, map);
    case OP_EXPM1:
        return scaled(da, node_plus(map, 1));
    case OP_LOG:
        return scaled(da, reciprocal(a));
    case OP_LOG1P:
        return scaled(da, reciprocal(node_plus(a, 1)));
    case OP_POW:
        return power_tangent(map, da, db);
    case OP_SIGMOID:
        return scaled(da, node_mul(map, one_minus(map)));
    case OP_TANH:
        return scaled(da, one_minus(node_mul(map, map)));
    case OP_SIN:
        return scaled(da, node_unary(OP_COS, a));
    case OP_COS:
        return scaled(da, negated(node_unary(OP_SIN, a)));
    case OP_ATAN:
        return scaled(da, reciprocal(node_plus(node_mul(a, a), 1)));
    case OP_ERF:
        return scaled(da, node_times(node_unary(OP_EXP, negated(node_mul(a, a))), M_2_SQRTPI));
    case OP_FLOOR:
    case OP_LESS:
    case OP_AT_MOST:
    case OP_EQUAL:
    case OP_POWER_OF_TWO:
    case OP_EXPONENT:
        break;
    }
    return NULL;
}
