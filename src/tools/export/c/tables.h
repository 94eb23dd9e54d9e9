/* Gives each buffer of a plan its place in generated C: a stretch of the scratch space, or a
 * constant table of the narrowest type that keeps every bit. */
#ifndef NETC_C_TABLES_H
#define NETC_C_TABLES_H

#include "tools/export/c/plan.h"
#include "tools/export/c/text.h"

/* An array in the generated code, from some element on. */
typedef struct {
    const char *name;
    size_t offset;
    CType type;               /* of its elements, which may be narrower than their operand's */
    const char *stage, *role; /* of a constant, such as "dense" and "bias"; else NULL */
} CArray;

typedef struct {
    const Plan *plan;
    CDefinitions definitions;
    CArray *by_buffer; /* with no name until it is defined */
    size_t bytes;
    bool has_panels[C_FLOAT + 1]; /* by type */
} CTables;

CTables c_tables(Arena *arena, const Plan *plan, Dictionary *identifiers);

/* Where an element of a buffer lies.  A constant is defined when it is first asked for. */
CArray c_array(CTables *tables, int buffer, size_t offset);

/* Whether all of a constant's elements are from 0 to below `count`. */
bool c_holds_positions(const PlanBuffer *constant, int count);

/* Whether the kernel is a layer's product, which is left to `multiply` in templates/products.in. */
bool c_wants_panels(const Plan *plan, const Kernel *kernel);

/* Such a product's weights, defined in the order in which `multiply` reads them. */
CArray c_panels(CTables *tables, const Kernel *product);

#endif
