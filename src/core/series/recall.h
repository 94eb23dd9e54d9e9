/* The primitives of series: what can be recalled from the latest values of some channels.
 *
 * Their arithmetic is in runtime/series, in plain C that generated code has word for word.  Here it
 * runs on several rows at once, one in each lane of a vector. */
#ifndef NETC_SERIES_RECALL_H
#define NETC_SERIES_RECALL_H

#include <stdint.h>

#include "base/arena.h"
#include "runtime/tensor.h"

typedef enum {
    RECALL_LAGS,       /* for each lag, each channel's value */
    RECALL_LEVEL,      /* each channel's latest value, and then each one's change; see level.inc */
    RECALL_STATISTICS, /* for each Statistic, each channel's */
    RECALL_SPECTRUM,   /* for each band, each channel's power */
    RECALL_FILTERS,    /* for each filter, the shares of its responses above its thresholds */
} RecallKind;

/* Those of statistics.inc, which are of a window as `window_read` gives it; then what that returns.
 */
typedef enum {
    STATISTIC_MEAN,
    STATISTIC_MINIMUM,
    STATISTIC_MAXIMUM,
    STATISTIC_VARIANCE,
    STATISTIC_THIRD_MOMENT,
    STATISTIC_FOURTH_MOMENT,
    STATISTIC_SLOPE,
    STATISTIC_CHANGE,
    STATISTIC_CROSSINGS,
    STATISTIC_ABOVE,
    STATISTIC_LATEST,
    STATISTIC_COUNT
} Statistic;

enum { TAPS_IN_FILTER = 9, FIELDS_IN_FILTER = 8, THRESHOLDS_IN_FILTER = 4, RESULTS_OF_LEVEL = 2 };

/* A statistic or a band of a channel that has no value in its window is NaN. */
typedef struct {
    RecallKind kind;
    int channels;
    int length;  /* the steps that it reads, the latest included */
    int count;   /* of its lags, bands or filters */
    double rate; /* above 0, it reads the channels' exponential means in place of their values */

    const int *lags;
    int season; /* of a level; or by which lags fill their gaps, unless it is 0 */

    const double *scales; /* of the channels of a window: powers of two */
    const float *taper, *cosines;
    const int32_t *filters; /* one after another, as filters.inc describes them */
    const float *thresholds;

    const struct IntegerRecall *integer; /* if it is done as in a device's integer code */
} Recall;

/* How many values it gives. */
int recall_width(const Recall *recall);

/* A spectrum, with its tables. */
Recall spectrum_recall(Arena *arena, int channels, int length, int bands, const double *scales);

/* The size of a spectrum's transform, and the steps between those that a level reads. */
int transform_size(int length);
int level_stride(int season);

/* Where a row's values lie, with those of earlier steps before them. */
typedef struct {
    const double *latest; /* of the first channel */
    int stride;           /* from one step to the next */
    int known;            /* steps that can be read */
    int size, newest;     /* of a ring, and the place of `latest` in it; 0 if they lie in a row */
} Trail;

enum { TRAILS_AT_ONCE = 8 };

size_t recall_workspace_size(const Recall *recall);

/* Write the values for up to TRAILS_AT_ONCE rows into a float64 tensor, from row `first` on. */
void recall_run(const Recall *recall, const Trail *trails, int count, const Tensor *values,
                size_t first, void *workspace);

/* The exponential mean of one of its channels after one more step. */
double recall_smoothed(const Recall *recall, int channel, double mean, double value);

/* Write one filter's responses to each of some windows, and count them.  A window has `channels`
 * runs of `length` samples, as `window_read` gives them.  It is for choosing thresholds. */
size_t filter_responses(Arena *arena, const int32_t *filter, const float *windows, size_t count,
                        int channels, int length, double *responses);

#endif
