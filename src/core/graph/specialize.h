/* Copies a graph whose tensors will not change again, folding its constants and perhaps lowering
 * its precision. */
#ifndef NETC_GRAPH_SPECIALIZE_H
#define NETC_GRAPH_SPECIALIZE_H

#include "core/graph/state.h"

typedef struct {
    bool single; /* compute in float32 throughout */
    bool int8;   /* round float32 weights to whole numbers up to 127, with a scale for each unit */

    /* A float32 can't hold a date with its time of day.  With this, the whole days and the fraction
     * of that unit of the first input are each rounded by itself. */
    bool splits_date;
    int date;
} Precision;

/* The copy is for one row, and its ports have the precision too.
 * Needs: a graph that treats each row by itself, draws no random numbers and assigns nothing. */
Graph *specialize_for_one_row(const Graph *graph, Precision precision);

/* The same with two inputs at most.  The second has the units of all the live inputs after the
 * first.  Under `splits_date`, the first ends with two more units: the whole days and the fraction.
 */
Graph *specialize_for_one_step(const Graph *graph, Precision precision);

/* As `specialize_for_one_row`, for a graph that reads or assigns those tensors, which stay as they
 * are.  It may sum over the rows. */
Graph *specialize_with_state(const Graph *graph, Precision precision, StateTensors state);

/* The same arithmetic, but for any number of rows and with the ports as they were, so that an
 * engine can run it in the place of `graph`. */
Graph *specialize_for_trial(const Graph *graph, Precision precision);

#endif
