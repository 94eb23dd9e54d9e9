/* One column's cells become values or codes, and a tally of what they showed.
 *
 * A column is gathered in row order by one thread, so nothing here depends on how many there are.
 */
#ifndef NETC_GATHER_GATHERER_H
#define NETC_GATHER_GATHERER_H

#include "base/buffer.h"
#include "data/table/date_style.h"
#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "data/table/value.h"

/* Which readings of value.h a column's cells leave possible. */
typedef struct {
    unsigned possible;
    unsigned used;     /* those under which open cells were read */
    Sighting open;     /* the first cell whose value depends on the reading */
    Sighting settling; /* the last that ruled one out */
    Sighting contrary; /* the first that allows none of those left */
} ReadingEvidence;

typedef struct {
    size_t counts[CELL_KIND_COUNT];
    Sighting firsts[CELL_KIND_COUNT];
    size_t missing[MARKER_PLACES];
    ReadingEvidence decimal, order;
    DateEvidence dates;
    Sighting infinity;
    Sighting other_unit; /* the first number whose unit clashes with the first one's */
    unsigned unit;
    bool has_time, has_whole;
    bool has_quoted_label;
    bool has_bare_value, has_quoted_gap; /* an empty cell is neither */

    /* Of numbers that are only digits, after any minus.  Padding is a leading zero. */
    size_t fewest_digits, longest_padded;
    bool has_other_than_digits;

    bool grouped;        /* a point or a comma parts thousands */
    Sighting open_group; /* the first open cell that was read so */

    /* Of cells that come with a type. */
    bool has_typed_fraction;
    bool has_typed_label; /* the type says that they are labels, whatever they look like */
    const char *fault;    /* why some can't be read at all, or NULL */
    size_t fault_line;    /* of the first; 0 if it is their type */

    /* Of all numbers and dates. */
    double minimum, maximum;

    /* Of the delimited file in view. */
    double sum, last; /* the latter is in the last row, or NaN */
    size_t summed;    /* how many numbers */
} CellCounts;

typedef enum { GATHER_VALUES, GATHER_CODES, GATHER_TEXTS } GatherMode;

typedef struct {
    size_t column;
    GatherMode mode;
    unsigned decimal, order; /* the readings for open cells, or 0 */
    const char *date_format;
    DateStyle date_style;

    /* What a model knows of the column, if it is read for one. */
    Reading trained;
    double trained_maximum;              /* 0 if it is not known */
    bool recalls_decimal, recalls_order; /* so that no row of this file has a say in them */

    CellCounts tally; /* of values */
    uint64_t shapes;  /* of plain numbers that have nothing more to show */
    Buffer *out;      /* doubles, codes of `spellings`, or CellTexts */
    size_t row_count;
    Dictionary *spellings; /* trimmed; missing markers are among them */
    size_t most_spellings;
    bool overflowed; /* there were more, and the codes mean nothing */
    Buffer *scratch; /* for the feed, within a round */
} Gatherer;

void gatherer_init(Gatherer *gatherer, Arena *arena, size_t column, GatherMode mode);

/* The bytes that `out` takes for a row. */
size_t gatherer_item_size(const Gatherer *gatherer);

/* Tally a trimmed cell, and return its value; NaN if it has none.  The range is left to the caller.
 */
double gather_text(Gatherer *gatherer, const Markers *markers, CellText text, size_t line);

/* The same for a cell that is known to be `value`. */
double gather_value(Gatherer *gatherer, const Markers *markers, CellValue *value, CellText text,
                    size_t line);

/* Record why cells can't be read, unless there is a reason already. */
void gather_fault(CellCounts *tally, const char *fault, size_t line);

/* The code of a trimmed cell. */
static inline int32_t gather_code(Gatherer *gatherer, CellText text)
{
    size_t code = dictionary_add(gatherer->spellings, text);
    gatherer->overflowed = code >= gatherer->most_spellings;
    return (int32_t)code;
}

unsigned decimal_reading(char mark);

/* The one reading that is left, or 0. */
static inline unsigned sole(unsigned readings)
{
    return readings & (readings - 1) ? 0 : readings;
}

#endif
