/* A row that adds up the rows above it is refused: it would outweigh them all in training. */
#ifndef NETC_CSV_TOTALS_H
#define NETC_CSV_TOTALS_H

#include "data/csv/gather.h"

/* Check the last row, labelled or not, after the last round. */
bool check_last_row(const Gathering *gathering, Diagnostics *diags);

/* Check the first row that a category labels as a total, wherever it is. */
bool check_subtotals(const Table *table, Diagnostics *diags);

#endif
