#include "data/table/levels.h"

#include <math.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "data/table/limits.h"

/* A spelling's place in the order of levels.  Those with equal `rank` and `key` are one level. */
typedef struct {
    double rank; /* the value, if all are numbers; else the key's first bytes, to sort faster */
    const char *key;
    size_t spelling;
} Entry;

static size_t *count_spellings(Arena *arena, const Gatherer *gatherer)
{
    size_t *rows = ARENA_ARRAY(arena, size_t, dictionary_count(gatherer->spellings));
    const int32_t *codes = gatherer->out->bytes;
    for (size_t row = 0; row < gatherer->row_count; row++)
        rows[codes[row]]++;
    return rows;
}

/* The `kg` of `5.2 kg`, or nothing. */
static CellText unit_of(CellText text)
{
    size_t length = text.length;
    while (length && !ascii_is_digit(text.bytes[length - 1]))
        length--;
    Value value;
    if (length == text.length || !parse_number((CellText){text.bytes, length}, 0, &value))
        length = text.length;
    return cell_text_trim((CellText){text.bytes + length, text.length - length});
}

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers)
{
    Arena *scratch = arena_new(arena);
    const size_t *rows = count_spellings(scratch, gatherer);
    Census census = {0};
    CellText first_unit = {0};
    for (size_t i = 0; i < dictionary_count(gatherer->spellings); i++) {
        CellText text = dictionary_text(gatherer->spellings, i);
        int marker = marker_of_cell(markers, text);
        if (marker != NO_MARKER) {
            census.missing[marker] += rows[i];
            continue;
        }
        Value value = parse_value(text, 0, gatherer->date_format);
        ValueKind kind = value.kind;
        census.has_fractions |= kind == VALUE_NUMBER && value.number != floor(value.number);
        census.counts[kind] += rows[i];
        if (census.distinct[kind]++ == 0)
            census.first_spelling[kind] = i;
        CellText unit = kind == VALUE_WORD ? unit_of(text) : (CellText){0};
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
ColumnProblem *census_problem(const Subject *subject, const Census *census,
                              const Gatherer *gatherer, const Table *table)
{
    enum { FEW = 8, MANY = 20 };
    ValueKind kind = main_kind(census->counts);
    size_t cells = 0, spellings = 0, first = SIZE_MAX;
    for (ValueKind other = 0; other < VALUE_KIND_COUNT; other++) {
        if (other == kind || census->counts[other] == 0)
            continue;
        cells += census->counts[other];
        spellings += census->distinct[other];
        first = census->first_spelling[other] < first ? census->first_spelling[other] : first;
    }
    size_t values = census->distinct[kind];
    bool majority = census->counts[kind] > cells;
    bool measured = values >= MANY && (kind != VALUE_NUMBER || census->has_fractions);
    if (cells && (spellings <= FEW ? values >= MANY || (majority && values > spellings)
                                   : majority && measured)) {
        Sighting stranger = sight_spelling(gatherer, first, table);
        return stranger_problem(subject, kind, &stranger, cells, true);
    }

    size_t words = census->distinct[VALUE_WORD];
    bool varied = census->measures > FEW || (words > 2 && words == census->counts[VALUE_WORD]);
    if (!varied || 10 * census->measures < 9 * words)
        return NULL;
    Sighting measure = sight_spelling(gatherer, census->first_measure, table);
    ColumnProblem *problem =
        problem_new(subject, measure.line, "`%s` is a number with a unit", measure.text);
    problem->help = "move the unit to the column's name; if the column holds labels, give it "
                    "`onehot` or `classes`";
    return problem;
}

static bool is_one_character(const char *text)
{
    utf8proc_int32_t code;
    utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
    return length > 0 && code != 0 && text[length] == '\0';
}

static Entry number_entry(Arena *arena, CellText text, size_t spelling)
{
    Value value;
    parse_number(text, 0, &value);
    bool by_value = parse_label_number(text, &value.number);
    return (Entry){value.number, by_value ? "" : name_key(arena, text.bytes), spelling};
}

/* A single letter's key goes on with a tab and the letter as written. */
static Entry text_entry(Arena *arena, CellText text, size_t spelling)
{
    enum { RANKED_BYTES = 6 };
    const char *name = strlen(text.bytes) < text.length ? name_from_cell(arena, text) : text.bytes;
    const char *key = name_key(arena, name);
    if (is_one_character(key))
        key = string_format(arena, "%s\t%s", key, name_tidy(arena, name));
    double rank = 0;
    for (size_t i = 0, length = strlen(key); i < RANKED_BYTES; i++)
        rank = rank * 256 + (i < length ? (unsigned char)key[i] : 0);
    return (Entry){rank, key, spelling};
}

static int compare_levels(const Entry *a, const Entry *b)
{
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : strcmp(a->key, b->key);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    int order = compare_levels(a, b);
    return order ? order : (a->spelling > b->spelling) - (a->spelling < b->spelling);
}

/* The spellings that are no missing markers, in order. */
static Entry *sort_spellings(Arena *arena, const Dictionary *spellings, const Markers *markers,
                             size_t *count)
{
    Entry *entries = ARENA_ARRAY(arena, Entry, dictionary_count(spellings));
    bool all_numbers = true;
    *count = 0;
    for (size_t i = 0; i < dictionary_count(spellings); i++) {
        CellText text = dictionary_text(spellings, i);
        Value value;
        if (marker_of_cell(markers, text) != NO_MARKER)
            continue;
        entries[(*count)++].spelling = i;
        all_numbers = all_numbers && parse_number(text, 0, &value);
    }
    for (Entry *entry = entries; entry < entries + *count; entry++)
        *entry = (all_numbers ? number_entry : text_entry)(
            arena, dictionary_text(spellings, entry->spelling), entry->spelling);
    qsort(entries, *count, sizeof *entries, compare_entries);
    return entries;
}

void sort_levels(Arena *arena, const char **levels, size_t count)
{
    const char **unsorted = ARENA_COPY(arena, const char *, levels, count);
    Entry *entries = ARENA_ARRAY(arena, Entry, count);
    bool all_numbers = true;
    for (size_t i = 0; i < count && all_numbers; i++)
        all_numbers = parse_number((CellText){levels[i], strlen(levels[i])}, 0, &(Value){0});
    for (size_t i = 0; i < count; i++)
        entries[i] = (all_numbers ? number_entry
                                  : text_entry)(arena, (CellText){levels[i], strlen(levels[i])}, i);
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        levels[i] = unsorted[entries[i].spelling];
}

static bool differ_in_case(const Entry *a, const Entry *b)
{
    const char *tab = strchr(a->key, '\t');
    return tab && strncmp(a->key, b->key, (size_t)(tab - a->key) + 1) == 0;
}

static void note_pair(const Subject *subject, const Dictionary *spellings, const Entry *second,
                      const char *what, size_t count, Diagnostics *diags)
{
    diag_inform(diags, NO_SPAN, "%s: column `%s`: `%s` and `%s` are %s%s", subject->file,
                subject->column,
                sighting_of(dictionary_text(spellings, second[-1].spelling), 0).text,
                sighting_of(dictionary_text(spellings, second->spelling), 0).text, what,
                count > 1 ? string_format(diags->arena, " (%zu such pairs)", count) : "");
}

static void note_lookalikes(const Subject *subject, const Dictionary *spellings,
                            const Entry *entries, size_t count, Diagnostics *diags)
{
    const Entry *merged = NULL, *apart = NULL;
    size_t merged_count = 0, apart_count = 0;
    for (const Entry *entry = entries + 1; entry < entries + count; entry++) {
        if (compare_levels(entry - 1, entry) == 0)
            merged = merged_count++ ? merged : entry;
        else if (differ_in_case(entry - 1, entry))
            apart = apart_count++ ? apart : entry;
    }
    if (merged)
        note_pair(subject, spellings, merged, "taken as one level", merged_count, diags);
    if (apart)
        note_pair(subject, spellings, apart, "kept apart, being single letters", apart_count,
                  diags);
}

static void give_up_levels(const Subject *subject, Gatherer *gatherer, Column *column)
{
    ColumnProblem *problem = problem_new(subject, 0, "more than %d levels, the limit", MAX_LEVELS);
    problem->help = "leave the column out with `drop`";
    *column = (Column){.name = column->name,
                       .unnamed = column->unnamed,
                       .type = COLUMN_CATEGORY,
                       .problem = problem,
                       .too_many_levels = true};
    buffer_release(gatherer->out);
    dictionary_clear(gatherer->spellings);
}

void make_levels(const Subject *subject, Gatherer *gatherer, const Markers *markers, Column *column,
                 Diagnostics *diags)
{
    if (gatherer->overflowed) {
        give_up_levels(subject, gatherer, column);
        return;
    }
    Arena *arena = subject->arena, *scratch = arena_new(arena);
    const Dictionary *spellings = gatherer->spellings;
    size_t count;
    const Entry *entries = sort_spellings(scratch, spellings, markers, &count);
    const size_t *rows = count_spellings(scratch, gatherer);
    int32_t *codes = ARENA_ARRAY(scratch, int32_t, dictionary_count(spellings));
    for (size_t i = 0; i < dictionary_count(spellings); i++)
        codes[i] = LEVEL_MISSING;

    *column = (Column){
        .name = column->name,
        .unnamed = column->unnamed,
        .type = COLUMN_CATEGORY,
        .missing_count = gatherer->row_count,
        .codes = gatherer->out->bytes,
        .levels = ARENA_ARRAY(arena, const char *, count),
        .level_rows = ARENA_ARRAY(arena, size_t, count),
    };
    for (size_t i = 0; i < count;) {
        /* A level is spelt as it is most often, or else as it is first. */
        const Entry *first = &entries[i];
        size_t level = column->level_count++, commonest = first->spelling;
        for (; i < count && compare_levels(first, &entries[i]) == 0; i++) {
            size_t spelling = entries[i].spelling;
            codes[spelling] = (int32_t)level;
            column->level_rows[level] += rows[spelling];
            commonest = rows[spelling] > rows[commonest] ? spelling : commonest;
        }
        column->levels[level] = name_from_cell(arena, dictionary_text(spellings, commonest));
        column->missing_count -= column->level_rows[level];
    }
    for (size_t row = 0; row < gatherer->row_count; row++)
        column->codes[row] = codes[column->codes[row]];

    note_lookalikes(subject, spellings, entries, count, diags);
    arena_free(scratch);
    dictionary_clear(gatherer->spellings);
}
