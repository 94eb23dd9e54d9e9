#include "language/stages/direction.h"

#include "language/stages/formula.h"
#include "language/stages/stage.h"

/* What a value may do as the input grows.  Each is a bit. */
enum { MAY_RISE = 1, MAY_FALL = 2, MAY_DO_BOTH = MAY_RISE | MAY_FALL };

static unsigned reversed(unsigned moves)
{
    return (moves & MAY_RISE ? MAY_FALL : 0) | (moves & MAY_FALL ? MAY_RISE : 0);
}

static unsigned scaled(unsigned moves, const Node *factor)
{
    return factor->kind != NODE_NUMBER ? MAY_DO_BOTH : factor->number < 0 ? reversed(moves) : moves;
}

/* Whether it chooses between the two values that it compares, as `min`, `max` and `relu` do. */
static bool picks_an_extreme(const Node *select)
{
    Node *const *args = select->args, *const *compared = args[0]->args;
    return (node_is_map(args[0], OP_LESS) || node_is_map(args[0], OP_AT_MOST)) &&
           ((compared[0] == args[1] && compared[1] == args[2]) ||
            (compared[0] == args[2] && compared[1] == args[1]));
}

static unsigned moves_of_map(const Node *node, const unsigned *known)
{
    Node *const *args = node->args;
    unsigned a = known[args[0]->id], b = node->arg_count > 1 ? known[args[1]->id] : 0;
    switch (node->op) {
    case OP_ADD:
        return a | b;
    case OP_SUB:
        return a | reversed(b);
    case OP_NEG:
        return reversed(a);
    case OP_MUL:
        return a ? scaled(a, args[1]) : scaled(b, args[0]);
    case OP_DIV:
        return scaled(a, args[1]);
    case OP_SELECT:
        return picks_an_extreme(node) ? b | known[args[2]->id] : MAY_DO_BOTH;
    case OP_SQRT:
    case OP_FLOOR:
    case OP_EXP:
    case OP_EXPM1:
    case OP_LOG:
    case OP_LOG1P:
    case OP_SIGMOID:
    case OP_TANH:
    case OP_ATAN:
    case OP_ERF:
        return a;
    default:
        return MAY_DO_BOTH;
    }
}

static bool may_fall(Arena *arena, const Formula *formula, bool inverted)
{
    if (formula->learns)
        return true;
    Graph *graph = graph_new(arena);
    Node *input = graph_input(graph, TYPE_F64, 1, ORDER_BY_UNIT);
    const Node *result = inverted ? formula_invert(formula, input)
                                  : formula_lower(&(Lowering){.graph = graph}, formula, &input, 1);
    unsigned *moves = ARENA_ARRAY(arena, unsigned, graph->nodes.count);
    moves[input->id] = MAY_RISE;
    for (size_t i = 0; i < graph->nodes.count; i++)
        if (graph->nodes.items[i]->kind == NODE_MAP)
            moves[i] = moves_of_map(graph->nodes.items[i], moves);
    return !result || moves[result->id] & MAY_FALL;
}

const Call *first_that_may_fall(Arena *arena, const Pipeline *stages, bool inverted)
{
    for (size_t i = 0; i < stages->count; i++)
        if (call_has(stages->items[i], TRAIT_FUNCTION) &&
            may_fall(arena, stages->items[i]->arguments[0].formula, inverted))
            return stages->items[i];
    return NULL;
}
