/* What the module netc-parquet.so, which wraps Apache Arrow's library, offers in C.
 *
 * It is given open files and never a path, so it can reach nothing else.  Its calls use no other
 * threads.  A call that returns false leaves the cause in `failure`. */
#ifndef NETC_PARQUET_LIBRARY_H
#define NETC_PARQUET_LIBRARY_H

#include <stdbool.h>
#include <stdio.h>

#include "data/arrow/abi.h"

#define PARQUET_SYMBOL "netc_parquet_2"

typedef struct {
    char text[256];
    bool is_out_of_memory;
} ParquetFailure;

/* Where Arrow gets its pages and arrays.  Threads may call these at once. */
typedef struct {
    void *(*take)(size_t size, size_t alignment); /* NULL if there is no room */
    void (*release)(void *bytes);
} ParquetMemory;

typedef struct ParquetReader ParquetReader;
typedef struct ParquetCursor ParquetCursor;
typedef struct ParquetWriter ParquetWriter;

typedef struct {
    const char *name;
    const char *format; /* the type to store, as Arrow spells it */
} ParquetField;

typedef struct {
    const char *bytes;
    size_t length;
} ParquetText;

/* One of these is set, and its cells are converted to their field's type. */
typedef struct {
    const double *numbers;    /* NaN is null.  Dates and times are counts of their type's unit */
    const ParquetText *texts; /* an empty one is null */
} ParquetCells;

typedef struct {
    /* This comes before any other call. */
    void (*use_memory)(const ParquetMemory *memory);

    /* The reader takes the descriptor over, even if this fails.  Columns of strings that recur come
     * as dictionaries. */
    bool (*open)(int descriptor, ParquetReader **reader, struct ArrowSchema *schema,
                 ParquetFailure *failure);

    /* The rows in a row group; below 0 past the last. */
    int64_t (*group_rows)(const ParquetReader *reader, int group);

    /* How many rows `read` gives at a time, short of a group's end.  No cursor may be in use. */
    void (*set_piece_rows)(ParquetReader *reader, int64_t rows);

    /* The next rows of a column in a row group, which must have some left.  `*cursor` is NULL at
     * the start of the group.  Threads may call this at once, each with cursors of its own. */
    bool (*read)(ParquetReader *reader, int group, int column, ParquetCursor **cursor,
                 struct ArrowArray *piece, ParquetFailure *failure);

    /* Either may be given NULL. */
    void (*close_cursor)(ParquetCursor *cursor);
    void (*close)(ParquetReader *reader);

    /* A write that fails shows only in the stream's error flag.  A writer that is abandoned before
     * `end` writes nothing more. */
    bool (*begin)(FILE *output, const ParquetField *fields, int count, ParquetWriter **writer,
                  ParquetFailure *failure);
    bool (*write)(ParquetWriter *writer, const ParquetCells *columns, int64_t rows,
                  ParquetFailure *failure);
    bool (*end)(ParquetWriter *writer, ParquetFailure *failure);
    void (*abandon)(ParquetWriter *writer);
} ParquetLibrary;

#endif
