/* Writes one kernel of a plan as loops and statements. */
#ifndef NETC_C_KERNEL_H
#define NETC_C_KERNEL_H

#include "base/template.h"
#include "tools/export/c/tables.h"

/* The functions of templates/helpers.in and templates/functions.in that kernels have called. */
typedef struct {
    TemplateValues *values;
    Dictionary *names;
} CHelpers;

typedef struct {
    Text text;
    int count;
} CLines;

/* The body of a function for the kernel at `index`.  `arrays` says what each operand is called
 * there. */
CLines c_kernel_body(CHelpers *helpers, const CPlan *plan, int index, const CArray *arrays);

#endif
