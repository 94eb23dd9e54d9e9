/* Finding values in fitted, sorted tables, one table for each unit. */
#ifndef NETC_STAGES_SEARCH_H
#define NETC_STAGES_SEARCH_H

#include "language/stages/signal.h"

/* Tables of different lengths, laid end to end in `entries`. */
typedef struct {
    Node *entries;
    Node *starts, *lengths; /* units by 1 */
    int shortest, longest;
} Tables;

Tables tables_of(Node *entries, const int *lengths, int units);

/* The entry at `position` of each unit's table. */
Node *tables_entry(const Tables *tables, Node *position);

/* The position of the last entry that is at most `x`; 0 if there is none, or if `x` is NaN.
 * It is a binary search with no branches.  Needs: each table in rising order. */
Node *tables_search(const Tables *tables, Node *x);

#endif
