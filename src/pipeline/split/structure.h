/* Finds what ties a table's rows together: series, a clock, a key.
 *
 * Any column but a target may do so, whether or not it is an input.  Values alone can't tell a
 * patient's number from an age, or a row's date from a date of birth, so names count too. */
#ifndef NETC_SPLIT_STRUCTURE_H
#define NETC_SPLIT_STRUCTURE_H

#include "pipeline/split/likeness.h"

#define NO_COLUMN SIZE_MAX

typedef struct {
    Arena *arena;
    const BoundProgram *own;  /* as `bind_own_lines` gives it */
    const Dataset *data;      /* whose rows are in the table's order */
    const Likeness *likeness; /* made on first use */
} Surveyor;

/* Runs of rows that share a name, along each of which a clock rises. */
typedef struct {
    size_t key, clock; /* NO_COLUMN if the table has no series */
    bool share_calendar;
    bool key_is_label; /* it tells a series apart, and measures nothing */
    bool are_few;      /* too few, in all or in a usual class, to do without some */
} SeriesFacts;

SeriesFacts find_series(Surveyor *surveyor);

/* Whether a column holds dates or time stamps that could be those of the rows themselves. */
bool may_be_row_time(const Surveyor *surveyor, size_t column);

typedef struct {
    size_t clock;     /* NO_COLUMN if the rows have no time */
    ColumnList parts; /* ever finer ones, such as a year's month and day */
    bool rows_follow;
} RowTime;

RowTime find_row_time(Surveyor *surveyor);

/* A category such as a `week` of 2021-W52, whose labels come one after another; or NO_COLUMN. */
size_t find_period_labels(const Surveyor *surveyor);

/* The column that names patients, machines or the like, each with several rows; or NO_COLUMN. */
size_t find_key(Surveyor *surveyor);

/* Whether it is named like a column that tells patients, machines or the like apart. */
bool names_subject(const Field *field);

/* The first of its unit's usual periods that holds all of its values: 12 for a month. */
double clock_part_period(const Field *part);

#endif
