/* Proves that no input can make an integer program overflow, or read outside its tables. */
#ifndef NETC_INTEGER_VERIFY_H
#define NETC_INTEGER_VERIFY_H

#include "core/integer/program.h"

/* What stands in the way of that proof, or NULL.  It also checks the program's form. */
const char *integer_objection(Arena *arena, const IntegerProgram *program);

#endif
