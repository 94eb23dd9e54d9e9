/* A stretch of lines becomes a grid of cells.  This is the reader's inner loop.
 *
 * A plain number is converted on the spot.  Any other cell is only located, and left for take.h,
 * so that a block needs nothing from the blocks before it and any thread can take it. */
#ifndef NETC_CSV_BLOCK_H
#define NETC_CSV_BLOCK_H

#include "data/csv/layout.h"
#include "data/csv/scanner.h"

/* A finite double, or else a NaN whose spare bits tell where the text is. */
typedef union {
    double number;
    uint64_t bits;
} Cell;

enum { CELL_LENGTH_BITS = 21, CELL_OFFSET_BITS = 28 };
#define CELL_IS_TEXT UINT64_C(0xfff8000000000000)
#define CELL_IS_ESCAPED (UINT64_C(1) << (CELL_LENGTH_BITS + CELL_OFFSET_BITS))

static inline bool cell_is_text(Cell cell)
{
    return cell.bits >= CELL_IS_TEXT;
}

/* `base` is that of the grammar.  Doubled quotes are still doubled. */
static inline CellText cell_raw_text(Cell cell, const char *base)
{
    return (CellText){base + (cell.bits >> CELL_LENGTH_BITS & ((1U << CELL_OFFSET_BITS) - 1)),
                      cell.bits & ((1U << CELL_LENGTH_BITS) - 1)};
}

typedef struct {
    const FileLayout *layout;
    Scanner scanner;
    const char *base;       /* where the text starts */
    const uint64_t *shapes; /* for each column, those of plain_number.h to convert */
} Grammar;

/* Lines that are no ordinary row. */
typedef enum {
    ODD_SHORT,   /* a row without its last few fields; they are missing */
    ODD_LONG,    /* a row with empty fields to spare */
    ODD_BLANK,   /* passed over */
    ODD_COMMENT, /* passed over */
    ODD_HEADER,  /* one of the layout's headings again: passed over, with the remarks just above */
    ODD_REMARK,  /* words in too few fields for a row: a footer, unless rows follow */

    /* Each of these ends the block. */
    ODD_TOO_FEW,
    ODD_TOO_MANY,
    ODD_SWALLOWED_ROWS,
    ODD_HUGE_FIELD,
    ODD_KIND_COUNT,
    ODD_UNDECIDED, /* until more of the file is in view */
} OddKind;

typedef struct {
    size_t count;
    size_t line, fields; /* of the first */
    const char *text;
} OddLines;

/* Lines count from 0 at `begin`. */
typedef struct {
    const char *begin, *limit; /* it takes the rows that start between these */
    const char *stop;          /* the start of the first row that it didn't take */
    size_t row_count, line_count;
    size_t first_line; /* in the file; for the caller to set */
    const char *last_row;
    OddLines odd[ODD_KIND_COUNT];

    size_t stride; /* between columns */
    Buffer *cells, *lines;
} TextBlock;

void block_parse(TextBlock *block, const Grammar *grammar);

static inline const Cell *block_column(const TextBlock *block, size_t column)
{
    return (const Cell *)block->cells->bytes + column * block->stride;
}

static inline size_t block_line(const TextBlock *block, size_t row)
{
    return block->first_line + ((const uint32_t *)block->lines->bytes)[row];
}

#endif
