/* How many students are tried, how long each trains, and how much of the work is done. */
#ifndef NETC_SEARCH_SCHEDULE_H
#define NETC_SEARCH_SCHEDULE_H

#include "pipeline/search/state.h"

#define TEACHERS_SHARE_OF_WORK 0.25

/* How many rows of the transfer set a student learns from, in a trial or in full training. */
size_t rows_taught(const SearchState *it, bool is_trial);

StudentTraining student_training(const SearchState *it, bool is_trial);

int trials_allowed(const SearchState *it);

/* The share of the work that is done after so many trials. */
double progress_after(const SearchState *it, double trials);

/* A monitor for a part of the work: from `first` to `last` of the whole. */
Monitor monitor_of_part(Arena *arena, const FitJob *job, double first, double last);

#endif
