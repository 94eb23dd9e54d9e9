/* Rows of two classes, ranked by their probability of being positive.  AUC, the ROC and
 * precision-recall curves and the choice of a threshold all sweep down that ranking. */
#ifndef NETC_STAGES_RANKING_H
#define NETC_STAGES_RANKING_H

#include "base/arena.h"

/* The rows of one class.  Arrays of two hold the negative rows and then the positive ones. */
typedef struct {
    LIST(double) chances;
    LIST(double) weights; /* empty if each row counts once */
} RankedRows;

/* Put both classes in rising order, once all rows are in.  Rows that tie may pool their weights. */
void ranked_sort(Arena *arena, RankedRows sides[2]);

/* A threshold on its way down.  Its arrays are by class too. */
typedef struct {
    const RankedRows *sides;
    double chance;    /* of the rows that passed last */
    double step[2];   /* the weight of those rows */
    double passed[2]; /* of all that have passed: the false and the true positives */
    double total[2];
    size_t left[2];
} RankSweep;

/* Above every row.  Needs: `sides` sorted. */
RankSweep sweep_start(const RankedRows sides[2]);

/* Let the likeliest of the remaining rows pass, with all that tie with it.  False if none is left.
 */
bool sweep_next(RankSweep *sweep);

static inline double sweep_precision(const RankSweep *sweep)
{
    return sweep->passed[1] / (sweep->passed[0] + sweep->passed[1]);
}

/* What turns weights into counts of rows, on average. */
static inline double sweep_rows_per_weight(const RankSweep *sweep)
{
    return (double)(sweep->sides[0].chances.count + sweep->sides[1].chances.count) /
           (sweep->total[0] + sweep->total[1]);
}

static inline double sweep_recall(const RankSweep *sweep)
{
    return sweep->passed[1] / sweep->total[1];
}

/* The share of the pairs of a positive and a negative row that are in order; a tie is half. */
double ranked_auc(const RankedRows sides[2]);

/* The mean precision at the positive rows.  Both are NaN where the rows leave them undefined. */
double ranked_average_precision(const RankedRows sides[2]);

#endif
