#include "data/gather/census.h"

#include <math.h>

#include "data/table/levels.h"
#include "runtime/counts.h"

enum { FEW = 8, MANY = 20, VERY_MANY = 100, MOST_AFFIXES = 8, MOST_CODES = 1000 };

/* A number with words on one side: `5.2 kg`, `temp:19.9`, `USD 12.50`. */
typedef struct {
    CellText words; /* empty if the text is no such thing */
    bool leads;     /* they come first */
    bool measured;  /* a decimal mark, or a space before the words, sets it apart from a code: `12B`
                     */
} Affix;

static Affix affix_of(CellText text)
{
    size_t end = text.length, start = 0;
    while (end && !ascii_is_digit(text.bytes[end - 1]))
        end--;
    if (end && ascii_is_letter(*text.bytes)) {
        while (start < end && text.bytes[start] != ':' && text.bytes[start] != '=')
            start++;
        if (start == end && end == text.length)
            for (start = 0; start < end && text.bytes[start] != ' ';)
                start++;
        if (start++ == end)
            return (Affix){0};
    }
    CellValue value;
    if (!parse_number(cell_text_trim((CellText){text.bytes + start, end - start}), 0, &value))
        return (Affix){0};
    CellText words =
        start ? (CellText){text.bytes, start} : (CellText){text.bytes + end, text.length - end};
    bool marked = value.allowed != ANY_DECIMAL || value.used;
    return (Affix){cell_text_trim(words), start > 0,
                   marked || (!start && words.length && *words.bytes == ' ')};
}

/* Whether `text` has a year and a time among few letters, as a time stamp in an unknown format
 * does. */
static bool looks_like_stamp(CellText text)
{
    enum { MOST_LETTERS = 16 };
    size_t letters = 0, numbers = 0;
    bool has_year = false, has_clock = false;
    for (const char *at = text.bytes, *end = at + text.length; at < end;) {
        CellText digits = {at, 0};
        for (; at < end && ascii_is_digit(*at); at++)
            digits.length++;
        if (digits.length == 0) {
            letters += ascii_is_letter(*at++);
            continue;
        }
        numbers++;
        has_clock |= end - at > 1 && (*at == ':' || *at == 'h') && ascii_is_digit(at[1]);
        has_year |=
            digits.length == 4 && (cell_text_take(&digits, "19") || cell_text_take(&digits, "20"));
    }
    return has_year && has_clock && numbers >= 4 && letters <= MOST_LETTERS;
}

/* Whether `text` is several numbers with their names, as a serial line is: `T=20.1 H=40`. */
static bool has_named_numbers(CellText text)
{
    enum { LETTERS_A_PAIR = 14 };
    size_t pairs = 0, letters = 0;
    bool after_name = false;
    for (const char *at = text.bytes, *end = at + text.length; at < end; at++) {
        if (*at == '?' || *at == '&') /* of an address */
            return false;
        letters += ascii_is_letter(*at);
        if (*at != '=' && *at != ':') {
            after_name = ascii_is_letter(*at) || (after_name && *at != '.' && at[-1] != ' ');
            continue;
        }
        while (at + 1 < end && (at[1] == ' ' || at[1] == '-' || at[1] == '+'))
            at++;
        pairs += after_name && at + 1 < end && ascii_is_digit(at[1]);
        after_name = false;
    }
    return pairs > 1 && letters <= LETTERS_A_PAIR * pairs;
}

static void add_spelling(Spellings *spellings, size_t spelling)
{
    if (spellings->count++ == 0)
        spellings->first = spelling;
}

static void add_word(Census *census, Dictionary *affixes, CellText text, size_t spelling)
{
    if (looks_like_stamp(text))
        add_spelling(&census->stamps, spelling);
    if (has_named_numbers(text)) {
        add_spelling(&census->named, spelling);
        return;
    }
    Affix affix = dictionary_count(affixes) > MOST_AFFIXES ? (Affix){0} : affix_of(text);
    if (!affix.words.length)
        return;
    size_t number = dictionary_add(affixes, affix.words);
    char last = affix.words.bytes[affix.words.length - 1];
    if (affix.leads ? last == ':' || last == '=' : number == 0)
        add_spelling(affix.leads ? &census->named : &census->measures, spelling);
    if (affix.measured)
        add_spelling(&census->amounts, spelling);
}

/* Whether nine in ten words could still turn out to hold a value. */
static bool may_be_disguised(const Census *census, size_t spellings)
{
    size_t most = LARGER(LARGER(census->measures.count, census->named.count),
                         LARGER(census->amounts.count, census->stamps.count));
    return 10 * (census->distinct[CELL_WORD] - 1 - most) <= spellings;
}

/* A format is tried only while nine in ten words could still have it. */
static void add_partial_date(Census *census, CellText text, size_t spellings)
{
    for (unsigned i = 0; i < PARTIAL_FORMAT_COUNT; i++)
        if (10 * (census->distinct[CELL_WORD] - 1 - census->partial_dates[i]) <= spellings)
            census->partial_dates[i] +=
                parse_partial_date(text, partial_format(i), &(CellValue){0});
}

/* A bit for each `partial_format` that fits the column, and as well as any other does. */
static unsigned fitting_formats(const Census *census)
{
    size_t most = 0, words = census->distinct[CELL_WORD];
    for (unsigned i = 0; i < PARTIAL_FORMAT_COUNT; i++)
        most = LARGER(most, census->partial_dates[i]);
    if (most < 3 || 10 * most < 9 * words ||
        census->counts[CELL_NUMBER] > census->counts[CELL_WORD])
        return 0;
    unsigned formats = 0;
    for (unsigned i = 0; i < PARTIAL_FORMAT_COUNT; i++)
        formats |= (unsigned)(census->partial_dates[i] == most) << i;
    return formats;
}

const char *census_format(const Census *census)
{
    unsigned only = sole(fitting_formats(census));
    const char *format = only ? partial_format((unsigned)__builtin_ctz(only)) : NULL;
    return format && !strstr(format, "%d") ? format : NULL;
}

Kind census_kind(const Census *census)
{
    return main_kind(census->counts) != CELL_NUMBER || fitting_formats(census) ? KIND_DATE
                                                                               : KIND_NUMBER;
}

/* How far a column's labels are codes in capitals. */
typedef struct {
    size_t pairs, regions; /* spellings such as EU, and such as EMEA */
    size_t rows, capital_rows, pair_rows;
} CodeTally;

static void add_code(CodeTally *tally, const char *label, size_t rows)
{
    size_t length = strspn(label, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    tally->rows += rows;
    if (label[length] || strcmp(label, "YES") == 0)
        return;
    tally->capital_rows += rows;
    tally->pair_rows += length == 2 ? rows : 0;
    tally->pairs += length == 2;
    tally->regions += name_is_word(label, "emea apac apj latam mena");
}

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers)
{
    Arena *scratch = arena_new(arena);
    const size_t *rows =
        count_spellings(scratch, gatherer->spellings, gatherer->out->bytes, gatherer->row_count);
    Census census = {0};
    bool has_sure_time = false;
    CodeTally codes = {0};
    Dictionary *affixes = dictionary_new(scratch);
    for (size_t i = 0; i < dictionary_count(gatherer->spellings); i++) {
        CellText text = dictionary_text(gatherer->spellings, i);
        int marker = marker_of_spelling(markers, text);
        if (marker != NO_MARKER) {
            census.missing[marker] += rows[i];
            census.quoted[marker] += is_quoted_marker(text) ? rows[i] : 0;
            continue;
        }
        if (dictionary_count(gatherer->spellings) <= MOST_CODES)
            add_code(&codes, name_cased(scratch, text.bytes), rows[i]);
        CellValue value = parse_value(text, 0, gatherer->date_format);
        CellKind kind = value.kind;
        census.has_fractions |= kind == CELL_NUMBER && value.number != floor(value.number);
        census.has_duration |= value.is_duration;
        census.counts[kind] += rows[i];
        if (census.distinct[kind]++ == 0)
            census.first_spelling[kind] = i;
        has_sure_time |= kind == CELL_TIME && !value.may_be_ratio;
        if (kind == CELL_WORD)
            add_partial_date(&census, text, dictionary_count(gatherer->spellings));
        if (kind == CELL_WORD && may_be_disguised(&census, dictionary_count(gatherer->spellings)))
            add_word(&census, affixes, text, i);
    }
    if (census.counts[CELL_TIME] && !has_sure_time) {
        if (!census.counts[CELL_WORD] ||
            census.first_spelling[CELL_TIME] < census.first_spelling[CELL_WORD])
            census.first_spelling[CELL_WORD] = census.first_spelling[CELL_TIME];
        census.counts[CELL_WORD] += census.counts[CELL_TIME];
        census.distinct[CELL_WORD] += census.distinct[CELL_TIME];
        census.counts[CELL_TIME] = census.distinct[CELL_TIME] = 0;
    }
    census.is_of_codes = codes.pairs > 1 && 10 * codes.pair_rows >= 9 * codes.rows;
    census.may_be_of_codes =
        codes.pairs + codes.regions > 0 && 10 * codes.capital_rows >= 9 * codes.rows;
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

/* For dates such as `Feb 01 05:00:00`, which have no year, or `Apr-10`, which may have none. */
static ColumnProblem *yearless_problem(const ColumnSite *site, const Census *census,
                                       const Gatherer *gatherer, const Table *table)
{
    unsigned formats = fitting_formats(census);
    if (!formats)
        return NULL;
    Sighting cell = sight_spelling(gatherer, census->first_spelling[CELL_WORD], table);
    ColumnProblem *problem =
        problem_new(site, cell.line, "`%s` is a date %s", cell.text,
                    sole(formats) ? "with no year" : "whose number may be the year or the day");
    Text help = {.arena = site->arena};
    for (unsigned i = 0; i < PARTIAL_FORMAT_COUNT; i++)
        if (formats >> i & 1)
            text_addf(&help, "%s `dates = \"%s\"`", help.length ? " or" : "set", partial_format(i));
    text_addf(&help,
              " in the `data` block; days with no year are all taken to be in %d, so add the year "
              "if they span several; if the column holds labels, give it `onehot` or `classes`",
              UNSTATED_YEAR);
    problem->help = text_string(&help);
    return problem;
}

/* A column of words that nearly all hold a value is no category, unless they recur as labels do. */
static ColumnProblem *disguise_problem(const ColumnSite *site, const Census *census,
                                       const Gatherer *gatherer, const Table *table)
{
    size_t words = census->distinct[CELL_WORD], rows = census->counts[CELL_WORD];
    bool varied = words > FEW || (words > 2 && words == rows);
    const struct {
        const Spellings *spellings;
        bool applies;
        const char *what, *fix;
    } disguises[] = {
        {&census->stamps, varied, "a time stamp in no format that netc knows",
         "give its format, such as `dates = \"%d.%m.%Y %Hh%M\"`, in the `data` block"},
        {&census->measures, varied, "a number with a unit", "move the unit to the column's name"},
        {&census->named, varied, "a number with a name before it",
         "put the names in a header line, and only numbers in the rows"},
        {&census->amounts, varied && (words > VERY_MANY || 2 * words > rows),
         "a number with a word beside it",
         "write plain numbers, in one unit and with a minus where it is meant"},
    };
    for (size_t i = 0; i < COUNT_OF(disguises); i++) {
        const Spellings *spellings = disguises[i].spellings;
        if (!disguises[i].applies || 10 * spellings->count < 9 * words)
            continue;
        Sighting cell = sight_spelling(gatherer, spellings->first, table);
        ColumnProblem *problem =
            problem_new(site, cell.line, "`%s` is %s", cell.text, disguises[i].what);
        problem->help = string_format(
            site->arena, "%s; if the column holds labels, give it `onehot` or `classes`",
            disguises[i].fix);
        return problem;
    }
    return yearless_problem(site, census, gatherer, table);
}

/* Readings mix numbers with a few words, such as `<0.5`.  Ticket numbers mix them with many, but
 * are whole. */
ColumnProblem *census_problem(const ColumnSite *site, const Census *census,
                              const Gatherer *gatherer, const Table *table)
{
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
    return disguise_problem(site, census, gatherer, table);
}
