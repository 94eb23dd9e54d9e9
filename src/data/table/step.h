/* Finds the step of a table's series from their times, and the season that goes with it. */
#ifndef NETC_TABLE_STEP_H
#define NETC_TABLE_STEP_H

#include "data/table/timeline.h"

enum { WORKING_DAYS = 5 };

/* A mean month, in days.  Months differ by too little for that to miscount them. */
#define DAYS_IN_MONTH (365.2425 / 12)

typedef struct {
    double step; /* as in a Rhythm */
    bool skips_weekends;
    bool is_irregular; /* so the step is 0 */
    double span;       /* the time that the series of a usual row lasts */
} Spacing;

Spacing spacing_find(Arena *arena, const Table *table, SeriesColumns columns);

/* Needs: a spacing in days.  The steps in a day, a week or a year, whichever comes first; or 1 if
 * series are too short. */
int season_of_dates(Spacing spacing);

#endif
