/* Fits a linear model to rows of many features, of which each row has few.
 *
 * It is cross-fitted: each fold of the rows is scored by a model that has learnt from the other
 * folds alone, and the result is the mean of those models. */
#ifndef NETC_TRAIN_SPARSE_LINEAR_H
#define NETC_TRAIN_SPARSE_LINEAR_H

#include <stdint.h>

#include "base/arena.h"

enum { SPARSE_PARTS = 2 };

/* Features whose values are their own `sizes` times one `scale`. */
typedef struct {
    uint32_t *features;
    uint32_t count;
    float scale;
} SparsePart;

typedef struct {
    SparsePart parts[SPARSE_PARTS];
} SparseRow;

typedef struct {
    const SparseRow *rows;
    size_t row_count, feature_count;
    const float *sizes;    /* of each feature */
    const double *weights; /* of each row; NULL if they count alike */
    const uint8_t *folds;  /* of each row */
    int fold_count;
    uint64_t seed;
    int threads; /* the result is the same with any number */
} SparseRows;

/* One column to predict. */
typedef struct {
    const float *values; /* `stride` apart: numbers or positions of classes; NaN where unknown */
    size_t stride;
    int classes; /* 0 for a number */
    float unit;  /* what a score of 1 stands for: in logits, or standard deviations from the mean */
} SparseTarget;

/* A number has one score, and so have two classes: the second's lead over the first. */
static inline int sparse_score_count(int classes)
{
    return classes > 2 ? classes : 1;
}

/* The caller's arrays, in which one feature's or row's scores start `stride` after the last's. */
typedef struct {
    float *weights; /* all 0 at the start */
    float *bias;
    float *held_out; /* each row's scores from the model that did not learn from it */
    size_t stride;
} SparseFit;

/* Returns what a score of 1 stands for: in logits, or in the number's own units. */
double sparse_linear_fit(Arena *parent, const SparseRows *data, SparseTarget target, SparseFit fit);

#endif
