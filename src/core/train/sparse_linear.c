/* Stochastic gradient descent, a row at a time, so that a step touches only that row's weights.
 * Dropout and the mean over the folds regularise it.  The bias stays at what suits a row with no
 * features, and one factor then scales the weights to suit the held-out rows. */
#include "core/train/sparse_linear.h"

#include <math.h>
#include <omp.h>
#include <string.h>

#include "base/numbers.h"
#include "base/random.h"
#include "base/threads.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

enum { LANES = CACHE_LINE_FLOATS };
enum { DROPPED_FOR_CLASSES = 108, DROPPED_FOR_NUMBER = 56 }; /* of each 256 features */
enum { MOST_RATES = 4, RATE_STEP = 3 };
#define FIRST_RATE_FOR_CLASSES 1.6
#define FIRST_RATE_FOR_NUMBER 0.18

/* With many classes a step is costly, and is not taken for a row whose class is this probable. */
#define SURE_ENOUGH 0.98F

/* A wilder number or weight counts as this many standard deviations, or times the mean weight. */
#define MOST_DEVIATIONS 5
#define MOST_WEIGHT 4

typedef struct {
    const SparseRows *data;
    int classes, width;
    size_t pitch;   /* the floats for one feature's weights: 1, or whole vectors */
    float *actual;  /* of each row: its class, or its number as a score */
    float *weights; /* of each row; 0 if it lacks the target */
    float *bias;
    int epochs;
} SparseProblem;

/* What one thread works with. */
typedef struct {
    float *weights;
    uint32_t *order;

    /* The row at hand */
    uint32_t *features;
    float *values, *scores;
    size_t count;
} SparseLearner;

static double take_target(SparseProblem *it, SparseTarget target)
{
    size_t rows = it->data->row_count;
    double count = 0, total = 0, mean = 0, squares = 0;
    for (size_t row = 0; row < rows; row++) {
        it->actual[row] = target.values[row * target.stride];
        if (isnan(it->actual[row]) || (it->classes && it->actual[row] < 0))
            continue;
        it->weights[row] = it->data->weights ? (float)it->data->weights[row] : 1;
        count++;
        total += it->weights[row];
        mean += (double)it->weights[row] * it->actual[row];
    }
    mean /= total;
    for (size_t row = 0; row < rows; row++)
        if (it->weights[row] > 0)
            squares += it->weights[row] * (it->actual[row] - mean) * (it->actual[row] - mean);
    double spread = it->classes || !(squares > 0) ? 1 : sqrt(squares / total);
    for (size_t row = 0; row < rows && total > 0; row++) {
        it->weights[row] = (float)fmin(it->weights[row] * count / total, MOST_WEIGHT);
        if (!it->classes)
            it->actual[row] = (float)fmax(-MOST_DEVIATIONS,
                                          fmin((it->actual[row] - mean) / spread, MOST_DEVIATIONS));
    }
    return spread;
}

/* The logits of the classes' shares. */
static void find_bias(Arena *arena, const SparseProblem *it)
{
    double *counts = ARENA_ARRAY(arena, double, it->classes), total = 0;
    for (size_t row = 0; row < it->data->row_count; row++) {
        if (it->weights[row] > 0)
            counts[(int)it->actual[row]] += it->weights[row];
        total += it->weights[row];
    }
    for (int i = 0; i < it->width; i++)
        it->bias[i] = (float)(it->classes == 2 ? log((counts[1] + 1) / (counts[0] + 1))
                                               : log((counts[i] + 1) / (total / it->classes + 1)));
}

/* Make that the row at hand, with each feature dropped at a chance of `dropped` in 256. */
static void load_row(const SparseRows *data, SparseLearner *it, size_t row, unsigned dropped,
                     Random *random)
{
    size_t count = 0;
    for (int k = 0; k < SPARSE_PARTS; k++) {
        SparsePart part = data->rows[row].parts[k];
        float scale = part.scale * 256 / (float)(256 - dropped);
        uint64_t bits = 0;
        for (uint32_t i = 0; i < part.count; i++, bits >>= 8) {
            bits = i % 8 ? bits : random_bits(random);
            it->features[count] = part.features[i];
            it->values[count] = scale * data->sizes[part.features[i]];
            count += (bits & 255) >= dropped;
        }
    }
    it->count = count;
}

/* Without the bias. */
FOR_EACH_PROCESSOR static void sum_scores(const SparseLearner *it, size_t pitch)
{
    if (pitch == 1) {
        float sum = 0;
        for (size_t i = 0; i < it->count; i++)
            sum += it->weights[it->features[i]] * it->values[i];
        *it->scores = sum;
        return;
    }
    float *restrict scores = it->scores;
    memset(scores, 0, pitch * sizeof *scores);
    for (size_t i = 0; i < it->count; i++) {
        const float *weights = it->weights + it->features[i] * pitch;
        float value = it->values[i];
        for (size_t first = 0; first < pitch; first += LANES)
#pragma omp simd
            for (size_t k = 0; k < LANES; k++)
                scores[first + k] += weights[first + k] * value;
    }
}

/* Needs: `scores` that hold the step for each score. */
FOR_EACH_PROCESSOR static void move_weights(const SparseLearner *it, size_t pitch)
{
    const float *restrict steps = it->scores;
    if (pitch == 1) {
        for (size_t i = 0; i < it->count; i++)
            it->weights[it->features[i]] -= *steps * it->values[i];
        return;
    }
    for (size_t i = 0; i < it->count; i++) {
        float *weights = it->weights + it->features[i] * pitch;
        float value = it->values[i];
        for (size_t first = 0; first < pitch; first += LANES)
#pragma omp simd
            for (size_t k = 0; k < LANES; k++)
                weights[first + k] -= steps[first + k] * value;
    }
}

/* Replace scores, which lack the bias, by the slopes of the row's loss.  Returns the probability of
 * its class, or 1 for a number. */
static float turn_to_slopes(const SparseProblem *it, size_t row, float *scores)
{
    const float negligible = -12; /* a logit so far below the largest */
    float actual = it->actual[row];
    if (it->width == 1) {
        float score = *scores + *it->bias;
        *scores = (it->classes ? 1 / (1 + expf(-score)) : score) - actual;
        return it->classes ? 1 - fabsf(*scores) : 1;
    }
    float largest = -INFINITY, total = 0;
    for (int i = 0; i < it->width; i++) {
        scores[i] += it->bias[i];
        largest = LARGER(largest, scores[i]);
    }
    for (int i = 0; i < it->width; i++)
        total += scores[i] = scores[i] - largest < negligible ? 0 : expf(scores[i] - largest);
    for (int i = 0; i < it->width; i++)
        scores[i] /= total;
    return scores[(int)actual]--;
}

/* Learn from the other folds at a rate that falls to 0, and write this one's rows to `held_out`. */
static void learn_for_fold(const SparseProblem *problem, SparseLearner *it, int fold,
                           double first_rate, float *held_out)
{
    const SparseRows *data = problem->data;
    Random random = random_stream(data->seed + (uint64_t)fold, "sparse linear");
    size_t count = 0;
    for (uint32_t row = 0; row < data->row_count; row++)
        if (data->folds[row] != fold && problem->weights[row] > 0)
            it->order[count++] = row;
    memset(it->weights, 0, data->feature_count * problem->pitch * sizeof *it->weights);

    size_t steps = count * (size_t)problem->epochs;
    for (size_t step = 0, at = 0; step < steps; step++, at = at + 1 < count ? at + 1 : 0) {
        if (at == 0)
            random_shuffle(&random, it->order, count);
        uint32_t row = it->order[at];
        load_row(data, it, row, problem->classes ? DROPPED_FOR_CLASSES : DROPPED_FOR_NUMBER,
                 &random);
        sum_scores(it, problem->pitch);
        float probability = turn_to_slopes(problem, row, it->scores);
        if (problem->classes > 2 && probability > SURE_ENOUGH)
            continue;
        float rate = (float)(first_rate * (1 - (double)step / (double)steps));
        for (int i = 0; i < problem->width; i++)
            it->scores[i] *= rate * problem->weights[row];
        move_weights(it, problem->pitch);
    }

    size_t width = (size_t)problem->width;
    for (size_t row = 0; row < data->row_count; row++) {
        if (data->folds[row] != fold)
            continue;
        load_row(data, it, row, 0, &random);
        sum_scores(it, problem->pitch);
        memcpy(held_out + row * width, it->scores, width * sizeof *held_out);
    }
}

/* A factor on the weights, and the held-out loss under it. */
typedef struct {
    float factor;
    double loss, slope;
} Rescaling;

/* On the rows of the first `folds`. */
static Rescaling try_factor(const SparseProblem *it, const float *held_out, int folds, float factor,
                            float *slopes)
{
    const float least_probability = 1e-6F;
    Rescaling result = {.factor = factor};
    for (size_t row = 0; row < it->data->row_count; row++) {
        const float *scores = held_out + row * (size_t)it->width;
        if (it->data->folds[row] >= folds || !(it->weights[row] > 0))
            continue;
        for (int i = 0; i < it->width; i++)
            slopes[i] = factor * scores[i];
        float probability = turn_to_slopes(it, row, slopes), slope = 0;
        for (int i = 0; i < it->width; i++)
            slope += slopes[i] * scores[i];
        result.slope += it->weights[row] * slope;
        result.loss += it->weights[row] *
                       (it->classes ? -logf(probability + least_probability) : *slopes * *slopes);
    }
    return result;
}

/* By bisection, since the loss is convex.  The factor is near 0 if the features tell nothing. */
static Rescaling best_factor(const SparseProblem *it, const float *held_out, int folds,
                             float *scratch)
{
    enum { HALVINGS = 8, MOST_FACTOR = 4 };
    float low = 0, high = MOST_FACTOR;
    for (int i = 0; i < HALVINGS; i++) {
        float middle = (low + high) / 2;
        *(try_factor(it, held_out, folds, middle, scratch).slope < 0 ? &low : &high) = middle;
    }
    return try_factor(it, held_out, folds, low, scratch);
}

static void add_weights(const SparseProblem *problem, const SparseLearner *it, SparseFit fit,
                        bool is_first)
{
    for (size_t feature = 0; feature < problem->data->feature_count; feature++) {
        float *sums = fit.weights + feature * fit.stride;
        for (int i = 0; i < problem->width; i++)
            sums[i] = (is_first ? 0 : sums[i]) + it->weights[feature * problem->pitch + i];
    }
}

/* The noisier the target, the lower the best rate.  So the first fold is learnt at ever lower ones,
 * for as long as its loss falls.  Returns the best, whose weights and scores are left in place. */
static double learn_first_fold(Arena *arena, const SparseProblem *problem, SparseLearner *learner,
                               SparseFit fit, float *held_out)
{
    size_t count = problem->data->row_count * (size_t)problem->width;
    float *tried = ARENA_ARRAY(arena, float, count);
    double rate = problem->classes ? FIRST_RATE_FOR_CLASSES : FIRST_RATE_FOR_NUMBER;
    double best_rate = rate, least_loss = INFINITY;
    for (int i = 0; i < MOST_RATES; i++) {
        learn_for_fold(problem, learner, 0, rate, tried);
        double loss = best_factor(problem, tried, 1, learner->scores).loss;
        if (!(loss < least_loss))
            break;
        least_loss = loss;
        best_rate = rate;
        add_weights(problem, learner, fit, true);
        memcpy(held_out, tried, count * sizeof *tried);
        rate /= RATE_STEP;
    }
    return best_rate;
}

static SparseLearner learner_new(Arena *arena, const SparseProblem *problem)
{
    const SparseRows *data = problem->data;
    return (SparseLearner){ARENA_ARRAY(arena, float, data->feature_count * problem->pitch),
                           ARENA_ARRAY(arena, uint32_t, data->row_count),
                           ARENA_ARRAY(arena, uint32_t, data->feature_count),
                           ARENA_ARRAY(arena, float, data->feature_count),
                           .scores = ARENA_ARRAY(arena, float, problem->pitch)};
}

static int epochs_for(size_t row_count)
{
    enum { USUAL_ROWS = 10000, USUAL_EPOCHS = 6, LEAST_EPOCHS = 2, MOST_EPOCHS = 16 };
    double epochs = round(USUAL_EPOCHS * pow((double)row_count / USUAL_ROWS, -0.25));
    return (int)clamp(epochs, LEAST_EPOCHS, MOST_EPOCHS);
}

double sparse_linear_fit(Arena *parent, const SparseRows *data, SparseTarget target, SparseFit fit)
{
    Arena *arena = arena_new(parent);
    size_t width = (size_t)sparse_score_count(target.classes);
    SparseProblem problem = {data,
                             target.classes,
                             (int)width,
                             width == 1 ? 1 : DIVIDE_UP(width, LANES) * LANES,
                             ARENA_ARRAY(arena, float, data->row_count),
                             ARENA_ARRAY(arena, float, data->row_count),
                             fit.bias,
                             epochs_for(data->row_count)};
    double spread = take_target(&problem, target);
    if (target.classes)
        find_bias(arena, &problem);

    int threads = LARGER(1, SMALLER(data->threads, data->fold_count - 1));
    SparseLearner *learners = ARENA_ARRAY(arena, SparseLearner, threads);
    for (int i = 0; i < threads; i++)
        learners[i] = learner_new(arena, &problem);
    float *held_out = ARENA_ARRAY(arena, float, data->row_count *width);
    double rate = learn_first_fold(arena, &problem, learners, fit, held_out);
#pragma omp parallel for ordered schedule(static, 1) num_threads(threads_wake(threads))
    for (int fold = 1; fold < data->fold_count; fold++) {
        SparseLearner learner = learners[omp_get_thread_num()];
        learn_for_fold(&problem, &learner, fold, rate, held_out);
#pragma omp ordered
        add_weights(&problem, &learner, fit, false);
    }

    float factor =
        best_factor(&problem, held_out, data->fold_count, learners->scores).factor / target.unit;
    for (size_t i = 0; i < width; i++)
        fit.bias[i] /= target.unit;
    for (size_t feature = 0; feature < data->feature_count; feature++)
        for (size_t i = 0; i < width; i++)
            fit.weights[feature * fit.stride + i] *= factor / (float)data->fold_count;
    for (size_t row = 0; row < data->row_count; row++)
        for (size_t i = 0; i < width; i++)
            fit.held_out[row * fit.stride + i] = fit.bias[i] + factor * held_out[row * width + i];
    arena_free(arena);
    return spread * target.unit;
}
