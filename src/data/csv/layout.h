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

    CellText header; /* as written, if a row of data can't be the same */
    size_t header_line;
    size_t data_offset, data_line;

    bool unsure;    /* whether it has a header, since all is text */
    bool row_names; /* the first column is one that the header leaves out */
    Sighting title; /* the first line above the table that was passed over unasked */
} FileLayout;

/* Pass over `skip` lines, and bring enough of the rest into view for `layout_find`. */
bool layout_prepare(TextWindow *window, size_t skip, Diagnostics *diags);

/* The layout of the lines in view, `options->skip` lines down.  It doesn't move the window, so
 * other options can be tried. */
FileLayout layout_find(Arena *arena, const TextWindow *window, const TableOptions *options);

/* Refuse a layout with no columns or too many; otherwise note what was assumed. */
bool layout_report(const FileLayout *layout, const TableOptions *options, const char *file,
                   Diagnostics *diags);

/* For each column, the position of another with the same name, or NAME_NOT_FOUND. */
size_t *layout_twins(Arena *arena, const FileLayout *layout);

#endif
