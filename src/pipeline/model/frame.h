/* Rows of a table or of a stream, seen as a model's fields. */
#ifndef NETC_MODEL_FRAME_H
#define NETC_MODEL_FRAME_H

#include "core/train/train.h"
#include "data/csv/stream.h"
#include "pipeline/bind/design.h"

typedef struct {
    const double *numbers; /* or else: */
    const int32_t *codes;
    const int32_t *recode; /* the field's code for each of a table's; NULL if they are the same */
} FrameColumn;

typedef struct {
    const char *name; /* of the file */
    size_t row_count;
    FrameColumn *columns; /* by field */
    const Table *table;   /* or else: */
    const size_t *lines;
} Frame;

/* `fields` are the design's, or a model's. */
Frame frame_of_table(Arena *arena, const Design *design, const Field *fields, const Table *table);

/* A field's values on some rows, as a Signal has them, `stride` apart. */
void frame_read(const Frame *frame, int field, RowSet rows, double *values, size_t stride);
double frame_value(const Frame *frame, int field, uint32_t row);

size_t frame_line(const Frame *frame, size_t row);

/* 0, 1, 2 and so on. */
RowSet rows_in_order(Arena *arena, size_t count);

/* At most `count` of the rows, from `first` on. */
RowSet rows_part(RowSet rows, size_t first, size_t count);

/* The rows of `first`, then those of `second`. */
RowSet rows_joined(Arena *arena, RowSet first, RowSet second);

RowSet rows_shuffled(Arena *arena, RowSet rows, Random *random);

/* At most `count` of the rows, one from each of as many equal stretches, in a random order.  The
 * same arguments give the same sample. */
RowSet rows_sample(Arena *arena, RowSet rows, size_t count);

/* Those of `rows` that are not in `unwanted`. */
RowSet rows_without(Arena *arena, RowSet rows, RowSet unwanted);

/* Those of the rows that have every column that the outputs read. */
RowSet rows_with_targets(Arena *arena, const Design *design, const Frame *frame, RowSet rows);

/* Note how many rows of a file were left out so.  If none was kept, it is an error. */
bool report_lacking_targets(const char *file, size_t kept, size_t lacking, Diagnostics *diags);

/* The type as which a file's column is read for a field. */
ColumnType field_column_type(const Field *field);

/* A file, read a chunk at a time. */
typedef struct {
    TableStream *stream;
    Frame frame; /* the latest chunk; no rows at the end */
    const ChunkColumn *extras;
    int field_count;
    size_t file_size; /* 0 if it cannot be told */
} FrameStream;

typedef struct {
    const char *path;
    const TableOptions *options; /* what the user says of this file; may be NULL */
    bool with_targets;
    const char *const *extras; /* columns wanted as they are written */
    size_t extra_count;
} FrameRequest;

FrameStream *frame_stream_open(Arena *arena, const Design *design, const Field *fields,
                               const FrameRequest *request, Diagnostics *diags);
bool frame_stream_next(FrameStream *stream, Diagnostics *diags);

/* All that is left of the stream, as one frame. */
bool frame_stream_collect(Arena *arena, FrameStream *stream, Frame *whole, Diagnostics *diags);

/* Roughly how many rows there are in all, judging by the first chunk. */
size_t frame_stream_guess_rows(const FrameStream *stream);

#endif
