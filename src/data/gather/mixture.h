/* Finds a column that is a category only because its files write it in different ways. */
#ifndef NETC_GATHER_MIXTURE_H
#define NETC_GATHER_MIXTURE_H

#include "data/gather/verdict.h"

/* `true` or `false`, in any case. */
bool spells_truth_value(CellText text);

/* The fault of a column of codes, if one file has only numbers, dates, times of day or truth values
 * in it, and another only a different one of those; else NULL. */
ColumnProblem *mixture_problem(const ColumnSite *site, const Gatherer *gatherer,
                               const Markers *markers, const Table *table);

#endif
