/* Writes the integer code that fills a series' rings and recalls from them. */
#ifndef NETC_C_INTEGER_SERIES_H
#define NETC_C_INTEGER_SERIES_H

#include "tools/export/c/integer.h"

/* Set the variables of the series' templates.  `signals` has the code of each ring's.  Returns the
 * bytes of the constants that this adds. */
size_t c_add_integer_rings(const CModule *module, const char *prefix, const CSignal *signals,
                           Dictionary *identifiers, TemplateValues *values);

#endif
