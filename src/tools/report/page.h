/* Writes one self-contained HTML page, from top to bottom.  Every string that these take is
 * text, and is escaped; markup goes straight into the `Text`. */
#ifndef NETC_REPORT_PAGE_H
#define NETC_REPORT_PAGE_H

#include "tools/report/report.h"

Text *page_open(Arena *arena, const char *command, const char *title);
void draw_warnings(Text *page, const Diagnostics *diags);
const char *page_close(Text *page);

/* Safe in an element and in a quoted attribute. */
const char *html(Arena *arena, const char *text);

/* `<tag>text</tag>`, with the text formatted first. */
void page_element(Text *page, const char *tag, const char *format, ...) PRINTF_LIKE(3, 4);

/* Ends the section before.  A section's figures lie side by side where there is room. */
void page_section(Text *page, const char *title);

/* A section that is folded away until the reader opens it. */
void fold_open(Text *page, const char *title);
void fold_close(Text *page);

/* How many of `count` targets the report's page shows.  It says so if it leaves some out. */
size_t page_target_count(const Report *report, size_t count);

typedef enum { FIGURE_HALF, FIGURE_WHOLE } FigureWidth;

/* `note`, which says how to read it, may be NULL. */
void figure_open(Text *page, FigureWidth width, const char *title, const char *note);
void figure_close(Text *page);

/* A table is rows of cells.  The first row is its head, and each row starts with its name. */
void table_close(Text *page); /* and its figure */
void table_row(Text *page, const char *name);
void table_remarked_row(Text *page, const char *name, const char *remark); /* which may be NULL */
void table_cell(Text *page, const char *text);
void table_score(Text *page, double value, bool is_share);

/* The values at the two ends of a column of bars. */
typedef struct {
    double low, high;
} BarScale;

/* `scale`, widened to take in a value. */
BarScale bar_scale_with(BarScale scale, double value);

/* Cells with a picture: a bar from 0, with a whisker of `spread` each way; a bar from one value to
 * another, coloured by its direction; and an upright line. */
void table_bar(Text *page, BarScale scale, double value, double spread);
void table_step(Text *page, BarScale scale, double from, double to);
void table_mark(Text *page, BarScale scale, double value);

#endif
