/* One kernel of a plan in, its loops and statements out. */
#ifndef NETC_C_KERNEL_H
#define NETC_C_KERNEL_H

#include "tools/export/c/writer.h"

/* Whether it is a layer's product, whose weights are to be laid out by `c_panels`. */
bool c_kernel_wants_panels(const Plan *plan, const Kernel *kernel);

/* The body of a function for the kernel at `index`.  `arrays` says what each operand is called
 * there. */
const char *c_kernel_body(CWriter *writer, int index, const CArray *arrays);

#endif
