/* Reads a whole delimited file into a table.  stream.h reads one a batch at a time. */
#ifndef NETC_CSV_READ_H
#define NETC_CSV_READ_H

#include "data/table/table.h"

/* Read `path`, or standard input for "-".  NULL after an error.  Notes on what was taken as missing
 * or merged go to `diags` too.  The table takes 8 bytes for a number and 4 for a category. */
Table *csv_read(Arena *arena, const char *path, const TableOptions *options, Diagnostics *diags);

/* The same for a file that goes with a model: the schema's columns are found and read as `csv_open`
 * would, and any others as above. */
Table *csv_read_as(Arena *arena, const char *path, const Schema *schema,
                   const TableOptions *options, Diagnostics *diags);

#endif
