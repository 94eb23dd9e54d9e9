/* Writes an integer program with the graph's primitives, so that the interpreter defines its answer
 * too.  Every value on the way is a whole number below 2^53, which float64 holds exactly. */
#ifndef NETC_INTEGER_LOWER_H
#define NETC_INTEGER_LOWER_H

#include "core/graph/graph.h"
#include "core/integer/program.h"

typedef struct {
    Node *outputs; /* float64, a unit for each */
    Node **flags;  /* each is 1 by ROWS, or NULL if nothing raises it */
} IntegerResults;

/* `inputs` are whole numbers, as from `integer_encode`, and so are the outputs. */
IntegerResults integer_lower(const IntegerProgram *program, Node *inputs);

/* Float64 values as their ports hold them: rounded, saturated, and with INTEGER_MISSING for NaN. */
Node *integer_encode(IntegerPorts ports, Node *values);
Node *integer_decode(IntegerPorts ports, Node *wholes);

#endif
