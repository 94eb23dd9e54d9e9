/* The columns that a model wants are found in a file whose form may differ from the training
 * file's. */
#ifndef NETC_CSV_MATCH_H
#define NETC_CSV_MATCH_H

#include "data/csv/layout.h"
#include "data/table/schema.h"

/* A file in which a schema's columns have been found. */
typedef struct {
    TextWindow *window;
    FileLayout layout;
    const size_t *positions; /* of each field */
    const TableOptions *trained, *stated;
    TableOptions merged;
} MatchedFile;

/* `stated` is what the user says of this file, or NULL.  `repeatable` is as in `input_open`. */
bool match_open(Arena *arena, const char *path, bool repeatable, const Schema *schema,
                const TableOptions *stated, MatchedFile *file, Diagnostics *diags);

#endif
