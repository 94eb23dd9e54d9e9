/* Writes an integer program as C: its tables, a function for each step, and the calls of those. */
#ifndef NETC_C_INTEGER_H
#define NETC_C_INTEGER_H

#include "tools/export/c/interface.h"

/* The statements that compute a ring's signal.  If it can fail, they raise `invalid`. */
typedef struct {
    const char *calls;
    bool can_fail;
} CSignal;

/* Set the variables of the integer templates, given those of the interface, and fill in one of
 * `signals` for each of the program's.  Names are claimed from `identifiers`.  Returns the bytes of
 * the constants. */
size_t c_describe_integer_steps(const CModule *module, const char *prefix, const CInput *inputs,
                                Dictionary *identifiers, CSignal *signals, TemplateValues *values);

/* An expression for that answer, from the scratch space at `pointer`. */
const char *c_integer_answer(Arena *arena, const IntegerLayout *layout, int answer,
                             const char *pointer);

#endif
