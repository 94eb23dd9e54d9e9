#include "core/series/integer_recall.h"

#include <assert.h>
#include <math.h>

#include "base/numbers.h"
#include "runtime/counts.h"

/* What the shared code takes from whoever includes it.  A short ring's values fit a long one. */
#define Real int32_t
#define Total int64_t
#define Sample int32_t
#define WindowValue int16_t
#define FilterLimit int32_t
#define Counter int32_t
#define RingIndex int32_t
#define WITH_INTEGERS
#define NO_VALUE INTEGER_MISSING
#define is_gap(value) ((value) == NO_VALUE)
#define NO_SAMPLE 0
#define READ_SAMPLE(constant) (constant)
#define NO_COUNT 0
#define COUNT_IF(counter, truth) ((counter) + (truth))
#define READ_CONSTANT(constant) (constant)

#include "runtime/series/past.inc"

#include "runtime/series/lag.inc"
#include "runtime/series/ring.inc"

#include "runtime/series/channel.inc"
#include "runtime/series/fill.inc"
#include "runtime/series/filters.inc"
#include "runtime/series/integer_smooth.inc"
#include "runtime/series/integer_stretch.inc"
#include "runtime/series/integer_window.inc"
#include "runtime/series/level.inc"

#include "runtime/series/integer_filters.inc"
#include "runtime/series/integer_spectrum.inc"
#include "runtime/series/integer_statistics.inc"

static_assert(WINDOW_STATISTICS == STATISTIC_COUNT && WINDOW_SLOPE == STATISTIC_SLOPE &&
                  WINDOW_SD == STATISTIC_VARIANCE,
              "recall.h describes the shared code");

enum { SHORT_RING_GAIN = 1 << 14, TRIGONOMETRIC_ONE = 1 << 14, RATE_BITS = 30, FACTOR_BITS = 15 };
enum { BROADEST_TAP = 1024, COUNTS_IN_SPREAD = 256, LARGEST_OFFSET = 1 << 24 };

static int32_t held_within(double value, double limit)
{
    return (int32_t)clamp(value, -limit, limit);
}

/* Of the samples that `window_read` gives for that channel. */
static double window_scale(const IntegerRecall *it, int channel)
{
    return it->ports.items[channel].scale * it->gain;
}

static void scale_statistics(const Recall *recall, IntegerRecall *it)
{
    while (1 << it->bits < recall->length)
        it->bits++;
    double n = recall->length, pairs = fmax(n - 1, 1), power = 1 << it->bits;
    for (int channel = 0; channel < recall->channels; channel++) {
        double own = window_scale(it, channel);
        const double scales[WINDOW_STATISTICS] = {
            [WINDOW_MEAN] = own,
            [WINDOW_MINIMUM] = own,
            [WINDOW_MAXIMUM] = own,
            [WINDOW_SD] = own * sqrt(n / power),
            [WINDOW_SKEWNESS] = 0x1p15 * sqrt(power / n),
            [WINDOW_KURTOSIS] = 0x1p10 * power / n,
            [WINDOW_SLOPE] = own * pairs * n * (n + 1) / (3 * power * power),
            [WINDOW_CHANGE] = own * pairs / power,
            [WINDOW_CROSSINGS] = pairs,
            [WINDOW_ABOVE] = n,
            [WINDOW_LATEST] = own,
        };
        for (int i = 0; i < WINDOW_STATISTICS; i++)
            it->scales[i * recall->channels + channel] = scales[i];
    }
}

static void scale_spectrum(Arena *arena, const Recall *recall, IntegerRecall *it)
{
    int turns = transform_size(recall->length) / 2 + 1;
    double peak = 0;
    for (int t = 0; t < recall->length; t++)
        peak = fmax(peak, recall->taper[t]);
    it->taper = ARENA_ARRAY(arena, int16_t, recall->length);
    it->cosines = ARENA_ARRAY(arena, int16_t, turns);
    for (int t = 0; t < recall->length; t++)
        it->taper[t] = (int16_t)lround(recall->taper[t] / peak * TRIGONOMETRIC_ONE);
    for (int k = 0; k < turns; k++)
        it->cosines[k] = (int16_t)lroundf(recall->cosines[k] * TRIGONOMETRIC_ONE);
    for (int channel = 0; channel < recall->channels; channel++) {
        double count = peak * recall->scales[channel] / window_scale(it, channel);
        it->by_channel[channel] = held_within(round(2 * OCTAVE * log2(count)), LARGEST_OFFSET);
    }
    for (int i = 0; i < recall_width(recall); i++)
        it->scales[i] = OCTAVE / M_LN2;
}

/* The counts to a channel's spread.  They are the first channel's times a power of two, so that
 * channels with its decimals stay exact, and no finer than any channel's own. */
static double filter_unit(const Recall *recall, const IntegerRecall *it)
{
    double most = COUNTS_IN_SPREAD, first = window_scale(it, 0) / recall->scales[0];
    for (int channel = 0; channel < recall->channels; channel++)
        most = fmin(most, window_scale(it, channel) / recall->scales[channel]);
    return first * exp2(floor(log2(most / first)));
}

static void scale_filters(Arena *arena, const Recall *recall, IntegerRecall *it)
{
    double unit = filter_unit(recall, it);
    for (size_t channel = 0; channel < (size_t)recall->channels; channel++) {
        double gain = unit * recall->scales[channel] / window_scale(it, (int)channel);
        int shift = (int)clamp(floor(1e-9 - log2(gain)), 0, LONGEST_SHIFT);
        it->by_channel[2 * channel] = shift;
        it->by_channel[2 * channel + 1] =
            (int32_t)clamp(round(ldexp(gain, shift + FACTOR_BITS)), 0, 1 << FACTOR_BITS);
    }
    int16_t *silence = ARENA_ARRAY(arena, int16_t, (size_t)recall->channels * recall->length);
    int32_t *responses = ARENA_ARRAY(arena, int32_t, recall->length);
    it->thresholds = ARENA_ARRAY(arena, int32_t, recall_width(recall));
    for (size_t i = 0; i < (size_t)recall->count; i++) {
        int count =
            filter_respond(recall->filters + i * FILTER_FIELDS, silence, recall->length, responses);
        for (size_t k = i * FILTER_THRESHOLDS; k < (i + 1) * FILTER_THRESHOLDS; k++) {
            it->thresholds[k] = held_within(floor(recall->thresholds[k] * unit), INT32_MAX);
            it->scales[k] = count;
        }
    }
}

/* These are the bounds on which the shared code's proofs rest. */
static const char *objection_to(const Recall *recall, const IntegerProgram *signal)
{
    if (recall_is_of_window(recall) && recall->length > MOST_INTEGER_WINDOW)
        return "reads a window of over 8,192 steps";
    for (size_t i = 0; recall->kind == RECALL_FILTERS && i < (size_t)recall->count; i++)
        if (recall->filters[i * FILTER_FIELDS + FILTER_BREADTH] > BROADEST_TAP)
            return "has a filter that is too broad";
    bool suits = signal->outputs.count == (size_t)recall->channels &&
                 (signal->limit == LONG_RING_LIMIT ||
                  (signal->limit == SHORT_RING_LIMIT && !recall_needs_long_ring(recall)));
    return suits ? NULL : "has no signal that suits it";
}

const char *recall_in_integers(Arena *arena, Recall *recall, const IntegerProgram *program,
                               const char *name)
{
    size_t at = integer_signal_of(program, name);
    if (at == program->signals.count)
        return "has no signal";
    const IntegerProgram *signal = program->signals.items[at];
    const char *objection = objection_to(recall, signal);
    if (objection)
        return objection;
    IntegerRecall it = {at,
                        signal->outputs,
                        ARENA_ARRAY(arena, double, recall_width(recall)),
                        signal->limit == SHORT_RING_LIMIT ? SHORT_RING_GAIN : 1,
                        .rate = (int32_t)ceil(ldexp(recall->rate, RATE_BITS)),
                        .by_channel = ARENA_ARRAY(arena, int32_t, (size_t)2 * recall->channels)};
    if (recall->kind == RECALL_STATISTICS)
        scale_statistics(recall, &it);
    else if (recall->kind == RECALL_SPECTRUM)
        scale_spectrum(arena, recall, &it);
    else if (recall->kind == RECALL_FILTERS)
        scale_filters(arena, recall, &it);
    else
        for (int i = 0; i < recall_width(recall); i++)
            it.scales[i] = it.ports.items[i % recall->channels].scale;
    recall->integer = ARENA_COPY(arena, IntegerRecall, &it, 1);
    return NULL;
}

RecallRoom integer_recall_room(const Recall *recall)
{
    size_t length = (size_t)recall->length;
    return (RecallRoom){recall_is_of_window(recall) ? length : 0,
                        recall->kind == RECALL_SPECTRUM ? (size_t)2 * transform_size(recall->length)
                        : recall->kind == RECALL_FILTERS ? length * (size_t)recall->channels
                                                         : 0};
}

#define ADD_TABLE(name, array, length, element_size)        \
    do {                                                    \
        RecallTable table = {name, .size = (element_size)}; \
        for (int i = 0; i < (length); i++)                  \
            LIST_PUSH(arena, table.values, (array)[i]);     \
        LIST_PUSH(arena, tables, table);                    \
    } while (0)

RecallTables recall_tables(Arena *arena, const Recall *recall, size_t index_size)
{
    const IntegerRecall *it = recall->integer;
    RecallTables tables = {0};
    if (recall->kind == RECALL_LAGS) {
        ADD_TABLE("lags", recall->lags, recall->count, index_size);
    } else if (recall->kind == RECALL_SPECTRUM) {
        ADD_TABLE("taper", it->taper, recall->length, sizeof(int16_t));
        ADD_TABLE("cosines", it->cosines, transform_size(recall->length) / 2 + 1, sizeof(int16_t));
        ADD_TABLE("offsets", it->by_channel, recall->channels, sizeof(int32_t));
    } else if (recall->kind == RECALL_FILTERS) {
        ADD_TABLE("filters", recall->filters, recall->count * FILTER_FIELDS, index_size);
        ADD_TABLE("thresholds", it->thresholds, recall_width(recall), sizeof(int32_t));
        ADD_TABLE("scales", it->by_channel, 2 * recall->channels, sizeof(int32_t));
    }
    return tables;
}

/* A ring, one step's values, the results, and then the room that a device needs too. */
size_t integer_recall_host_bytes(const Recall *recall)
{
    RecallRoom room = integer_recall_room(recall);
    size_t ring = (recall->length + (size_t)1) * (size_t)recall->channels;
    return (ring + (size_t)recall_width(recall) + room.wide + room.narrow) * sizeof(int32_t);
}

/* While a model is being converted its history is in floating point, and so may need holding. */
static int32_t encoded(const IntegerRecall *it, int channel, double value)
{
    double limit = it->gain > 1 ? SHORT_RING_LIMIT : LONG_RING_LIMIT;
    double x = value * it->ports.items[channel].scale;
    x = x < -limit ? -limit : x > limit ? limit : x;
    return isnan(x) ? NO_VALUE : (int32_t)(x + copysign(0.5, x));
}

static double decoded(int32_t value, double scale)
{
    return is_gap(value) ? NAN : value / scale;
}

static void fill_ring(const Recall *recall, const Trail *trail, const Ring *ring, int32_t *step)
{
    for (int lag = ring->known - 1; lag >= 0; lag--) {
        ptrdiff_t back = trail->size && lag > trail->newest ? lag - trail->size : lag;
        const double *values = trail->latest - back * trail->stride;
        for (int channel = 0; channel < recall->channels; channel++)
            step[channel] = encoded(recall->integer, channel, values[channel]);
        ring_record(ring, 1, step);
    }
}

static void recall_levels(const Recall *recall, const Ring *ring, int32_t *results)
{
    for (int channel = 0; channel < recall->channels; channel++) {
        Past past = ring_past(ring, channel, recall->length);
        int32_t level[LEVEL_RESULTS];
        past_level(&past, recall->season, level_stride(recall->season), level);
        for (int i = 0; i < LEVEL_RESULTS; i++)
            results[i * recall->channels + channel] = level[i];
    }
}

void integer_recall_run(const Recall *recall, const Trail *trail, double *values, size_t stride,
                        void *workspace)
{
    const IntegerRecall *it = recall->integer;
    int length = recall->length, width = recall_width(recall);
    int32_t *step = (int32_t *)workspace + (size_t)length * recall->channels;
    int32_t *results = step + recall->channels, *wide = results + width;
    int16_t *narrow = (int16_t *)(wide + integer_recall_room(recall).wide);
    Ring ring = {workspace, &(int32_t){0}, recall->channels, length, SMALLER(trail->known, length)};
    fill_ring(recall, trail, &ring, step);
    if (recall->kind == RECALL_STATISTICS)
        recall_statistics(&ring, length, it->bits, it->gain, wide, results);
    else if (recall->kind == RECALL_SPECTRUM)
        recall_spectrum(&ring, length, transform_size(length), recall->count, it->taper,
                        it->cosines, it->by_channel, it->gain, wide, narrow, results);
    else if (recall->kind == RECALL_FILTERS)
        recall_filters(&ring, length, recall->count, recall->filters, it->thresholds,
                       it->by_channel, it->gain, wide, narrow, results);
    else
        recall_levels(recall, &ring, results);
    for (int i = 0; i < width; i++)
        values[(size_t)i * stride] = decoded(results[i], it->scales[i]);
}

double integer_smoothed(const Recall *recall, int channel, double mean, double value)
{
    const IntegerRecall *it = recall->integer;
    return decoded(smoothed(encoded(it, channel, mean), encoded(it, channel, value), it->rate),
                   it->ports.items[channel].scale);
}
