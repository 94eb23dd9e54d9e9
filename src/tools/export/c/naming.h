/* Names the function of a step for what it computes. */
#ifndef NETC_C_NAMING_H
#define NETC_C_NAMING_H

#include "tools/export/c/tables.h"

/* `arguments` are its operands.  `checks` names the checks that it serves, if it serves nothing
 * else. */
const char *c_step_name(Arena *arena, const CPlan *plan, int index, const CArray *arguments,
                        Strings checks);

#endif
