/* The epochs fall into `cycles` + 1 equal periods.  The penalty is off for the first quarter of
 * each cycle, and for all of the last period, in which the network recovers. */
#include "language/stages/entropy.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "language/stages/bounds.h"
#include "language/stages/stage.h"

static const double nearly_nothing = 1e-12;
static const double relaxed_share_of_cycle = 0.25;

/* With no cycles there is no last period to take the best epoch from, so the last fifth serves. */
static const double settling_share_without_cycles = 0.8;

Node *entropy_of(Node *activations)
{
    Node *shares = node_div(activations, node_plus(node_sum(activations, 0), nearly_nothing));
    Node *surprise = node_unary(OP_LOG, node_plus(shares, nearly_nothing));
    return node_unary(OP_NEG, node_sum(node_mul(shares, surprise), 0));
}

/* 1 if the middle of the epoch falls where the penalty is on, else 0. */
static Node *is_on(const Lowering *lowering, double cycles)
{
    Node *periods = node_times(node_plus(lowering->pass.epoch, 0.5),
                               (cycles + 1) / fmax(1, lowering->epoch_count));
    Node *within = node_sub(periods, node_unary(OP_FLOOR, periods));
    return node_mul(node_less(periods, node_number(periods, cycles)),
                    node_less(node_number(periods, relaxed_share_of_cycle), within));
}

static void entropy(Lowering *lowering, const Call *call, Signal *signal)
{
    double weight = call_number(call, "weight");
    double cycles = call_number(call, "cycles");
    if (weight == 0)
        return;
    if (lowering->network.inventory)
        lowering->network.inventory->settling_share =
            fmax(lowering->network.inventory->settling_share,
                 cycles > 0 ? cycles / (cycles + 1) : settling_share_without_cycles);
    if (!lowering->pass.training)
        return;
    Node *penalty = node_times(entropy_of(signal->node), weight);
    if (cycles > 0)
        penalty = node_mul(penalty, is_on(lowering, cycles));
    lowering->network.penalty = node_accumulate(lowering->network.penalty, penalty);
}

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    Pipeline passed; /* the layers so far, less those that keep every unit's sign */
    int steps;
} LayerWalk;

static bool check_place(const LayerWalk *walk, const Call *call)
{
    Bounds bounds = bounds_after(walk->arena, &walk->passed);
    if (bounds.least >= 0)
        return true;
    Diag *diag =
        diag_error(walk->diags, call->span, "`entropy` needs activations that are never negative");
    if (bounds.span.source)
        diag_note(diag, bounds.span, "this one can be");
    diag_help(diag, "put it straight after `sigmoid`, `relu` or `softplus`");
    return false;
}

static bool check_layers(LayerWalk *walk, const Pipeline *layers)
{
    for (size_t i = 0; i < layers->count; i++) {
        const Call *call = layers->items[i];
        if (++walk->steps > MAX_LAYERS ||
            (stage_of(call)->layer == entropy && !check_place(walk, call)))
            return false;
        /* A second round shows what the start of a repeated pipeline gets from its end. */
        bool repeats = call_has(call, TRAIT_REPEATS);
        int rounds = repeats ? (int)fmin(call_number(call, "n"), 2) : 1;
        Pipeline inner = call_layers(call);
        for (int round = 0; round < rounds; round++)
            if (!check_layers(walk, &inner))
                return false;
        if (!call_has(call, TRAIT_REPEATS | TRAIT_KEEPS_SIGN))
            LIST_PUSH(walk->arena, walk->passed, call);
    }
    return true;
}

void entropy_check_places(Arena *arena, const Pipeline *network, Diagnostics *diags)
{
    check_layers(&(LayerWalk){arena, .diags = diags}, network);
}

static const Stage stages[] = {
    {
        {"entropy",
         "Penalises activity that is spread over many units, so that `netc prune` can remove some. "
         " The activations before it must never be negative.",
         .params = {{"weight", ACCEPTS_NON_NEGATIVE, .fallback = "0.15"},
                    {"cycles", ACCEPTS_WHOLE, .fallback = "4"}}},
        IN_NETWORK,
        TRAIT_PER_UNIT | TRAIT_KEEPS_SIGN,
        .regularizes = is_switched_on,
        .layer = entropy,
    },
};

const Choices entropy_stages = CHOICES(stages);
