/* Spells C's identifiers, comments, literals and lists.  Users' text stays text in all of them. */
#ifndef NETC_C_TEXT_H
#define NETC_C_TEXT_H

#include "base/text.h"
#include "data/table/dictionary.h"
#include "data/table/format.h"
#include "runtime/tensor.h"

/* The types of numbers in generated code.  Each can hold the values of those before it. */
typedef enum { C_INT8, C_INT16, C_INT, C_FLOAT, C_DOUBLE } CType;

typedef struct {
    const char *name;
    size_t size;
} CTypeInfo;

extern const CTypeInfo c_types[];

static inline CType c_type(ElementType type)
{
    return type == TYPE_F32 ? C_FLOAT : C_DOUBLE;
}

/* The text's ASCII letters, in lower case and without accents, and its digits, with one underscore
 * for each run of anything else between them.  `fallback` if that leaves nothing. */
const char *c_words(Arena *arena, const char *text, const char *fallback);

const char *c_upper(Arena *arena, const char *words);

/* An identifier close to `words` that neither `taken`, C, C++ nor their libraries have yet.  It is
 * added to `taken`. */
const char *c_claim(Arena *arena, Dictionary *taken, const char *words);

static inline bool c_is_in_word(char c)
{
    return ascii_is_alphanumeric(c) || c == '_';
}

/* Add each word of some code to `taken`. */
void c_reserve_words(Dictionary *taken, const char *code);

/* A stretch of a file in which nothing is defined twice. */
typedef struct {
    Text text;
    Dictionary *identifiers; /* of the whole file */
    Dictionary *contents;
    Strings names; /* by content */
} CDefinitions;

/* The name that `content` has been given before, or else a new one close to `words`, in which case
 * the caller adds the definition. */
const char *c_define(CDefinitions *definitions, const Text *content, const char *words,
                     bool *is_new);

/* The text made harmless for a comment. */
const char *c_comment(Arena *arena, const char *text);

/* An expression for a string with these bytes. */
const char *c_string(Arena *arena, const char *text);

/* The same as the initializer of an array. */
const char *c_characters(Arena *arena, const char *text);

/* A short literal that reads back as `value`, rounded to `type`, to the last bit. */
const char *c_number(Arena *arena, double value, CType type);

/* The same at `out`, terminated, and perhaps longer to save time.  Returns its end. */
enum { C_NUMBER_ROOM = NUMBER_ROOM + sizeof ".0f," };
char *c_put_number(char *out, double value, CType type, bool shortest);

/* Add an item of a list, after a blank or else on a new line with that indent. */
void c_add_wrapped(Text *out, const char *item, int indent);

/* Add all the items so, with commas between them. */
void c_add_list(Text *out, Strings items, int indent, const char *ending);

#endif
