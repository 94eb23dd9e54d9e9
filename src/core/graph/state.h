/* The tensors of an exported graph that change between runs, such as weights that go on learning.
 * All its other tensors are constants. */
#ifndef NETC_GRAPH_STATE_H
#define NETC_GRAPH_STATE_H

#include "core/graph/graph.h"

typedef LIST(const Tensor *) StateTensors;

static inline bool node_is_state(const Node *node, StateTensors state)
{
    for (size_t i = 0; node->kind == NODE_TENSOR && i < state.count; i++)
        if (state.items[i] == node->tensor)
            return true;
    return false;
}

/* A plan has a copy of each tensor, but with the very same name.  Returns the place in the state of
 * the one that this is a copy of, or else the count. */
static inline size_t state_place(StateTensors state, const Tensor *copy)
{
    size_t place = 0;
    while (place < state.count && state.items[place]->name != copy->name)
        place++;
    return place;
}

#endif
