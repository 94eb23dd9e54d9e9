/* Decides which kernel computes each node. */
#ifndef NETC_PLAN_FUSION_H
#define NETC_PLAN_FUSION_H

#include "core/graph/graph.h"

/* What will be one kernel. */
typedef struct {
    Node *first;  /* the sum or the map that it was started for, or a part of `concat` */
    Node *concat; /* if it only writes `first` into a concatenation */
    int start;    /* the unit where it does so */
    int inner;    /* the axis of its nodes that vectors run along */
} FusionGroup;

enum { NO_GROUP = -1 };

typedef struct {
    LIST(FusionGroup) groups; /* in an order in which they can run */
    /* For each node: */
    int *home;    /* its group; a map with none is computed wherever it is needed */
    bool *stored; /* something needs it in memory, wherever the kernels are cut */
} Fusion;

/* `row_inner` is the axis along which vectors run in values that have rows. */
Fusion fuse(Graph *graph, int row_inner);

#endif
