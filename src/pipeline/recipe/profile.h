/* Profiles a table's input columns: the facts that the default recipe goes by.
 *
 * None of them involves a test row or a target's values. */
#ifndef NETC_RECIPE_PROFILE_H
#define NETC_RECIPE_PROFILE_H

#include "data/table/sentinel.h"
#include "pipeline/split/split.h"

/* Sets of columns that are treated alike.  A column may be in several. */
typedef enum {
    GROUP_UNUSED,
    GROUP_NUMBERS,  /* with more than two values */
    GROUP_CODES,    /* those of them that are whole, and whose values each come up often */
    GROUP_FLAGS,    /* numbers with two values */
    GROUP_GAPPY,    /* numbers and dates with missing values */
    GROUP_CHANNELS, /* numbers that change along a series, if the recipe reads those; in no other */
    GROUP_CATEGORIES,
    GROUP_LARGE_CATEGORIES,
    GROUP_KEYS, /* whose values may or may not recur */
    GROUP_TEXTS,
    GROUP_DATES,
    GROUP_YEARS,     /* dates that span over a year */
    GROUP_WEEKS,     /* dates that span over two weeks */
    GROUP_BUSY_DAYS, /* dates with several rows to a day */
    GROUP_TIMES,
    GROUP_CLOCK_PARTS, /* such as a year, a month and a day, in that order, that give a row's time
                        */
    GROUP_COUNT
} ColumnGroup;

/* Past this many, no number is taken for a code. */
enum { MOST_TELLING_NUMBERS = 100 };

/* Which of a column's numbers are no values.  Its groups go by the others. */
typedef struct {
    const Line *line; /* the program's, whose stages all screen; or NULL */
    Sentinels codes;  /* among the numbers that those let through */
    bool is_checkbox; /* its gaps mean 0 */
} ColumnScreens;

typedef struct {
    const Table *table;
    RowSet rows; /* those to go by */
    SplitRule rule;
    size_t example_count; /* in the whole table: its rows, or those of series that have answers */
    ColumnList groups[GROUP_COUNT];
    ColumnScreens *screens; /* for each of the table's columns */
    bool has_only_text;     /* among all the inputs, the program's own lines included */
} Profile;

/* The columns that a program, as `bind_own_lines` gives it, leaves to the recipe. */
Profile profile_rows(Arena *arena, const BoundProgram *own, const Dataset *data,
                     const Split *split);

#endif
