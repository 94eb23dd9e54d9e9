/* Writes a graph as a static function, with an array for each of its ports:
 *
 *     static void NAME(const T *input, ..., T *output, ..., STATE *state, PREFIX_scratch *scratch);
 *
 * The arrays must not overlap, and only a graph with a state has that parameter.  Each kernel of
 * the graph's plan is a step.  Steps that are alike share a function, and one that comes to a
 * single statement stands in the place of its call. */
#ifndef NETC_C_STEPS_H
#define NETC_C_STEPS_H

#include "tools/export/c/code.h"

typedef struct {
    const char *name;
    bool is_integer; /* an output of flags or indices, which is a `short`; else it has its type */
    bool is_check;   /* an output after which the steps that serve only such outputs are named */
    const char *const *unit_names; /* of the first input, for comments; may be NULL */
} CPort;

/* A struct of the caller's, with an array for each of the tensors. */
typedef struct {
    const char *type, *name;
    StateTensors tensors;
    const char *const *members;
} CState;

typedef struct {
    const char *name;    /* which is changed if it is taken */
    const char *purpose; /* a sentence, for its comment */
    Graph *graph;        /* specialised for one row */
    const CPort *inputs, *outputs;
    CState state;
    bool needs_no_scratch; /* so it has no such parameter */
} CGraph;

/* Returns the function's name. */
const char *c_add_graph(CCode *code, const CGraph *graph);

#endif
