/* Differentiation: adds to a graph the nodes that compute its gradients. */
#ifndef NETC_GRAPH_GRADIENT_H
#define NETC_GRAPH_GRADIENT_H

#include "core/graph/graph.h"

/* The gradients of the sum of all the elements of `loss * seed`, with `seed` held constant, with
 * respect to each of `count` nodes.  Each has its node's shape. */
Node **graph_gradients(Node *loss, Node *seed, Node *const *variables, size_t count);

#endif
