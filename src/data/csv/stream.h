/* Reads the wanted columns of a delimited file a batch at a time, in memory that doesn't grow. */
#ifndef NETC_CSV_STREAM_H
#define NETC_CSV_STREAM_H

#include "data/table/source.h"

/* Open `path`, or standard input for "-", find the schema's columns by name, and read the first
 * batch: what 4 MB of the file hold.  NULL after an error.  Freeing `arena` closes the file.
 *
 * `options`, which may be NULL, is what the user says of this file, and is obeyed.  Otherwise
 * each cell is read by its field's Reading and the schema's missing markers, or refused.  The
 * file's layout is found afresh.  If neither has a header, this file must have as many columns, or
 * end early: otherwise c3 might be another column.
 *
 * A name may be wanted more than once, with different kinds.  Finishing the source notes the
 * missing markers, and reports each column's unseen levels. */
RowSource *csv_open(Arena *arena, const char *path, const Schema *schema,
                    const TableOptions *options, Diagnostics *diags);

#endif
