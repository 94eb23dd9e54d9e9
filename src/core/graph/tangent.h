/* The derivative of each scalar operation, in forward mode. */
#ifndef NETC_GRAPH_TANGENT_H
#define NETC_GRAPH_TANGENT_H

#include "core/graph/graph.h"

/* The tangent of `map`, given those of its arguments.  NULL stands for zero. */
Node *map_tangent(Node *map, Node *const tangents[3]);

#endif
