/* Several files as one feed, with their columns matched by name. */
#ifndef NETC_FILES_CHAIN_H
#define NETC_FILES_CHAIN_H

#include "data/files/file_feed.h"
#include "data/files/listing.h"

/* NULL after an error.  Only the first file is opened here, and each other when its rows are due;
 * but the types of columns that a result copies are settled first, over all the files. */
Feed *chain_feed(Arena *arena, const FileListing *listing, const FeedRequest *request,
                 Diagnostics *diags);

#endif
