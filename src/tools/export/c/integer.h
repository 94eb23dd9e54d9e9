/* Writes an integer program as C: its tables, a function for each step, and the calls of those. */
#ifndef NETC_C_INTEGER_H
#define NETC_C_INTEGER_H

#include "tools/export/c/interface.h"

/* Set the variables of the integer templates, given those of the interface.  Names are claimed from
 * `identifiers`.  Returns the bytes of the constants. */
size_t c_describe_integer_steps(const CModule *module, const char *prefix, const CInput *inputs,
                                Dictionary *identifiers, TemplateValues *values);

/* An expression for that answer, from the scratch space at `s`. */
const char *c_integer_answer(Arena *arena, const IntegerLayout *layout, int answer);

#endif
