/* Adds what scores a module's inputs of free text: the tokeniser, and each text's tables. */
#ifndef NETC_C_FREE_TEXT_H
#define NETC_C_FREE_TEXT_H

#include "tools/export/c/code.h"
#include "tools/export/c/interface.h"

/* Keep the words of that code from being taken by a column.  Call it before any name is claimed. */
void c_reserve_text_words(const CModule *module, Dictionary *identifiers);

/* How many units the graph's input has: one for each input, and then each text's scores. */
int c_input_width(const CModule *module);

/* The member behind each of those units. */
const char **c_unit_names(Arena *arena, const CModule *module, const CInput *inputs);

/* Set the templates' variables, and return the bytes that this adds to the scratch space. */
size_t c_add_texts(CCode *code, const CModule *module, const CInput *inputs,
                   TemplateValues *values);

#endif
