/* What a column's name and values say of it, for the files behind structure.h. */
#ifndef NETC_SPLIT_SURVEY_H
#define NETC_SPLIT_SURVEY_H

#include "pipeline/split/structure.h"

enum { LEAST_SURVEYED_ROWS = 20, LEAST_SERIES_ROWS = 8, LEAST_TICKS = 50, STEPS_IN_PAUSE = 10 };

/* For `name_has_word` and its like.  A date with one of `subject_words` is not the row's own. */
extern const char clock_words[], stamp_words[], calendar_words[], subject_words[], serial_words[];

const Column *column_at(const Surveyor *it, size_t position);

/* It is sound and no target, and there are rows enough to judge it. */
bool is_candidate(const Surveyor *it, size_t position);

const Likeness *likeness_in(Surveyor *it);
Correlation likeness_of(Surveyor *it, size_t position, Neighbours neighbours);

/* How a column moves from each row to the one `stride` later. */
typedef struct {
    double up, down, level;
} ColumnMoves;

ColumnMoves moves_of(const Column *column, RowSet rows, size_t stride);
bool lies_within(const Field *field, double least, double most);
bool holds_years(const Field *field);
bool is_on_calendar(const Field *field);

/* A `cook_time` of a few values is a setting that the rows were sorted by, and no clock. */
bool is_timed_setting(const Surveyor *it, const Column *column);

bool could_name_things(const Field *field);

/* "patient", "PatientID", "serial_no"; not "patient_age". */
bool is_named_for_entity(const char *name);

#endif
