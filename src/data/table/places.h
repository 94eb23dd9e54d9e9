/* Where a row is, for messages.  A table of several files numbers their lines as if they were one
 * file, and turns such a line back into a file and its own line only to show it. */
#ifndef NETC_TABLE_PLACES_H
#define NETC_TABLE_PLACES_H

#include "base/text.h"

typedef struct {
    size_t count;
    const char **names;
    size_t *lines_before; /* each file; SIZE_MAX for one that has yet to be reached */
} FileLines;

typedef struct {
    const char *file;
    size_t line;
    size_t position; /* of the file, among its table's */
} FilePlace;

/* `files` is NULL for a table of one file, called `name`.  Line 0 stands for the whole table. */
FilePlace place_of_line(const char *name, const FileLines *files, size_t line);

/* "line 5 of a.csv"; without the file if that is `known`, which may be NULL. */
const char *place_words(Arena *arena, FilePlace place, const char *known);

#endif
