#include "data/table/names.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <utf8proc.h>

#include "data/table/dictionary.h"
#include "data/table/value.h"

/* Ways to match, from the strictest. */
typedef enum { AS_WRITTEN, BY_TIDY_FORM, BY_CASED_FORM, BY_KEY, BY_VALUE, MATCH_COUNT } Match;

struct NameIndex {
    Match loosest;
    Dictionary *forms[MATCH_COUNT];
    size_t *positions[MATCH_COUNT]; /* for each form; NAME_NOT_FOUND if names share it */
};

static bool is_ascii(const char *text)
{
    while (*text && !(*text & 0x80))
        text++;
    return !*text;
}

/* Every kind of space becomes the plain one, and full-width letters and digits their ASCII twins.
 */
static utf8proc_int32_t plain_character(utf8proc_int32_t code, void *unused)
{
    enum { FULL_WIDTH_SHIFT = 0xfee0 };
    (void)unused;
    if (is_full_width(code))
        return code - FULL_WIDTH_SHIFT;
    return utf8proc_category(code) == UTF8PROC_CATEGORY_ZS ? ' ' : code;
}

CharacterForm character_form(int32_t code, bool fold_case)
{
    CharacterForm form;
    int options = UTF8PROC_STABLE | UTF8PROC_DECOMPOSE | UTF8PROC_IGNORE |
                  (fold_case ? UTF8PROC_CASEFOLD : 0);
    form.count = (int)utf8proc_decompose_char(plain_character(code, NULL), form.codes,
                                              LONGEST_CHARACTER_FORM, options, NULL);
    return form;
}

/* A copy in normal form C.  Text that is not UTF-8 is copied as it is. */
static char *normalize(Arena *arena, const char *text, int options, utf8proc_custom_func map)
{
    utf8proc_uint8_t *mapped = NULL;
    options |= UTF8PROC_NULLTERM | UTF8PROC_STABLE | UTF8PROC_COMPOSE;
    if (!is_ascii(text) && utf8proc_map_custom((const utf8proc_uint8_t *)text, 0, &mapped, options,
                                               map, NULL) == UTF8PROC_ERROR_NOMEM)
        arena_out_of_memory();
    if (!mapped)
        return ARENA_COPY(arena, char, text, strlen(text) + 1);
    arena_defer(arena, free, mapped);
    return (char *)mapped;
}

static const char *simplify(Arena *arena, const char *name, Match match)
{
    bool fold = match == BY_KEY;
    char *text =
        normalize(arena, name, UTF8PROC_IGNORE | (fold ? UTF8PROC_CASEFOLD : 0), plain_character);
    char *out = text;
    bool gap = false;
    for (const char *at = text; *at; at++) {
        if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
            gap = out > text;
            continue;
        }
        if (gap)
            *out++ = ' ';
        gap = false;
        *out++ = (char)(fold ? ascii_lower(*at) : *at);
    }
    if (match >= BY_CASED_FORM && out - text > 1 && out[-1] == '.' && out[-2] != '.')
        out--;
    *out = '\0';
    return text;
}

const char *name_key(Arena *arena, const char *name)
{
    return simplify(arena, name, BY_KEY);
}

const char *name_cased(Arena *arena, const char *name)
{
    return simplify(arena, name, BY_CASED_FORM);
}

const char *name_tidy(Arena *arena, const char *name)
{
    return simplify(arena, name, BY_TIDY_FORM);
}

const char *name_from_cell(Arena *arena, CellText cell)
{
    char *name = arena_alloc(arena, cell.length + 1, 1);
    for (size_t i = 0; i < cell.length; i++)
        name[i] = (char)(cell.bytes[i] ? cell.bytes[i] : ' ');
    return is_ascii(name) ? name : normalize(arena, name, 0, NULL);
}

/* What is compared under `match`; its bytes are NULL if the name has no such form. */
static CellText form_of(Arena *arena, const char *name, Match match)
{
    if (match == AS_WRITTEN)
        return cell_text(name);
    if (match != BY_VALUE)
        return cell_text(simplify(arena, name, match));
    double number;
    if (!parse_plain_label(cell_text_trim(cell_text(name)), &number) || fabs(number) >= 0x1p53)
        return (CellText){0};
    return (CellText){arena_copy(arena, &number, 1, sizeof number), sizeof number};
}

static NameIndex *index_new(Arena *arena, const char *const *names, size_t count, Match loosest)
{
    NameIndex *index = ARENA_NEW(arena, NameIndex);
    index->loosest = loosest;
    Arena *scratch = arena_new(arena);
    for (Match match = 0; match <= loosest; match++) {
        Dictionary *forms = index->forms[match] = dictionary_new(arena);
        size_t *positions = index->positions[match] = ARENA_ARRAY(arena, size_t, count);
        for (size_t i = 0; i < count; i++) {
            CellText form = form_of(scratch, names[i], match);
            if (!form.bytes)
                continue;
            size_t known = dictionary_count(forms), number = dictionary_add(forms, form);
            if (number == known)
                positions[number] = i;
            else if (match >= BY_CASED_FORM)
                positions[number] = NAME_NOT_FOUND;
        }
    }
    arena_free(scratch);
    return index;
}

NameIndex *name_index_new(Arena *arena, const char *const *names, size_t count)
{
    return index_new(arena, names, count, BY_VALUE);
}

NameIndex *name_index_exact(Arena *arena, const char *const *names, size_t count)
{
    return index_new(arena, names, count, BY_TIDY_FORM);
}

typedef struct {
    const NameIndex *index;
    const char *name;
    Arena *scratch;
    size_t position;
} NameSearch;

static void search_forms(void *context)
{
    NameSearch *it = context;
    for (Match match = 0; match <= it->index->loosest; match++) {
        CellText form = form_of(it->scratch, it->name, match);
        size_t number =
            form.bytes ? dictionary_find(it->index->forms[match], form) : NOT_IN_DICTIONARY;
        if (number != NOT_IN_DICTIONARY) {
            it->position = it->index->positions[match][number];
            return;
        }
    }
}

/* Threads share an index, so the scratch space has no parent to free it if memory runs out. */
size_t name_index_find(const NameIndex *index, const char *name)
{
    NameSearch search = {index, name, arena_new(NULL), NAME_NOT_FOUND};
    bool finished = arena_try(search_forms, &search);
    arena_free(search.scratch);
    if (!finished)
        arena_out_of_memory();
    return search.position;
}

static bool is_listed(const char *word, size_t length, const char *words)
{
    for (size_t size; (size = strcspn(words, " ")) > 0; words += size + (words[size] == ' '))
        if (size == length && strncasecmp(word, words, length) == 0)
            return true;
    return false;
}

typedef struct {
    int count;
    bool any_listed, last_listed;
} NameWords;

static bool is_small(char letter)
{
    return letter >= 'a' && letter <= 'z';
}

static NameWords words_of(const char *name, const char *words)
{
    NameWords it = {0};
    for (const char *at = name, *end; *at; at = end) {
        end = at + 1;
        if (!ascii_is_letter(*at))
            continue;
        while (is_small(*end) || (ascii_is_letter(*end) && !is_small(end[-1]) && !is_small(end[1])))
            end++;
        it.count++;
        it.any_listed |= it.last_listed = is_listed(at, (size_t)(end - at), words);
    }
    return it;
}

bool name_has_word(const char *name, const char *words)
{
    return words_of(name, words).any_listed;
}

bool name_ends_in_word(const char *name, const char *words)
{
    return words_of(name, words).last_listed;
}

bool name_is_word(const char *name, const char *words)
{
    NameWords it = words_of(name, words);
    return it.count == 1 && it.last_listed;
}
