/* Designs that are trained and scored fold by fold on the same rows, so that they can be compared.
 */
#ifndef NETC_STUDY_TRIAL_H
#define NETC_STUDY_TRIAL_H

#include "core/train/jobs.h"
#include "pipeline/model/model.h"

enum { MOST_TRIAL_FOLDS = 5, BLOCKS_IN_FOLD = 48 };

/* Some folds of the rows. */
typedef struct {
    const Table *table;
    RowSet rows;
    RowSet held[MOST_TRIAL_FOLDS];
    int fold_count;
    int members_as_one; /* an ensemble of this many is tried as a single network */
    uint64_t seed;
} Course;

/* A design's losses on a course, summed over stretches of each fold. */
typedef struct {
    double blocks[MOST_TRIAL_FOLDS][BLOCKS_IN_FOLD];
    double seconds[MOST_TRIAL_FOLDS];
    int folds_done;
} Record;

/* As many folds as it takes to tell designs like this one apart.  False if rows are too few. */
bool course_new(Arena *arena, const Design *design, const Table *table, RowSet rows, uint64_t seed,
                Course *course, Diagnostics *diags);

/* Fill in one fold of the record.  False after an error, or if the job's monitor stopped it. */
bool course_run(const Course *course, const Design *design, int fold, const Job *job,
                Record *record);

/* The mean for a row, over the folds done. */
double record_loss(const Course *course, const Record *record);

/* How much less that is than a rival's on the same folds, and the standard error of the gap. */
typedef struct {
    double gain, error;
} Lead;

Lead record_lead(const Course *course, const Record *record, const Record *rival);

#endif
