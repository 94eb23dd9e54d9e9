/* A file becomes chunks of the columns that a model wants, in memory that doesn't grow with it. */
#ifndef NETC_CSV_STREAM_H
#define NETC_CSV_STREAM_H

#include "data/table/cell_text.h"
#include "data/table/table.h"

/* A name may be wanted more than once, with different types. */
typedef struct {
    const char *name;
    ColumnType type;           /* number, date or category */
    const char *const *levels; /* of a category; codes are positions in this list */
    size_t level_count;
    bool verbatim; /* give each cell's text instead, and ignore `type` */
    bool optional; /* if the file lacks it, every cell is missing */
} WantedColumn;

/* Everything here must outlive the stream. */
typedef struct {
    const WantedColumn *columns;
    size_t column_count;

    /* What the user says of this file.  It is obeyed.  May be NULL. */
    const TableOptions *options;

    /* What the user said of the training file.  Its missing markers hold; the rest only settles
     * what this file leaves open, since it may have another form.  May be NULL. */
    const TableOptions *trained;

    /* The training file's column count if it had no header, else 0.  A file with no header must
     * have as many columns, or end early: otherwise c3 might be another column. */
    size_t headerless_width;
} StreamRequest;

/* One of the three is set, as the column was wanted. */
typedef struct {
    const double *numbers; /* NaN is missing */
    const int32_t *codes;  /* or LEVEL_MISSING or LEVEL_UNSEEN */
    const CellText *texts; /* without their quotes */
} ChunkColumn;

/* Valid until the next call of `table_stream_next`. */
typedef struct {
    size_t row_count;           /* 0 at the end of the file; else what 4 MB of it hold */
    const ChunkColumn *columns; /* in the order wanted */
    const size_t *lines;        /* the line on which each row starts */
} TableChunk;

typedef struct TableStream TableStream;

/* Open `path`, or standard input for "-", and find the wanted columns.  NULL after an error.
 * Freeing `arena` closes it. */
TableStream *table_stream_open(Arena *arena, const char *path, const StreamRequest *request,
                               Diagnostics *diags);

/* The next rows.  False after an error, such as a word in a column of numbers. */
bool table_stream_next(TableStream *stream, TableChunk *chunk, Diagnostics *diags);

/* After the last chunk: note the missing markers, and report each column's unseen levels, with
 * examples, as errors if `strict` and else as warnings.  False if it reported an error. */
bool table_stream_finish(TableStream *stream, bool strict, Diagnostics *diags);

/* The path, or "standard input"; for messages. */
const char *table_stream_name(const TableStream *stream);

#endif
