/* The graphs with which generated C goes on learning. */
#ifndef NETC_DEVICE_LEARNING_H
#define NETC_DEVICE_LEARNING_H

#include "core/graph/state.h"
#include "language/stages/learn_scope.h"
#include "pipeline/model/model.h"

typedef struct Learning {
    StateTensors state;      /* the weights that are learnt, and the optimiser's sums */
    const Graph *start;      /* assigns the state as training left it */
    const Graph *prediction; /* like the exported graph, but it reads the state */
    /* From the inputs, each target's actual value and the rate, to whether the row is invalid.  If
     * it is not, this assigns the state. */
    Graph *step;
    double rate;
    bool is_whole; /* every layer learns */
} Learning;

static inline LearnScope stated_learn_scope(const Model *model)
{
    return settings_learn_scope(model_settings(model));
}

/* False, with an error that names the obstacle. */
bool model_can_learn(const Model *model, Diagnostics *diags);

/* NULL after an error.  Needs: a model that can learn, and a scope other than LEARN_NOTHING. */
Learning *learning_of(Arena *arena, const Model *model, LearnScope scope, Diagnostics *diags);

/* Of its state. */
size_t learnt_bytes(const Learning *learning);

#endif
