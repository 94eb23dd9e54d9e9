/* The spellings that a column was gathered with become its levels, or show that it is no category.
 */
#ifndef NETC_TABLE_LEVELS_H
#define NETC_TABLE_LEVELS_H

#include "data/csv/verdict.h"

/* What a column of codes holds. */
typedef struct {
    size_t counts[VALUE_KIND_COUNT]; /* of cells */
    size_t distinct[VALUE_KIND_COUNT];
    size_t missing[MARKER_PLACES];
    size_t first_spelling[VALUE_KIND_COUNT];
    bool has_fractions;
    size_t measures, first_measure; /* spellings such as `5 kg`, all in the first one's unit */
} Census;

Census census_of(Arena *arena, const Gatherer *gatherer, const Markers *markers);

/* If the column is better taken for numbers or dates with faults, the fault; else NULL. */
ColumnProblem *census_problem(const Subject *subject, const Census *census,
                              const Gatherer *gatherer, const Table *table);

/* Fill in `column` as a category, rewriting the gatherer's codes in place.  Spellings of one level
 * are merged, with a note.  Too many of them give the column a problem. */
void make_levels(const Subject *subject, Gatherer *gatherer, const Markers *markers, Column *column,
                 Diagnostics *diags);

/* Put distinct levels in the order that a column has them. */
void sort_levels(Arena *arena, const char **levels, size_t count);

#endif
