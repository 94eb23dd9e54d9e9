#include "language/stages/losses.h"

#include "core/graph/arithmetic.h"
#include "language/stages/formula.h"
#include "language/stages/stage.h"

#define LEAST_PROBABILITY 1e-7

typedef struct {
    Signature signature;
    Node *(*lower)(const Call *call, Node *predicted, Node *actual); /* NULL if its head does */
} RowLoss;

/* Logits whose largest is 0, so that `exp` cannot overflow. */
static Node *shifted(Node *logits)
{
    return node_sub(logits, node_detach(node_largest(logits, 0)));
}

static Node *cross_entropy(const Call *call, Node *predicted, Node *actual)
{
    double smoothing = call_number(call, "smoothing");
    actual = node_plus(node_times(actual, 1 - smoothing), smoothing / actual->extent[0]);
    Node *logits = shifted(predicted);
    Node *log_total = node_unary(OP_LOG, node_sum(node_unary(OP_EXP, logits), 0));
    return node_sub(log_total, node_sum(node_mul(actual, logits), 0));
}

static Node *sse(const Call *call, Node *predicted, Node *actual)
{
    (void)call;
    Node *error = node_sub(predicted, actual);
    return node_times(node_sum(node_mul(error, error), 0), 0.5);
}

static const RowLoss rows[] = {
    {{"cross_entropy",
      "Softmax, and the true class's negative log probability.  `smoothing` spreads that share of "
      "the target evenly over the classes.  It is the default for classes.",
      .params = {{"smoothing", ACCEPTS_SHARE, .fallback = "0"}}},
     cross_entropy},
    {{.name = "sse", .doc = "Half the sum of the squared errors."}, sse},
    {{.name = "deviance", .doc = "The loss of `poisson`, `gamma` and `tweedie`, and of no other."},
     NULL},
    {{.name = "pinball", .doc = "The loss of `quantiles`, and of no other."}, NULL},
};
const Choices whole_row_losses = CHOICES(rows);

Node *where_known(Node *known, Node *x)
{
    return known ? node_select(known, x, node_number(x, 0)) : x;
}

Node *pinball(Node *error, double level)
{
    return node_select(node_less(error, node_number(error, 0)), node_times(error, level - 1),
                       node_times(error, level));
}

Node *loss_mean(const Call *loss, Node *each)
{
    return node_times(node_sum(each, 0), call_number(loss, "weight") / each->extent[0]);
}

Node *loss_lower(Lowering *lowering, const Call *loss, Node *predicted, Node *actual, Node *known)
{
    const Value *f = call_argument(loss, "f");
    double weight = call_number(loss, "weight");
    predicted = where_known(known, predicted);
    actual = where_known(known, actual);
    if (f->kind == VALUE_CHOICE) {
        const RowLoss *row = (const RowLoss *)f->choice->signature;
        Node *whole = row->lower(f->choice, predicted, actual);
        return node_times(where_known(known ? node_largest(known, 0) : NULL, whole), weight);
    }
    int width = predicted->extent[0];
    Node *each =
        where_known(known, formula_lower(lowering, f->formula, (Node *[]){predicted, actual}, 2));
    return loss_mean(loss, node_broadcast(each, predicted->type, width, ROWS));
}

const char *loss_of_one_head(const Call *loss)
{
    const Call *choice = call_argument(loss, "f")->choice;
    return choice && !((const RowLoss *)choice->signature)->lower ? choice->signature->name : NULL;
}

bool loss_has_softmax(const Call *loss)
{
    const Value *f = call_argument(loss, "f");
    return f->kind == VALUE_CHOICE && call_is(f->choice, "cross_entropy");
}

const char *loss_function_name(const Call *loss)
{
    const Value *f = call_argument(loss, "f");
    return f->kind == VALUE_FORMULA ? f->formula->function->name : NULL;
}

static double loss_at(Graph *graph, const Formula *formula, double predicted, double actual)
{
    Node *inputs[] = {graph_number(graph, predicted), graph_number(graph, actual)};
    return formula_lower(&(Lowering){.graph = graph}, formula, inputs, 2)->number;
}

bool loss_aims_at_actual(Arena *arena, const Call *loss)
{
    const double actual = 2, step = 0.5;
    const Formula *formula = call_argument(loss, "f")->formula;
    if (!formula)
        return true;
    Graph *graph = graph_new(arena);
    double least = loss_at(graph, formula, actual, actual);
    return !(loss_at(graph, formula, actual - step, actual) < least) &&
           !(loss_at(graph, formula, actual + step, actual) < least);
}

Node *loss_probabilities(const Call *loss, Node *predicted)
{
    Node *odds = loss_has_softmax(loss)
                     ? node_unary(OP_EXP, shifted(predicted))
                     : node_min(node_max(predicted, node_number(predicted, LEAST_PROBABILITY)),
                                node_number(predicted, 1));
    return node_div(odds, node_sum(odds, 0));
}

static const Stage stages[] = {
    {
        {"loss",
         "The loss function of this line, and its `weight` among the lines.  It comes last.  A "
         "`fn(predicted, actual)` is averaged over the line's units.",
         .params = {{"f", ACCEPTS_LOSS, .choices = &whole_row_losses},
                    {"weight", ACCEPTS_POSITIVE, .fallback = "1"}}},
        IN_OUTPUTS,
        TRAIT_LOSS,
        .takes = KIND_NUMBER | KIND_SLOT,
        .gaps = GAPS_PASSED,
    },
};

const Choices loss_stages = CHOICES(stages);
