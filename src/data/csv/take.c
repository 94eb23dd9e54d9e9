#include "data/csv/take.h"

#include "data/table/plain_number.h"

/* Valid until the next call. */
static inline CellText trimmed_text(Gatherer *gatherer, const Reader *reader, Cell cell)
{
    CellText text = cell_raw_text(cell, reader->grammar.base);
    if (cell.bits & CELL_IS_ESCAPED)
        text = unescape_field(text, buffer_reserve(gatherer->scratch, text.length));
    bool bare = text.length && (signed char)text.bytes[0] > ' ' &&
                (signed char)text.bytes[text.length - 1] > ' ';
    return bare ? text : cell_text_trim(text);
}

/* For a cell that is not empty.  No separator is a quote. */
static inline bool was_quoted(const Reader *reader, Cell cell)
{
    const char *start = cell_raw_text(cell, reader->grammar.base).bytes;
    return start > reader->grammar.base && start[-1] == '"';
}

/* Takes numbers from `row` up to the next cell that is text, and returns its row.  With no call in
 * the loop, the running figures stay in registers. */
static size_t take_plain(CellCounts *tally, const Cell *cells, size_t row, size_t end, double *out)
{
    double minimum = tally->minimum, maximum = tally->maximum, sum = tally->sum;
    for (; row < end && !cell_is_text(cells[row]); row++) {
        double number = out[row] = cells[row].number;
        minimum = minimum < number ? minimum : number;
        maximum = maximum > number ? maximum : number;
        sum += number;
    }
    tally->minimum = minimum;
    tally->maximum = maximum;
    tally->sum = sum;
    return row;
}

/* Text can hold a number of a shape that has been seen, if its round began before
 * that.  It then needs no second look. */
static bool has_known_shape(const Gatherer *gatherer, const Reader *reader, Cell cell,
                            double *number)
{
    CellText text = cell_raw_text(cell, reader->grammar.base);
    Shapes shape;
    return gatherer->shapes && text.length && !was_quoted(reader, cell) &&
           scan_plain_number(text.bytes, reader->layout.separator == ',' ? '.' : ',', number,
                             &shape) == text.bytes + text.length &&
           (shape & gatherer->shapes);
}

/* A cell that is text, or a number that may be a marker.  NaN if it is missing. */
static double take_other(Gatherer *gatherer, const Reader *reader, const Markers *markers,
                         const TextBlock *block, size_t row, Cell cell)
{
    double number = cell.number;
    if (cell_is_text(cell) && !has_known_shape(gatherer, reader, cell, &number)) {
        CellText text = trimmed_text(gatherer, reader, cell);
        double value =
            gather_text(gatherer, markers, text, reader->lines_before + block_line(block, row));
        if (text.length && was_quoted(reader, cell))
            gatherer->tally.has_quoted_gap |= isnan(value);
        else
            gatherer->tally.has_bare_value |= text.length > 0;
        return value;
    }
    gatherer->tally.has_bare_value |= cell_is_text(cell);
    int marker = marker_of_number(markers, number);
    if (marker != NO_MARKER) {
        gatherer->tally.missing[marker]++;
        return NAN;
    }
    gatherer->tally.counts[CELL_NUMBER]++;
    return number;
}

static void take_values(Gatherer *gatherer, const Reader *reader, const Markers *markers,
                        const TextBlock *block, const Cell *cells)
{
    double *out = (double *)gatherer->out->bytes + gatherer->row_count;
    CellCounts *tally = &gatherer->tally;
    size_t row_count = block->row_count, counted = tally->counts[CELL_NUMBER];
    for (size_t row = 0; row < row_count;) {
        if (markers->count == 0 && !cell_is_text(cells[row])) {
            size_t first = row;
            row = take_plain(tally, cells, row, row_count, out);
            tally->counts[CELL_NUMBER] += row - first;
            continue;
        }
        out[row] = take_other(gatherer, reader, markers, block, row, cells[row]);
        if (!isnan(out[row]))
            take_plain(tally, &(Cell){.number = out[row]}, 0, 1, &out[row]);
        row++;
    }
    tally->summed += tally->counts[CELL_NUMBER] - counted;
    tally->last = row_count ? out[row_count - 1] : tally->last;
}

static void take_codes(Gatherer *gatherer, const Reader *reader, const TextBlock *block,
                       const Cell *cells)
{
    int32_t *out = (int32_t *)gatherer->out->bytes + gatherer->row_count;
    for (size_t row = 0; row < block->row_count && !gatherer->overflowed; row++) {
        CellText text = trimmed_text(gatherer, reader, cells[row]);
        char room[QUOTED_MARKER_ROOM];
        if (text.length && was_quoted(reader, cells[row])) {
            gatherer->tally.has_quoted_label = true;
            text = starts_like_marker(text) ? spell_as_quoted(text, room) : text;
        }
        out[row] = gather_code(gatherer, text);
    }
}

/* `*room` is where the next unescaped text goes. */
static void take_texts(Gatherer *gatherer, const Reader *reader, const TextBlock *block,
                       const Cell *cells, char **room)
{
    CellText *out = (CellText *)gatherer->out->bytes + gatherer->row_count;
    for (size_t row = 0; row < block->row_count; row++) {
        out[row] = cell_raw_text(cells[row], reader->grammar.base);
        if (cells[row].bits & CELL_IS_ESCAPED) {
            *room = *room ? *room : buffer_reserve(gatherer->scratch, reader->length);
            out[row] = unescape_field(out[row], *room);
            *room += out[row].length;
        }
    }
}

void take_column(const Reader *reader, size_t column, Gatherer *gatherer, const Markers *markers)
{
    char *room = NULL;
    for (const TextBlock *block = reader->blocks; block < reader->blocks + reader->block_count;
         block++) {
        if (block->row_count == 0)
            continue;
        const Cell *cells = block_column(block, column);
        if (gatherer->mode == GATHER_VALUES)
            take_values(gatherer, reader, markers, block, cells);
        else if (gatherer->mode == GATHER_CODES)
            take_codes(gatherer, reader, block, cells);
        else
            take_texts(gatherer, reader, block, cells, &room);
        gatherer->row_count += block->row_count;
    }
}
