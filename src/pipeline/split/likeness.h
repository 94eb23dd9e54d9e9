/* Measures how alike the targets are in rows that a column puts near each other. */
#ifndef NETC_SPLIT_LIKENESS_H
#define NETC_SPLIT_LIKENESS_H

#include "pipeline/split/dataset.h"

typedef struct Likeness Likeness;

/* It looks at a sample of the rows, without their copies. */
const Likeness *likeness_new(Arena *arena, const BoundProgram *own, const Dataset *data);

/* Near values are equal ones, and the next that differ. */
typedef enum { NEAR_VALUES, EQUAL_VALUES, NEXT_VALUES } Neighbours;

typedef struct {
    double of_any, of_classes; /* the greatest among such targets */
} Correlation;

/* The correlation between neighbours' targets: 1 if they are the same, and 0 if they are no more
 * alike than chance allows. */
Correlation likeness_by(const Likeness *likeness, const Column *column, Neighbours neighbours);

/* A rough figure for equal values from a few pairs of rows, cheap enough to take of every column.
 */
double likeness_at_a_glance(const Likeness *likeness, const Column *column);

#endif
