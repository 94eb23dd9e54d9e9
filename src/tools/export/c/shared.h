/* Turns the code in runtime/series, which netc itself runs, into templates for generated C.
 *
 * `#ifdef X` there keeps its lines if the variable X is set, and the types and macros that the code
 * takes from its includer are spelt out. */
#ifndef NETC_C_SHARED_H
#define NETC_C_SHARED_H

#include "base/template.h"

/* The types that the caller's state is made of. */
const char *c_shared_types(Arena *arena);

/* The clock, the cadence and the rings, which do no arithmetic on values. */
const char *c_shared_stepping(Arena *arena, bool is_integer);

/* What can be recalled from a ring. */
const char *c_shared_recalling(Arena *arena, bool is_integer);

/* Set the variables for the types that it leaves open, given the bytes of a ring's values. */
void c_describe_shared_types(bool is_integer, size_t value_size, TemplateValues *values);

#endif
