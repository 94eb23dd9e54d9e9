/* Reads the values out of an Arrow array's buffers: as numbers, as moments or as text. */
#ifndef NETC_ARROW_CELLS_H
#define NETC_ARROW_CELLS_H

#include "data/arrow/type.h"
#include "data/table/value.h"

/* Some rows of an array whose type has no fault. */
typedef struct {
    const ArrowType *type;
    const struct ArrowArray *array;
    size_t first, count; /* from the start of its buffers, so `first` includes its offset */
} ArrowCells;

#define NULL_CELL SIZE_MAX

/* The array that has the values, which may be a dictionary. */
static inline const struct ArrowArray *arrow_values(const ArrowCells *cells)
{
    return cells->type->indices.size ? cells->array->dictionary : cells->array;
}

/* Where a row's value is in that array's buffers, or NULL_CELL. */
size_t arrow_place(const ArrowCells *cells, size_t row);

/* Each row's place in a dictionary, if they lie there as just that; else NULL. */
const int32_t *arrow_plain_indices(const ArrowCells *cells);

/* Every row but of strings, as the nearest double: a moment in days, and a duration in seconds.
 * Null gives NaN. */
void arrow_numbers(const ArrowCells *cells, double *out);

/* The date or time at a place, on its zone's wall clock. */
CellValue arrow_moment(const ArrowCells *cells, size_t place);

enum { ARROW_TEXT_ROOM = 160 };

/* The value at a place as a delimited file would have it; empty for NULL_CELL and NaN.  A string is
 * left where it lies, and any other value is written at `room`. */
CellText arrow_text(const ArrowCells *cells, size_t place, char *room);

#endif
