/* Writes a graph as tables, functions and the statements that call them.
 *
 * Each kernel of its plan is a step.  Steps that are alike share a function, and one that comes to
 * a single statement stands in the place of its call. */
#ifndef NETC_C_STEPS_H
#define NETC_C_STEPS_H

#include "tools/export/c/interface.h"

typedef struct {
    size_t constant_bytes, scratch_bytes;
} CFootprint;

/* Set the templates' variables for all that computes.  Names are claimed from `identifiers`. */
CFootprint c_describe_steps(const CModule *module, const CInput *inputs, Dictionary *identifiers,
                            TemplateValues *values);

#endif
