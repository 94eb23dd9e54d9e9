/* Gives generated C the part of Unicode that it needs to match texts as `name_index_find` does. */
#ifndef NETC_C_SPELLING_H
#define NETC_C_SPELLING_H

#include "data/table/schema.h"

/* The rows of the table `characters` in matching.in, for the names and levels of these inputs. */
const char *c_character_rows(Arena *arena, const Schema *inputs);

#endif
