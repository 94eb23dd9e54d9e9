/* Prints a graph, for people and for golden tests. */
#ifndef NETC_GRAPH_LISTING_H
#define NETC_GRAPH_LISTING_H

#include "core/graph/graph.h"

/* A line for each node that is in use, and then the outputs and the assignments. */
const char *graph_listing(Arena *arena, const Graph *graph);

#endif
