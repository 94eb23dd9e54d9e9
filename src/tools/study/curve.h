/* Learning curves: a program's errors against the number of training rows. */
#ifndef NETC_STUDY_CURVE_H
#define NETC_STUDY_CURVE_H

#include "pipeline/driver/driver.h"

enum { MAX_CURVE_FITS = 1000000 };

typedef LIST(size_t) Sizes;

typedef struct {
    const Experiment *experiment;
    Sizes sizes; /* distinct and rising; if there are none, some are chosen */
    int repeats;
    Engine engine;
    Monitor monitor;
} CurveRequest;

/* An error over the repeats. */
typedef struct {
    double least, low, median, high, most; /* `low` and `high` are the quartiles */
} Quartiles;

typedef struct {
    size_t size; /* the rows that a fit was given, validation rows included; the median */
    Quartiles train, test;
} CurvePoint;

typedef enum { OUTLOOK_UNCLEAR, OUTLOOK_MORE_HELPS, OUTLOOK_LEVEL } Outlook;

typedef struct {
    const char *name;
    bool has_classes;   /* the error is then the share of rows that are wrong */
    const char *metric; /* or else this, such as "rmse" */
    CurvePoint *points;

    /* What the test error does between two of the largest sizes, `from` and `to` */
    Outlook outlook;
    size_t from, to;
    double gain; /* the share of it that goes with each doubling of the rows */
} Curve;

typedef struct {
    const Dataset *data;
    size_t point_count;
    int repeats;
    LIST(Curve) curves; /* for each target */
} CurveResult;

/* Each fit has rows of its own, chosen as the program's `split` says, and the rest test it.  Of two
 * kinds of test row, the worse counts. */
bool learning_curves(Arena *arena, const CurveRequest *request, CurveResult *result,
                     Diagnostics *diags);

#endif
