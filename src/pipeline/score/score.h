/* Scores a model on rows with known targets, beside its baselines, in the user's units. */
#ifndef NETC_SCORE_SCORE_H
#define NETC_SCORE_SCORE_H

#include "pipeline/model/predictor.h"
#include "pipeline/score/groups.h"
#include "runtime/counts.h"

enum { ROWS_TO_EXPLAIN = 5000 };

/* How many rows of a file to keep in memory: `most`, or fewer if they are very wide. */
static inline size_t rows_to_sample(const Schema *schema, size_t most)
{
    enum { MOST_CELLS = 1 << 22, FEWEST = 200 };
    return SMALLER(most, FEWEST + MOST_CELLS / (size_t)schema->count);
}

/* A random few of the rows that were scored, one after another, for drawing. */
typedef struct {
    size_t count;
    double *answers, *actuals;
} ScoredRows;

typedef struct {
    size_t row_count;
    Metrics *model;    /* for each target; NULL if there are no rows */
    Metrics *constant; /* the same, for always answering with the best constant, or class shares */
    Metrics *linear;   /* the same, for the linear baseline; NULL if that gave no answers */
    ScoredRows sample;
    const char *weight; /* the column that the scores are weighted by, or NULL */
    Batch kept;         /* the rows that `keeps_rows` asked for, as `source_sample` gives them */
    const Schema *kept_schema;
    GroupScores by;
    Metrics
        *full; /* for each target, of the full model that this one was distilled from; or NULL */
    Metrics *naive;     /* as `model`, for the seasonal naive forecast; NULL unless it forecasts */
    Metrics *latest;    /* the same for the latest value; NULL where that is the naive forecast */
    RowSet series_rows; /* of series, if rows are kept: all that were scored, in `kept.whole` */
} Scores;

typedef struct {
    Engine engine;
    const Model *linear; /* a baseline to score beside it, or NULL */
    unsigned noted;      /* the cautions to note in a table's rows; a file's all get warnings */
    double *losses;      /* if set, it gets what `meter_add` returns for each row */
    const Model *judge;  /* as for `meter_judged_as`; NULL for the model itself */
    /* If set, it sees the source whenever new rows are at hand.  False after an error. */
    bool (*visit)(void *visitor, const RowSource *source);
    void *visitor;
    size_t keeps_rows;     /* SIZE_MAX for all, or else as for `rows_to_sample` */
    const RowGrouping *by; /* if set, each group is scored apart too */
    bool by_series;        /* else a forecast's series are, if this is set */
} ScoreOptions;

/* The source has all of the model's `columns`, and perhaps its weights.  Its rows that have no
 * target are passed over. */
bool score_source(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                  Scores *scores);

/* Score some rows of the table that the model was bound to. */
bool score_rows(Arena *arena, const Model *model, const Table *table, RowSet rows,
                ScoreOptions options, Scores *scores, Diagnostics *diags);

#endif
