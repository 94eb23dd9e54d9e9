/* Bytes become whole lines of valid UTF-8, a few megabytes at a time. */
#ifndef NETC_CSV_WINDOW_H
#define NETC_CSV_WINDOW_H

#include <iconv.h>

#include "base/buffer.h"
#include "data/csv/input.h"
#include "data/csv/margins.h"

typedef struct {
    /* After `window_fill`: whole lines, followed by bytes that are safe to look at. */
    CellText lines;
    size_t line;   /* the number of the first */
    size_t offset; /* of the first, in the decoded file */
    bool more;     /* the file goes on after them */
    bool unended;  /* its last line had no line end, and was given one */

    size_t shown;    /* the size that was asked for */
    Margins margins; /* to blank in the lines that are shown */

    Input *input;
    Buffer *text; /* holds the decoded file from `text_offset` on */
    size_t text_offset, text_length;
    size_t checked; /* the offset up to which it is known to be UTF-8 */
    bool input_ended, text_ended;

    const char *encoding; /* NULL while it is UTF-8 */
    iconv_t decoder;
    Buffer *encoded; /* bytes that wait for the decoder */
    size_t encoded_length;
} TextWindow;

/* `encoding` is NULL for UTF-8.  Files that are no text at all are refused here. */
TextWindow *window_open(Arena *arena, Input *input, const char *encoding, Diagnostics *diags);

/* Show about `size` bytes, and at least one line unless the file has ended.  Earlier `lines` are no
 * longer valid. */
bool window_fill(TextWindow *window, size_t size, Diagnostics *diags);

/* Show twice as much, because a row goes on past `lines`.  It is an error past MAX_ROW_BYTES. */
bool window_widen(TextWindow *window, Diagnostics *diags);

/* Move to the line with that offset and number: one in view, or an earlier one. */
bool window_seek(TextWindow *window, size_t offset, size_t line, Diagnostics *diags);

#endif
