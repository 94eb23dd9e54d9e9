/* A report is a result written out: as text for people, as JSON, or as an HTML page.
 *
 * Each result has a file here that makes all of its forms.  None of them prints. */
#ifndef NETC_REPORT_REPORT_H
#define NETC_REPORT_REPORT_H

#include "base/json.h"
#include "base/render.h"

typedef struct {
    Arena *arena;
    Diagnostics *diags;
    double seconds;   /* that all of the work took */
    const char *path; /* of the file that it saved, if any */

    /* Each is NULL unless that form is wanted.  The caller opens and closes the page. */
    Text *text, *json, *page;
    bool pictures, colour; /* whether the text may have them */
} Report;

/* An array that the arena owns, or NULL if there are none. */
json_t *warnings_json(Arena *arena, const Diagnostics *diags);

/* Write the result's object on one line, with any warnings so far, and release it. */
void report_json(const Report *report, json_t *json);

/* Text and pages show only the first so many targets, and say so. */
enum { TARGETS_SHOWN = 10 };

/* Add a user's text, escaped, and fill it with blanks to `width` cells. */
void add_padded(Text *out, const char *text, size_t width, bool align_right);

/* What goes before an item of a list, as in "a, b and c". */
const char *list_separator(size_t position, size_t count);

/* With as many decimals as give `scale` three digits, so that a column of them lines up. */
const char *number_text(Arena *arena, double value, double scale);

/* A score as people read it, and what they call the metric of that name. */
const char *score_text(Arena *arena, double value, bool is_share);
const char *score_label(const char *name);

#endif
