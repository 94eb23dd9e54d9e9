/* Adds what scores a module's inputs of free text: the tokeniser, and each text's tables. */
#ifndef NETC_C_FREE_TEXT_H
#define NETC_C_FREE_TEXT_H

#include "tools/export/c/code.h"
#include "tools/export/c/interface.h"

/* Keep the words of that code from being taken by a column.  Call it before any name is claimed. */
void c_reserve_text_words(const CModule *module, Dictionary *identifiers);

/* Set the templates' variables, and return the bytes that this adds to the scratch space, besides
 * the scores. */
size_t c_add_texts(CCode *code, const CModule *module, const CInput *inputs,
                   TemplateValues *values);

#endif
