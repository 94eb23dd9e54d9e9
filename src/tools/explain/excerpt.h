/* Rows go by a chunk at a time; a fair sample of them stays in memory. */
#ifndef NETC_EXPLAIN_EXCERPT_H
#define NETC_EXPLAIN_EXCERPT_H

#include "pipeline/model/frame.h"
#include "pipeline/model/model.h"

typedef struct {
    Frame frame; /* in a random order, so that its first few rows are a fair sample too */
    size_t seen; /* the rows that it was drawn from */

    size_t capacity;
    int field_count;
    double *values; /* field after field */
    size_t *lines;
    Random random;
} Excerpt;

/* Room for at most `capacity` rows of the stream, and fewer if they are very wide. */
Excerpt excerpt_new(Arena *arena, const FrameStream *stream, size_t capacity);

/* The sample depends on the rows' order, and not on how they are cut into chunks. */
void excerpt_add(Excerpt *excerpt, const Frame *frame, RowSet rows);

/* Add the rest of a stream.  If it has targets, rows that lack one are left out, with a note. */
bool excerpt_read(Excerpt *excerpt, Arena *arena, const Model *model, FrameStream *stream,
                  bool with_targets, Diagnostics *diags);

#endif
