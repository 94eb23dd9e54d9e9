/* Checks what every pass may assume of a graph.  The tests set NETC_VERIFY to have it done. */
#ifndef NETC_GRAPH_VERIFY_H
#define NETC_GRAPH_VERIFY_H

#include "core/graph/graph.h"

/* The first invariant that the graph breaks, or NULL. */
const char *graph_fault(Arena *arena, const Graph *graph);

/* If the environment has NETC_VERIFY, a fault aborts like an assertion, naming the last `pass`. */
void graph_verify(const Graph *graph, const char *pass);

/* For the plan's verifier too: whether to verify, and the abort unless `fault` is NULL. */
bool verifying(void);
void abort_on_fault(const char *fault, const char *pass);

#endif
