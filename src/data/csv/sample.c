#include "data/csv/sample.h"

#include "runtime/counts.h"

enum { FEWEST_ROWS = 8, MOST_ROWS = 200, MOST_CELLS = 10000 };

static const unsigned char *classify(Arena *arena, const SampleSource *source, const Record *record)
{
    unsigned char *kinds = ARENA_ARRAY(arena, unsigned char, record->cells.count);
    for (size_t i = 0; i < record->cells.count; i++) {
        CellText cell = record->cells.items[i];
        kinds[i] = parse_value(cell, 0, source->date_format).kind;
        if (kinds[i] == CELL_WORD && marker_of_text(source->markers, cell) != NO_MARKER)
            kinds[i] = NO_VALUE;
    }
    return kinds;
}

LeadingRows sample_split(Arena *arena, const SampleSource *source, char separator)
{
    const char *at = source->lines.bytes, *end = at + source->lines.length;
    Scanner scanner = scanner_new(separator, end, source->more);
    LeadingRows sample = {.separator = separator};
    size_t cells = 0;
    bool gap = false;
    while (at < end && sample.rows.count < (cells < MOST_CELLS ? MOST_ROWS : FEWEST_ROWS)) {
        SampleRow row = {.after_gap = gap};
        scanner.more = source->more && sample.rows.count; /* a stray quote mustn't hide row one */
        at = row.next = scan_record(arena, &scanner, at, &row.record);
        if (!at)
            break;
        cells += row.record.cells.count;
        gap = row.record.filled == 0;
        if (gap && cells > 100 * (size_t)MOST_CELLS)
            break;
        if (gap)
            continue;
        row.kinds = classify(arena, source, &row.record);
        LIST_PUSH(arena, sample.rows, row);
    }
    return sample;
}

/* How well a separator suits a sample.  Each is a share, from 0 to 1. */
typedef struct {
    double split;  /* of rows with several fields */
    double steady; /* of rows with the commonest number of fields, if that is several */
    double typed;  /* of filled cells that are numbers or dates */
    bool plausible;
} SeparatorFit;

static size_t field_count(const LeadingRows *sample, size_t row)
{
    return sample->rows.items[row].record.cells.count;
}

static SeparatorFit measure(const LeadingRows *sample)
{
    size_t rows = sample->rows.count, first_split = rows;
    size_t split = 0, steady = 0, typed = 0, filled = 0;
    for (size_t i = 0; i < rows; i++) {
        size_t count = field_count(sample, i), alike = 0;
        if (count < 2)
            continue;
        first_split = split++ ? first_split : i;
        for (size_t j = i; j < rows; j++)
            alike += field_count(sample, j) == count;
        steady = LARGER(alike, steady);
        for (size_t j = 0; j < count; j++) {
            typed += is_typed(sample->rows.items[i].kinds[j]);
            filled += sample->rows.items[i].kinds[j] != NO_VALUE;
        }
    }
    if (!split)
        return (SeparatorFit){0};
    SeparatorFit fit = {(double)split / (double)rows, (double)steady / (double)rows,
                        typed ? (double)typed / (double)filled : 0, false};

    /* Lines of one field may be titles above a table, but are no large part of it. */
    bool unbroken = 3 * split > 2 * (rows - first_split);
    if (sample->separator == BLANKS)
        fit.plausible = unbroken && typed && (steady > 1 || rows == 1);
    else
        fit.plausible = first_split == 0 ? 2 * split >= rows || typed
                                         : unbroken && split > 1 && (typed || fit.split > 0.5);
    return fit;
}

/* A separator that parts every line alike beats one that needs the header to be a title. */
static double score(SeparatorFit fit)
{
    return fit.split + fit.steady + fit.typed + (fit.steady == 1);
}

static bool commas_are_within_numbers(const LeadingRows *sample)
{
    for (size_t row = 0; row < sample->rows.count; row++) {
        CellText line = sample->rows.items[row].record.text;
        for (size_t i = 0; i < line.length; i++)
            if (line.bytes[i] == ',' &&
                !(i && ascii_is_digit(line.bytes[i - 1]) && ascii_is_digit(line.bytes[i + 1])))
                return false;
    }
    return true;
}

/* Text holds blanks, so they must part the lines better than anything else does. */
static bool blanks_fit_better(SeparatorFit blanks, SeparatorFit other,
                              const LeadingRows *other_sample)
{
    if (!blanks.plausible || !other.plausible)
        return blanks.plausible;
    return blanks.split + blanks.steady > other.split + other.steady &&
           (blanks.typed > other.typed ||
            (other_sample->separator == ',' && commas_are_within_numbers(other_sample)));
}

/* Under a lone name, `1,5` and `Lee, Jo` and `3 May 2024` and `Room 12` are single cells. */
static bool is_one_column(Arena *arena, const SampleSource *source, const LeadingRows *split,
                          SeparatorFit fit)
{
    if (split->rows.count < 2 || (split->separator != ',' && split->separator != BLANKS))
        return false;
    bool named = field_count(split, 0) == 1 && !split->rows.items[1].after_gap;
    if (!named && split->separator == ',')
        return false;

    LeadingRows whole = sample_split(arena, source, NO_SEPARATOR);
    if (whole.rows.count < 2)
        return false;
    size_t typed = 0, words = 0, prose = 0;
    for (size_t i = 1; i < whole.rows.count; i++) {
        CellText cell = whole.rows.items[i].record.cells.items[0];
        const char *comma = memchr(cell.bytes, ',', cell.length);
        typed += is_typed(whole.rows.items[i].kinds[0]);
        words += whole.rows.items[i].kinds[0] == CELL_WORD;
        prose += !comma || (comma + 1 < cell.bytes + cell.length && comma[1] == ' ');
    }
    if (split->separator == BLANKS && named)
        return !words || fit.typed <= 0.5;
    if (split->separator == BLANKS)
        return !words && whole.rows.items[1].kinds[0] == CELL_DATE &&
               field_count(split, 0) != field_count(split, 1);
    return (typed && !words) || (fit.typed == 0 && prose == whole.rows.count - 1);
}

LeadingRows sample_best(Arena *arena, const SampleSource *source)
{
    /* On a tie the earlier wins, as the less likely within a cell. */
    static const char separators[] = {'\t', ';', '|', ',', BLANKS};
    LeadingRows best = {0};
    SeparatorFit best_fit = {0};
    for (size_t i = 0; i < COUNT_OF(separators); i++) {
        char separator = separators[i];
        if (!memchr(source->lines.bytes, separator, source->lines.length))
            continue;
        LeadingRows sample = sample_split(arena, source, separator);
        SeparatorFit fit = measure(&sample);
        if (separator == BLANKS ? blanks_fit_better(fit, best_fit, &best)
                                : fit.plausible && score(fit) > score(best_fit)) {
            best = sample;
            best_fit = fit;
        }
    }
    if (!best_fit.plausible || is_one_column(arena, source, &best, best_fit))
        return sample_split(arena, source, NO_SEPARATOR);
    return best;
}
