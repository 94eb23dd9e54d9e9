/* The rows that a program can learn from, and the rule by which some of them are held out. */
#ifndef NETC_SPLIT_DATASET_H
#define NETC_SPLIT_DATASET_H

#include "pipeline/bind/bind.h"

typedef struct {
    SplitKind kind; /* never `auto` */
    /* The columns of `by`; or the one that names the series or the key; or in a split by `time`,
     * ever finer parts of the clock, such as a year's month and day. */
    ColumnList groups;
    size_t clock;        /* the column that gives a row's time, in a split that sorts by one */
    bool ignores_groups; /* the rows to predict will have new ones, so the recipe leaves them out */
    const char *reason;  /* a clause for the summary */
} SplitRule;

typedef struct {
    const Table *table;
    RowSet rows; /* those that have their targets, and in a series are a stride apart: by `times`,
                    or else in the table's order */
    SplitRule rule;
    Span rule_span;
    int stratum_count;
    int reach; /* rows of a series that are no more steps apart share some of a window or a horizon
                */
    size_t least_validation; /* the rows that a split in time validates on, if it can spare them */
    size_t group_count, tested_groups; /* series or keys that netc found; those new in the test */

    /* Each of these is NULL, or has an item for each row of the table. */
    const uint32_t *strata;    /* its class, in the first output that has any */
    const double *times;       /* of a split that sorts by a clock */
    const uint32_t *originals; /* the first row of which it is a copy, or else itself */
} Dataset;

/* Its rule is the program's, with `auto` taken for `random`; see choose.h.  It notes how many rows
 * lack their targets.  If all do, it is an error. */
Dataset *dataset_new(Arena *arena, const BoundProgram *bound, const Table *table,
                     Diagnostics *diags);

/* Needs: rows that are still in the table's order, or in that of its timeline. */
void dataset_set_rule(Arena *arena, Dataset *data, SplitRule rule);

/* A number that sorts by `time`, and then by a `value` of that part of it. */
double time_with_part(double time, const Field *part, double value);

/* For each row of the table, a number that sorts by the clock and then by its parts. */
double *clock_times(Arena *arena, const Table *table, size_t clock, ColumnList parts);

/* Whether held-out rows come after those that are learnt from. */
static inline bool splits_in_time(const SplitRule *rule)
{
    return rule->kind == SPLIT_ORDERED || rule->kind == SPLIT_TIME || rule->kind == SPLIT_ENDS;
}

/* Classes of one row share the last stratum. */
static inline uint32_t stratum_of(const Dataset *data, uint32_t row)
{
    return data->strata ? data->strata[row] : 0;
}

#endif
