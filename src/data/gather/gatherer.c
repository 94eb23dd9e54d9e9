#include "data/gather/gatherer.h"

#include <math.h>

#include "data/table/limits.h"
#include "data/table/plain_number.h"
#include "runtime/counts.h"

unsigned decimal_reading(char mark)
{
    return mark == '.' ? DECIMAL_POINT : mark == ',' ? DECIMAL_COMMA : 0;
}

void gatherer_init(Gatherer *gatherer, Arena *arena, size_t column, GatherMode mode)
{
    gatherer->column = column;
    gatherer->mode = mode;
    gatherer->most_spellings = MAX_LEVELS;
    gatherer->out = buffer_new(arena);
    gatherer->spellings = dictionary_new(arena);
    gatherer->scratch = buffer_new(arena);
}

size_t gatherer_item_size(const Gatherer *gatherer)
{
    static const size_t sizes[] = {[GATHER_VALUES] = sizeof(double),
                                   [GATHER_CODES] = sizeof(int32_t),
                                   [GATHER_TEXTS] = sizeof(CellText)};
    return sizes[gatherer->mode];
}

static void add_evidence(ReadingEvidence *evidence, const CellValue *value, CellText text,
                         size_t line)
{
    if (value->used)
        sight_first(&evidence->open, text, line);
    evidence->used |= value->used;
    unsigned left = evidence->possible & value->allowed;
    if (!left) {
        sight_first(&evidence->contrary, text, line);
    } else if (left != evidence->possible) {
        evidence->possible = left;
        evidence->settling = sighting_of(text, line);
    }
}

/* An amount may go without its currency sign, but 13% beside 14 leaves the scale in doubt. */
static void add_unit(CellCounts *tally, unsigned unit, CellText text, size_t line)
{
    bool first = tally->counts[CELL_NUMBER] == 0;
    if (first || (tally->unit == UNIT_NONE && unit >= UNIT_FIRST_CURRENCY))
        tally->unit = unit;
    else if (unit != tally->unit && (unit != UNIT_NONE || tally->unit == UNIT_PERCENT))
        sight_first(&tally->other_unit, text, line);
}

static void add_grouping(CellCounts *tally, const CellValue *value, CellText text, size_t line)
{
    unsigned decimal = value->used ? value->used : value->allowed;
    if (!memchr(text.bytes, decimal == DECIMAL_COMMA ? '.' : ',', text.length))
        return;
    tally->grouped = true;
    if (value->used)
        sight_first(&tally->open_group, text, line);
}

static void add_digits(CellCounts *tally, const CellValue *value, CellText text)
{
    size_t start = *text.bytes == '-',
           end = value->plain_shape > SHAPE_SCALED ? text.length : start;
    while (!value->plain_shape && end < text.length && ascii_is_digit(text.bytes[end]))
        end++; /* too many for the short path, perhaps */
    size_t count = end - start;
    if (end < text.length) {
        tally->has_other_than_digits = true;
        return;
    }
    tally->fewest_digits = SMALLER(tally->fewest_digits, count);
    if (count > 1 && text.bytes[start] == '0')
        tally->longest_padded = LARGER(tally->longest_padded, count);
}

static void add_value(Gatherer *gatherer, const CellValue *value, CellText text, size_t line)
{
    CellCounts *tally = &gatherer->tally;
    sight_first(&tally->firsts[value->kind], text, line);
    if (value->kind == CELL_NUMBER) {
        add_evidence(&tally->decimal, value, text, line);
        add_unit(tally, value->unit, text, line);
        if (!value->plain_shape)
            add_grouping(tally, value, text, line);
        if (isinf(value->number))
            sight_first(&tally->infinity, text, line);
        tally->has_whole |= value->plain_shape >= SHAPE_SCALED;
        add_digits(tally, value, text);
        gatherer->shapes |= value->plain_shape;
    } else if (value->kind != CELL_WORD) {
        add_evidence(&tally->order, value, text, line);
        tally->has_time |= value->has_time;
    }
    tally->counts[value->kind]++;
}

double gather_value(Gatherer *gatherer, const Markers *markers, CellValue *value, CellText text,
                    size_t line)
{
    if (value->kind != CELL_NUMBER)
        date_style_apply(&gatherer->date_style, text, line, value, &gatherer->tally.dates);
    int marker = value->kind == CELL_NUMBER ? marker_of_number(markers, value->number) : NO_MARKER;
    if (marker != NO_MARKER) {
        gatherer->tally.missing[marker]++;
        return NAN;
    }
    if (gatherer->date_style.digits && value->kind == CELL_NUMBER)
        date_of_digits(value->number, value);
    add_value(gatherer, value, text, line);
    return value->number;
}

double gather_text(Gatherer *gatherer, const Markers *markers, CellText text, size_t line)
{
    int marker = marker_of_text(markers, text);
    if (marker != NO_MARKER) {
        gatherer->tally.missing[marker]++;
        return NAN;
    }
    CellValue value = parse_value(text, gatherer->decimal | gatherer->order, gatherer->date_format);
    if (value.kind == CELL_WORD && gatherer->recalls_order)
        parse_date_in_order(text, gatherer->order, &value);
    return gather_value(gatherer, markers, &value, text, line);
}

void gather_fault(CellCounts *tally, const char *fault, size_t line)
{
    if (tally->fault)
        return;
    tally->fault = fault;
    tally->fault_line = line;
}
