#include "data/csv/block.h"

#include <limits.h>

#include "data/table/limits.h"
#include "data/table/plain_number.h"
#include "data/table/value.h"

_Static_assert(MAX_FIELD_BYTES < 1 << CELL_LENGTH_BITS, "a cell holds any field's length");
_Static_assert(MAX_ROW_BYTES < 1 << CELL_OFFSET_BITS, "a cell holds any offset in a window");

/* What a row showed as its cells were stored. */
typedef struct {
    size_t fields;
    size_t empty;       /* unquoted fields with nothing in them */
    size_t spilled;     /* filled fields past the last column */
    size_t line_breaks; /* within quotes */
    bool huge;
} RowShape;

static Cell text_cell(const Grammar *grammar, const RawField *field)
{
    uint64_t offset = (uint64_t)(field->text.bytes - grammar->base);
    return (Cell){.bits = CELL_IS_TEXT | (field->escaped ? CELL_IS_ESCAPED : 0) |
                          offset << CELL_LENGTH_BITS | field->text.length};
}

/* Store the field at `at` as text, unless `cell` is NULL. */
static inline const char *parse_text(const Grammar *grammar, const char *at, Cell *cell,
                                     RowShape *row)
{
    RawField field;
    at = scan_field(&grammar->scanner, at, &field);
    if (!at)
        return NULL;
    if (field.quoted)
        row->line_breaks += count_line_ends(field.text);
    row->empty += field.text.length == 0;
    row->huge |= field.text.length > MAX_FIELD_BYTES;
    if (cell)
        *cell = text_cell(grammar, &field);
    else
        row->spilled += field.text.length > 0;
    return at;
}

/* Store a row's cells `stride` apart.  Returns its line end, or NULL as `scan_field` does. */
static inline const char *parse_row(const Grammar *grammar, const char *at, Cell *cell,
                                    size_t stride, RowShape *row)
{
    const Scanner *scanner = &grammar->scanner;
    const Shapes *shapes = grammar->shapes;
    const size_t width = grammar->layout->width;
    const char other_mark = scanner->separator == ',' ? '.' : ',';
    const bool simple = scanner->separator != BLANKS && scanner->separator != NO_SEPARATOR;
    const int separator = simple ? scanner->separator : CHAR_MAX + 1;

    for (size_t column = 0;; column++, cell += column < width ? stride : 0) {
        const char *end = NULL;
        if (column < width && shapes[column]) {
            while (*at == ' ')
                at++;
            Shapes shape;
            end = scan_plain_number(at, other_mark, &cell->number, &shape);
            if (end && !(shape & shapes[column]))
                end = NULL;
            if (end && *end == separator) {
                at = end + 1;
                continue;
            }
            end = end ? field_end(scanner, end) : NULL;
        }
        if (!end && !(end = parse_text(grammar, at, column < width ? cell : NULL, row)))
            return NULL;
        if (is_line_end(*end)) {
            row->fields = column + 1;
            return end;
        }
        at = end + 1;
    }
}

/* A bit for each field of the line at `at` that is a number, if its quotes are taken for ordinary
 * characters and it then has as many fields as a row.  Otherwise 0. */
static uint64_t number_pattern(const Grammar *grammar, const char *at)
{
    uint64_t pattern = 0;
    for (size_t column = 0;; column++, at++) {
        RawField field;
        CellValue value;
        at = scan_bare_field(&grammar->scanner, skip_padding(&grammar->scanner, at), &field);
        if (parse_number(cell_text_trim(field.text), 0, &value))
            pattern |= UINT64_C(1) << column % 64;
        if (is_line_end(*at))
            return column + 1 == grammar->layout->width ? pattern : 0;
    }
}

/* Two stray quotes, such as ditto marks, can pair up.  The lines between are then each a row. */
static bool swallows_rows(const Grammar *grammar, const char *at, const char *end)
{
    uint64_t shared = UINT64_MAX;
    for (; shared && at < end; at = past_line_end(find_line_end(at)))
        shared &= number_pattern(grammar, at);
    return shared;
}

static bool has_value(const Grammar *grammar, const char *at)
{
    for (;; at++) {
        RawField field;
        at = scan_field(&grammar->scanner, at, &field);
        if (parse_value(cell_text_trim(field.text), 0, NULL).kind != CELL_WORD)
            return true;
        if (is_line_end(*at))
            return false;
    }
}

static inline bool repeats_header(const FileLayout *layout, CellText text)
{
    if ((signed char)text.bytes[0] <= ' ' || (signed char)text.bytes[text.length - 1] <= ' ')
        text = cell_text_trim(text);
    if (layout->heading_lengths >> text.length % 64 & 1)
        for (size_t i = 0; i < layout->headings.count; i++)
            if (cell_text_equal(text, layout->headings.items[i]))
                return true;
    return false;
}

/* A spreadsheet fills a title out with separators, so only a header below tells it from a row.
 * ODD_REMARK if the row that ends at `end` is such a title. */
static OddKind judge_lone_cell(const Grammar *grammar, const char *end)
{
    const Scanner *scanner = &grammar->scanner;
    for (const char *at = past_line_end(end); at < scanner->end; at = past_line_end(end)) {
        end = find_line_end(at);
        const char *filled = at;
        while (filled < end && (*filled == scanner->separator || *filled == ' '))
            filled++;
        if (filled < end)
            return repeats_header(grammar->layout, cell_text_between(at, end)) ? ODD_REMARK
                                                                               : ODD_KIND_COUNT;
    }
    return scanner->more ? ODD_UNDECIDED : ODD_KIND_COUNT;
}

/* ODD_KIND_COUNT for an ordinary row. */
static inline OddKind judge_row(const Grammar *grammar, CellText text, const RowShape *row)
{
    const FileLayout *layout = grammar->layout;
    if (row->huge)
        return ODD_HUGE_FIELD;
    if (row->empty == row->fields && layout->width > 1)
        return layout->keeps_empty_rows && row->fields > 1 ? ODD_KIND_COUNT : ODD_BLANK;
    if (repeats_header(layout, text))
        return ODD_HEADER;
    if (row->line_breaks && swallows_rows(grammar, text.bytes, text.bytes + text.length))
        return ODD_SWALLOWED_ROWS;
    if (row->fields >= layout->used_width && row->fields <= layout->width) {
        bool lone = row->empty && row->empty + 1 == row->fields && layout->title.line &&
                    *text.bytes != layout->separator && !has_value(grammar, text.bytes);
        return lone ? judge_lone_cell(grammar, text.bytes + text.length) : ODD_KIND_COUNT;
    }

    CellText start = cell_text_trim(text);
    bool few = 2 * row->fields < layout->used_width || row->fields == 1;
    if (start.length == 0)
        return ODD_BLANK;
    if (cell_text_take(&start, few ? "#" : "# "))
        return ODD_COMMENT;
    if (row->fields > layout->width)
        return row->spilled ? ODD_TOO_MANY : ODD_LONG;
    if ((few || layout->separator == BLANKS) && !has_value(grammar, text.bytes))
        return ODD_REMARK;

    /* Between blanks an empty cell leaves no trace, so any of them might be the absent one. */
    return 2 * row->fields < layout->used_width || layout->separator == BLANKS ? ODD_TOO_FEW
                                                                               : ODD_SHORT;
}

/* Columns are an odd number of cache lines apart, so that a row's cells don't compete for a set. */
static void make_room(TextBlock *block, size_t width)
{
    enum { CELLS_A_LINE = 8 };
    size_t old = block->stride, stride = (old + old / 2) / CELLS_A_LINE + 1;
    stride = (stride | 1) * CELLS_A_LINE;
    Cell *cells = buffer_reserve(block->cells, width * stride * sizeof *cells);
    for (size_t column = width; old && column-- > 1;)
        memmove(cells + column * stride, cells + column * old, old * sizeof *cells);
    buffer_reserve(block->lines, stride * sizeof(uint32_t));
    block->stride = stride;
}

static void keep_row(TextBlock *block, const Grammar *grammar, const char *text, size_t fields)
{
    Cell *cells = (Cell *)block->cells->bytes + block->row_count;
    for (size_t column = fields; column < grammar->layout->width; column++)
        cells[column * block->stride].bits = CELL_IS_TEXT;
    ((uint32_t *)block->lines->bytes)[block->row_count++] = (uint32_t)block->line_count;
    block->last_row = text;
}

/* Remarks between the last row and a repeated header are what a logger says as it restarts. */
static void forget_banner(TextBlock *block)
{
    const uint32_t *lines = block->lines->bytes;
    if (block->row_count == 0 || lines[block->row_count - 1] < block->odd[ODD_REMARK].line)
        block->odd[ODD_REMARK] = (OddLines){0};
}

void block_parse(TextBlock *block, const Grammar *grammar)
{
    block->row_count = block->line_count = 0;
    memset(block->odd, 0, sizeof block->odd);
    const char *at = block->begin;
    while (at < block->limit) {
        if (block->row_count == block->stride)
            make_room(block, grammar->layout->width);
        RowShape row = {0};
        Cell *cells = (Cell *)block->cells->bytes + block->row_count;
        const char *end = parse_row(grammar, at, cells, block->stride, &row);
        if (!end)
            break;

        OddKind kind = judge_row(grammar, cell_text_between(at, end), &row);
        if (kind == ODD_UNDECIDED)
            break;
        if (kind != ODD_KIND_COUNT && block->odd[kind].count++ == 0)
            block->odd[kind] = (OddLines){1, block->line_count, row.fields, at};
        if (kind == ODD_KIND_COUNT || kind <= ODD_LONG)
            keep_row(block, grammar, at, row.fields);
        else if (kind == ODD_HEADER)
            forget_banner(block);
        else if (kind >= ODD_TOO_FEW)
            break;
        block->line_count += 1 + row.line_breaks;
        at = past_line_end(end);
    }
    block->stop = at;
}
