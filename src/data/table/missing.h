/* Which cells stand for a missing value, and a count of each spelling for the note that says so. */
#ifndef NETC_TABLE_MISSING_H
#define NETC_TABLE_MISSING_H

#include "data/table/cell_text.h"
#include "data/table/schema.h"

/* A marker is known by its place: the usual ones, then the user's.  The last place serves for all
 * that come after it. */
enum { NO_MARKER = -1, EMPTY_MARKER = 0, NA_MARKER = 1, MARKER_PLACES = 32 };

typedef struct {
    CellText text;
    double number; /* NaN unless the text is one */
} Marker;

/* Those that the user adds. */
typedef struct {
    const Marker *items;
    size_t count;
    uint32_t quoted_labels, bare_labels; /* usual ones that don't count, as in a Reading */
} Markers;

/* The markers that need no listing, by place; NULL after the last. */
const char *usual_marker(size_t place);

Markers markers_new(Arena *arena, const TableOptions *options);

/* Those that hold in a category's cells: in a file, and in text that has no quotes to go by. */
Markers markers_in_file(Markers markers, const Field *field);
Markers markers_in_text(Markers markers, const Field *field);

/* The usual markers and then the user's, counting from 0; NULL past the last. */
const char *marker_spelling(const Markers *markers, size_t number);

/* The place of the marker that trimmed `text` spells, or NO_MARKER. */
int marker_of_text(const Markers *markers, CellText text);

/* The place of the marker that has this value, or NO_MARKER. */
int marker_of_number(const Markers *markers, double number);

/* Either, for a cell that has not been parsed. */
int marker_of_cell(const Markers *markers, CellText text);

/* A quick test that every usual marker but the empty one passes. */
static inline bool starts_like_marker(CellText text)
{
    char first = text.bytes[0];
    return (first | ' ') == 'n' || first == '-' || first == '?' || first == '#' || first == '<' ||
           first == '\\';
}

/* Among a column's spellings, a usual marker that was within quotes has a space before it, which no
 * trimmed text has.  That spelling of `text`, made in `room`; or `text`, if it is no such marker.
 */
enum { QUOTED_MARKER_ROOM = 8 };
CellText spell_as_quoted(CellText text, char room[QUOTED_MARKER_ROOM]);

static inline bool is_quoted_marker(CellText spelling)
{
    return spelling.length && *spelling.bytes == ' ';
}

/* `marker_of_cell` for such a spelling. */
int marker_of_spelling(const Markers *markers, CellText spelling);

/* Say which spellings were taken as missing in `file`, and how often. */
void note_missing(const Markers *markers, const size_t counts[MARKER_PLACES], const char *file,
                  Diagnostics *diags);

#endif
