/* Finds a table's columns, which are those of its first file, in another of its files. */
#ifndef NETC_FILES_ALIGNMENT_H
#define NETC_FILES_ALIGNMENT_H

#include "data/files/file_feed.h"
#include "data/files/partitions.h"

/* Where a column's cells are.  With neither, the file lacks it. */
typedef struct {
    size_t position;      /* in the file, or NAME_NOT_FOUND, and then perhaps: */
    const char *constant; /* the cell that all its rows have */
} ColumnHome;

/* The table's columns, with the folders' after the first file's own.  `table` gets its names. */
void table_columns(Arena *arena, const Feed *first, const Partitions *partitions, Feed *table);

/* A home for each of the table's columns, of which those that are in demand must have one.  NULL
 * after an error, which is also given for a column that only this file has, if that would matter.
 */
const ColumnHome *align_columns(Arena *arena, const Feed *table, const Feed *file,
                                const Partitions *partitions, const ColumnDemand *demands,
                                const FeedRequest *request, Diagnostics *diags);

#endif
