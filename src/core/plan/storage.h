/* Gives nodes their buffers, as kernels ask for them. */
#ifndef NETC_PLAN_STORAGE_H
#define NETC_PLAN_STORAGE_H

#include "core/plan/fusion.h"
#include "core/plan/planner.h"

/* Where a node's elements are.  An axis of extent 1 has stride 0, which broadcasts it. */
typedef struct {
    int buffer;
    size_t offset;
    size_t stride[2];
} Placement;

typedef struct {
    int buffer;  /* NO_BUFFER until it is asked for */
    int flipped; /* the same, contiguous along the other axis */
} NodeBuffers;

typedef LIST(Node *) NodeList;

typedef struct {
    Graph *graph;
    const Fusion *fusion;
    PlanOptions options;
    LIST(PlanBuffer) buffers;
    NodeBuffers *of_node;
    NodeList *of_group; /* the nodes that each group must store */
    NodeList sources;   /* the inputs and tensors in use */
} Storage;

enum { ANY_AXIS = -1 };

Storage storage_new(Graph *graph, const Fusion *fusion, PlanOptions options);

/* A node's extent, with ROWS at its largest. */
int storage_extent(const Storage *storage, const Node *node, int axis);

/* The node in memory, contiguous along `axis`.  Asking obliges its group to store it, and perhaps
 * to make a transposed copy. */
Placement storage_place(Storage *storage, Node *node, int axis);

Placement storage_buffer_place(const Storage *storage, int buffer);

#endif
