/* Typed columns, all in memory, whatever format they came from. */
#ifndef NETC_TABLE_TABLE_H
#define NETC_TABLE_TABLE_H

#include <math.h>
#include <stdint.h>

#include "base/rows.h"
#include "data/table/places.h"
#include "data/table/schema.h"

/* Codes that are no level.  Only a source of rows gives LEVEL_UNSEEN. */
enum { LEVEL_MISSING = -1, LEVEL_UNSEEN = -2 };

/* Why a column's cells can't be taken as its kind. */
typedef struct {
    const char *message, *help;
    const char *advice; /* follows the help, in the form that `option_advice` takes; or NULL */
    Sighting stranger;  /* the first cell of the wrong kind, if that is the problem */
} ColumnProblem;

typedef struct {
    Field field;  /* named c1, c2, ... by position where the file gives no name */
    bool unnamed; /* the header has a gap here, as it does over row names */

    /* If this is set, the values and the field's facts mean nothing; see `table_check_column`. */
    const ColumnProblem *problem;

    double *numbers; /* or dates.  NaN is missing, and fills an empty column */

    CellText *texts; /* of free text, whose `numbers` are their fingerprints */

    /* What the numbers may have lost of the cells' text. */
    bool may_be_respelt;  /* some cell is no plain whole number: 1.10, 007 */
    bool may_merge_codes; /* all are whole, and two of one value may have other digits: 007 and 7 */
    bool may_be_versions; /* its few values could be such as 3.9 and 3.10 */
    bool spells_dates;    /* all are such as 20240131, under a name that speaks of a date */

    /* Of a category.  Every level occurs, and they are sorted: by value if all are numbers. */
    int32_t *codes;
    size_t *level_rows;   /* how many rows have each */
    size_t doubtful_gaps; /* rows whose `NA` is taken for a gap, but may be a code like the rest */
    bool too_many_levels; /* to list, as in a column of identifiers; it then has a problem */
} Column;

/* A row's number, date or code; NaN if it is missing. */
static inline double column_value(const Column *column, uint32_t row)
{
    if (column->field.kind != KIND_CATEGORY)
        return column->numbers[row];
    return column->codes[row] < 0 ? NAN : (double)column->codes[row];
}

/* Bits that are equal where the values are.  Missing is a value like any other, and -0 is 0. */
uint64_t column_bits(const Column *column, uint32_t row);

/* How many differ so among some rows. */
size_t count_distinct(Arena *parent, const Column *column, RowSet rows);

/* How the file turned out to be written. */
typedef struct {
    char separator; /* ' ' for runs of blanks; 0 in a file of one column */
    char decimal;
    bool header;
    bool gzip;
    size_t skipped_lines; /* above the header or the first row */
    bool is_parquet;
} TableForm;

typedef struct Table Table;
typedef struct Timeline Timeline;

/* What a table may ask of the file that it came from.  All but `retyped` may be NULL. */
typedef struct {
    /* Those columns as categories, which leaves the table as it is.  NULL after an error. */
    const Column *(*as_text)(const Table *table, const size_t *columns, size_t count,
                             Diagnostics *diags);
    size_t (*line)(const Table *table, size_t row);
    /* One column as free text, or a column of free text as a category.  False after an error. */
    bool (*retyped)(const Table *table, size_t position, Kind kind, Column *column,
                    Diagnostics *diags);
} TableFormat;

struct Table {
    const char *name; /* the path, or "standard input"; for messages */
    TableForm form;
    size_t row_count, column_count; /* neither is 0 */
    Column *columns;
    const NameIndex *names;
    const TableFormat
        *format;              /* NULL if its columns keep their kinds, and its rows are its lines */
    void *origin;             /* the format's own */
    size_t added_rows;        /* its last, which are of another table that was stacked below it */
    const Timeline *timeline; /* once a program of series is bound to it; else NULL */
    const FileLines *files;   /* NULL unless it is a folder or several files */
};

/* Whether its numbers were written as text, which can be read again. */
static inline bool table_can_respell(const Table *table)
{
    return table->format && table->format->as_text;
}

/* The position of the column called `name`, matched as in names.h, or NAME_NOT_FOUND. */
size_t table_find_column(const Table *table, const char *name);

/* Whether each column that the options declare is in the table, and declared to be of one kind. */
bool table_check_declarations(const Table *table, const TableOptions *options, Diagnostics *diags);

/* Whether a table may have so many rows. */
bool check_row_count(const char *name, size_t count, Diagnostics *diags);

/* Call this for each column that is used: if it has a problem, report it and return false.
 * `use` is where the program asks for the column, or NO_SPAN. */
bool table_check_column(const Table *table, size_t column, Span use, Diagnostics *diags);

/* Turn columns into categories, whatever they hold: labels such as `1`, `2`, `3+`.  It reads the
 * file again (a pipe too), so ask for all at once.  Columns that are categories already cost
 * nothing. */
bool table_read_as_text(Table *table, const size_t *columns, size_t count, Diagnostics *diags);

/* Ready the column that is a saved field's for reading as that field, and report if it can't be. */
bool table_attach(Table *table, Field *field, Diagnostics *diags);

/* A hash of a row's `column_bits` in some columns. */
uint64_t columns_hash(const Table *table, const size_t *columns, size_t count, uint32_t row);

/* Make it a column with no values. */
void column_clear(Arena *arena, Column *column, size_t row_count);

/* The line, counted from 1 as in places.h, on which `row` starts. */
size_t table_line(const Table *table, size_t row);
FilePlace table_place(const Table *table, size_t row);

typedef struct {
    size_t count; /* of values that are not missing */
    double minimum, maximum;
    bool whole, is_binary; /* the latter if there are just two different values */
} NumberFacts;

/* What some rows, or with NULL all, hold in a column of numbers or dates. */
NumberFacts number_facts(const Table *table, size_t column, const RowSet *rows);

/* A table of that one column of numbers, with gaps for all that the screen keeps out. */
const Table *table_screened(Arena *arena, const Table *table, size_t column, const Screen *screen);

/* Where a message about a column points. */
typedef struct {
    Arena *arena;
    const char *file, *column;
    const FileLines *files; /* as a Table's */
} ColumnSite;

/* The message starts with the file, the line unless it is 0, and the column. */
ColumnProblem *problem_new(const ColumnSite *site, size_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Returns false, for the caller to pass on. */
bool problem_report(const ColumnProblem *problem, Span use, Diagnostics *diags);

#endif
