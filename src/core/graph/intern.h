/* Adds nodes as they stand, with no checks and no simplification.  Only this folder uses it. */
#ifndef NETC_GRAPH_INTERN_H
#define NETC_GRAPH_INTERN_H

#include "core/graph/graph.h"

/* The graph's node that equals `node`, which is copied in if there is none. */
Node *graph_intern(Graph *graph, Node node);

#endif
