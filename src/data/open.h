/* Opens a table by its paths.  Each is a file, a folder of files, or "-" for standard input. */
#ifndef NETC_DATA_OPEN_H
#define NETC_DATA_OPEN_H

#include "data/table/source.h"

/* These are `feed_read`, `feed_read_as` and `feed_source`, which data/gather describes.  Each
 * returns NULL after an error.  Freeing `arena` closes the files. */
Table *table_read(Arena *arena, const Strings *paths, const TableOptions *options,
                  Diagnostics *diags);
Table *table_read_as(Arena *arena, const Strings *paths, const Schema *schema,
                     const TableOptions *options, Diagnostics *diags);
RowSource *source_open(Arena *arena, const Strings *paths, const Schema *schema,
                       const TableOptions *options, Diagnostics *diags);

/* The paths of a table that has just this one. */
const Strings *one_path(Arena *arena, const char *path);

/* False if any is a pipe or the like, which one reading uses up. */
bool table_can_be_read_twice(const Strings *paths);

/* Add the files and folders that a path stands for, so that no output may replace or join them. */
void add_table_files(Arena *arena, const char *path, Strings *files);

/* False after an error, if a file written at `path` would be read with one of those folders. */
bool check_outside_tables(const char *path, Strings files, Diagnostics *diags);

#endif
