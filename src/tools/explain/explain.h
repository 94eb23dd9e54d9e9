/* Explains a model on a table with known targets: which columns matter, by permutation importance,
 * and how. */
#ifndef NETC_EXPLAIN_EXPLAIN_H
#define NETC_EXPLAIN_EXPLAIN_H

#include "pipeline/score/score.h"
#include "tools/explain/episodes.h"

/* How much one target's error grows when a column is shuffled among the rows. */
typedef struct {
    const Field *field;
    double mean, spread; /* over the shuffles; the spread is their standard deviation */
    LagRange lags;       /* in a ranking by lag, where the field only names these */
} Importance;

typedef struct {
    const char *metric;       /* such as "rmse" */
    double error;             /* with nothing shuffled */
    LIST(Importance) columns; /* the most important first */
} Ranking;

typedef struct {
    double value;      /* a number, days since 1970, a level's position, or a date's part */
    const char *label; /* the same as a user would write it; not escaped */

    /* The model's mean answers with the column set to that value in every row, laid out as each
     * Target says.  The chosen class is the one with the highest mean probability. */
    const double *answers;
} DependencePoint;

/* What is set of a column.  A date's parts are set one at a time, so that no curve mixes them. */
typedef enum { PART_WHOLE, PART_DAY, PART_WEEKDAY, PART_TIME } DependencePart;

/* Partial dependence on one column: at rising quantiles, or at its commonest levels. */
typedef struct {
    const Field *field;
    DependencePart part;
    LIST(DependencePoint) points;
} Dependence;

typedef LIST(Dependence) Dependences;

typedef struct {
    size_t row_count;       /* that have their targets */
    size_t sample_count;    /* of those, how many were used */
    int shuffles;           /* of each column */
    int screened_out;       /* columns of a wide table that mattered too little to be ranked */
    size_t dependence_rows; /* of the sample, how many the dependences are means over */

    const Ranking *rankings; /* for each of the model's targets */
    Dependences dependences; /* of the most important columns, in that order */
    const double *mean;      /* of the answers on their rows, with no column set */

    /* Of series */
    bool has_histories;    /* some columns were shuffled together with their earlier values */
    bool counts_windows;   /* and not rows */
    const Ranking *by_lag; /* of a forecast: for each target, the newest steps first; or NULL */
} Explanation;

/* `source` has all of the model's columns.  The result is the same at any thread count. */
bool explain_source(Arena *arena, const Model *model, RowSource *source, Engine engine,
                    Scores *scores, Explanation *explanation, Diagnostics *diags);

/* The same rankings alone, on the rows that were kept in scoring.  NULL if they give none. */
const Explanation *importance_on_sample(Arena *arena, const Model *model, const Scores *scores,
                                        Engine engine);

/* A glance at rows of the table that the model was trained on: rankings alone, from one shuffle of
 * as many rows as `budget` multiply-adds pay for.  None if that is too few. */
bool explain_briefly(Arena *arena, const Model *model, const Table *table, RowSet rows,
                     Engine engine, double budget, Explanation *explanation, Diagnostics *diags);

#endif
