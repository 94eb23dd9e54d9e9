/* A Parquet file as a feed.  Only the wanted columns are decoded, a batch at a time. */
#ifndef NETC_PARQUET_FEED_H
#define NETC_PARQUET_FEED_H

#include "data/gather/feed.h"

/* Whether it is a regular file that is Parquet by its name or its first bytes, or standard input
 * from such a file. */
bool is_parquet(const char *path);

/* NULL after an error.  `is_whole` says that its rows are for a Table, which can have only so many.
 */
Feed *parquet_feed(Arena *arena, const char *path, bool is_whole, int threads, Diagnostics *diags);

#endif
