/* A table's input columns in; the facts that the default recipe goes by out.
 *
 * None of them involves a test row, or a target's values beyond whether it holds classes. */
#ifndef NETC_RECIPE_SURVEY_H
#define NETC_RECIPE_SURVEY_H

#include "core/train/train.h"
#include "data/table/table.h"

/* Sets of columns that are treated alike.  A column may be in several. */
typedef enum {
    GROUP_UNUSED,
    GROUP_NUMBERS, /* with more than two values */
    GROUP_CODES,   /* those of them that are whole, and whose values each come up often */
    GROUP_FLAGS,   /* numbers with two values */
    GROUP_GAPPY,   /* numbers and dates with missing values */
    GROUP_CATEGORIES,
    GROUP_LARGE_CATEGORIES,
    GROUP_DATES,
    GROUP_YEARS,     /* dates that span over a year */
    GROUP_WEEKS,     /* dates that span over two weeks */
    GROUP_BUSY_DAYS, /* dates with several rows to a day */
    GROUP_TIMES,
    GROUP_COUNT
} ColumnGroup;

/* Past this many, numbers are taken for pixels, counts of words or the like, and none is a code. */
enum { MOST_TELLING_NUMBERS = 100 };

typedef LIST(size_t) ColumnList;

typedef struct {
    const Table *table;
    RowSet rows; /* those to go by */
    ColumnList groups[GROUP_COUNT];
} Survey;

/* Put a column in its groups.  Call this in the table's order. */
void survey_add(Arena *arena, Survey *survey, size_t position);

/* Whether a column of numbers holds just two different ones. */
bool column_has_two_values(const Table *table, size_t position);

#endif
