/* The first lines of a file become a few rows of classified cells, and show its separator. */
#ifndef NETC_CSV_SAMPLE_H
#define NETC_CSV_SAMPLE_H

#include "data/csv/scanner.h"
#include "data/table/missing.h"
#include "data/table/value.h"

/* Stands beside the ValueKinds for a cell that is empty or missing. */
enum { NO_VALUE = CELL_KIND_COUNT };

typedef struct {
    Record record;
    const unsigned char *kinds; /* of each cell */
    const char *next;           /* where the following line starts */
    bool after_gap;             /* a blank line comes before it */
} SampleRow;

/* Blank lines are left out. */
typedef struct {
    char separator; /* as the scanner takes it */
    LIST(SampleRow) rows;
} LeadingRows;

typedef struct {
    CellText lines;
    bool more; /* the file goes on after them */
    const Markers *markers;
    const char *date_format;
} SampleSource;

LeadingRows sample_split(Arena *arena, const SampleSource *source, char separator);

/* The sample under the separator that suits it best, which may be NO_SEPARATOR. */
LeadingRows sample_best(Arena *arena, const SampleSource *source);

/* Whether a kind is a number, a date or a time. */
static inline bool is_typed(unsigned kind)
{
    return kind < CELL_WORD;
}

#endif
