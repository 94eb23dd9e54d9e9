/* A header gives itself away by words that stand over numbers or dates. */
#include "data/csv/header.h"

#include <math.h>

#include "data/csv/units.h"
#include "runtime/counts.h"

enum { MOST_UNIT_ROWS = 4 };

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

/* The words of a row that stand over a number or a date in a row of data. */
typedef struct {
    size_t words, units;
} Captions;

static Captions captions_of(const SampleRow *row, const SampleRow *data)
{
    Captions captions = {0};
    size_t dashes = 0;
    bool has_label = false;
    for (size_t i = 0; i < row->record.cells.count && i < data->record.cells.count; i++) {
        CellText cell = row->record.cells.items[i];
        if (row->kinds[i] != CELL_WORD)
            continue;
        if (cell_text_equal(cell, cell_text("-"))) { /* no unit */
            dashes++;
            continue;
        }
        bool unit = is_unit(cell), over_value = is_typed(data->kinds[i]);
        captions.words += over_value;
        captions.units += over_value && unit;
        has_label |= !over_value && !unit;
    }
    if (dashes > 1 && dashes == row->record.filled)
        return (Captions){dashes, dashes};
    /* No list has every unit, so a third of the words are enough.  But `Oslo,T` may be data. */
    if (3 * captions.units < captions.words || (captions.words == 1 && has_label))
        captions.units = 0;
    return captions;
}

/* Whether row `i` has a number or a date.  Beside other units, `1` is the unit of a ratio. */
static bool has_values(const LeadingRows *sample, size_t i)
{
    const SampleRow *row = &sample->rows.items[i];
    bool has_one = false;
    for (size_t j = 0; j < row->record.cells.count; j++) {
        bool is_one = cell_text_equal(row->record.cells.items[j], cell_text("1"));
        if (is_typed(row->kinds[j]) && !is_one)
            return true;
        has_one |= is_one;
    }
    return has_one && !(i + 1 < sample->rows.count && captions_of(row, row + 1).units > 1);
}

bool holds_units(const SampleRow *row, const SampleRow *data)
{
    return captions_of(row, data).units;
}

/* The first row from `first` on that has values, if it comes soon; else `first`. */
static size_t find_values(const LeadingRows *sample, size_t first)
{
    for (size_t i = first; i < sample->rows.count && i <= first + MOST_UNIT_ROWS; i++)
        if (has_values(sample, i))
            return i;
    return first;
}

/* In a short file, rows of units reach into the second half. */
static size_t first_sure_row(const LeadingRows *sample)
{
    size_t half = sample->rows.count / 2, data = find_values(sample, half);
    for (size_t i = data; i > 1 && !has_values(sample, i - 1); i--)
        if (holds_units(&sample->rows.items[i - 1], &sample->rows.items[data]))
            return data;
    return half;
}

static ColumnLook profile_of(Arena *arena, const LeadingRows *sample)
{
    const SampleRow *begin = sample->rows.items + first_sure_row(sample);
    const SampleRow *end = sample->rows.items + sample->rows.count;
    ColumnLook profile = {0};
    for (const SampleRow *row = begin; row < end; row++) {
        profile.width = LARGER(row->record.cells.count, profile.width);
        profile.used = LARGER(row->record.used, profile.used);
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
        bool above_data = i + 1 < sample->rows.count && !row[1].after_gap &&
                          is_data(contrast_of(row + 1, profile));
        if (above_data && !row->after_gap && holds_units(row, row + 1))
            yields = false; /* not to its own units */
        if (above_data && row->record.filled == profile->width + 1 && !has_values(sample, i))
            contrast.names = row->record.filled; /* the rows leave their last cell out */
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

/* Whether a word of `row` comes back in its column among the values, as a level or a marker does.
 */
static bool has_recurring_word(const LeadingRows *sample, const SampleRow *row, size_t data)
{
    for (size_t i = data; i < sample->rows.count; i++) {
        const Record *other = &sample->rows.items[i].record;
        size_t width = has_values(sample, i) ? other->cells.count : 0;
        for (size_t j = 0; j < width && j < row->record.cells.count; j++)
            if (row->kinds[j] == CELL_WORD &&
                cell_text_equal(row->record.cells.items[j], other->cells.items[j]))
                return true;
    }
    return false;
}

/* Take in the rows of words between the header and the data, if one of them holds units.  The row
 * just above that one is the header if it is as full, since a title may be as wide as the table. */
static TableStart with_units(const LeadingRows *sample, TableStart start, bool titles)
{
    const SampleRow *rows = sample->rows.items;
    size_t data = find_values(sample, start.row + 1), end = start.row + 1, units = 0, most = 1;
    for (; end < data; end++) {
        Captions captions = captions_of(&rows[end], &rows[data]);
        if (!captions.words || has_recurring_word(sample, &rows[end], data))
            break;
        if (captions.units >= most &&
            !cell_text_equal(rows[end].record.text, rows[start.row].record.text)) {
            units = end;
            most = captions.units;
        }
    }
    if (!units)
        return start;
    if (titles && rows[units - 1].record.filled >= rows[start.row].record.filled)
        start.row = units - 1;
    start.unit_rows = end - start.row - 1;
    return start;
}

TableStart find_table_start(Arena *arena, const LeadingRows *sample, HeaderChoice choice,
                            bool titles)
{
    ColumnLook profile = profile_of(arena, sample);
    size_t limit = titles ? sample->rows.count : 1;
    TableStart start = profile.any_typed ? start_of_typed(sample, &profile, limit)
                                         : start_of_text(sample, &profile, limit);
    if (choice != HEADER_DETECT)
        start = (TableStart){.row = start.row, .is_header = choice == HEADER_PRESENT};
    return start.is_header && profile.any_typed ? with_units(sample, start, titles) : start;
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
