/* Chooses the channels of a series that a device has room for, by recursive feature elimination. */
#ifndef NETC_SEARCH_ELIMINATION_H
#define NETC_SEARCH_ELIMINATION_H

#include "pipeline/search/state.h"

/* All the statistics, of as many channels as fit.  The teacher can't rank those: it leans on
 * spectra and filters, and on each of two channels that are alike.  So a student of the statistics
 * is trained, loses the channels that it misses least, and is trained again. */
Architecture eliminate_channels(SearchState *it, Features all, double scale);

#endif
