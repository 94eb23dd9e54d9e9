/* Gives each distinct text a number, counting from 0 in the order of arrival. */
#ifndef NETC_TABLE_DICTIONARY_H
#define NETC_TABLE_DICTIONARY_H

#include <stdint.h>

#include "base/hash.h"
#include "data/table/cell_text.h"

#define NOT_IN_DICTIONARY HASH_ABSENT

typedef struct Dictionary Dictionary;

/* It is released with `arena`, but never allocates from it again, so any thread may add. */
Dictionary *dictionary_new(Arena *arena);

size_t dictionary_add(Dictionary *dictionary, CellText text);
size_t dictionary_find(const Dictionary *dictionary, CellText text);
size_t dictionary_count(const Dictionary *dictionary);

/* Terminated, and valid until the next addition. */
CellText dictionary_text(const Dictionary *dictionary, size_t number);

/* Forget every text and give the memory back. */
void dictionary_clear(Dictionary *dictionary);

#endif
