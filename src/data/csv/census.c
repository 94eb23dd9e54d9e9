#include "data/csv/census.h"

#include <math.h>

#include "data/table/levels.h"

/* The `kg` of `5.2 kg`, or nothing. */
static CellText unit_of(CellText text)
{
    size_t length = text.length;
    while (length && !ascii_is_digit(text.bytes[length - 1]))
        length--;
    CellValue value;
    if (length == text.length || !parse_number((CellText){text.bytes, length}, 0, &value))
        length = text.length;
    return cell_text_trim((CellText){text.bytes + length, text.length - length});
}

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers)
{
    Arena *scratch = arena_new(arena);
    const size_t *rows =
        count_spellings(scratch, gatherer->spellings, gatherer->out->bytes, gatherer->row_count);
    Census census = {0};
    CellText first_unit = {0};
    for (size_t i = 0; i < dictionary_count(gatherer->spellings); i++) {
        CellText text = dictionary_text(gatherer->spellings, i);
        int marker = marker_of_cell(markers, text);
        if (marker != NO_MARKER) {
            census.missing[marker] += rows[i];
            continue;
        }
        CellValue value = parse_value(text, 0, gatherer->date_format);
        CellKind kind = value.kind;
        census.has_fractions |= kind == CELL_NUMBER && value.number != floor(value.number);
        census.counts[kind] += rows[i];
        if (census.distinct[kind]++ == 0)
            census.first_spelling[kind] = i;
        CellText unit = kind == CELL_WORD ? unit_of(text) : (CellText){0};
        if (unit.length && !first_unit.length) {
            first_unit = unit;
            census.first_measure = i;
        }
        census.measures += unit.length && cell_text_equal(unit, first_unit);
    }
    arena_free(scratch);
    return census;
}

static Sighting sight_spelling(const Gatherer *gatherer, size_t spelling, const Table *table)
{
    const int32_t *codes = gatherer->out->bytes;
    size_t row = 0;
    while ((size_t)codes[row] != spelling)
        row++;
    return sighting_of(dictionary_text(gatherer->spellings, spelling), table_line(table, row));
}

/* Readings mix numbers with a few words, such as `<0.5`.  Ticket numbers mix them with many, but
 * are whole. */
ColumnProblem *census_problem(const ColumnSite *site, const Census *census,
                              const Gatherer *gatherer, const Table *table)
{
    enum { FEW = 8, MANY = 20 };
    CellKind kind = main_kind(census->counts);
    size_t cells = 0, spellings = 0, first = SIZE_MAX;
    for (CellKind other = 0; other < CELL_KIND_COUNT; other++) {
        if (other == kind || census->counts[other] == 0)
            continue;
        cells += census->counts[other];
        spellings += census->distinct[other];
        first = census->first_spelling[other] < first ? census->first_spelling[other] : first;
    }
    size_t values = census->distinct[kind];
    bool majority = census->counts[kind] > cells;
    bool measured = values >= MANY && (kind != CELL_NUMBER || census->has_fractions);
    if (cells && (spellings <= FEW ? values >= MANY || (majority && values > spellings)
                                   : majority && measured)) {
        Sighting stranger = sight_spelling(gatherer, first, table);
        return stranger_problem(site, kind, &stranger, cells, true);
    }

    size_t words = census->distinct[CELL_WORD];
    bool varied = census->measures > FEW || (words > 2 && words == census->counts[CELL_WORD]);
    if (!varied || 10 * census->measures < 9 * words)
        return NULL;
    Sighting measure = sight_spelling(gatherer, census->first_measure, table);
    ColumnProblem *problem =
        problem_new(site, measure.line, "`%s` is a number with a unit", measure.text);
    problem->help = "move the unit to the column's name; if the column holds labels, give it "
                    "`onehot` or `classes`";
    return problem;
}
