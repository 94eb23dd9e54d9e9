/* The optimisers: updates as graphs, and the few numbers in them that change from step to step. */
#ifndef NETC_TRAIN_OPTIMIZER_H
#define NETC_TRAIN_OPTIMIZER_H

#include "core/train/train.h"

typedef struct {
    const TrainSettings *settings;
    Tensor *scalars;
    double moment_weights[2]; /* the total weight of the gradients in each of Adam's sums */
} OptimizerState;

OptimizerState optimizer_new(Arena *arena, const TrainSettings *settings);

/* Adds to the gradients' graph the assignments that make one step. */
void optimizer_lower(const OptimizerState *state, const Objective *objective, Node **gradients);

/* Call before each step.  `step` and `epoch` count from 0. */
void optimizer_advance(OptimizerState *state, size_t step, size_t step_count, int epoch);

#endif
