/* Prints a graph, for people and for golden tests. */
#ifndef NETC_GRAPH_LISTING_H
#define NETC_GRAPH_LISTING_H

#include "core/graph/graph.h"

/* Each output and assignment, after a line for each node that it is the first to need. */
const char *graph_listing(Arena *arena, Graph *graph);

#endif
