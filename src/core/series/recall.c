#include "core/series/recall.h"

#include <assert.h>
#include <math.h>

#include "core/series/integer_recall.h"
#include "core/series/real.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

enum { LANES = TRAILS_AT_ONCE };

/* What the shared code takes from whoever includes it.  On a device these are plain scalars. */
typedef float Sample __attribute__((vector_size(LANES * sizeof(float))));
typedef int32_t Counter __attribute__((vector_size(LANES * sizeof(int32_t))));
typedef Sample WindowValue;
typedef float FilterLimit;
#define NO_SAMPLE ((Sample){0})
#define READ_SAMPLE(constant) (NO_SAMPLE + (constant))
#define NO_COUNT ((Counter){0})
#define COUNT_IF(counter, truth) ((counter) - (truth))
#define SAMPLE_OF(counter) __builtin_convertvector(counter, Sample)
#define IS_ABOVE(a, b) SAMPLE_OF(-((a) > (b)))
#define CHOOSE(truth, a, b) ((Sample)(((truth) & (Counter)(a)) | (~(truth) & (Counter)(b))))
#define SMALLER_SAMPLE(a, b) CHOOSE((a) < (b), a, b)
#define LARGER_SAMPLE(a, b) CHOOSE((a) > (b), a, b)
#define READ_CONSTANT(constant) (constant)

#include "runtime/series/past.inc"

#include "runtime/series/lag.inc"

#include "runtime/series/fill.inc"
#include "runtime/series/filters.inc"
#include "runtime/series/level.inc"
#include "runtime/series/smooth.inc"
#include "runtime/series/spectrum.inc"
#include "runtime/series/statistics.inc"
#include "runtime/series/window.inc"

static_assert(WINDOW_STATISTICS == STATISTIC_LATEST && WINDOW_SLOPE == STATISTIC_SLOPE &&
                  FILTER_TAPS == TAPS_IN_FILTER && FILTER_FIELDS == FIELDS_IN_FILTER &&
                  FILTER_THRESHOLDS == THRESHOLDS_IN_FILTER && LEVEL_RESULTS == RESULTS_OF_LEVEL,
              "recall.h describes the shared code");

/* The shared code is compiled into each copy of such a function, for that copy's processor.  Clang
 * refuses to do that, and so makes one copy. */
#ifdef __clang__
#define WITH_SHARED_CODE __attribute__((flatten))
#else
#define WITH_SHARED_CODE FOR_EACH_PROCESSOR __attribute__((flatten))
#endif

/* The taper is Hann's, scaled so that white noise has its variance as its power. */
Recall spectrum_recall(Arena *arena, int channels, int length, int bands, const double *scales)
{
    int size = transform_size(length);
    float *taper = ARENA_ARRAY(arena, float, length);
    float *cosines = ARENA_ARRAY(arena, float, size / 2 + 1);
    for (int t = 0; t < length; t++)
        taper[t] = (float)((1 - cos(2 * M_PI * (t + 0.5) / length)) / sqrt(1.5 * length));
    for (int k = 0; k <= size / 2; k++)
        cosines[k] = (float)cos(2 * M_PI * k / size);
    return (Recall){RECALL_SPECTRUM, channels,          length, bands, .scales = scales,
                    .taper = taper,  .cosines = cosines};
}

double recall_smoothed(const Recall *recall, int channel, double mean, double value)
{
    return recall->integer ? integer_smoothed(recall, channel, mean, value)
                           : smoothed(mean, value, recall->rate);
}

/* Some rows under way. */
typedef struct {
    const Recall *recall;
    const Trail *trails;
    int count;
    double *values; /* the first row's first */
    size_t unit_stride, row_stride;
} Lanes;

static Past past_of(const Lanes *lanes, int lane, int channel)
{
    const Trail *trail = &lanes->trails[lane];
    int known = SMALLER(trail->known, lanes->recall->length);
    int newest = trail->size ? trail->newest : known - 1;
    return (Past){trail->latest + channel - (ptrdiff_t)newest * trail->stride, trail->stride,
                  trail->size ? trail->size : known, newest, known};
}

static double *value_at(const Lanes *lanes, int unit, int lane)
{
    return lanes->values + unit * lanes->unit_stride + lane * lanes->row_stride;
}

static void recall_values(const Lanes *lanes, int lane, int channel)
{
    const Recall *recall = lanes->recall;
    Past past = past_of(lanes, lane, channel);
    if (recall->kind == RECALL_LEVEL) {
        Real results[LEVEL_RESULTS];
        past_level(&past, recall->season, level_stride(recall->season), results);
        for (int i = 0; i < LEVEL_RESULTS; i++)
            *value_at(lanes, i * recall->channels + channel, lane) = results[i];
        return;
    }
    for (int i = 0; i < recall->count; i++)
        *value_at(lanes, i * recall->channels + channel, lane) =
            recall->season ? past_filled(&past, recall->lags[i], recall->season)
                           : past_at(&past, recall->lags[i]);
}

/* What `window_read` does, for all lanes at once.  False if a window has a gap, or is in a ring. */
static bool read_whole_windows(const Lanes *lanes, int channel, Sample *window, Real latest[LANES])
{
    typedef Real Reals __attribute__((vector_size(LANES * sizeof(Real))));
    int length = lanes->recall->length;
    const Real *at[LANES];
    Reals last;
    for (int lane = 0; lane < LANES; lane++) {
        const Trail *trail = &lanes->trails[SMALLER(lane, lanes->count - 1)];
        if (trail->known < length || trail->size > 0)
            return false;
        at[lane] = trail->latest + channel;
        last[lane] = latest[lane] = *at[lane];
    }
    Real scale = lanes->recall->scales[channel];
    Sample sum = NO_SAMPLE;
    for (ptrdiff_t t = length - 1, i = 0; t >= 0; t--, i -= lanes->trails->stride) {
        Reals values = {at[0][i], at[1][i], at[2][i], at[3][i],
                        at[4][i], at[5][i], at[6][i], at[7][i]};
        sum += window[t] = __builtin_convertvector((values - last) * scale, Sample);
    }
    for (int lane = 0; lane < LANES; lane++)
        if (isnan(sum[lane]))
            return false;
    return true;
}

static void read_windows(const Lanes *lanes, int channel, Sample *window, Real latest[LANES])
{
    if (read_whole_windows(lanes, channel, window, latest))
        return;
    for (int lane = 0; lane < lanes->count; lane++) {
        Past past = past_of(lanes, lane, channel);
        latest[lane] = window_read(&past, lanes->recall->length, lanes->recall->scales[channel],
                                   (float *)window + lane, LANES);
    }
}

static void summarize_channel(const Lanes *lanes, int channel, Sample *workspace)
{
    const Recall *recall = lanes->recall;
    Sample *window = workspace, *results = window + recall->length;
    Real latest[LANES];
    int count = recall->kind == RECALL_SPECTRUM ? recall->count : WINDOW_STATISTICS;
    read_windows(lanes, channel, window, latest);
    if (recall->kind == RECALL_SPECTRUM) {
        Spectrum spectrum = {recall->length, transform_size(recall->length), count, recall->taper,
                             recall->cosines};
        window_spectrum(&spectrum, window, results + count, results);
    } else {
        window_statistics(window, recall->length, results);
        for (int lane = 0; lane < lanes->count; lane++)
            *value_at(lanes, STATISTIC_LATEST * recall->channels + channel, lane) = latest[lane];
    }
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < lanes->count; lane++)
            *value_at(lanes, i * recall->channels + channel, lane) =
                isnan(latest[lane]) ? NAN : results[i][lane];
}

static void apply_filters(const Lanes *lanes, Sample *workspace)
{
    const Recall *recall = lanes->recall;
    Sample *responses = workspace, *windows = responses + recall->length;
    Real latest[LANES];
    for (int channel = 0; channel < recall->channels; channel++)
        read_windows(lanes, channel, windows + (size_t)channel * recall->length, latest);
    for (size_t i = 0; i < (size_t)recall->count; i++) {
        Sample shares[FILTER_THRESHOLDS];
        int count =
            filter_respond(recall->filters + i * FILTER_FIELDS, windows, recall->length, responses);
        filter_shares(responses, count, recall->thresholds + i * FILTER_THRESHOLDS, shares);
        for (int k = 0; k < FILTER_THRESHOLDS; k++)
            for (int lane = 0; lane < lanes->count; lane++)
                *value_at(lanes, (int)i * FILTER_THRESHOLDS + k, lane) = shares[k][lane];
    }
}

size_t recall_workspace_size(const Recall *recall)
{
    if (recall->integer)
        return DIVIDE_UP(integer_recall_host_bytes(recall), sizeof(Sample)) * sizeof(Sample);
    size_t length = (size_t)recall->length;
    size_t samples = recall->kind == RECALL_FILTERS      ? length * (recall->channels + 1U)
                     : recall->kind == RECALL_STATISTICS ? length + WINDOW_STATISTICS
                     : recall->kind == RECALL_SPECTRUM
                         ? length + recall->count + (size_t)2 * transform_size(recall->length)
                         : 0;
    return (samples + 2) * sizeof(Sample);
}

WITH_SHARED_CODE static void recall_lanes(const Lanes *lanes, void *workspace)
{
    const Recall *recall = lanes->recall;
    if (recall->kind == RECALL_FILTERS) {
        apply_filters(lanes, workspace);
        return;
    }
    for (int channel = 0; channel < recall->channels; channel++) {
        if (recall->kind == RECALL_STATISTICS || recall->kind == RECALL_SPECTRUM)
            summarize_channel(lanes, channel, workspace);
        else
            for (int lane = 0; lane < lanes->count; lane++)
                recall_values(lanes, lane, channel);
    }
}

void recall_run(const Recall *recall, const Trail *trails, int count, const Tensor *values,
                size_t first, void *workspace)
{
    Lanes lanes = {recall,           trails, count, tensor_at(values, 0, first), values->stride[0],
                   values->stride[1]};
    if (recall->integer && recall->kind != RECALL_LAGS) /* lags only copy, so serve both */
        for (int lane = 0; lane < count; lane++)
            integer_recall_run(recall, &trails[lane], value_at(&lanes, 0, lane), lanes.unit_stride,
                               workspace);
    else
        recall_lanes(&lanes, workspace);
}

size_t filter_responses(Arena *arena, const int32_t *filter, const float *windows, size_t count,
                        int channels, int length, double *responses)
{
    Arena *scratch = arena_new(arena);
    size_t size = (size_t)channels * length, total = 0;
    Sample *samples = ARENA_ARRAY(scratch, Sample, size + length), *outputs = samples + size;
    for (size_t first = 0; first < count; first += LANES) {
        size_t lanes = SMALLER(LANES, count - first);
        for (size_t lane = 0; lane < lanes; lane++)
            for (size_t i = 0; i < size; i++)
                samples[i][lane] = windows[(first + lane) * size + i];
        int each = filter_respond(filter, samples, length, outputs);
        for (int t = 0; t < each; t++)
            for (size_t lane = 0; lane < lanes; lane++)
                responses[total++] = outputs[t][lane];
    }
    arena_free(scratch);
    return total;
}
