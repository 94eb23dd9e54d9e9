#include "data/csv/reader.h"

#include "data/gather/totals.h"
#include "data/table/limits.h"

enum { BLOCK_SIZE = 256 << 10, BYTES_A_COLUMN = 128 };

Reader *reader_new(Arena *arena, TextWindow *window, const FileLayout *layout,
                   const TableOptions *options)
{
    Reader *reader = ARENA_NEW(arena, Reader);
    reader->name = input_name(window->input);
    reader->window = window;
    reader->layout = *layout;
    reader->shapes = ARENA_ARRAY(arena, uint64_t, layout->width);
    reader->arena = arena;
    reader->block_size = options->block_size ? options->block_size : BLOCK_SIZE;
    for (size_t i = 0; i < BLOCKS_A_ROUND; i++)
        reader->blocks[i] = (TextBlock){.cells = buffer_new(arena), .lines = buffer_new(arena)};
    reader_rewind(reader);
    return reader;
}

void reader_rewind(Reader *reader)
{
    reader->next_offset = reader->layout.data_offset;
    reader->next_line = reader->layout.data_line;
    reader->progress = (ReadProgress){0};
    reader->last = false;
}

void reader_release(Reader *reader)
{
    for (size_t i = 0; i < BLOCKS_A_ROUND; i++) {
        buffer_release(reader->blocks[i].cells);
        buffer_release(reader->blocks[i].lines);
        reader->blocks[i].stride = 0;
    }
}

/* In one column a blank line is a missing cell, unless no row follows.  So a round leaves the blank
 * lines at its end to the next. */
static const char *end_of_rows(const Reader *reader)
{
    CellText lines = reader->window->lines;
    if (reader->layout.width > 1)
        return lines.bytes + lines.length;
    CellText trimmed = cell_text_trim(lines);
    return trimmed.length ? past_line_end(find_line_end(trimmed.bytes + trimmed.length))
                          : lines.bytes;
}

/* Cut at line ends, in the hope that none is within quotes.  A wide table gets fewer blocks, since
 * each has a cost for every column. */
static void cut_blocks(Reader *reader, const char *end)
{
    size_t size = reader->block_size;
    if (size == BLOCK_SIZE && reader->layout.width * BYTES_A_COLUMN > size)
        size *= 4;
    reader->block_count = 0;
    for (const char *at = reader->window->lines.bytes; at < end;) {
        TextBlock *block = &reader->blocks[reader->block_count++];
        block->begin = at;
        bool takes_rest = (size_t)(end - at) <= size || reader->block_count == BLOCKS_A_ROUND;
        block->limit = at = takes_rest ? end : past_line_end(find_line_end(at + size));
    }
}

static void parse_block(void *context, size_t index)
{
    Reader *reader = context;
    block_parse(&reader->blocks[index], &reader->grammar);
}

static Sighting line_sighting(const TextBlock *block, const OddLines *odd)
{
    return sighting_of(cell_text_between(odd->text, find_line_end(odd->text)),
                       block->first_line + odd->line);
}

static Diag *wrong_field_count(const Reader *reader, const Sighting *row, size_t fields,
                               Diagnostics *diags)
{
    const FileLayout *layout = &reader->layout;
    return diag_error(diags, NO_SPAN, "%s:%zu: `%s` has %zu field%s, but the %s has %zu",
                      reader->name, row->line, row->text, fields, plural_ending(fields),
                      layout->form.header ? "header" : "first row",
                      fields > layout->width ? layout->width : layout->used_width);
}

static bool refuse_line(const Reader *reader, OddKind kind, const Sighting *row, size_t fields,
                        Diagnostics *diags)
{
    const char *file = reader->name;
    if (kind == ODD_HUGE_FIELD)
        diag_error(diags, NO_SPAN, "%s:%zu: a field is longer than %d MB, the limit", file,
                   row->line, MAX_FIELD_BYTES >> 20);
    else if (kind == ODD_SWALLOWED_ROWS)
        diag_help(diag_error(diags, NO_SPAN,
                             "%s:%zu: a quote opens here and closes on a later line, taking in "
                             "what look like other rows",
                             file, row->line),
                  "write a quote that is part of a cell twice, within quotes: \"\"\"\"");
    else if (kind == ODD_TOO_MANY)
        diag_help(wrong_field_count(reader, row, fields, diags),
                  "put quotes around a cell that holds the separator; if the file was misjudged, "
                  "set `separator`, or `skip` for the lines above the header");
    else if (kind == ODD_REMARK)
        diag_help(wrong_field_count(reader, row, fields, diags),
                  "delete the line if it is a title or a remark; a file holds one table");
    else
        diag_help(wrong_field_count(reader, row, fields, diags),
                  "the row may have been cut short; complete it, with `NA` for what is missing");
    return false;
}

/* Account for a block's odd lines, or refuse the first that is an error. */
static bool review_block(Reader *reader, const TextBlock *block, Diagnostics *diags)
{
    ReadProgress *progress = &reader->progress;
    const OddLines *header = &block->odd[ODD_HEADER];
    if (header->count &&
        (block->row_count == 0 || block->first_line + header->line < block_line(block, 0)))
        progress->odd[ODD_REMARK] = (Oddity){0}; /* a banner that began in an earlier block */
    for (OddKind kind = 0; kind <= ODD_REMARK; kind++) {
        const OddLines *odd = &block->odd[kind];
        if (odd->count && !progress->odd[kind].count)
            progress->odd[kind] = (Oddity){0, odd->fields, line_sighting(block, odd)};
        progress->odd[kind].count += odd->count;
    }
    if (block->row_count) {
        reader->row_count += block->row_count;
        progress->row_count += block->row_count;
        progress->last_line = block_line(block, block->row_count - 1);
    }

    const Oddity *remark = &progress->odd[ODD_REMARK];
    if (remark->count && remark->first.line < progress->last_line)
        return refuse_line(reader, ODD_REMARK, &remark->first, remark->fields, diags);
    for (OddKind kind = ODD_TOO_FEW; kind < ODD_KIND_COUNT; kind++)
        if (block->odd[kind].count) {
            Sighting row = line_sighting(block, &block->odd[kind]);
            return refuse_line(reader, kind, &row, block->odd[kind].fields, diags);
        }
    return true;
}

static void look_for_total(Reader *reader, const char *row)
{
    Arena *scratch = arena_new(reader->arena);
    Record record;
    scan_record(scratch, &reader->grammar.scanner, row, &record);
    reader->progress.total_label = (Sighting){0};
    for (size_t i = 0; i < record.cells.count; i++)
        if (is_total_label(record.cells.items[i]))
            reader->progress.total_label =
                sighting_of(record.cells.items[i], reader->progress.last_line);
    arena_free(scratch);
}

/* Go through the blocks in order.  One that began within a quoted field is parsed again. */
static bool join_blocks(Reader *reader, Diagnostics *diags)
{
    const char *at = reader->grammar.base, *last_row = NULL;
    reader->row_count = 0;
    for (size_t i = 0; i < reader->block_count; i++) {
        TextBlock *block = &reader->blocks[i];
        if (block->begin != at) {
            block->begin = at;
            block_parse(block, &reader->grammar);
        }
        block->first_line = reader->next_line;
        if (!review_block(reader, block, diags))
            return false;
        last_row = block->row_count ? block->last_row : last_row;
        reader->next_line += block->line_count;
        at = block->stop;
        if (at < block->limit)
            reader->block_count = i + 1;
    }
    reader->length = (size_t)(at - reader->grammar.base);
    reader->next_offset += reader->length;
    if (last_row)
        look_for_total(reader, last_row);
    return true;
}

/* A last row that is the only short one and has no line end is what a broken copy leaves. */
static bool check_ending(const Reader *reader, Diagnostics *diags)
{
    const Oddity *row = &reader->progress.odd[ODD_SHORT];
    if (row->count && reader->window->unended && row->first.line + 1 == reader->next_line)
        return refuse_line(reader, ODD_TOO_FEW, &row->first, row->fields, diags);
    return true;
}

bool reader_next(Reader *reader, bool brief, Diagnostics *diags)
{
    TextWindow *window = reader->window;
    if (!window_seek(window, reader->next_offset, reader->next_line, diags) ||
        !window_fill(window,
                     brief ? reader->block_size / 4 + 1 : reader->block_size * BLOCKS_A_ROUND,
                     diags))
        return false;
    for (;;) {
        const char *end = end_of_rows(reader);
        reader->grammar =
            (Grammar){&reader->layout, scanner_new(reader->layout.separator, end, window->more),
                      window->lines.bytes, reader->shapes};
        cut_blocks(reader, end);
        reader->helpers = reader->block_count > 2 ? reader->throttle : NULL;
        run_tasks(reader->helpers, parse_block, reader, reader->block_count);
        if (!join_blocks(reader, diags))
            return false;
        reader->last = !window->more;
        if (reader->last)
            return check_ending(reader, diags);
        if (reader->length)
            return true;
        if (!window_widen(window, diags))
            return false;
    }
}

void reader_note_oddities(const Reader *reader, Diagnostics *diags)
{
    const Oddity *odd = reader->progress.odd;
    const char *file = reader->name;
    if (odd[ODD_SHORT].count)
        diag_warning(diags, NO_SPAN,
                     "%s:%zu: this row has %zu of %zu fields, so its last cells are taken as "
                     "missing (%zu such row%s)",
                     file, odd[ODD_SHORT].first.line, odd[ODD_SHORT].fields,
                     reader->layout.used_width, odd[ODD_SHORT].count,
                     plural_ending(odd[ODD_SHORT].count));
    if (odd[ODD_LONG].count && 2 * odd[ODD_LONG].count < reader->progress.row_count)
        diag_warning(diags, NO_SPAN,
                     "%s:%zu: unlike most, this row ends in a spare separator; check that none of "
                     "its cells holds one (%zu such row%s)",
                     file, odd[ODD_LONG].first.line, odd[ODD_LONG].count,
                     plural_ending(odd[ODD_LONG].count));
    if (odd[ODD_COMMENT].count)
        diag_inform(diags, NO_SPAN, "%s:%zu: skipped the comment `%s` (%zu such line%s)", file,
                    odd[ODD_COMMENT].first.line, odd[ODD_COMMENT].first.text,
                    odd[ODD_COMMENT].count, plural_ending(odd[ODD_COMMENT].count));
    if (odd[ODD_HEADER].count)
        diag_inform(diags, NO_SPAN, "%s:%zu: skipped a repeat of the header (%zu such line%s)",
                    file, odd[ODD_HEADER].first.line, odd[ODD_HEADER].count,
                    plural_ending(odd[ODD_HEADER].count));
    if (odd[ODD_REMARK].count)
        diag_inform(diags, NO_SPAN, "%s:%zu: the table ends above `%s`", file,
                    odd[ODD_REMARK].first.line, odd[ODD_REMARK].first.text);
}
