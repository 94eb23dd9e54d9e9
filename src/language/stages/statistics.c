#include "language/stages/statistics.h"

#include <float.h>
#include <math.h>

#include "base/order.h"
#include "runtime/clones.h"
#include "runtime/counts.h"

/* Values this close, relative to their size, differ by rounding alone. */
#define ROUNDING_NOISE (4 * DBL_EPSILON)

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
