/* The columns that a model wants are found in a file whose form may differ from the training
 * file's. */
#ifndef NETC_CSV_MATCH_H
#define NETC_CSV_MATCH_H

#include "data/csv/layout.h"
#include "data/table/schema.h"

typedef struct {
    FileLayout layout;
    size_t *positions; /* of each wanted column, or NAME_NOT_FOUND */
    size_t absent;     /* how many of those the file lacks */
    bool wrong_width;  /* for a file with no header */
} ColumnMatch;

/* `stated` is what the user says of this file; `merged` adds what was said of the training file. */
bool match_columns(Arena *arena, const TextWindow *window, const Schema *schema,
                   const TableOptions *stated, const TableOptions *merged, ColumnMatch *match,
                   Diagnostics *diags);

#endif
