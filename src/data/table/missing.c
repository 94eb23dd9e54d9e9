#include "data/table/missing.h"

#include <math.h>

#include "base/render.h"
#include "data/table/value.h"

/* Each in the cases that programs write, since `Na` is sodium and `Nan` a name. */
static const char usual[][8] = {"",     "NA",   "na",   "N/A",  "n/a", "N/a",  "n.a.",
                                "NaN",  "nan",  "NAN",  "-nan", "?",   "null", "NULL",
                                "Null", "#N/A", "<NA>", "NaT",  "\\N"};

enum { USUAL_COUNT = COUNT_OF(usual), LONGEST_USUAL = 4 };

const char *usual_marker(size_t place)
{
    return place < USUAL_COUNT ? usual[place] : NULL;
}

Markers markers_new(Arena *arena, const TableOptions *options)
{
    Marker *items = ARENA_ARRAY(arena, Marker, options->missing.count);
    for (size_t i = 0; i < options->missing.count; i++) {
        const char *given = options->missing.items[i];
        CellText text = cell_text_trim(cell_text(given));
        text.bytes = string_copy(arena, text.bytes, text.length);
        CellValue value;
        bool is_number = parse_number(text, DECIMAL_POINT, &value);
        items[i] = (Marker){text, is_number ? value.number : NAN};
    }
    return (Markers){items, .count = options->missing.count};
}

Markers markers_in_file(Markers markers, const Field *field)
{
    markers.quoted_labels = field->declared ? UINT32_MAX : field->reading.quoted_labels;
    markers.bare_labels = field->declared ? UINT32_MAX : field->reading.bare_labels;
    return markers;
}

Markers markers_in_text(Markers markers, const Field *field)
{
    markers = markers_in_file(markers, field);
    markers.bare_labels = markers.quoted_labels;
    return markers;
}

const char *marker_spelling(const Markers *markers, size_t number)
{
    if (number < USUAL_COUNT)
        return usual[number];
    if (number - USUAL_COUNT >= markers->count)
        return NULL;
    return markers->items[number - USUAL_COUNT].text.bytes;
}

static int place_of(size_t added)
{
    return USUAL_COUNT + added < MARKER_PLACES ? USUAL_COUNT + (int)added : MARKER_PLACES - 1;
}

static bool equal_but_for_case(CellText a, CellText b)
{
    size_t same = 0;
    while (a.length == b.length && same < a.length &&
           ascii_lower(a.bytes[same]) == ascii_lower(b.bytes[same]))
        same++;
    return a.length == b.length && same == a.length;
}

/* For text that is not empty. */
static int usual_place(CellText text)
{
    if (text.length > LONGEST_USUAL || !starts_like_marker(text))
        return NO_MARKER;
    char padded[sizeof *usual] = {0};
    memcpy(padded, text.bytes, text.length);
    for (int i = 0; i < USUAL_COUNT; i++)
        if (memcmp(padded, usual[i], sizeof padded) == 0)
            return i;
    return NO_MARKER;
}

int marker_of_text(const Markers *markers, CellText text)
{
    if (text.length == 0)
        return EMPTY_MARKER;
    /* The user's come first, so that `missing` settles a quoted "NA". */
    for (size_t i = 0; i < markers->count; i++) {
        CellText marker = markers->items[i].text;
        if (text.length == 1 ? cell_text_equal(text, marker) : equal_but_for_case(text, marker))
            return place_of(i);
    }
    int place = usual_place(text);
    return place != NO_MARKER && markers->bare_labels >> place & 1 ? NO_MARKER : place;
}

int marker_of_number(const Markers *markers, double number)
{
    for (size_t i = 0; i < markers->count; i++)
        if (markers->items[i].number == number)
            return place_of(i);
    return NO_MARKER;
}

int marker_of_cell(const Markers *markers, CellText text)
{
    int marker = marker_of_text(markers, text);
    double number;
    if (marker == NO_MARKER && markers->count && parse_plain_label(text, &number))
        return marker_of_number(markers, number);
    return marker;
}

CellText spell_as_quoted(CellText text, char room[QUOTED_MARKER_ROOM])
{
    if (text.length == 0 || usual_place(text) == NO_MARKER)
        return text;
    room[0] = ' ';
    memcpy(room + 1, text.bytes, text.length);
    return (CellText){room, text.length + 1};
}

int marker_of_spelling(const Markers *markers, CellText spelling)
{
    if (!is_quoted_marker(spelling))
        return marker_of_cell(markers, spelling);
    Markers quoted = *markers;
    quoted.bare_labels = markers->quoted_labels;
    return marker_of_cell(&quoted, cell_text_trim(spelling));
}

void note_missing(const Markers *markers, const size_t counts[MARKER_PLACES], const char *file,
                  Diagnostics *diags)
{
    Text list = {.arena = diags->arena};
    for (size_t place = 0; place < MARKER_PLACES; place++) {
        if (counts[place] == 0)
            continue;
        text_addf(&list, "%s%s ", list.length ? ", " : "", count_text(diags->arena, counts[place]));
        if (place == EMPTY_MARKER)
            text_addf(&list, "empty cell%s", plural_ending(counts[place]));
        else if (place < USUAL_COUNT)
            text_addf(&list, "`%s`", usual[place]);
        else if (place == MARKER_PLACES - 1)
            text_add(&list, "others");
        else
            text_addf(&list, "`%s`", sighting_of(markers->items[place - USUAL_COUNT].text, 0).text);
    }
    if (list.length)
        diag_inform(diags, NO_SPAN, "%s: taken as missing: %s", file, text_string(&list))
            ->is_routine = true;
}
