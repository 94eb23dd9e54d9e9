/* Opens one file with the feed for its format. */
#ifndef NETC_FILES_FILE_FEED_H
#define NETC_FILES_FILE_FEED_H

#include "data/gather/feed.h"

/* What a table's files are opened for. */
typedef struct {
    bool is_whole;               /* a Table, which takes every column and may read them again */
    const Schema *schema;        /* of the model that they go with, or NULL */
    const TableOptions *options; /* may be NULL if there is a schema */
} FeedRequest;

/* NULL after an error.  Freeing `arena` closes the file. */
Feed *file_feed(Arena *arena, const char *path, const FeedRequest *request, Diagnostics *diags);

#endif
