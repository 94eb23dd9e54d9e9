/* The optimisers: updates as graphs, and the few numbers in them that change from step to step. */
#ifndef NETC_TRAIN_OPTIMIZER_H
#define NETC_TRAIN_OPTIMIZER_H

#include "core/train/train.h"

typedef struct {
    const TrainSettings *settings;
    Tensor *scalars;
    double moment_weights[2]; /* the total weight of the gradients in each of Adam's sums */
    Node *computed;           /* the scalars, if the graph works them out itself */
} OptimizerState;

OptimizerState optimizer_new(Arena *arena, const TrainSettings *settings);

/* For a graph that runs with no host to advance it.  `rate` is 1 by 1, and takes the place of the
 * schedule.  No average is kept. */
OptimizerState optimizer_in_graph(const TrainSettings *settings, Node *rate);

/* Adds to the gradients' graph the assignments that make one step. */
void optimizer_lower(const OptimizerState *state, const Objective *objective, Node **gradients);

/* Call before each step.  `step` and `epoch` count from 0. */
void optimizer_advance(OptimizerState *state, size_t step, size_t step_count, int epoch);

#endif
