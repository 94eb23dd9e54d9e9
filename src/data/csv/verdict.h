/* Tallies become decisions: how to read open cells, and what to say of a column that can't be read.
 */
#ifndef NETC_CSV_VERDICT_H
#define NETC_CSV_VERDICT_H

#include "data/csv/gather.h"

struct ColumnProblem {
    const char *message, *help;
    Sighting stranger; /* the first cell of the wrong kind, if that is the problem */
};

/* What a message about a column needs. */
typedef struct {
    Arena *arena;
    const char *file, *column;
} Subject;

/* The message starts with the file, the line unless it is 0, and the column. */
ColumnProblem *problem_new(const Subject *subject, size_t line, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Returns false, for the caller to pass on. */
bool problem_report(const ColumnProblem *problem, Span use, Diagnostics *diags);

/* What the whole file shows, for a column whose own cells settle nothing. */
typedef struct {
    char separator;
    unsigned decimals, orders; /* the readings that any column is sure of */
} Habits;

Habits habits_of(const Gathering *gathering);

/* The reading for a column's open cells, or 0 if the user must be asked. */
unsigned choose_decimal(const Tally *tally, const Habits *habits);
unsigned choose_order(const Tally *tally, const Habits *habits);

/* Whether some open cell was read otherwise than by `reading`. */
static inline bool was_misread(const Evidence *evidence, unsigned reading)
{
    return reading && (evidence->used & ~reading);
}

/* The commonest of number, date and time. */
ValueKind main_kind(const size_t counts[VALUE_KIND_COUNT]);

/* Whether nine in ten filled cells are of that kind, which settles that the column is no category.
 */
bool is_surely_typed(const size_t counts[VALUE_KIND_COUNT]);

/* For `count` cells, starting with `first`, in a column of `kind` that they don't belong to.
 * `labels` says that the user could have the column read as text instead. */
ColumnProblem *stranger_problem(const Subject *subject, ValueKind kind, const Sighting *first,
                                size_t count, bool labels);

/* What keeps the tallied cells from being values of `kind`, or NULL. */
ColumnProblem *value_problem(const Subject *subject, const Tally *tally, ValueKind kind,
                             const Habits *habits, bool labels);

ColumnProblem *twin_problem(const Subject *subject, const Layout *layout, size_t one, size_t other);

void note_percentages(const Subject *subject, const Tally *tally, Diagnostics *diags);

#endif
