/* One column of each round's blocks becomes values or codes, and a tally of what its cells showed.
 *
 * A column is gathered in row order by one thread, so nothing here depends on how many there are.
 */
#ifndef NETC_CSV_GATHER_H
#define NETC_CSV_GATHER_H

#include "data/csv/reader.h"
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

    /* Of all numbers and dates. */
    double minimum, maximum, sum;
    double last; /* in the last row, or NaN */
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
    Buffer *unescaped;
} Gatherer;

typedef struct {
    Reader *reader;
    Markers markers;
    unsigned stated_decimal; /* DECIMAL_POINT, DECIMAL_COMMA or 0 */
    Gatherer **gatherers;
    size_t count;
} Gathering;

void gatherer_init(Gatherer *gatherer, Arena *arena, size_t column, GatherMode mode);

/* Prepare to read a column as a model's `field` was read under the options `trained`, but for what
 * is `stated` of this file. */
void gatherer_recall(Gatherer *gatherer, const Gathering *gathering, const Field *field,
                     const TableOptions *trained, const TableOptions *stated);

/* Forget all rows, but keep the mode and the readings. */
void gatherer_reset(Gatherer *gatherer, const Gathering *gathering);

/* The bytes that `out` takes for a row. */
size_t gatherer_item_size(const Gatherer *gatherer);

/* Read the next round, as `reader_next` does, converting what all the gatherers allow. */
bool gathering_read(const Gathering *gathering, bool brief, Diagnostics *diags);

/* Append the round in hand to each gatherer. */
void gathering_take(const Gathering *gathering);

unsigned decimal_reading(char mark);

/* The one reading that is left, or 0. */
static inline unsigned sole(unsigned readings)
{
    return readings & (readings - 1) ? 0 : readings;
}

#endif
