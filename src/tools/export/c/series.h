/* Describes how generated code follows a series: its clock, its cadence and its rings.  The code is
 * in templates/series*.in. */
#ifndef NETC_C_SERIES_H
#define NETC_C_SERIES_H

#include "tools/export/c/interface.h"
#include "tools/export/c/steps.h"

/* The clock, the cadence, the keys and the rings' places in the state, none of which depends on how
 * values are computed.  Returns the bytes of one series' state, with values of that size. */
size_t c_describe_series(const CModule *module, const CInput *inputs, size_t value_size,
                         TemplateValues *values);

/* Add the floating-point code that fills the rings and recalls from them.  `row` is the port of the
 * raw row.  Returns the numbers that this adds to the scratch space. */
size_t c_add_rings(CCode *code, const CModule *module, CPort row, TemplateValues *values);

/* Add statements that make `scratch->signal` a gap if the test holds; and that record it in the
 * ring at that position, with that literal for its rate. */
void c_blank_if(TemplateValues *values, const char *test, const RingSpec *ring, Text *out);
void c_record_signal(TemplateValues *values, size_t at, const RingSpec *ring, const char *rate,
                     Text *out);

/* Add a graph whose further inputs, if it has any, are in `scratch->recalled`, and return its call.
 * `results` are the arguments for its outputs. */
const char *c_call_graph(CCode *code, CGraph graph, CPort row, Strings results);

bool c_is_always_zero(const Node *node);

#endif
