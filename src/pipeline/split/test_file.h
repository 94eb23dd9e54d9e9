/* Tells how the rows of a test file stand to a table's, so that validation rows can do likewise. */
#ifndef NETC_SPLIT_TEST_FILE_H
#define NETC_SPLIT_TEST_FILE_H

#include "pipeline/split/dataset.h"

typedef struct {
    Arena *arena;
    const Strings *paths; /* NULL if there is none, or if it can't be read twice */
    const TableOptions *options;
    const BoundProgram *own; /* as `bind_own_lines` gives it */
    const Dataset *data;
} TestFile;

/* Each gives a share of the file's rows, or NaN if it has none with those columns. */

/* Those that lie after all of the table's times, and those that lie among them. */
typedef struct {
    double later, among;
} TimeShares;

TimeShares test_times(const TestFile *file, size_t clock, ColumnList parts);

/* The same within each row's own series.  Rows of new series count as neither; nor do those whose
 * series and time the table has, as when each file numbers its series from 1. */
TimeShares test_series_times(const TestFile *file, size_t key, size_t clock);

/* Those that agree with some row of the table in all of these columns. */
double test_repeats(const TestFile *file, const Schema *columns);

/* Those whose key the table has. */
double test_known_keys(const TestFile *file, size_t key);

#endif
