/* Writes the text of a program that needs no overrides to give what a tuned one does. */
#ifndef NETC_STUDY_REWRITE_H
#define NETC_STUDY_REWRITE_H

#include "pipeline/driver/driver.h"

/* It is the program's source, or else its recipe, with the overrides written into place and
 * comments kept.  Where neither can be made to mean the same, it is the resolved program. */
const char *bound_source(Arena *arena, const BoundProgram *bound, const Experiment *experiment);

/* With a value written where an override would put it: a `let` if there is one, else a setting.
 * If it is neither, the result is `source` itself. */
const Source *source_with_value(Arena *arena, const Source *source, Override set);

/* NULL if there is none, or no syntax. */
const Definition *find_definition(const Syntax *syntax, const char *name);

#endif
