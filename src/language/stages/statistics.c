#include "language/stages/statistics.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "base/sort.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

/* Values this close, relative to their size, differ by rounding alone. */
#define ROUNDING_NOISE (4 * DBL_EPSILON)

FOR_EACH_PROCESSOR static size_t count_missing(const double *values, size_t count)
{
    size_t missing = 0;
#pragma omp simd reduction(+ : missing)
    for (size_t i = 0; i < count; i++)
        missing += isnan(values[i]) != 0;
    return missing;
}

size_t drop_missing(double *values, size_t count)
{
    if (count_missing(values, count) == 0)
        return count;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[kept] = value;
        kept += !isnan(value);
    }
    return kept;
}

/* Needs: at least one value.  `sd` gets the sum of squared deviations.  Each figure is kept in
 * several lanes, since every step would otherwise wait for the one before. */
FOR_EACH_PROCESSOR static Moments block_moments(const double *values, size_t count)
{
    enum { LANES = 8 };
    double origin = values[0];
    double sums[LANES] = {0}, squares[LANES] = {0}, least[LANES], most[LANES];
    for (size_t k = 0; k < LANES; k++)
        least[k] = most[k] = origin;
    size_t whole = count / LANES * LANES;
    for (size_t i = 0; i < whole; i += LANES) {
#pragma omp simd
        for (size_t k = 0; k < LANES; k++) {
            sums[k] += values[i + k] - origin;
            least[k] = SMALLER(values[i + k], least[k]);
            most[k] = LARGER(values[i + k], most[k]);
        }
    }
    Moments it = {count, .minimum = origin, .maximum = origin};
    for (size_t k = 0; k < LANES; k++) {
        double last = whole + k < count ? values[whole + k] : origin;
        it.mean += sums[k] + (last - origin);
        it.minimum = fmin(it.minimum, fmin(least[k], last));
        it.maximum = fmax(it.maximum, fmax(most[k], last));
    }
    it.mean = origin + it.mean / (double)count;

    for (size_t i = 0; i < whole; i += LANES) {
#pragma omp simd
        for (size_t k = 0; k < LANES; k++)
            squares[k] += (values[i + k] - it.mean) * (values[i + k] - it.mean);
    }
    for (size_t k = 0; k < LANES; k++) {
        double last = whole + k < count ? values[whole + k] - it.mean : 0;
        it.sd += squares[k] + last * last;
    }
    return it;
}

/* Merge a block into running moments (Chan, Golub and LeVeque). */
static void add_block(Moments *moments, const double *values, size_t count)
{
    if (count == 0)
        return;
    Moments block = block_moments(values, count);
    if (moments->count == 0) {
        *moments = block;
        return;
    }
    double share = (double)count / (double)(moments->count + count);
    double shift = block.mean - moments->mean;
    moments->sd += block.sd + (double)moments->count * share * shift * shift;
    moments->mean += shift * share;
    moments->count += count;
    moments->minimum = fmin(moments->minimum, block.minimum);
    moments->maximum = fmax(moments->maximum, block.maximum);
}

const Moments *fit_moments(Fit *fit)
{
    Moments *moments = ARENA_ARRAY(fit->arena, Moments, fit->input.width);
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
#pragma omp parallel for num_threads(fit_threads(fit, &block))
        for (int unit = 0; unit < block.unit_count; unit++) {
            double *values = block_unit(&block, unit);
            add_block(&moments[unit], values, drop_missing(values, block.row_count));
        }
    }
    for (int unit = 0; unit < fit->input.width; unit++) {
        Moments *it = &moments[unit];
        bool constant = it->maximum - it->minimum <= ROUNDING_NOISE * fabs(it->maximum);
        double sd = sqrt(it->sd / (double)it->count);
        it->sd = constant ? 0 : sd == 0 ? DBL_MIN : sd; /* squares can underflow */
    }
    return moments;
}

const Moments *fit_store_moments(Fit *fit)
{
    const Moments *moments = fit_moments(fit);
    Tensor *means = fit_store(fit, "mean", fit->input.width, 1);
    Tensor *sds = fit_store(fit, "sd", fit->input.width, 1);
    for (int unit = 0; unit < fit->input.width; unit++) {
        tensor_set(means, unit, 0, moments[unit].mean);
        tensor_set(sds, unit, 0, moments[unit].sd);
    }
    return moments;
}

/* Move the values below `limit`, and perhaps those that equal it, to the front, with no branch to
 * mispredict, and count them. */
static inline size_t partition(double *values, size_t count, double limit, bool or_equal)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += or_equal ? value <= limit : value < limit;
    }
    return below;
}

static double pick_value(const double *values, size_t count, Random *random)
{
    return values[random_below(random, (uint32_t)count)];
}

/* The median of three. */
static double pick_pivot(const double *values, size_t count, Random *random)
{
    double a = pick_value(values, count, random), b = pick_value(values, count, random);
    double c = pick_value(values, count, random), low = SMALLER(a, b), high = LARGER(a, b);
    return c < low ? low : SMALLER(c, high);
}

/* Split the values about a pivot.  Those from `*below` up to the result are in their places.  Equal
 * values cost a second pass, but only if few are below them, as at last happens to a common one. */
static size_t split_values(double *values, size_t count, Random *random, size_t *below)
{
    double pivot = pick_pivot(values, count, random);
    size_t less = *below = partition(values, count, pivot, false);
    return less > count / 8 ? less : less + partition(values + less, count - less, pivot, true);
}

/* Put the value of that rank in its place, with none greater before it and none less after. */
static void select_rank(double *values, size_t count, size_t rank)
{
    for (Random random = {0};;) {
        size_t below;
        size_t settled = split_values(values, count, &random, &below);
        if (rank < below) {
            count = below;
            continue;
        }
        if (rank < settled)
            return;
        values += settled;
        count -= settled;
        rank -= settled;
    }
}

double select_quantile(double *values, size_t count, double share)
{
    double position = share * (double)(count - 1);
    size_t rank = (size_t)position;
    select_rank(values, count, rank);
    double fraction = position - (double)rank;
    if (fraction == 0)
        return values[rank];
    double next = values[rank + 1];
    for (size_t i = rank + 2; i < count; i++)
        next = values[i] < next ? values[i] : next;
    return next == values[rank] ? next : (1 - fraction) * values[rank] + fraction * next;
}

/* Insertion with no branches: the greater of each pair is carried on. */
static void sort_few(double *values, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        double rising = values[i];
        for (size_t k = 0; k < i; k++) {
            double other = values[k];
            values[k] = rising < other ? rising : other;
            rising = other > rising ? other : rising;
        }
        values[i] = rising;
    }
}

/* Quicksort that sets equal values aside, so that a few distinct ones take a few passes. */
static void sort_with(double *values, size_t count, Random *random)
{
    enum { FEW = 16 };
    while (count > FEW) {
        size_t below;
        size_t settled = split_values(values, count, random, &below);
        sort_with(values, below, random);
        values += settled;
        count -= settled;
    }
    sort_few(values, count);
}

void sort_values(double *values, size_t count)
{
    sort_with(values, count, &(Random){0});
}

/* Drop most of the repeats, by remembering the last value to have each of a few hashes. */
static size_t drop_repeats(double *values, size_t count)
{
    enum { HASH_BITS = 12, PLACES = 1 << HASH_BITS };
    if (count < PLACES / 8)
        return count;
    uint64_t recent[PLACES];
    memset(recent, UINT8_MAX, sizeof recent); /* a NaN */
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        size_t place = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15U >> (64 - HASH_BITS);
        values[kept] = values[i];
        kept += recent[place] != bits;
        recent[place] = bits;
    }
    return kept;
}

size_t sort_distinct(double *values, size_t count)
{
    count = drop_repeats(values, count);
    sort_values(values, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (kept == 0 || values[i] != values[kept - 1])
            values[kept++] = values[i];
    return kept;
}

static void tally_sorted(Arena *arena, Tally *tally, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tally->count += i == 0 || values[i] != values[i - 1];
    tally->values = ARENA_ARRAY(arena, double, tally->count);
    tally->rows = ARENA_ARRAY(arena, size_t, tally->count);
    for (size_t i = 0, at = 0; i < count; i++) {
        at += i > 0 && values[i] != values[i - 1];
        tally->values[at] = values[i] + 0.0; /* -0 is 0 */
        tally->rows[at]++;
    }
}

static void tally_numbers(Fit *fit, Tally *tallies)
{
    for (FitBlock group = {0}; fit_next_units(fit, &group);) {
        int end = group.first_unit + group.unit_count;
#pragma omp parallel for schedule(dynamic) num_threads(fit_threads(fit, &group))
        for (int unit = group.first_unit; unit < end; unit++) {
            size_t count = drop_missing(block_unit(&group, unit), group.row_count);
            sort_values(block_unit(&group, unit), count);
            tallies[unit].missing_rows = group.row_count - count;
        }
        for (int unit = group.first_unit; unit < end; unit++)
            tally_sorted(fit->arena, &tallies[unit], block_unit(&group, unit),
                         group.row_count - tallies[unit].missing_rows);
    }
}

static void tally_codes(Fit *fit, Tally *tallies)
{
    for (int unit = 0; unit < fit->input.width; unit++) {
        Tally *tally = &tallies[unit];
        tally->count = fit->input.levels[unit].count;
        tally->values = ARENA_ARRAY(fit->arena, double, tally->count);
        tally->rows = ARENA_ARRAY(fit->arena, size_t, tally->count);
        for (int code = 0; code < tally->count; code++)
            tally->values[code] = code;
    }
    for (FitBlock block = {0}; fit_next_rows(fit, &block);) {
        for (int unit = 0; unit < block.unit_count; unit++) {
            const double *codes = block_unit(&block, unit);
            for (size_t row = 0; row < block.row_count; row++) {
                if (codes[row] >= 0)
                    tallies[unit].rows[(int)codes[row]]++;
                else
                    tallies[unit].missing_rows++;
            }
        }
    }
}

const Tally *fit_tallies(Fit *fit)
{
    Tally *tallies = ARENA_ARRAY(fit->arena, Tally, fit->input.width);
    if (fit->input.kind == KIND_CATEGORY)
        tally_codes(fit, tallies);
    else
        tally_numbers(fit, tallies);
    return tallies;
}

typedef struct {
    Summarize *summarize;
    const Tensor **tensors;
    const FitBlock *group;
    int unit;
} UnitSummary;

static void summarize_unit(void *context)
{
    const UnitSummary *it = context;
    double *values = block_unit(it->group, it->unit);
    size_t count = drop_missing(values, it->group->row_count);
    if (count > 0)
        it->summarize(values, count, it->tensors, it->unit);
}

void fit_summaries(Fit *fit, Summarize *summarize, const Tensor *tensors[])
{
    for (FitBlock group = {0}; fit_next_units(fit, &group);) {
        int end = group.first_unit + group.unit_count, failures = 0;
#pragma omp parallel for schedule(dynamic) num_threads(fit_threads(fit, &group)) reduction(+ : failures)
        for (int unit = group.first_unit; unit < end; unit++)
            failures +=
                !arena_try(summarize_unit, &(UnitSummary){summarize, tensors, &group, unit});
        if (failures > 0)
            arena_out_of_memory();
    }
}

static int by_weighted_value(const void *left, const void *right)
{
    double a = ((const WeightedValue *)left)->value, b = ((const WeightedValue *)right)->value;
    return (a > b) - (a < b);
}

size_t sort_weighted(WeightedValue *items, size_t count)
{
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(items[i].value))
            items[kept++] = items[i];
    if (kept > 1)
        sort_items(items, kept, sizeof *items, by_weighted_value);
    for (size_t i = 1; i < kept; i++)
        items[i].weight += items[i - 1].weight;
    return kept;
}

double weighted_quantile(const WeightedValue *sorted, size_t count, double share)
{
    size_t at = 0;
    while (at + 1 < count && sorted[at].weight < share * sorted[count - 1].weight)
        at++;
    return count > 0 ? sorted[at].value : 0;
}
