/* Turns a module's two schemas into what a caller sees: the members of the input and output
 * structs, an enum for each category, and the rows of the self-test. */
#ifndef NETC_C_INTERFACE_H
#define NETC_C_INTERFACE_H

#include "base/template.h"
#include "tools/export/c/module.h"
#include "tools/export/c/text.h"

typedef struct {
    const char *name;       /* of its member */
    const char *expression; /* for its value as the graph takes it, from the struct at `in` */
} CInput;

static inline CType c_real_type(const CModule *module)
{
    return module->precision.single ? C_FLOAT : C_DOUBLE;
}

/* The inputs, without a last one that only the clock of a series reads. */
static inline int c_column_count(const CModule *module)
{
    const CSeries *series = module->series;
    return module->inputs->count - (series && series->time >= 0 && !series->is_time_read);
}

/* A literal for a time in ticks. */
const char *c_ticks(Arena *arena, const CSeries *series, double time);

/* Set the templates' variables for all that, and return the inputs.  Public names start with
 * `prefix`, and are claimed from `identifiers`. */
const CInput *c_describe_interface(const CModule *module, const char *prefix,
                                   Dictionary *identifiers, TemplateValues *values);

#endif
