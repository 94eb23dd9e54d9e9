/* A bound in; the text of a program that gives it with no overrides out. */
#ifndef NETC_STUDY_REWRITE_H
#define NETC_STUDY_REWRITE_H

#include "pipeline/driver/driver.h"

/* It is the bound's source, or else its recipe, with the overrides written into place and comments
 * kept.  Where neither can be made to mean the same, it is the resolved program. */
const char *bound_source(Arena *arena, const BoundProgram *bound, const Experiment *experiment);

#endif
