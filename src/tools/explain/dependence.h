/* Partial dependence: the model's mean answers as one column is varied. */
#ifndef NETC_EXPLAIN_DEPENDENCE_H
#define NETC_EXPLAIN_DEPENDENCE_H

#include "tools/explain/explain.h"
#include "tools/explain/permutation.h"

enum { MOST_DEPENDENCE_POINTS = 11 };

/* Add one for the field, or one for each part of a date.  The points are values that the batch has,
 * on any row; the means are over `rows`. */
void add_dependence_on(Arena *arena, Dependences *dependences, Permuter *permuter,
                       const Batch *batch, RowSet rows, uint32_t field);

typedef struct {
    double least, most;
} AnswerRange;

/* `range`, widened to take in one of the answers at every point. */
AnswerRange range_along(const Dependence *dependence, int answer, AnswerRange range);

#endif
