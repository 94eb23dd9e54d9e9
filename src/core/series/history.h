/* The values that some channels had at each step of some series, laid out for recalling them.
 *
 * A step's values lie side by side, and steps follow one another, skipped ones included.  Its rows
 * are those of a timeline: a whole table's, or one batch of a stream, whose series carry their last
 * steps over to the next batch. */
#ifndef NETC_SERIES_HISTORY_H
#define NETC_SERIES_HISTORY_H

#include "base/buffer.h"
#include "core/series/recall.h"
#include "data/table/timeline.h"

typedef struct {
    const char *name;
    int first_channel;
} HistoryName;

typedef struct History {
    Arena *arena;
    LIST(HistoryName) names;
    int width;  /* of a step */
    int length; /* the most steps that are ever read, the latest included */
    const Timeline *timeline;
    Buffer *values;
    Buffer *places; /* of each row's step among all steps */
    Buffer *tails;  /* for each series, its last `length` steps; only a stream has any */
} History;

History *history_new(Arena *arena, int width, int length);

/* Name the channels from there on, and find them again.  Needs: a name that was given. */
void history_name(History *history, const char *name, int first_channel);
int history_channel(const History *history, const char *name);

/* Make room for a timeline's rows, whose values are yet to be written. */
void history_lay_out(History *history, const Timeline *timeline, size_t row_count);

/* Where a row's own values go. */
static inline double *history_step(const History *history, uint32_t row)
{
    return (double *)history->values->bytes +
           ((const size_t *)history->places->bytes)[row] * (size_t)history->width;
}

/* Replace what was written for some channels by the exponential mean that `recall` reads. */
void history_smooth(const History *history, int first_channel, const Recall *recall);

/* Keep each series' last steps for the next batch. */
void history_carry(History *history);

/* Recall for those rows from the channels that start there, into a float64 tensor. */
void history_recall(const History *history, int first_channel, const Recall *recall, RowSet rows,
                    const Tensor *values, void *workspace);

#endif
