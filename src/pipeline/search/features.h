/* The parts of the default recipe's input lines that a smaller model may keep or drop.
 *
 * A feature is one coding of one column, such as its rank with sines.  Where a line has a list of
 * statistics or lags, each item is a feature too.  A line that mixes its columns is one feature. */
#ifndef NETC_SEARCH_FEATURES_H
#define NETC_SEARCH_FEATURES_H

#include "pipeline/fit/distill.h"

enum { WHOLE_LINE = -1 };

typedef struct {
    size_t line;      /* among the full model's inputs */
    int column, item; /* among the line's, or WHOLE_LINE */
    int units;        /* of the full model's examples */
    int levels;       /* of a category */
    bool is_plain;    /* as in shrink.h */
    bool is_required; /* its line can find a row invalid */
    double scale;     /* of its size, beside the other features' */
    double worth;     /* how much the full model's loss rises without it */
} Feature;

typedef LIST(Feature) Features;

/* Whether the user wrote that input line, so that it stays as it is. */
bool line_is_users(const Model *full, size_t line);

Features features_of(Arena *arena, const Model *full);

/* How one of a model's input lines was cut from the full model's. */
typedef struct {
    size_t line;
    const int *columns;   /* for each of its own, the position in that line; NULL if the same */
    const bool *has_item; /* NULL if it has all */
} LineOrigin;

/* Where each feature is in that model's examples.  `origins` is NULL for the full model. */
const ExamplePositions *feature_positions(Arena *arena, Features features, const Model *model,
                                          const LineOrigin *origins);

#endif
