/* Lowers a model's integer programs into row graphs: the one that gives its answers, and those that
 * give the signals of its rings. */
#ifndef NETC_MODEL_INTEGER_ROWS_H
#define NETC_MODEL_INTEGER_ROWS_H

#include "core/integer/program.h"
#include "pipeline/model/row_graph.h"

/* From here on, the graph has its columns as the device gets them, and recalls as that does.
 * Needs: a model with `integer`, and a graph of all its inputs. */
void row_graph_use_integers(RowGraph *rows);

/* The program's outputs, in their own units.  Its first flag is a fault.
 * Needs: the lowering of all the stages that it stands for, since those ask for its inputs. */
Node *row_graph_integer_results(RowGraph *rows, const IntegerProgram *program);

/* The tap whose results that input of the graph is, or NULL. */
const Tap *row_graph_tap_at(const RowGraph *rows, const Node *input);

#endif
