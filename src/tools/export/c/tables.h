/* Defines the constants of generated C, each as a table of the narrowest type that keeps every bit.
 */
#ifndef NETC_C_TABLES_H
#define NETC_C_TABLES_H

#include "core/plan/c_plan.h"
#include "tools/export/c/text.h"

/* An array in the generated code, from some element on. */
typedef struct {
    const char *name;
    size_t offset;
    CType type; /* of its elements, which may be narrower than their operand's */

    const char *stage, *role; /* of a tensor, such as "dense" and "bias"; else NULL */
    bool is_constant;
    int nan_code; /* a number that stands for NAN, which no initializer holds; 0 if none does */
} CArray;

/* These match `multiply` in templates/products.in. */
enum { C_WIDEST_PANEL = 32, C_NARROWEST_PANEL = 4 };

typedef struct {
    CDefinitions definitions;
    const char *section; /* the macro that places a table */
    size_t bytes;
    /* By type: the widths of the panels so far, as bits.  1 is for units that are left over. */
    unsigned panel_widths[C_FLOAT + 1];
} CTables;

/* An array of that type, with the stage and role of the tensor that has this name. */
CArray c_named_array(Arena *arena, const char *name, CType type);

/* A constant's table, which is defined unless an equal one has been. */
CArray c_table(CTables *tables, const PlanBuffer *constant);

/* The same for code that takes one type alone.  `name` is a path, as a tensor's is. */
CArray c_typed_table(CTables *tables, const char *name, const double *values, size_t count,
                     CType type);

/* A layer's weights, defined in the order in which `multiply` in templates/products.in reads them.
 */
CArray c_panels(CTables *tables, const Plan *plan, const Kernel *product);

#endif
