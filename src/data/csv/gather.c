#include "data/csv/gather.h"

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
    gatherer->unescaped = buffer_new(arena);
}

/* A stated decimal mark implies its thousands mark, unless the separator suggests a file from
 * elsewhere.  With no mark to go by, a point is a decimal point, unless the file may be German. */
static void recall_decimal(Gatherer *gatherer, char separator, const TableOptions *trained)
{
    Reading *reading = &gatherer->trained;
    unsigned stated = decimal_reading(trained->decimal);
    if (stated && (!reading->decimal || reading->decimal == stated)) {
        reading->decimal = stated;
        reading->grouped |= separator != (stated == DECIMAL_COMMA ? ',' : ';');
    } else if (reading->is_known && !reading->decimal && separator != ';' && separator != '\t') {
        reading->decimal = DECIMAL_POINT;
    }
    gatherer->recalls_decimal = reading->is_known || reading->decimal;
    gatherer->decimal = reading->decimal;
}

static void recall_order(Gatherer *gatherer, const TableOptions *trained,
                         const TableOptions *stated)
{
    Reading *reading = &gatherer->trained;
    gatherer->date_format = stated->dates ? stated->dates : trained->dates;
    unsigned order = gatherer->date_format ? sole(format_order(gatherer->date_format)) : 0;
    bool is_new = stated->dates && !(trained->dates && strcmp(stated->dates, trained->dates) == 0);
    if (order && (is_new || !reading->order))
        reading->order = order;
    gatherer->recalls_order = reading->is_known || reading->order;
    gatherer->order = reading->order;
}

void gatherer_recall(Gatherer *gatherer, const Gathering *gathering, const Field *field,
                     const TableOptions *trained, const TableOptions *stated)
{
    gatherer->trained = field->reading;
    gatherer->date_style = field->reading.dates;
    gatherer->trained_maximum = field->maximum;
    gatherer->decimal = gathering->stated_decimal;
    gatherer->date_format = NULL;
    if (field->kind == KIND_DATE)
        recall_order(gatherer, trained, stated);
    else if (field->kind == KIND_NUMBER && !stated->decimal)
        recall_decimal(gatherer, gathering->reader->layout.separator, trained);
}

void gatherer_reset(Gatherer *gatherer, const Gathering *gathering)
{
    gatherer->tally = (CellCounts){
        .decimal.possible = gathering->stated_decimal ? gathering->stated_decimal : ANY_DECIMAL,
        .order.possible = gatherer->recalls_order && gatherer->trained.order
                              ? gatherer->trained.order
                              : ANY_ORDER,
        .fewest_digits = SIZE_MAX,
        .minimum = INFINITY,
        .maximum = -INFINITY,
        .last = NAN,
    };
    gatherer->shapes = 0;
    gatherer->row_count = 0;
    gatherer->overflowed = false;
    dictionary_clear(gatherer->spellings);
}

size_t gatherer_item_size(const Gatherer *gatherer)
{
    static const size_t sizes[] = {[GATHER_VALUES] = sizeof(double),
                                   [GATHER_CODES] = sizeof(int32_t),
                                   [GATHER_TEXTS] = sizeof(CellText)};
    return sizes[gatherer->mode];
}

/* Valid until the next call. */
static inline CellText trimmed_text(Gatherer *gatherer, const Reader *reader, Cell cell)
{
    CellText text = cell_raw_text(cell, reader->grammar.base);
    if (cell.bits & CELL_IS_ESCAPED)
        text = unescape_field(text, buffer_reserve(gatherer->unescaped, text.length));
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

/* The long path, which the first cell of each shape takes too. */
static double read_text(Gatherer *gatherer, const Markers *markers, CellText text, size_t line)
{
    int marker = marker_of_text(markers, text);
    if (marker == NO_MARKER) {
        CellValue value =
            parse_value(text, gatherer->decimal | gatherer->order, gatherer->date_format);
        if (value.kind == CELL_WORD && gatherer->recalls_order)
            parse_date_in_order(text, gatherer->order, &value);
        if (value.kind != CELL_NUMBER)
            date_style_apply(&gatherer->date_style, text, line, &value, &gatherer->tally.dates);
        marker = value.kind == CELL_NUMBER ? marker_of_number(markers, value.number) : NO_MARKER;
        if (marker == NO_MARKER) {
            if (gatherer->date_style.digits && value.kind == CELL_NUMBER)
                date_of_digits(value.number, &value);
            add_value(gatherer, &value, text, line);
            return value.number;
        }
    }
    gatherer->tally.missing[marker]++;
    return NAN;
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
static double take_other(Gatherer *gatherer, const Gathering *gathering, const TextBlock *block,
                         size_t row)
{
    Cell cell = block_column(block, gatherer->column)[row];
    double number = cell.number;
    if (cell_is_text(cell) && !has_known_shape(gatherer, gathering->reader, cell, &number)) {
        CellText text = trimmed_text(gatherer, gathering->reader, cell);
        double value = read_text(gatherer, &gathering->markers, text, block_line(block, row));
        if (text.length && was_quoted(gathering->reader, cell))
            gatherer->tally.has_quoted_gap |= isnan(value);
        else
            gatherer->tally.has_bare_value |= text.length > 0;
        return value;
    }
    gatherer->tally.has_bare_value |= cell_is_text(cell);
    int marker = marker_of_number(&gathering->markers, number);
    if (marker != NO_MARKER) {
        gatherer->tally.missing[marker]++;
        return NAN;
    }
    gatherer->tally.counts[CELL_NUMBER]++;
    return number;
}

static void take_values(Gatherer *gatherer, const Gathering *gathering, const TextBlock *block)
{
    const Cell *cells = block_column(block, gatherer->column);
    double *out = (double *)gatherer->out->bytes + gatherer->row_count;
    CellCounts *tally = &gatherer->tally;
    size_t row_count = block->row_count;
    for (size_t row = 0; row < row_count;) {
        if (gathering->markers.count == 0 && !cell_is_text(cells[row])) {
            size_t first = row;
            row = take_plain(tally, cells, row, row_count, out);
            tally->counts[CELL_NUMBER] += row - first;
            continue;
        }
        out[row] = take_other(gatherer, gathering, block, row);
        if (!isnan(out[row]))
            take_plain(tally, &(Cell){.number = out[row]}, 0, 1, &out[row]);
        row++;
    }
    tally->last = row_count ? out[row_count - 1] : tally->last;
}

static void take_codes(Gatherer *gatherer, const Reader *reader, const TextBlock *block)
{
    const Cell *cells = block_column(block, gatherer->column);
    int32_t *out = (int32_t *)gatherer->out->bytes + gatherer->row_count;
    for (size_t row = 0; row < block->row_count && !gatherer->overflowed; row++) {
        CellText text = trimmed_text(gatherer, reader, cells[row]);
        char room[QUOTED_MARKER_ROOM];
        if (text.length && was_quoted(reader, cells[row])) {
            gatherer->tally.has_quoted_label = true;
            text = starts_like_marker(text) ? spell_as_quoted(text, room) : text;
        }
        size_t code = dictionary_add(gatherer->spellings, text);
        out[row] = (int32_t)code;
        gatherer->overflowed = code >= gatherer->most_spellings;
    }
}

/* `*room` is where the next unescaped text goes. */
static void take_texts(Gatherer *gatherer, const Reader *reader, const TextBlock *block,
                       char **room)
{
    const Cell *cells = block_column(block, gatherer->column);
    CellText *out = (CellText *)gatherer->out->bytes + gatherer->row_count;
    for (size_t row = 0; row < block->row_count; row++) {
        out[row] = cell_raw_text(cells[row], reader->grammar.base);
        if (cells[row].bits & CELL_IS_ESCAPED) {
            *room = *room ? *room : buffer_reserve(gatherer->unescaped, reader->length);
            out[row] = unescape_field(out[row], *room);
            *room += out[row].length;
        }
    }
}

static void take_round(void *context, size_t index)
{
    const Gathering *gathering = context;
    const Reader *reader = gathering->reader;
    Gatherer *gatherer = gathering->gatherers[index];
    buffer_reserve(gatherer->out,
                   (gatherer->row_count + reader->row_count) * gatherer_item_size(gatherer));
    char *room = NULL;
    for (const TextBlock *block = reader->blocks; block < reader->blocks + reader->block_count;
         block++) {
        if (block->row_count == 0)
            continue;
        if (gatherer->mode == GATHER_VALUES)
            take_values(gatherer, gathering, block);
        else if (gatherer->mode == GATHER_CODES)
            take_codes(gatherer, reader, block);
        else
            take_texts(gatherer, reader, block, &room);
        gatherer->row_count += block->row_count;
    }
}

void gathering_take(const Gathering *gathering)
{
    run_tasks(gathering->reader->helpers, take_round, (void *)gathering, gathering->count);
}

bool gathering_read(const Gathering *gathering, bool brief, Diagnostics *diags)
{
    Shapes *shapes = gathering->reader->shapes;
    memset(shapes, 0, gathering->reader->layout.width * sizeof *shapes);
    for (size_t i = 0; i < gathering->count; i++)
        shapes[gathering->gatherers[i]->column] = UINT64_MAX;
    for (size_t i = 0; i < gathering->count; i++)
        shapes[gathering->gatherers[i]->column] &= gathering->gatherers[i]->shapes;
    return reader_next(gathering->reader, brief, diags);
}
