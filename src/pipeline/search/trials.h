/* Chooses an architecture by hill climbing: first some guesses, then a step at a time from the
 * best. */
#ifndef NETC_SEARCH_TRIALS_H
#define NETC_SEARCH_TRIALS_H

#include "pipeline/search/sizing.h"

/* Make it the smallest student.  False, with an error, if even that does not fit. */
bool check_smallest(const SearchState *it, Architecture *shape);

/* Leaves its choice in `it->best`.  False after an error. */
bool choose_architecture(SearchState *it);

#endif
