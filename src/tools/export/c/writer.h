/* What the parts of the C back end share while they print one module. */
#ifndef NETC_C_WRITER_H
#define NETC_C_WRITER_H

#include "tools/export/c/module.h"
#include "tools/export/c/plan.h"
#include "tools/export/c/template.h"
#include "tools/export/c/text.h"

/* A column's identifiers.  All but the first are for categories only. */
typedef struct {
    const char *member;
    const char *probabilities; /* the member that holds them, of an output */
    const char *type;
    const char *function;   /* from text for an input, and to text for an output */
    const char **constants; /* by value: an input has "missing" before its levels, "unseen" after */
} CNames;

/* An array in the generated code, from some element on. */
typedef struct {
    const char *name;
    size_t offset;
    const char *type;         /* of its elements, which may be narrower than their operand's */
    const char *stage, *role; /* of a constant, such as "dense" and "bias"; else NULL */
} CArray;

typedef struct {
    Arena *arena;
    const CModule *module;
    ElementType real;
    TemplateValues values;
    Dictionary *identifiers; /* those of file scope */
    CNames *inputs, *outputs;
    CPlan steps;

    /* NAME.c grows in three parts at once. */
    Text tables, functions, calls;
    size_t constant_bytes;
    Dictionary *definitions;       /* the text of each table and step, but for its name */
    LIST(const char *) defined;    /* their names */
    CArray *constants;             /* for each buffer, once it is defined */
    bool *holds_numbers;           /* for each buffer: not truth values alone */
    bool needs_position[2];        /* by type */
    bool needs_floats, needs_int8; /* products with such weights */
} CWriter;

/* c_module.c */

/* The name that `definition` has been given before, or else a new one close to `words`. */
const char *c_define(CWriter *writer, const char *definition, const char *words, bool *is_new);

/* The first lines of a file, with their comment still open. */
void c_add_banner(const CWriter *writer, Text *out, const char *purpose);

bool c_has_type(CColumns columns, Kind type);

/* c_tables.c */

/* Where an element of the buffer at `index` lies.  A constant is defined when it is first asked
 * for. */
CArray c_array(CWriter *writer, int index, size_t offset);

/* The constant weights of a product, defined in the order in which `multiply` reads them. */
CArray c_panels(CWriter *writer, const Kernel *product);

/* Define an array of strings, with NULL after the last. */
void c_add_strings(Text *out, const char *name, const char *const *strings, size_t count);

/* c_steps.c */

/* Fill `tables`, `functions` and `calls` from the plan. */
void c_print_steps(CWriter *writer);

/* c_source.c */

/* The functions that match text with names, and perhaps with the markers of missing cells. */
void c_add_matching(const CWriter *writer, Text *out, bool with_markers);

/* The three files, in the order in which they must be printed. */
const char *c_source(CWriter *writer);
const char *c_header(const CWriter *writer);
const char *c_main(const CWriter *writer);

/* c_self_test.c */
void c_add_self_test(CWriter *writer, Text *out);

static inline size_t c_scratch_bytes(const CWriter *writer)
{
    const size_t *counts = writer->steps.scratch_count;
    return counts[TYPE_F64] * sizeof(double) + counts[TYPE_F32] * sizeof(float);
}

#endif
