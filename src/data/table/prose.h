/* Columns of free text: how they are told from labels, and how they are held. */
#ifndef NETC_TABLE_PROSE_H
#define NETC_TABLE_PROSE_H

#include "data/table/dictionary.h"
#include "data/table/table.h"

/* What stands for a text among numbers: a hash of it, or NaN if it is blank. */
double text_fingerprint(CellText text);

/* Whether a column's cells, which `codes` finds among `spellings`, are phrases that seldom recur.
 * Names, addresses and identifiers are not. */
bool looks_like_prose(Arena *arena, const Dictionary *spellings, const int32_t *codes,
                      size_t row_count);

/* Make `column` one of text, from such cells.  They are copied. */
void make_prose(Arena *arena, const Dictionary *spellings, const int32_t *codes, size_t row_count,
                Column *column);

#endif
