/* A few shallow boosted trees are grown on a sample of the rows, and only their splits are kept.
 * Unlike a test of each column alone, they find a column that matters only beside others. */
#include "pipeline/fit/relevance.h"

#include <math.h>
#include <string.h>

#include "base/bytes.h"
#include "base/order.h"
#include "pipeline/fit/lesson.h"
#include "runtime/counts.h"

enum {
    TREES = 8,
    DEPTH = 3,
    LEAST_LEAF_ROWS = 10,
    BINS = 256, /* of which the first is for gaps */
    ROWS_FOR_EDGES = 1024,
    LEAST_SAMPLE_ROWS = 4000,
    MOST_SAMPLE_ROWS = 50000,
    CHANNELS = 8, /* more of the network's outputs than these are added together */
};

static const double shrinkage = 0.5;

typedef struct {
    Arena *arena;
    const FitRows *sample;
    int column_count, channels;
    RowSet rows;            /* the sample, as rows of the batch; all else counts rows within it */
    const uint32_t *places; /* the same as places among the fit's rows */
    uint8_t **bins;         /* by column, then by row */
    int *bin_counts;
    double **values;  /* the same, of the columns that have been cut; the table may be on disk */
    float *residuals; /* `channels` for each row */
    double variance;  /* of those, before the tree at hand */
    double threshold; /* the gain, in variances, that chance hardly gives any split */
    Relevance *found;
} Booster;

/* A number's rows go left up to `bin`, and a category's if they are in it. */
typedef struct {
    int column, bin;
    double gain;
} TreeSplit;

static bool is_category(const Booster *it, int column)
{
    return it->sample->model->columns.fields[column].kind == KIND_CATEGORY;
}

/* Edges at even ranks.  A common value takes one edge, and so a bin of its own. */
static int find_edges(const double *values, size_t count, double edges[BINS])
{
    double some[ROWS_FOR_EDGES];
    size_t taken = SMALLER(count, ROWS_FOR_EDGES);
    for (size_t i = 0; i < taken; i++)
        some[i] = values[size_share(count, i, taken)];
    taken = sort_distinct(some, drop_missing(some, taken));
    size_t edge_count = SMALLER(taken, BINS - 2);
    for (size_t i = 0; i < BINS; i++)
        edges[i] = i < edge_count ? some[i * taken / edge_count] : INFINITY;
    return (int)edge_count;
}

static void bin_column(Booster *it, int column, double *values)
{
    size_t count = it->rows.count;
    batch_read(it->sample->batch, column, it->rows, values, 1);
    uint8_t *bins = it->bins[column] = ARENA_ARRAY(it->arena, uint8_t, count);
    if (is_category(it, column)) {
        for (size_t i = 0; i < count; i++)
            bins[i] = values[i] >= 0 ? (uint8_t)(1 + (int)values[i] % (BINS - 1)) : 0;
        it->bin_counts[column] =
            SMALLER(it->sample->model->columns.fields[column].levels.count + 1, BINS);
        return;
    }
    double edges[BINS];
    it->bin_counts[column] = find_edges(values, count, edges) + 2;
    for (size_t i = 0; i < count; i++) {
        int below = 0;
        for (int step = BINS / 2; step > 0; step /= 2)
            below += step * (edges[below + step - 1] < values[i]);
        bins[i] = isnan(values[i]) ? 0 : (uint8_t)(below + 1);
    }
}

/* Add a target as the network codes it to the channels from `first` on, centred and scaled.
 * `classes` is 0 for a number, which is clipped so that no one row can earn a split. */
static void add_target(Booster *it, const float *coded, size_t stride, int first, int classes)
{
    const double most_deviations = 4;
    for (int unit = 0; unit < (classes > 2 ? SMALLER(classes, CHANNELS) : 1); unit++) {
        double *values = ARENA_ARRAY(it->arena, double, it->rows.count);
        double count = 0, sum = 0, squares = 0;
        for (size_t i = 0; i < it->rows.count; i++) {
            float value = coded[i * stride];
            values[i] = !classes     ? value
                        : value >= 0 ? (double)((int)value % CHANNELS == unit)
                                     : NAN;
            count += !isnan(values[i]);
            sum += isnan(values[i]) ? 0 : values[i];
        }
        for (size_t i = 0; i < it->rows.count; i++) {
            values[i] = isnan(values[i]) ? 0 : values[i] - sum / count;
            squares += values[i] * values[i];
        }
        double sd = classes ? 0.5 : sqrt(squares / count);
        float *channel = it->residuals + (first + unit) % it->channels;
        for (size_t i = 0; i < it->rows.count && sd > 0; i++)
            channel[i * (size_t)it->channels] +=
                (float)fmax(-most_deviations, fmin(values[i] / sd, most_deviations));
    }
}

/* Coding them reads every column, so the rows go in the table's order, which a disk can give. */
static const float *sample_targets(const Booster *it, LessonTargets *targets)
{
    size_t count = it->rows.count;
    double *keys = ARENA_ARRAY(it->arena, double, count);
    for (size_t i = 0; i < count; i++)
        keys[i] = it->rows.items[i];
    RowSet order = rows_sorted(it->arena, rows_in_order(it->arena, count), keys);
    uint32_t *rows = ARENA_ARRAY(it->arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        rows[i] = it->rows.items[order.items[i]];
    const float *sorted = coded_targets(it->arena, it->sample, (RowSet){rows, count}, targets);
    if (!sorted)
        return NULL;
    float *coded = ARENA_ARRAY(it->arena, float, count * targets->count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < targets->count; k++)
            coded[order.items[i] * targets->count + k] = sorted[i * targets->count + k];
    return coded;
}

static bool read_targets(Booster *it)
{
    LessonTargets targets = {0};
    const float *coded = sample_targets(it, &targets);
    if (!coded)
        return false;
    int channels = 0;
    for (size_t i = 0; i < targets.count; i++)
        channels += targets.items[i].classes > 2 ? targets.items[i].classes : 1;
    it->channels = SMALLER(channels, CHANNELS);
    it->residuals = ARENA_ARRAY(it->arena, float, it->rows.count *(size_t)it->channels);
    for (size_t i = 0, first = 0; i < targets.count; i++) {
        add_target(it, coded + i, targets.count, (int)first, targets.items[i].classes);
        first += targets.items[i].classes > 2 ? targets.items[i].classes : 1;
    }
    return true;
}

/* Some rows' residuals side by side, less their mean, and each followed by a 1 to count it. */
typedef struct {
    RowSet rows;
    float *terms;
    float means[CHANNELS];
    double variance;
} TreeNode;

static TreeNode node_of(Arena *arena, const Booster *it, RowSet rows)
{
    size_t channels = (size_t)it->channels;
    TreeNode node = {rows, .terms = ARENA_ARRAY(arena, float, rows.count *(channels + 1))};
    for (size_t i = 0; i < rows.count; i++)
        for (size_t k = 0; k < channels; k++)
            node.means[k] += it->residuals[rows.items[i] * channels + k] / (float)rows.count;
    float *term = node.terms;
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t k = 0; k < channels; k++, term++) {
            *term = it->residuals[rows.items[i] * channels + k] - node.means[k];
            node.variance += *term * *term;
        }
        *term++ = 1;
    }
    node.variance /= (double)(rows.count * channels);
    return node;
}

/* The gain is the fall in the sum of squares.  `channels` is a constant where speed counts. */
static inline __attribute__((always_inline)) TreeSplit
best_split(const Booster *it, const TreeNode *node, int column, int channels)
{
    int width = channels + 1;
    float sums[BINS * (CHANNELS + 1)];
    memset(sums, 0, (size_t)(it->bin_counts[column] * width) * sizeof *sums);
    const uint8_t *bins = it->bins[column];
    for (size_t i = 0; i < node->rows.count; i++)
        for (int k = 0; k < width; k++)
            sums[bins[node->rows.items[i]] * width + k] += node->terms[i * (size_t)width + k];

    TreeSplit best = {.column = column};
    float left[CHANNELS + 1] = {0};
    float all = (float)node->rows.count, carry = is_category(it, column) ? 0 : 1;
    for (int bin = 0; bin < it->bin_counts[column]; bin++) {
        float squares = 0;
        for (int k = 0; k < width; k++) {
            left[k] = carry * left[k] + sums[bin * width + k];
            squares += k < channels ? left[k] * left[k] : 0;
        }
        float count = left[channels];
        if (count >= LEAST_LEAF_ROWS && all - count >= LEAST_LEAF_ROWS &&
            squares * all > best.gain * count * (all - count))
            best = (TreeSplit){column, bin, squares * all / (count * (all - count))};
    }
    return best;
}

/* Between the two neighbouring values that the split parts, unless it only parts off the gaps. */
static void record_cut(Booster *it, TreeSplit split)
{
    Relevance *found = &it->found[split.column];
    Cut cut = {.gain = split.gain};
    double below = -INFINITY, above = INFINITY;
    if (!it->values[split.column]) {
        it->values[split.column] = ARENA_ARRAY(it->arena, double, it->rows.count);
        batch_read(it->sample->batch, split.column, it->rows, it->values[split.column], 1);
    }
    const double *values = it->values[split.column];
    for (size_t i = 0; i < it->rows.count; i++) {
        bool is_left = it->bins[split.column][i] <= split.bin;
        if (is_left ? values[i] > below : values[i] < above) {
            *(is_left ? &below : &above) = values[i];
            *(is_left ? &cut.row_below : &cut.row_above) = it->places[i];
        }
    }
    if (!isfinite(below) || !isfinite(above))
        return;
    for (size_t i = 0; i < found->cuts.count; i++) {
        if (found->cuts.items[i].row_below == cut.row_below) {
            found->cuts.items[i].gain += cut.gain;
            return;
        }
    }
    LIST_PUSH(it->arena, found->cuts, cut);
}

/* Returns whether it split the rows. */
static bool grow(Booster *it, RowSet rows, int depth)
{
    Arena *arena = arena_new(it->arena);
    TreeNode node = node_of(arena, it, rows);
    if (depth == 0)
        it->variance = node.variance;
    double least = it->threshold * fmax(it->variance, node.variance);
    TreeSplit best = {.gain = least};
    for (int column = 0; column < it->column_count && depth < DEPTH; column++) {
        TreeSplit split = it->channels == 1 ? best_split(it, &node, column, 1)
                                            : best_split(it, &node, column, it->channels);
        Relevance *found = &it->found[column];
        found->strength = fmax(found->strength, split.gain > 0 ? split.gain / least : 0);
        best = split.gain > best.gain ? split : best;
    }

    bool splits = best.gain > least;
    if (splits) {
        it->found[best.column].gain += best.gain;
        bool by_level = is_category(it, best.column);
        if (!by_level)
            record_cut(it, best);
        LIST(uint32_t) sides[2] = {0};
        for (size_t i = 0; i < rows.count; i++) {
            int bin = it->bins[best.column][rows.items[i]];
            bool is_right = by_level ? bin != best.bin : bin > best.bin;
            LIST_PUSH(arena, sides[is_right], rows.items[i]);
        }
        for (int side = 0; side < 2; side++)
            grow(it, (RowSet){sides[side].items, sides[side].count}, depth + 1);
    }
    for (size_t i = 0; i < rows.count && !splits; i++)
        for (int k = 0; k < it->channels; k++)
            it->residuals[rows.items[i] * (size_t)it->channels + k] -=
                (float)shrinkage * node.means[k];
    arena_free(arena);
    return splits;
}

const Relevance *relevance_find(Arena *arena, const FitRows *sample)
{
    int count = sample->model->bound->input_count;
    size_t size = SMALLER(LARGER(sample->rows.count / 4, LEAST_SAMPLE_ROWS), MOST_SAMPLE_ROWS);
    RowSet places = rows_sample(arena, rows_in_order(arena, sample->rows.count), size);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, places.count);
    for (size_t i = 0; i < places.count; i++)
        rows[i] = sample->rows.items[places.items[i]];
    Booster it = {arena,
                  sample,
                  count,
                  .rows = {rows, places.count},
                  .places = places.items,
                  .bins = ARENA_ARRAY(arena, uint8_t *, count),
                  .bin_counts = ARENA_ARRAY(arena, int, count),
                  .values = ARENA_ARRAY(arena, double *, count),
                  .found = ARENA_ARRAY(arena, Relevance, count)};
    if (!read_targets(&it))
        return NULL;
    double *values = ARENA_ARRAY(arena, double, places.count);
    for (int column = 0; column < count; column++)
        bin_column(&it, column, values);

    /* A useless split gains a chi-squared number of variances, with a degree of freedom for each
     * channel.  A column's splits are so alike that they count as some 16 tries. */
    it.threshold = 2 * log(16.0 * count) + 2 * (it.channels + 1);
    RowSet all = rows_in_order(arena, places.count);
    for (int tree = 0; tree < TREES && grow(&it, all, 0);)
        tree++;
    return it.found;
}
