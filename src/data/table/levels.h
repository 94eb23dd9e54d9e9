/* Turns the spellings that a column was read with into its levels. */
#ifndef NETC_TABLE_LEVELS_H
#define NETC_TABLE_LEVELS_H

#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "data/table/table.h"

/* How many rows have each spelling.  `codes` are the rows' numbers in the dictionary. */
size_t *count_spellings(Arena *arena, const Dictionary *spellings, const int32_t *codes,
                        size_t row_count);

/* Make `column`, whose codes are such numbers, a category.  Spellings of one level are merged, with
 * a note.  `spellings` is NULL if there were too many to keep, which gives the column a problem. */
void make_levels(const ColumnSite *site, const Dictionary *spellings, size_t row_count,
                 const Markers *markers, Column *column, Diagnostics *diags);

/* Put distinct levels in the order that a column has them. */
void sort_levels(Arena *arena, const char **levels, size_t count);

#endif
