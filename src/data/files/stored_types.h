/* Compares the types that a column has in different files, as Arrow spells them. */
#ifndef NETC_FILES_STORED_TYPES_H
#define NETC_FILES_STORED_TYPES_H

#include "base/arena.h"

/* A type for the values of both.  NULL, given or returned, stands for text. */
const char *common_format(Arena *arena, const char *one, const char *other);

/* The clock that its timestamps are on, in words; NULL if it has none. */
const char *clock_of_format(const char *format);

#endif
