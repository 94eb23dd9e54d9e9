#include "data/table/levels.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "data/table/limits.h"
#include "data/table/value.h"

/* A spelling's place in the order of levels.  Those with equal `rank` and `key` are one level. */
typedef struct {
    double rank; /* the value, if all are numbers; else the key's first bytes, to sort faster */
    const char *key;
    size_t spelling;
} SortedSpelling;

/* CO and Co, or mW and MW, are different things; No and NO are not. */
static bool keeps_case(const char *key)
{
    size_t characters = 0;
    for (const char *at = key; *at && characters <= 2; at++)
        characters += (*at & 0xc0) != 0x80;
    return characters > 0 && characters <= 2 && strcmp(key, "no") != 0 && strcmp(key, "ok") != 0;
}

/* Whether `text` is a unit such as mWh or MPa, and the column has it with the other prefix too. */
static bool is_milli_or_mega(const Dictionary *spellings, CellText text)
{
    char twin[4];
    if (text.length < 3 || text.length > sizeof twin || ascii_lower(text.bytes[0]) != 'm')
        return false;
    memcpy(twin, text.bytes, text.length);
    twin[0] = twin[0] == 'm' ? 'M' : 'm';
    return twin[1] >= 'A' && twin[1] <= 'Z' && twin[2] >= 'a' && twin[2] <= 'z' &&
           dictionary_find(spellings, (CellText){twin, text.length}) != NOT_IN_DICTIONARY;
}

static SortedSpelling number_entry(Arena *arena, CellText text, size_t spelling)
{
    CellValue value;
    parse_number(text, 0, &value);
    return (SortedSpelling){value.number, name_key(arena, text.bytes), spelling};
}

/* A short label's key goes on with a tab and the label in its own case. */
static SortedSpelling text_entry(Arena *arena, CellText text, size_t spelling, bool is_unit)
{
    enum { RANKED_BYTES = 6 };
    const char *name = strlen(text.bytes) < text.length ? name_from_cell(arena, text) : text.bytes;
    const char *key = name_key(arena, name);
    if (is_unit || keeps_case(key))
        key = string_format(arena, "%s\t%s", key, name_cased(arena, name));
    double rank = 0;
    for (size_t i = 0, length = strlen(key); i < RANKED_BYTES; i++)
        rank = rank * 256 + (i < length ? (unsigned char)key[i] : 0);
    return (SortedSpelling){rank, key, spelling};
}

/* Its key goes on with the spelling, so that no other shares it. */
static SortedSpelling kept_apart(Arena *arena, SortedSpelling entry, CellText text)
{
    entry.key =
        string_format(arena, "%s\n%s", entry.key, name_tidy(arena, name_from_cell(arena, text)));
    return entry;
}

static int compare_levels(const SortedSpelling *a, const SortedSpelling *b)
{
    return a->rank != b->rank ? (a->rank > b->rank) - (a->rank < b->rank) : strcmp(a->key, b->key);
}

static int compare_entries(const void *left, const void *right)
{
    const SortedSpelling *a = left, *b = right;
    int order = compare_levels(a, b);
    return order ? order : (a->spelling > b->spelling) - (a->spelling < b->spelling);
}

/* The spellings that are no missing markers, in order. */
static SortedSpelling *sort_spellings(Arena *arena, const Dictionary *spellings,
                                      const Markers *markers, bool exact, size_t *count)
{
    SortedSpelling *entries = ARENA_ARRAY(arena, SortedSpelling, dictionary_count(spellings));
    bool all_numbers = true;
    *count = 0;
    for (size_t i = 0; i < dictionary_count(spellings); i++) {
        CellText text = dictionary_text(spellings, i);
        CellValue value;
        if (marker_of_spelling(markers, text) != NO_MARKER)
            continue;
        entries[(*count)++].spelling = i;
        all_numbers = all_numbers && parse_number(text, 0, &value);
    }
    for (SortedSpelling *entry = entries; entry < entries + *count; entry++) {
        CellText text = dictionary_text(spellings, entry->spelling);
        *entry = all_numbers
                     ? number_entry(arena, text, entry->spelling)
                     : text_entry(arena, text, entry->spelling, is_milli_or_mega(spellings, text));
        if (exact)
            *entry = kept_apart(arena, *entry, text);
    }
    qsort(entries, *count, sizeof *entries, compare_entries);
    return entries;
}

void sort_levels(Arena *arena, const char **levels, size_t count)
{
    const char **unsorted = ARENA_COPY(arena, const char *, levels, count);
    SortedSpelling *entries = ARENA_ARRAY(arena, SortedSpelling, count);
    bool all_numbers = true;
    for (size_t i = 0; i < count && all_numbers; i++)
        all_numbers = parse_number(cell_text(levels[i]), 0, &(CellValue){0});
    for (size_t i = 0; i < count; i++)
        entries[i] = all_numbers ? number_entry(arena, cell_text(levels[i]), i)
                                 : text_entry(arena, cell_text(levels[i]), i, false);
    qsort(entries, count, sizeof *entries, compare_entries);
    for (size_t i = 0; i < count; i++)
        levels[i] = unsorted[entries[i].spelling];
}

static bool differ_in_case(const SortedSpelling *a, const SortedSpelling *b)
{
    const char *tab = strchr(a->key, '\t');
    return tab && !strchr(tab, '\n') && strncmp(a->key, b->key, (size_t)(tab - a->key) + 1) == 0;
}

static void note_pair(const ColumnSite *site, const Dictionary *spellings,
                      const SortedSpelling *second, const char *what, size_t count,
                      Diagnostics *diags)
{
    diag_inform(diags, NO_SPAN, "%s: column `%s`: `%s` and `%s` are %s%s", site->file, site->column,
                sighting_of(dictionary_text(spellings, second[-1].spelling), 0).text,
                sighting_of(dictionary_text(spellings, second->spelling), 0).text, what,
                count > 1 ? string_format(diags->arena, " (%zu such pairs)", count) : "");
}

static void note_lookalikes(const ColumnSite *site, const Dictionary *spellings,
                            const SortedSpelling *entries, size_t count, Diagnostics *diags)
{
    const SortedSpelling *merged = NULL, *apart = NULL;
    size_t merged_count = 0, apart_count = 0;
    for (const SortedSpelling *entry = entries + 1; entry < entries + count; entry++) {
        if (is_quoted_marker(dictionary_text(spellings, entry[-1].spelling)) ||
            is_quoted_marker(dictionary_text(spellings, entry->spelling)))
            continue;
        if (compare_levels(entry - 1, entry) == 0)
            merged = merged_count++ ? merged : entry;
        else if (differ_in_case(entry - 1, entry))
            apart = apart_count++ ? apart : entry;
    }
    if (merged)
        note_pair(site, spellings, merged, "taken as one level", merged_count, diags);
    if (apart)
        note_pair(site, spellings, apart, "kept apart, being so short", apart_count, diags);
}

size_t *count_spellings(Arena *arena, const Dictionary *spellings, const int32_t *codes,
                        size_t row_count)
{
    size_t *rows = ARENA_ARRAY(arena, size_t, dictionary_count(spellings));
    for (size_t row = 0; row < row_count; row++)
        rows[codes[row]]++;
    return rows;
}

/* Turn the codes of spellings into those of levels.  Returns how many rows had each spelling. */
static size_t *renumber(Arena *arena, const SortedSpelling *entries, size_t count,
                        size_t spelling_count, int32_t *codes, size_t row_count)
{
    int32_t *levels = ARENA_ARRAY(arena, int32_t, spelling_count), level = 0;
    for (size_t i = 0; i < spelling_count; i++)
        levels[i] = LEVEL_MISSING;
    for (size_t i = 0; i < count; i++) {
        level += i > 0 && compare_levels(&entries[i - 1], &entries[i]) != 0;
        levels[entries[i].spelling] = level;
    }
    size_t *rows = ARENA_ARRAY(arena, size_t, spelling_count);
#pragma GCC unroll 4
    for (size_t row = 0; row < row_count; row++) {
        int32_t spelling = codes[row];
        rows[spelling]++;
        codes[row] = levels[spelling];
    }
    return rows;
}

void make_levels(const ColumnSite *site, const Dictionary *spellings, size_t row_count,
                 const Markers *markers, Column *column, Diagnostics *diags)
{
    bool declared = column->field.declared;
    Reading reading = {true, .quoted_labels = column->field.reading.quoted_labels,
                       .bare_labels = column->field.reading.bare_labels};
    *column = (Column){{column->field.name, KIND_CATEGORY, .levels.exact = declared,
                        .declared = declared, .reading = reading},
                       column->unnamed,
                       .codes = spellings ? column->codes : NULL,
                       .too_many_levels = !spellings};
    if (!spellings) {
        ColumnProblem *problem = problem_new(site, 0, "more than %d levels, the limit", MAX_LEVELS);
        problem->help = "leave the column out with `drop`";
        column->problem = problem;
        return;
    }
    Arena *arena = site->arena, *scratch = arena_new(arena);
    size_t count;
    Markers own = markers_in_file(*markers, &column->field);
    const SortedSpelling *entries = sort_spellings(scratch, spellings, &own, declared, &count);
    const size_t *rows =
        renumber(scratch, entries, count, dictionary_count(spellings), column->codes, row_count);

    const char **names = ARENA_ARRAY(arena, const char *, count);
    column->field.levels.names = names;
    column->field.missing_count = row_count;
    column->level_rows = ARENA_ARRAY(arena, size_t, count);
    for (size_t i = 0; i < count;) {
        /* A level is spelt as it is most often, or else as it is first. */
        const SortedSpelling *first = &entries[i];
        size_t level = column->field.levels.count++, commonest = first->spelling;
        for (; i < count && compare_levels(first, &entries[i]) == 0; i++) {
            size_t spelling = entries[i].spelling;
            column->level_rows[level] += rows[spelling];
            commonest = rows[spelling] > rows[commonest] ? spelling : commonest;
        }
        names[level] = name_from_cell(arena, cell_text_trim(dictionary_text(spellings, commonest)));
        column->field.missing_count -= column->level_rows[level];
    }

    note_lookalikes(site, spellings, entries, count, diags);
    arena_free(scratch);
}
