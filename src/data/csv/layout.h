/* The top of a file becomes its layout: the separator, the columns' names, and where data starts.
 */
#ifndef NETC_CSV_LAYOUT_H
#define NETC_CSV_LAYOUT_H

#include "data/csv/window.h"
#include "data/table/table.h"

typedef struct {
    TableForm form; /* but for its decimal mark */
    char separator; /* as the scanner takes it */

    size_t width;      /* 0 if the file holds nothing */
    size_t used_width; /* without the unnamed columns that trailing separators make */
    const char **names;
    bool *unnamed;

    /* The header, its units and its titles, trimmed, where no row of data can be the same.  A
     * logger writes them again when it restarts. */
    LIST(CellText) headings;
    uint64_t heading_lengths; /* a bit for each length, modulo 64 */

    size_t header_line;
    size_t data_offset, data_line;

    bool keeps_empty_rows; /* a line of bare separators is a row of gaps */

    bool unsure;    /* whether it has a header, since all is text */
    bool row_names; /* the first column is one that the header leaves out */
    Sighting title; /* the first line above the table that was passed over unasked */
    Sighting units; /* the first line between the header and the data */
    bool stamped;   /* a time stamp was taken off each line */
} FileLayout;

/* Pass over `options->skip` lines, and bring enough of the rest into view for `layout_find`, with
 * their margins blanked. */
bool layout_prepare(TextWindow *window, const TableOptions *options, Diagnostics *diags);

/* The layout of the lines in view, `options->skip` lines down.  It doesn't move the window, so
 * other options can be tried. */
FileLayout layout_find(Arena *arena, const TextWindow *window, const TableOptions *options);

/* Refuse a layout with no columns or too many; otherwise note what was assumed. */
bool layout_report(const FileLayout *layout, const TableOptions *options, const char *file,
                   Diagnostics *diags);

#endif
