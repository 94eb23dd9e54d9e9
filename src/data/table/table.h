/* A file becomes typed columns, all in memory.  stream.h reads one a chunk at a time. */
#ifndef NETC_TABLE_TABLE_H
#define NETC_TABLE_TABLE_H

#include <stdint.h>

#include "data/table/names.h"
#include "data/table/options.h"

typedef enum { COLUMN_EMPTY, COLUMN_NUMBER, COLUMN_DATE, COLUMN_CATEGORY } ColumnType;

/* Codes that are no level.  Only a stream gives LEVEL_UNSEEN. */
enum { LEVEL_MISSING = -1, LEVEL_UNSEEN = -2 };

typedef struct ColumnProblem ColumnProblem;

typedef struct {
    const char *name; /* c1, c2, ... by position where the file gives none */
    bool unnamed;     /* the header has a gap here, as it does over row names */
    ColumnType type;
    size_t missing_count;

    /* Set if the cells can't be taken as `type`; see `table_check_column`.  The values and the
     * facts below then mean nothing. */
    const ColumnProblem *problem;

    /* Numbers, and dates as days since 1970.  NaN is missing, and fills an empty column. */
    double *numbers;
    double minimum, maximum; /* equal in a constant column */
    bool whole;              /* no value has a fraction */
    bool has_date, has_time; /* a bare time of day is a fraction of day 0 */

    /* Categories.  Every level occurs, and they are sorted: by value if all are numbers. */
    int32_t *codes;
    const char **levels;
    size_t *level_rows; /* how many rows have each */
    size_t level_count;
    bool too_many_levels; /* to list, as in a column of identifiers; it then has a problem */
} Column;

/* How the file turned out to be written. */
typedef struct {
    char separator; /* ' ' for runs of blanks; 0 in a file of one column */
    char decimal;
    bool header;
    bool gzip;
    size_t skipped_lines; /* above the header or the first row */
} TableForm;

typedef struct TableOrigin TableOrigin;

typedef struct {
    const char *name; /* the path, or "standard input"; for messages */
    TableForm form;
    size_t row_count, column_count; /* neither is 0 */
    Column *columns;
    const NameIndex *names;
    TableOrigin *origin; /* NULL if it came from no file; its columns then keep their types */
} Table;

/* Read `path`, or standard input for "-".  NULL after an error.  Notes on what was taken as missing
 * or merged go to `diags` too.  The table takes 8 bytes for a number and 4 for a category. */
Table *table_read(Arena *arena, const char *path, const TableOptions *options, Diagnostics *diags);

/* The position of the column called `name`, matched as in names.h, or NAME_NOT_FOUND. */
size_t table_find_column(const Table *table, const char *name);

/* Call this for each column that is used: if it has a problem, report it and return false.
 * `use` is where the program asks for the column, or NO_SPAN. */
bool table_check_column(const Table *table, size_t column, Span use, Diagnostics *diags);

/* Turn columns into categories, whatever they hold: labels such as `1`, `2`, `3+`.  It reads the
 * file again (a pipe too), so ask for all at once.  Columns that are categories already cost
 * nothing.  The numbers are released; to keep them too, use `table_text_copies`. */
bool table_read_as_text(Table *table, const size_t *columns, size_t count, Diagnostics *diags);

/* The same, but leaving the table as it is: `count` new columns, or NULL after an error. */
Column *table_text_copies(const Table *table, const size_t *columns, size_t count,
                          Diagnostics *diags);

/* The line of the file, counted from 1, on which `row` starts. */
size_t table_line(const Table *table, size_t row);

/* "number", "date", "category" or "empty". */
const char *column_type_name(ColumnType type);

#endif
