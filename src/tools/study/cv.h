/* Cross-validation: a program's scores on each fold, and their means. */
#ifndef NETC_STUDY_CV_H
#define NETC_STUDY_CV_H

#include "pipeline/driver/driver.h"

enum { USUAL_FOLDS = 5, MAX_FOLDS = 1000 };

typedef struct {
    const Experiment *experiment;
    int fold_count;
    Engine engine;
    Monitor monitor;
    bool keeps_answers;
} CvRequest;

/* One score across the folds.  Those where it is undefined are NaN, and count for nothing. */
typedef struct {
    double *folds;
    double mean, sd; /* a sample's */
} Spread;

typedef struct {
    const char *name; /* such as "rmse" */
    Spread model, constant, linear, naive, latest;
} CvScore;

typedef struct CvTarget {
    const char *name;
    const char *positive; /* of two classes; else NULL */
    const char *error;    /* the score by which it is judged */
    size_t row_count;     /* of the held-out rows that have it */
    LIST(CvScore) scores;
    Spread threshold; /* where each fold chose its own; else its `folds` is NULL */
    const char *naive_measure;
    LIST(struct CvTarget) series; /* of a forecast: the same for each, named by its label */
} CvTarget;

typedef LIST(CvTarget) CvTargets;

/* What a fold's model predicted for the rows that it held out, one row after another. */
typedef struct {
    RowSet rows;
    Schema schema;
    const double *values;
} FoldAnswers;

typedef struct {
    const Dataset *data;
    int fold_count;
    const size_t *fold_rows;      /* how many each one tested */
    CvTargets targets[KEY_KINDS]; /* as in `score_held_out`; none for a kind that has no rows */
    KeyKind leading_kind;
    const char *weight;         /* as in Scores */
    const FoldAnswers *answers; /* of each fold, if they were asked for */
    bool has_naive;             /* in place of the linear baseline */
    bool has_latest;            /* beside it */
    const char *series_name;    /* of the keys, if series are scored apart */
    bool counts_windows;
} CvResult;

bool cross_validate(Arena *arena, const CvRequest *request, CvResult *result, Diagnostics *diags);

#endif
