/* Columns that read as numbers but hold something else: codes such as 007 and 7, versions such as
 * 3.1 and 3.10, or dates such as 20240131.  They stay numbers for a program that uses them so. */
#ifndef NETC_TABLE_LOOKALIKES_H
#define NETC_TABLE_LOOKALIKES_H

#include "data/table/table.h"

/* These give a Column's `may_be_versions` and `spells_dates`, from its name and its numbers. */
bool could_be_versions(const Column *column, size_t row_count);
bool spells_dates(const Column *column, size_t row_count);

/* The format in which all of a column's numbers are dates or times, whatever its name; or NULL. */
const char *digits_date_format(const Column *column, size_t row_count);
#define PLAIN_DIGITS_FORMAT "%Y%m%d" /* which `adopt_dates` takes */

/* Whether it is worth reading the column as text, for `adopt_labels`. */
static inline bool may_hide_labels(const Column *column)
{
    return column->may_merge_codes || column->may_be_versions;
}

/* The number that each level has, where `labels` are the column's cells as text. */
double *values_of_labels(Arena *arena, const Table *table, size_t position, const Column *labels);

/* Whether two of those levels have one number. */
bool merges_labels(Arena *arena, const Table *table, size_t position, const Column *labels);

/* Put `labels` in the column's place, with a note, if its numbers merge codes or versions. */
bool adopt_labels(Table *table, size_t position, const Column *labels, Diagnostics *diags);

/* Turn a column that `spells_dates` into those dates, with a note. */
void adopt_dates(Table *table, size_t position, Diagnostics *diags);

/* Keep the column as it now is. */
void column_settle(Column *column);

/* Give every column the type that it has for a program with no stages.  False after an error. */
bool table_adopt_lookalikes(Table *table, Diagnostics *diags);

#endif
