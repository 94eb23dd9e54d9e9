/* A string is read as a file's cell is.  Other values go straight into the column, and only those
 * that have something new to show, such as the first, take the gatherer's long path. */
#include "data/arrow/take.h"

#include <utf8proc.h>

#include "data/table/format.h"
#include "data/table/limits.h"
#include "runtime/clones.h"

typedef struct {
    const ArrowCells *cells;
    size_t line;
    Gatherer *gatherer;
    const Markers *markers;
    char room[ARROW_TEXT_ROOM];
} Taker;

static CellText text_of(Taker *it, size_t row)
{
    return arrow_text(it->cells, arrow_place(it->cells, row), it->room);
}

static bool check_text(const Taker *it, CellText text, size_t row)
{
    _Static_assert(MAX_FIELD_BYTES == 1 << 20, "the message states it");
    const char *fault =
        text.length > MAX_FIELD_BYTES ? "a cell is longer than 1 MB, the limit" : NULL;
    const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)text.bytes, *end = at + text.length;
    for (utf8proc_int32_t code; !fault && at < end;) {
        utf8proc_ssize_t length = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &code);
        if (length < 0)
            fault = "the text is not UTF-8";
        else
            at += length;
    }
    if (fault)
        gather_fault(&it->gatherer->tally, fault, it->line + row);
    return !fault;
}

/* Returns how many are NaN. */
FOR_EACH_PROCESSOR static size_t widen_range(CellCounts *tally, const double *values, size_t count)
{
    double minimum = tally->minimum, maximum = tally->maximum;
    size_t gaps = 0;
#pragma omp simd reduction(min : minimum) reduction(max : maximum) reduction(+ : gaps)
    for (size_t i = 0; i < count; i++) {
        minimum = values[i] < minimum ? values[i] : minimum;
        maximum = values[i] > maximum ? values[i] : maximum;
        gaps += isnan(values[i]) != 0;
    }
    tally->minimum = minimum;
    tally->maximum = maximum;
    return gaps;
}

static void take_strings(Taker *it, double *out)
{
    for (size_t row = 0; row < it->cells->count; row++) {
        CellText text = text_of(it, row);
        out[row] = check_text(it, text, row) ? gather_text(it->gatherer, it->markers,
                                                           cell_text_trim(text), it->line + row)
                                             : NAN;
    }
    widen_range(&it->gatherer->tally, out, it->cells->count);
}

static bool has_fraction(double number)
{
    return fabs(number) < 0x1p52 && number != (double)(int64_t)number;
}

/* A moment has something new to show if it is the first, or on another clock than the one before.
 * Without a zone, `out` has all the values already.  Returns how many were shown. */
static size_t show_moments(Taker *it, double *out)
{
    const ArrowCells *cells = it->cells;
    size_t shown = 0;
    CellZone zone = ZONE_NONE;
    for (size_t row = 0; row < cells->count && (shown == 0 || cells->type->zone); row++) {
        size_t place = arrow_place(cells, row);
        CellValue value =
            place == NULL_CELL ? (CellValue){.number = NAN} : arrow_moment(cells, place);
        if (place != NULL_CELL &&
            (!shown || value.zone != zone || it->gatherer->date_style.to_utc)) {
            zone = value.zone;
            gather_value(it->gatherer, it->markers, &value, text_of(it, row), it->line + row);
            shown++;
        }
        out[row] = value.number;
    }
    return shown;
}

static void take_moments(Taker *it, double *out)
{
    CellCounts *tally = &it->gatherer->tally;
    size_t count = it->cells->count;
    if (!it->cells->type->zone)
        arrow_numbers(it->cells, out);
    size_t shown = show_moments(it, out), gaps = widen_range(tally, out, count);
    tally->missing[EMPTY_MARKER] += gaps;
    tally->counts[it->cells->type->counts == COUNTS_TIME ? CELL_TIME : CELL_DATE] +=
        count - gaps - shown;
    for (size_t row = 0; row < count && !tally->has_time; row++)
        tally->has_time = has_fraction(out[row]);
    bool strays = tally->minimum < FIRST_DAY || tally->maximum >= LAST_DAY + 1;
    for (size_t row = 0; strays && row < count; row++)
        if (out[row] < FIRST_DAY || out[row] >= LAST_DAY + 1)
            gather_fault(tally, "the date is not in the years 1 to 9999", it->line + row);
}

/* Whole numbers may be dates, such as 20240131, so they are read by their digits until one is
 * not.  Returns how many rows that took. */
static size_t take_first_numbers(Taker *it, double *out)
{
    CellCounts *tally = &it->gatherer->tally;
    size_t row = 0;
    for (; row < it->cells->count && !tally->firsts[CELL_NUMBER].line; row++) {
        CellText text = text_of(it, row);
        if (it->cells->type->values.storage == STORED_BIT && text.length)
            text = cell_text(out[row] == 1 ? "1" : "0");
        bool is_digits = !(fabs(out[row]) >= 1e15) && !memchr(text.bytes, '.', text.length) &&
                         !has_fraction(out[row]);
        if (!is_digits) {
            sight_first(&tally->firsts[CELL_NUMBER], text, it->line + row);
            break;
        }
        out[row] = gather_text(it->gatherer, it->markers, text, it->line + row);
    }
    widen_range(tally, out, row);
    return row;
}

/* In a column of floats, -999.9 is the float nearest to that.  Returns how many were markers. */
static size_t clear_markers(const Taker *it, double *values, size_t count)
{
    const ArrowEncoding *encoding = &it->cells->type->values;
    bool narrow = encoding->storage == STORED_FLOAT && encoding->size == sizeof(float);
    size_t total = 0;
    for (size_t k = 0; k < it->markers->count; k++) {
        double given = it->markers->items[k].number, stored = narrow ? (float)given : given;
        size_t found = 0;
        for (size_t i = 0; i < count; i++) {
            found += values[i] == stored;
            values[i] = values[i] == stored ? NAN : values[i];
        }
        if (found)
            it->gatherer->tally.missing[marker_of_number(it->markers, given)] += found;
        total += found;
    }
    return total;
}

static void take_numbers(Taker *it, double *out)
{
    const ArrowType *type = it->cells->type;
    CellCounts *tally = &it->gatherer->tally;
    arrow_numbers(it->cells, out);
    size_t first = take_first_numbers(it, out), end = it->cells->count;
    size_t marked = clear_markers(it, out + first, end - first);
    size_t gaps = widen_range(tally, out + first, end - first);
    tally->missing[EMPTY_MARKER] += gaps - marked;
    tally->counts[CELL_NUMBER] += end - first - gaps;
    it->gatherer->date_style.durations |= type->counts == COUNTS_DURATION;

    bool fractional = type->values.storage == STORED_FLOAT || type->scale || type->ticks;
    for (size_t row = first; fractional && row < end && !tally->has_typed_fraction; row++)
        tally->has_typed_fraction = has_fraction(out[row]);
    bool infinite = tally->minimum == -INFINITY || tally->maximum == INFINITY;
    for (size_t row = first; infinite && row < end && !tally->infinity.line; row++)
        if (isinf(out[row]))
            tally->infinity = sighting_of(text_of(it, row), it->line + row);
}

static int32_t code_of(Taker *it, size_t place, size_t row)
{
    CellText text = arrow_text(it->cells, place, it->room);
    size_t known = dictionary_count(it->gatherer->spellings);
    int32_t code = gather_code(it->gatherer, cell_text_trim(text));
    if ((size_t)code == known)
        check_text(it, text, row);
    return code;
}

/* Each value of a dictionary is looked up once, unless there are more of them than rows. */
static void take_codes(Taker *it, int32_t *out)
{
    const ArrowCells *cells = it->cells;
    const struct ArrowArray *values = arrow_values(cells);
    size_t places = (size_t)(values->offset + values->length);
    places = cells->type->indices.size && places <= cells->count ? places : 0;
    int32_t *codes = buffer_reserve(it->gatherer->scratch, places * sizeof *codes);
    memset(codes, -1, places * sizeof *codes);
    const int32_t *indices = places ? arrow_plain_indices(cells) : NULL;
    for (size_t row = 0, count = cells->count; row < count && !it->gatherer->overflowed; row++) {
        for (; indices && row + 1 < count && codes[indices[row]] >= 0; row++)
            out[row] = codes[indices[row]];
        size_t place = arrow_place(cells, row);
        if (place < places && codes[place] < 0)
            codes[place] = code_of(it, place, row);
        out[row] = place < places ? codes[place] : code_of(it, place, row);
    }
}

static void take_texts(const Taker *it, CellText *out)
{
    const ArrowCells *cells = it->cells;
    bool strings = holds_strings(cells->type);
    char *room =
        buffer_reserve(it->gatherer->scratch, strings ? 0 : cells->count * ARROW_TEXT_ROOM);
    for (size_t row = 0; row < cells->count; row++) {
        out[row] = arrow_text(cells, arrow_place(cells, row), room);
        if (strings)
            check_text(it, out[row], row);
        else
            room += out[row].length;
    }
}

void take_cells(const ArrowCells *cells, size_t line, Gatherer *gatherer, const Markers *markers)
{
    const ArrowType *type = cells->type;
    if (type->fault)
        gather_fault(&gatherer->tally, type->fault, 0);
    gatherer->tally.has_typed_label |= type->is_label;
    Taker taker = {cells, line, gatherer, markers, {0}};
    void *out = (char *)gatherer->out->bytes + gatherer->row_count * gatherer_item_size(gatherer);
    if (gatherer->mode == GATHER_CODES)
        take_codes(&taker, out);
    else if (gatherer->mode == GATHER_TEXTS)
        take_texts(&taker, out);
    else if (holds_strings(type))
        take_strings(&taker, out);
    else if (holds_moments(type))
        take_moments(&taker, out);
    else
        take_numbers(&taker, out);
}
