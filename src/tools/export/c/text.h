/* Users' text and numbers go in; C's identifiers, comments and literals come out. */
#ifndef NETC_C_TEXT_H
#define NETC_C_TEXT_H

#include "base/text.h"
#include "data/table/dictionary.h"
#include "runtime/tensor.h"

enum { C_LINE_WIDTH = 100 };

/* The text's ASCII letters, in lower case and without accents, and its digits, with one underscore
 * for each run of anything else between them.  `fallback` if that leaves nothing. */
const char *c_words(Arena *arena, const char *text, const char *fallback);

const char *c_upper(Arena *arena, const char *words);

/* An identifier close to `words` that neither `taken`, C, C++ nor their libraries have yet.  It is
 * added to `taken`. */
const char *c_claim(Arena *arena, Dictionary *taken, const char *words);

/* The text made harmless for a comment. */
const char *c_comment(Arena *arena, const char *text);

/* An expression for a string with these bytes. */
const char *c_string(Arena *arena, const char *text);

/* A literal that reads back as `value`, rounded to `type`, to the last bit.  `c_number` takes the
 * time to find a short one. */
const char *c_number(Arena *arena, double value, ElementType type);
void c_add_number(Text *out, double value, ElementType type);

const char *c_type(ElementType type);

/* Add an item of a list, after a blank or else on a new line with that indent. */
void c_add_wrapped(Text *out, const char *item, int indent);

#endif
