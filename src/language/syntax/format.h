/* Lays a program's text out in the one standard way. */
#ifndef NETC_SYNTAX_FORMAT_H
#define NETC_SYNTAX_FORMAT_H

#include "base/diag.h"

/* Only white space and semicolons change, and a second pass changes nothing.  NULL after a syntax
 * error; a program whose names mean nothing is still formatted. */
const Source *format_program(Arena *arena, const Source *source, Diagnostics *diags);

#endif
