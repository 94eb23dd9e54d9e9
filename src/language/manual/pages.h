/* Writes the files that list the built-in words. */
#ifndef NETC_MANUAL_PAGES_H
#define NETC_MANUAL_PAGES_H

#include "base/text.h"

/* reference.c: docs/reference.md */
void write_reference(Text *out);
void write_tensor_table(Text *out); /* for docs/model-format.md */

/* highlighting.c: the syntax files under editors/ */
void write_vim_syntax(Text *out);
void write_textmate_grammar(Text *out);

#endif
