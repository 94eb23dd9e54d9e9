/* A row that adds up the rows above it is refused: it would outweigh them all in training. */
#ifndef NETC_GATHER_TOTALS_H
#define NETC_GATHER_TOTALS_H

#include "data/gather/gathering.h"

/* Whether a cell says "Total", "North total", "Sum" or the like. */
bool is_total_label(CellText cell);

/* If the round in view ends a file of text, check its last row, labelled or not. */
bool check_last_row(const Gathering *gathering, Diagnostics *diags);

/* Check the first row that a category labels as a total, wherever it is. */
bool check_subtotals(const Table *table, Diagnostics *diags);

#endif
