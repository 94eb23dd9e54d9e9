/* Writes the calls that recall from rings, and their tables.  The functions are in
 * templates/recalls.in. */
#ifndef NETC_C_RECALLS_H
#define NETC_C_RECALLS_H

#include "core/series/rings.h"
#include "tools/export/c/code.h"

/* Add statements that fill `scratch->recalled` from `rings`, and return how many values that is. */
int c_add_recalls(CCode *code, const RingPlan *plan, RingReads reads, CType real, Text *out);

/* Add the call of its function, and have the templates define that. */
void c_call_recall(TemplateValues *values, const Recall *recall, Strings arguments, Text *out);

#endif
