/* Rows that take some of their cells from other rows. */
#ifndef NETC_EXPLAIN_SWAP_H
#define NETC_EXPLAIN_SWAP_H

#include "pipeline/model/row_graph.h"

/* Some of a model's input fields, by position. */
typedef RowSet FieldSet;

/* The cells that one row takes from a row of the donors. */
typedef struct {
    uint32_t donor;
    FieldSet fields;
} Swap;

typedef struct {
    const Batch *batch;
    RowSet rows;
    const Batch *donors;
    const Swap *swaps; /* for each of the rows */
} Mixture;

#endif
