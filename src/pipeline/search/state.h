/* What the steps of one search share. */
#ifndef NETC_SEARCH_STATE_H
#define NETC_SEARCH_STATE_H

#include "pipeline/search/student.h"

enum { LEAST_WIDTH = 4, NARROW_WIDTH = 8, MOST_WIDTH = 192, USUAL_WEIGHTS = 12000 };

typedef struct {
    int trials;
    double passes; /* rows that the chosen student sees in all, if it has the usual weights */
    double synthetic_rows;
    double ranking_work; /* multiplications, for ranking the features once */
} SearchEffort;

extern const SearchEffort search_efforts[]; /* by `Effort` */

typedef struct {
    Architecture architecture;
    double loss; /* infinite if it does not fit */
    int input_width, column_count;
    Device device; /* less what training added to it */
} BestTrial;

typedef struct {
    Arena *arena;
    const Model *teacher;
    const FitJob *job;
    Device device; /* what the estimate for an untrained student must fit */
    Effort effort;
    const TransferSet *transfer;
    BestTrial best;
    LIST(Architecture) tried; /* as each was proposed, and as it was once it fitted */
    int trial_count;
    bool is_cancelled;
    Diagnostics *diags;
} SearchState;

/* On an AVR, a student's code counts against the limit on constants too.  That leaves room for a
 * self-test, and for the firmware's own. */
Device room_for_students(Device device);

SearchState search_new(Arena *arena, const Model *teacher, const FitJob *job, Diagnostics *diags);

/* Validation windows overlap and come from the people or machines of training, so a few features do
 * as well on them as many.  On new ones, a broad choice of coarse features does better. */
bool classifies_windows(const SearchState *it);

/* For a student's preprocessing, whose warnings the teacher's has given already. */
Diagnostics *own_diagnostics(const SearchState *it);

/* With no limit on flash, as much as the widest network can use. */
double flash_room(const SearchState *it);

#endif
