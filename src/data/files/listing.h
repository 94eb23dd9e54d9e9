/* The paths that a user gives for a table become the list of its files. */
#ifndef NETC_FILES_LISTING_H
#define NETC_FILES_LISTING_H

#include <sys/stat.h>

#include "base/diag.h"

typedef struct {
    const char *path;
    struct stat status; /* all zeros for standard input, or if there is no such file */
    bool was_named;     /* by the user, and not found in a folder */
} ListedFile;

typedef struct {
    const char *name; /* of the table, for messages */
    LIST(ListedFile) files;
    Strings folders;    /* all that were gone through */
    size_t base_length; /* of the folder that all the paths start with */
} FileListing;

/* Paths keep their order, and a folder's files, at any depth, follow in the natural order of their
 * names.  False after an error; otherwise there is at least one file. */
bool list_files(Arena *arena, const Strings *paths, FileListing *listing, Diagnostics *diags);

/* Whether a listing of `folder` would have a file written at `path` among its own. */
bool folder_would_list(Arena *arena, const char *folder, const char *path);

/* "sales" or "a.csv and 2 more". */
const char *table_name(Arena *arena, const Strings *paths);

#endif
