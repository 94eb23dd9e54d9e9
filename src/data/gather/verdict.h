/* Tallies become decisions: how to read open cells, and what to say of a column that can't be read.
 */
#ifndef NETC_GATHER_VERDICT_H
#define NETC_GATHER_VERDICT_H

#include "data/gather/gathering.h"

/* What the whole file shows, for a column whose own cells settle nothing. */
typedef struct {
    char separator;
    unsigned decimals, orders; /* the readings that any column is sure of */
    bool other_decimal;        /* some column has another decimal mark than in training */
} Habits;

Habits habits_of(const Gathering *gathering);

/* The reading for a column's open cells, or 0 if the user must be asked. */
unsigned choose_decimal(const Gatherer *gatherer, const Habits *habits);
unsigned choose_order(const Gatherer *gatherer, const Habits *habits);

/* What a model should remember of a column of values. */
Reading reading_of(const Gatherer *gatherer, const Habits *habits);

/* Whether some open cell was read otherwise than by `reading`. */
static inline bool was_misread(const ReadingEvidence *evidence, unsigned reading)
{
    return reading && (evidence->used & ~reading);
}

static inline CellKind cell_kind_of(const Field *field)
{
    return field->kind != KIND_DATE ? CELL_NUMBER : field->has_date ? CELL_DATE : CELL_TIME;
}

/* The commonest of number, date and time. */
CellKind main_kind(const size_t counts[CELL_KIND_COUNT]);

/* Whether nine in ten filled cells are of that kind, which settles that the column is no category.
 */
bool is_surely_typed(const size_t counts[CELL_KIND_COUNT]);

/* For `count` cells, starting with `first`, in a column of `kind` that they don't belong to.
 * `labels` says that the user could have the column read as text instead. */
ColumnProblem *stranger_problem(const ColumnSite *site, CellKind kind, const Sighting *first,
                                size_t count, bool labels);

/* What keeps the tallied cells from being values of `kind`, or NULL. */
ColumnProblem *value_problem(const ColumnSite *site, const Gatherer *gatherer, CellKind kind,
                             const Habits *habits, bool labels);

/* For cells that can't be read at all; else NULL. */
ColumnProblem *fault_problem(const ColumnSite *site, const CellCounts *tally);

ColumnProblem *twin_problem(const ColumnSite *site, const Feed *feed, size_t one, size_t other);

/* For a training column whose two-digit years settle no century; else NULL. */
ColumnProblem *century_problem(const ColumnSite *site, const CellCounts *tally);

void note_date_style(const ColumnSite *site, const DateStyle *style, Diagnostics *diags);
void note_percentages(const ColumnSite *site, const CellCounts *tally, Diagnostics *diags);

#endif
