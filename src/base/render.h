/* Renders diagnostics, and users' own text, for a terminal.
 *
 *     digits.net:4:15: error: `pca` keeps 80 components of only 64 columns
 *       4 |   px0..px63 | pca(80)
 *         |               ^~~~~~~
 *     help: keep at most 64, or write `pca(variance = 0.95)`
 *
 * A message about no place starts with its severity. */
#ifndef NETC_BASE_RENDER_H
#define NETC_BASE_RENDER_H

#include <stdint.h>

#include "base/diag.h"

/* All of its text is escaped as by `render_escaped`, so a message is always one line. */
void render_diagnostic(Text *out, const Diag *diag, bool colour);

/* The same without the lines of source. */
void render_brief(Text *out, const Diag *diag, bool colour);

/* Add a user's text, with whatever could steer a terminal spelt out: control codes and line ends
 * (\x1b, \n), invalid bytes (\xff) and invisible formatting characters (\u{202e}). */
void render_escaped(Text *out, const char *bytes, size_t length);
const char *string_escaped(Arena *arena, const char *string);

/* Whether a code point is one that `render_escaped` spells out. */
bool is_hidden_character(int32_t code);

/* The terminal cells that a string fills once it is escaped. */
size_t display_width(const char *string);

/* A count with its thousands marked, such as "39,073", and the same with a noun after it. */
const char *count_text(Arena *arena, size_t count);
const char *count_of(Arena *arena, size_t count, const char *noun);

/* Whether this is the last byte of a line ending: LF, CR LF or a lone CR. */
static inline bool ends_line(const char *at)
{
    return *at == '\n' || (*at == '\r' && at[1] != '\n');
}

/* Both count from 1, and the column counts characters. */
typedef struct {
    size_t line, column;
} Position;

Position span_position(Span span);

#endif
