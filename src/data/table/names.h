/* Finding a column name or a level that may be written with other spacing, letter case or Unicode
 * composition. */
#ifndef NETC_TABLE_NAMES_H
#define NETC_TABLE_NAMES_H

#include <stdint.h>

#include "base/arena.h"
#include "data/table/cell_text.h"

#define NAME_NOT_FOUND SIZE_MAX

/* Two spellings are one name if their keys are equal: case is folded, accents are composed,
 * blanks are trimmed and squeezed, and a final full stop is dropped. */
const char *name_key(Arena *arena, const char *name);

/* The same with its case kept. */
const char *name_cased(Arena *arena, const char *name);

/* The same with its case and full stop kept.  Two columns can't share this. */
const char *name_tidy(Arena *arena, const char *name);

/* A cell as a string: its accents are composed, and its NULs become spaces. */
const char *name_from_cell(Arena *arena, CellText cell);

/* Whether any word of a name, its last or its only one is among `words`, which are in lower case
 * with blanks between.  "PassengerId", "passenger_id" and "Passenger ID 2" have the same two. */
bool name_has_word(const char *name, const char *words);
bool name_ends_in_word(const char *name, const char *words);
bool name_is_word(const char *name, const char *words);

/* What a character comes to in such a form, with its accents apart and yet to be put in order. */
enum { LONGEST_CHARACTER_FORM = 8 };
typedef struct {
    int32_t codes[LONGEST_CHARACTER_FORM];
    int count;
} CharacterForm;

CharacterForm character_form(int32_t code, bool fold_case);

/* Whether it is a wide twin of an ASCII character. */
static inline bool is_full_width(int32_t code)
{
    return code >= 0xff01 && code <= 0xff5e;
}

typedef struct NameIndex NameIndex;

/* An index over `names`, which must outlive it. */
NameIndex *name_index_new(Arena *arena, const char *const *names, size_t count);

/* The same, but letter case, a final full stop and a number's spelling all count. */
NameIndex *name_index_exact(Arena *arena, const char *const *names, size_t count);

/* The position of `name`, or NAME_NOT_FOUND.  The closest spelling wins, so `a` and `A` can both be
 * listed; failing all else, `1.0` finds `1`. */
size_t name_index_find(const NameIndex *index, const char *name);

#endif
