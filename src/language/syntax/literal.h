/* How names, strings and numbers are spelt: each reader beside its writer. */
#ifndef NETC_SYNTAX_LITERAL_H
#define NETC_SYNTAX_LITERAL_H

#include "base/text.h"

/* The bytes of the character that starts here, in valid UTF-8. */
size_t character_size(const char *character);

/* How many of the first bytes make a word: a letter of any script or `_`, and then also digits
 * and accents. */
size_t word_length(const char *text, size_t length);

/* Add the text between a literal's quotes.  Returns NULL, or else where a bad escape starts. */
const char *literal_unquote(Text *out, const char *literal, size_t length);
void literal_quote(Text *out, const char *text, char quote);

/* False if a double cannot hold it. */
bool literal_to_number(const char *literal, double *number);

/* The fewest digits that read back as the same finite number, in any locale. */
const char *number_literal(Arena *arena, double number);

#endif
