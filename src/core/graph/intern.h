/* For graph/ alone: adding a node as it stands, with no checks and no simplification. */
#ifndef NETC_GRAPH_INTERN_H
#define NETC_GRAPH_INTERN_H

#include "core/graph/graph.h"

/* The graph's node that equals `node`, which is copied in if there is none. */
Node *graph_intern(Graph *graph, Node node);

#endif
