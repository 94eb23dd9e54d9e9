/* A header gives itself away by words that stand over numbers or dates. */
#include "data/csv/header.h"

#include <math.h>

/* What the later rows of a sample, which are surely data, look like. */
typedef struct {
    size_t width, used;   /* the most fields, and the most up to the last filled one */
    unsigned char *kinds; /* of most of each column's filled cells; else CELL_WORD */
    bool any_typed;
} ColumnLook;

/* How a row compares with the profile. */
typedef struct {
    size_t agreeing, clashing; /* filled cells in typed columns */
    size_t names;              /* cells that could be a column's name */
} Contrast;

static ColumnLook profile_of(Arena *arena, const LeadingRows *sample)
{
    const SampleRow *begin = sample->rows.items + sample->rows.count / 2;
    const SampleRow *end = sample->rows.items + sample->rows.count;
    ColumnLook profile = {0};
    for (const SampleRow *row = begin; row < end; row++) {
        profile.width =
            row->record.cells.count > profile.width ? row->record.cells.count : profile.width;
        profile.used = row->record.used > profile.used ? row->record.used : profile.used;
    }
    profile.kinds = ARENA_ARRAY(arena, unsigned char, profile.width);
    for (size_t column = 0; column < profile.width; column++) {
        size_t counts[NO_VALUE + 1] = {0};
        for (const SampleRow *row = begin; row < end; row++)
            if (column < row->record.cells.count)
                counts[row->kinds[column]]++;
        unsigned commonest = CELL_WORD;
        for (unsigned kind = 0; kind < CELL_WORD; kind++)
            if (counts[kind] && counts[kind] >= counts[commonest])
                commonest = kind;
        profile.kinds[column] = commonest;
        profile.any_typed |= is_typed(commonest);
    }
    return profile;
}

static Contrast contrast_of(const SampleRow *row, const ColumnLook *profile)
{
    const Record *record = &row->record;
    Contrast contrast = {.names = record->cells.items[0].length == 0};
    for (size_t i = 0; i < record->cells.count; i++) {
        bool agrees = false;
        if (i < profile->width && is_typed(profile->kinds[i]) && row->kinds[i] != NO_VALUE) {
            agrees = row->kinds[i] == profile->kinds[i];
            contrast.agreeing += agrees;
            contrast.clashing += !agrees;
        }
        contrast.names += !agrees && record->cells.items[i].length;
    }
    if (record->used > profile->width)
        contrast.names = 1; /* more likely a sentence with commas */
    return contrast;
}

static bool is_data(Contrast contrast)
{
    return contrast.agreeing && !contrast.clashing;
}

static bool could_be_header(const LeadingRows *sample, size_t i, const ColumnLook *profile)
{
    const SampleRow *row = &sample->rows.items[i];
    Contrast contrast = contrast_of(row, profile);
    bool corner_empty = row->record.cells.items[0].length == 0;
    if (has_row_names(sample, i))
        return !is_data(contrast) || row->record.starts_quoted;
    if (row->record.filled < 2 && profile->used > 1 && !corner_empty)
        return false;
    /* Row numbers may be the only typed column, and have no name. */
    bool names_the_rest =
        corner_empty && !contrast.agreeing && row->record.filled + 1 == profile->used;
    return contrast.clashing || names_the_rest;
}

/* The numbers of a row, as a series. */
typedef struct {
    size_t count;
    double first, step;
    bool even; /* they are whole, and climb by `step` */
} NumberRun;

static NumberRun series_of(const SampleRow *row)
{
    NumberRun series = {.even = true};
    for (size_t i = 0; i < row->record.cells.count; i++) {
        CellValue value;
        if (!parse_number(row->record.cells.items[i], 0, &value))
            continue;
        series.first = series.count == 0 ? value.number : series.first;
        series.step = series.count == 1 ? value.number - series.first : series.step;
        series.even &= value.number == floor(series.first) + series.step * (double)series.count++;
    }
    series.even &= series.step >= 1 && series.step == floor(series.step);
    return series;
}

static bool is_year(double number)
{
    return number >= 1800 && number <= 2100;
}

/* Whether the row's numbers are names: years, or 0, 1, 2 as pandas writes them. */
static bool is_numbered_header(const LeadingRows *sample, size_t i)
{
    NumberRun row = series_of(&sample->rows.items[i]);
    if (!row.even || i + 1 == sample->rows.count)
        return false;
    NumberRun next = series_of(&sample->rows.items[i + 1]);
    if (is_year(row.first))
        return !is_year(next.first) && (row.step == 1 || (row.count > 2 && row.step <= 10));
    return row.first == 0 && row.step == 1 && row.count > 2 && !next.even;
}

/* The row with the most names above the first that is surely data, or else the first row of data.
 * `Rows,150` above a wider table is not surely data. */
static TableStart start_of_typed(const LeadingRows *sample, const ColumnLook *profile, size_t limit)
{
    TableStart start = {.row = limit};
    size_t most_names = 0;
    bool yields = false; /* the best so far gives way to an equal */
    for (size_t i = 0; i < limit; i++) {
        const SampleRow *row = &sample->rows.items[i];
        Contrast contrast = contrast_of(row, profile);
        yields |= row->after_gap && start.row == i - 1;
        if (could_be_header(sample, i, profile) && contrast.names + yields > most_names) {
            start = (TableStart){.row = i, .is_header = true};
            most_names = contrast.names;
            yields = row->record.text.bytes[0] == '#';
        } else if (is_data(contrast)) {
            if (start.row == limit)
                start = (TableStart){.row = i, .is_header = is_numbered_header(sample, i)};
            if (row->record.filled > 2 || row->record.used >= profile->used ||
                most_names >= profile->used)
                break;
        }
    }
    start.row = start.row == limit ? 0 : start.row;
    return start;
}

/* Names don't come back as values, except in a repeat of the whole header. */
static bool cells_recur(const LeadingRows *sample, size_t first)
{
    const Record *top = &sample->rows.items[first].record;
    size_t recurring = 0;
    for (size_t column = 0; column < top->cells.count; column++) {
        bool recurs = false;
        for (size_t i = first + 1; i < sample->rows.count && !recurs; i++) {
            const Record *record = &sample->rows.items[i].record;
            recurs = column < record->cells.count && record->cells.items[column].length &&
                     (top->cells.count == 1 || !cell_text_equal(record->text, top->text)) &&
                     cell_text_equal(record->cells.items[column], top->cells.items[column]);
        }
        recurring += recurs;
    }
    return 2 * recurring > top->filled;
}

static TableStart start_of_text(const LeadingRows *sample, const ColumnLook *profile, size_t limit)
{
    size_t first = 0;
    for (size_t i = 0; i < limit; i++) {
        const Record *record = &sample->rows.items[i].record;
        bool set_apart = i + 1 < sample->rows.count && sample->rows.items[i + 1].after_gap;
        if (record->used >= profile->used || has_row_names(sample, i) ||
            (record->filled > 1 && !set_apart && record->text.bytes[0] != '#')) {
            first = i;
            break;
        }
    }
    return (TableStart){.row = first, .is_header = !cells_recur(sample, first), .unsure = true};
}

TableStart find_table_start(Arena *arena, const LeadingRows *sample, HeaderChoice choice,
                            bool titles)
{
    ColumnLook profile = profile_of(arena, sample);
    size_t limit = titles ? sample->rows.count : 1;
    TableStart start = profile.any_typed ? start_of_typed(sample, &profile, limit)
                                         : start_of_text(sample, &profile, limit);
    if (choice != HEADER_DETECT)
        return (TableStart){.row = start.row, .is_header = choice == HEADER_PRESENT};
    return start;
}

/* A separator too many in every row could as well be a decimal comma or `Lee, Jo`.  So the first
 * cells must differ, and be quoted, or count up from 1, or be parted by something surer. */
bool has_row_names(const LeadingRows *sample, size_t header)
{
    size_t width = sample->rows.items[header].record.cells.count;
    bool quoted = true, counted = sample->rows.count > header + 3 && width > 1,
         filled_to_end = false;
    bool named = sample->separator != ',' && width > 1;
    for (size_t i = header + 1; i < sample->rows.count; i++) {
        const SampleRow *row = &sample->rows.items[i];
        if (row->record.cells.count != width + 1)
            return false;
        CellText name = row->record.cells.items[0];
        for (size_t j = header + 1; j < i; j++)
            if (cell_text_equal(name, sample->rows.items[j].record.cells.items[0]))
                return false;
        double number;
        quoted &= row->record.starts_quoted && sample->rows.items[header].record.starts_quoted;
        counted &= parse_label_number(name, &number) && number == (double)(i - header);
        named &= row->kinds[0] == CELL_WORD && sample->separator != BLANKS;
        filled_to_end |= row->record.used > width;
    }
    return filled_to_end && (quoted || counted || named);
}
