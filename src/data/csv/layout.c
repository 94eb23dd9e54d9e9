#include "data/csv/layout.h"

#include "data/csv/header.h"
#include "data/table/dictionary.h"
#include "data/table/limits.h"
#include "runtime/counts.h"

enum { FIRST_VIEW = 64 << 10, WIDEST_VIEW = 8 << 20, ENOUGH_LINES = 8 };

/* Where the sample starts, and what the lines above it say. */
typedef struct {
    const char *at;
    char separator;       /* from a `sep=;` line */
    CellText comments[2]; /* the last and the one before it, which may be a header and its units */
} Preamble;

/* `#id` and `#N/A` may be cells; if not, they are found to be titles later. */
static bool is_comment(CellText line)
{
    return cell_text_take(&line, "#") &&
           (line.length == 0 || *line.bytes == ' ' || *line.bytes == '#');
}

static bool is_separator_line(CellText line, char *separator)
{
    cell_text_take(&line, "\ufeff");
    cell_text_take(&line, "\"");
    if (!cell_text_take(&line, "sep=") || line.length == 0 || !strchr(",;|: \t", *line.bytes))
        return false;
    *separator = *line.bytes;
    return true;
}

/* LabVIEW's settings look like a table of their own, but the real one starts with `X_Value`. */
static const char *past_labview_settings(CellText lines)
{
    const char *end = lines.bytes + lines.length;
    CellText line = lines;
    if (!cell_text_take(&line, "labview measurement"))
        return lines.bytes;
    for (const char *at = lines.bytes; at < end; at = past_line_end(find_line_end(at))) {
        line = cell_text_between(at, end);
        if (cell_text_take(&line, "x_value"))
            return at;
    }
    return lines.bytes;
}

static Preamble read_preamble(CellText lines, size_t skip)
{
    const char *end = lines.bytes + lines.length;
    cell_text_take(&lines, "\ufeff");
    Preamble preamble = {.at = skip ? lines.bytes : past_labview_settings(lines)};
    for (; skip && preamble.at < end; skip--)
        preamble.at = past_line_end(find_line_end(preamble.at));
    while (preamble.at < end) {
        const char *line_end = find_line_end(preamble.at);
        CellText line = cell_text_between(preamble.at, line_end), trimmed = cell_text_trim(line);
        if (is_comment(trimmed)) {
            preamble.comments[1] = preamble.comments[0];
            preamble.comments[0] = trimmed;
        } else if (trimmed.length && !cell_text_take(&trimmed, "```") &&
                   !is_separator_line(line, &preamble.separator)) {
            break;
        }
        preamble.at = past_line_end(line_end);
    }
    return preamble;
}

static bool shows_enough(const TextWindow *window)
{
    const char *at = read_preamble(window->lines, 0).at;
    const char *end = window->lines.bytes + window->lines.length;
    for (int count = 0; count < ENOUGH_LINES && at < end; count++)
        at = past_line_end(find_line_end(at));
    return at < end || !window->more || window->shown >= WIDEST_VIEW;
}

bool layout_prepare(TextWindow *window, const TableOptions *options, Diagnostics *diags)
{
    size_t skip = options->skip;
    for (;;) {
        if (!window_fill(window, FIRST_VIEW, diags))
            return false;
        if (window->line > skip || window->lines.length == 0)
            break;
        const char *at = window->lines.bytes, *end = at + window->lines.length;
        size_t line = window->line;
        for (; line <= skip && at < end; line++)
            at = past_line_end(find_line_end(at));
        if (!window_seek(window, window->offset + (size_t)(at - window->lines.bytes), line, diags))
            return false;
    }
    while (!shows_enough(window))
        if (!window_widen(window, diags))
            return false;
    const char *end = window->lines.bytes + window->lines.length;
    Preamble preamble = read_preamble(window->lines, 0);
    window->margins = margins_find(cell_text_between(preamble.at, end));
    window->margins.semicolon &= options->separator != ';' && preamble.separator != ';';
    return window_fill(window, window->shown, diags);
}

static size_t line_of(const TextWindow *window, const char *at)
{
    return window->line + count_line_ends(cell_text_between(window->lines.bytes, at));
}

/* `header` is NULL if there is none. */
static void name_columns(Arena *arena, FileLayout *layout, const Record *header)
{
    layout->names = ARENA_ARRAY(arena, const char *, layout->width);
    layout->unnamed = ARENA_ARRAY(arena, bool, layout->width);
    Arena *scratch = arena_new(arena);
    Dictionary *taken = dictionary_new(scratch);
    for (size_t i = layout->row_names; header && i < layout->width; i++) {
        CellText cell = header->cells.items[i - layout->row_names];
        if (cell.length) {
            layout->names[i] = name_from_cell(arena, cell);
            dictionary_add(taken, cell);
        }
    }
    for (size_t i = 0; i < layout->width; i++) {
        if (layout->names[i])
            continue;
        layout->unnamed[i] = header;
        layout->names[i] = string_format(arena, "c%zu", i + 1);
        while (dictionary_find(taken, cell_text(layout->names[i])) != NOT_IN_DICTIONARY)
            layout->names[i] = string_format(arena, "%s_", layout->names[i]);
    }
    arena_free(scratch);
}

/* NumPy and gnuplot write the header as a comment: `# x,y`.  But `# of rooms` is a name. */
static const SampleRow *split_comment(Arena *arena, CellText comment, const SampleSource *source,
                                      const LeadingRows *sample)
{
    CellText names = comment;
    if (comment.length == 0)
        return NULL;
    if (!cell_text_take(&names, "# of "))
        while (cell_text_take(&names, "#"))
            comment = names;
    SampleSource line = *source;
    line.lines = cell_text_between(comment.bytes, past_line_end(find_line_end(comment.bytes)));
    line.more = false;
    LeadingRows split = sample_split(arena, &line, sample->separator);
    const SampleRow *row = split.rows.items;
    if (split.rows.count == 0 ||
        row->record.cells.count != sample->rows.items[0].record.cells.count)
        return NULL;
    for (size_t i = 0; i < row->record.cells.count; i++)
        if (row->kinds[i] != CELL_WORD)
            return NULL;
    return row;
}

static bool read_commented_header(Arena *arena, const Preamble *preamble,
                                  const SampleSource *source, const LeadingRows *sample,
                                  Record *header)
{
    const SampleRow *last = split_comment(arena, preamble->comments[0], source, sample);
    const SampleRow *above = split_comment(arena, preamble->comments[1], source, sample);
    if (last)
        *header = (above && holds_units(last, sample->rows.items) ? above : last)->record;
    return last;
}

static size_t most_used(const LeadingRows *sample, size_t limit)
{
    size_t most = 0;
    for (const SampleRow *row = sample->rows.items; row < sample->rows.items + sample->rows.count;
         row++)
        most = LARGER(row->record.used, most);
    return SMALLER(most, limit);
}

static bool has_word(const SampleRow *row)
{
    return memchr(row->kinds, CELL_WORD, row->record.cells.count);
}

/* LabVIEW names a last column for comments, and writes no field in rows that have none. */
static bool has_optional_comment(const FileLayout *layout)
{
    return layout->used_width > 2 && strcmp(layout->names[0], "X_Value") == 0 &&
           strcmp(layout->names[layout->used_width - 1], "Comment") == 0;
}

static void add_heading(Arena *arena, FileLayout *layout, CellText line)
{
    line = cell_text_trim(line);
    line.bytes = string_copy(arena, line.bytes, line.length);
    LIST_PUSH(arena, layout->headings, line);
    layout->heading_lengths |= UINT64_C(1) << line.length % 64;
}

/* Add the rows above `data` that have a word, nearest first. */
static void list_headings(Arena *arena, FileLayout *layout, const LeadingRows *sample, size_t data)
{
    enum { MOST_HEADINGS = 16 };
    for (size_t i = data; i-- > 0 && layout->headings.count < MOST_HEADINGS;)
        if (has_word(&sample->rows.items[i]))
            add_heading(arena, layout, sample->rows.items[i].record.text);
}

FileLayout layout_find(Arena *arena, const TextWindow *window, const TableOptions *options)
{
    Arena *scratch = arena_new(arena);
    Preamble preamble = read_preamble(
        window->lines, options->skip >= window->line ? options->skip + 1 - window->line : 0);
    Markers markers = markers_new(scratch, options);
    SampleSource source = {
        cell_text_between(preamble.at, window->lines.bytes + window->lines.length), window->more,
        &markers, options->dates};
    char separator = (char)(options->separator ? options->separator : preamble.separator);
    LeadingRows sample =
        separator ? sample_split(scratch, &source, separator) : sample_best(scratch, &source);
    if (sample.rows.count == 0) {
        arena_free(scratch);
        return (FileLayout){0};
    }

    TableStart start = find_table_start(scratch, &sample, options->header, options->skip == 0);
    const SampleRow *first = &sample.rows.items[start.row];
    Record header = first->record;
    bool commented = false;
    if (preamble.comments[0].length && start.row == 0 && options->header != HEADER_ABSENT &&
        !find_table_start(scratch, &sample, HEADER_DETECT, false).is_header) {
        commented = read_commented_header(scratch, &preamble, &source, &sample, &header);
    }

    bool headed = start.is_header && !commented;
    const char *data = headed ? first[start.unit_rows].next : first->record.text.bytes;
    FileLayout layout = {
        .separator = sample.separator,
        .header_line = line_of(window, header.text.bytes),
        .data_offset = window->offset + (size_t)(data - window->lines.bytes),
        .data_line = line_of(window, data),
        .unsure = start.unsure,
        .row_names = headed && has_row_names(&sample, start.row),
        .stamped = window->margins.stamp,
    };
    layout.form = (TableForm){
        .separator = (char)(sample.separator == NO_SEPARATOR ? 0 : sample.separator),
        .header = start.is_header || commented,
        .gzip = input_is_gzip(window->input),
        .skipped_lines = layout.header_line - 1,
    };
    layout.width = header.cells.count + layout.row_names;
    layout.used_width =
        layout.form.header ? header.used + layout.row_names : most_used(&sample, layout.width);
    name_columns(arena, &layout, layout.form.header ? &header : NULL);
    layout.used_width -= has_optional_comment(&layout);
    if (headed &&
        (layout.width > 1 || sample.rows.items[sample.rows.count - 1].kinds[0] != CELL_WORD))
        list_headings(arena, &layout, &sample, start.row + 1 + start.unit_rows);
    for (size_t i = 0; i < COUNT_OF(preamble.comments) && preamble.comments[i].length; i++)
        add_heading(arena, &layout, preamble.comments[i]);
    if (headed && start.unit_rows)
        layout.units =
            sighting_of(first[1].record.text, line_of(window, first[1].record.text.bytes));
    if (start.row > 0) {
        CellText title = sample.rows.items[0].record.text;
        layout.title = sighting_of(cell_text_trim(title), line_of(window, title.bytes));
    }
    arena_free(scratch);
    return layout;
}

bool layout_report(const FileLayout *layout, const TableOptions *options, const char *file,
                   Diagnostics *diags)
{
    if (layout->width == 0) {
        if (options->skip)
            diag_error(diags, NO_SPAN,
                       "%s has nothing after the %zu line%s that `skip` passes over", file,
                       options->skip, plural_ending(options->skip));
        else
            diag_error(diags, NO_SPAN, "%s is empty", file);
        return false;
    }
    if (layout->width > MAX_COLUMNS) {
        diag_error(diags, NO_SPAN, "%s:%zu: there are more than %d columns, the limit", file,
                   layout->header_line, MAX_COLUMNS);
        return false;
    }
    if (layout->title.line)
        diag_inform(diags, NO_SPAN, "%s: the table starts on line %zu, below `%s`", file,
                    layout->header_line, layout->title.text);
    if (layout->units.line)
        diag_inform(diags, NO_SPAN, "%s:%zu: skipped the units under the header, `%s`", file,
                    layout->units.line, layout->units.text);
    if (layout->stamped)
        diag_inform(diags, NO_SPAN, "%s: skipped the time stamp that starts each line", file);
    if (!layout->form.header && options->header == HEADER_DETECT)
        diag_inform(diags, NO_SPAN,
                    "%s: line %zu looks like data, so the columns are called c1, c2 and so on; "
                    "if it is a header, set `header = true`",
                    file, layout->header_line);
    if (layout->row_names)
        diag_inform(diags, NO_SPAN, "%s: each row starts with a name, which is column `%s`", file,
                    layout->names[0]);
    return true;
}
