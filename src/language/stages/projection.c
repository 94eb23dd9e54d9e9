/* `pca` and `svd`: a line's columns become the few directions along which they vary most. */
#include <math.h>

#include "base/vectors.h"
#include "core/graph/arithmetic.h"
#include "language/stages/covariance.h"
#include "language/stages/eigen.h"
#include "language/stages/stage.h"

/* Time grows with the cube of this. */
enum { MAX_COLUMNS = 4096 };

/* Whitening a component this much weaker than the first would only magnify rounding. */
static const double least_relative_variance = 1e-8;

static void check_width(Fit *fit, const Call *call)
{
    const char *name = call->signature->name;
    int width = fit->input.width;
    int wanted = (int)call_number(call, "n");
    if (wanted > width)
        diag_help(fit_fail(fit, call->span, "`%s` keeps %d components of only %d column%s", name,
                           wanted, width, plural_ending(width)),
                  "keep at most %d, or write `%s(variance = 0.95)`", width, name);
    else if (width > MAX_COLUMNS)
        diag_help(fit_fail(fit, call->span, "`%s` takes at most %d columns, not %d", name,
                           MAX_COLUMNS, width),
                  "share the columns among several lines, each with its own `%s`", name);
}

/* Fills in the shares of the variance that the kept components hold, and counts them. */
static int choose_components(const Call *call, const Spectrum *spectrum, int width, double *shares)
{
    int wanted = (int)call_number(call, "n");
    double enough = call_number(call, "variance");
    bool drops_weak = wanted == 0 || call_number(call, "whiten") != 0;
    int count = 0;
    double held = 0;
    while (count < (wanted ? wanted : width) && (enough == 0 || held < enough)) {
        shares[count] = spectrum_value(spectrum, count);
        if (count > 0 && drops_weak && shares[count] < least_relative_variance * shares[0])
            break;
        held += shares[count++];
    }
    return count;
}

/* The sign that makes a vector's largest entry positive. */
static double conventional_sign(const double *vector, int width)
{
    double largest = 0;
    for (int i = 0; i < width; i++)
        largest = fabs(vector[i]) > fabs(largest) ? vector[i] : largest;
    return copysign(1, largest);
}

static void store_components(Fit *fit, const Call *call, double *matrix, double total)
{
    int width = fit->input.width;
    vector_scale(matrix, 1 / total, (size_t)width * width);
    const Spectrum *spectrum = spectrum_new(fit->arena, matrix, width);
    double *shares = ARENA_ARRAY(fit->arena, double, width);
    int count = choose_components(call, spectrum, width, shares);
    if (count < call_number(call, "n"))
        diag_inform(fit->diags, call->span, "kept %d of these components, as the rest do not vary",
                    count);

    const double *vector = spectrum_vectors(spectrum, shares, count);
    Tensor *components = fit_store(fit, "components", count, width);
    for (int k = 0; k < count; k++, vector += width) {
        double factor = conventional_sign(vector, width);
        if (call_number(call, "whiten") != 0)
            factor /= sqrt(shares[k] * total);
        for (int i = 0; i < width; i++)
            tensor_set(components, k, i, factor * vector[i]);
    }
}

static void fit_projection(Fit *fit, const Call *call)
{
    int width = fit->input.width;
    check_width(fit, call);
    if (fit->failed)
        return;
    double *matrix =
        fit_covariance(fit, call_is(call, "pca") ? fit_store(fit, "mean", width, 1) : NULL);
    double total = 0;
    for (int i = 0; i < width; i++)
        total += matrix[(size_t)i * width + i];
    if (!isfinite(total))
        fit_reject_large(fit, call, "this line");
    else if (isnormal(total) && !fit->failed)
        store_components(fit, call, matrix, total);
    else /* columns that never vary give one input, which is always 0 */
        fit_store(fit, "components", 1, width);
}

static void project(Lowering *lowering, const Call *call, Signal *signal)
{
    Node *x = signal->node;
    if (call_is(call, "pca"))
        x = node_sub(x, fitted(lowering, "mean", signal->width));
    const Tensor *components = fitted_tensor(lowering, "components", ANY_EXTENT, signal->width);
    *signal = signal_of(node_matmul(graph_tensor(lowering->graph, components), x));
}

static const char *projection_objection(const Call *call)
{
    if (call_number(call, "variance") > 1)
        return "`variance` is a share of at most 1, such as 0.95";
    bool both = call_number(call, "n") > 0 && call_number(call, "variance") > 0;
    return both ? "give `n` or `variance`, not both" : NULL;
}

#define PROJECTION(name, doc, tensors)                                                    \
    {                                                                                     \
        {name, doc,                                                                       \
         .params = {{"n", ACCEPTS_COUNT | ACCEPTS_NONE, .fallback = "none"},              \
                    {"variance", ACCEPTS_POSITIVE | ACCEPTS_NONE, .fallback = "none"},    \
                    {"whiten", ACCEPTS_TRUTH, .fallback = "false"}},                      \
         projection_objection},                                                           \
            IN_INPUTS, TRAIT_MIXES, tensors, .takes = KIND_NUMBER, .fit = fit_projection, \
                                             .prepare = project                           \
    }

static const Stage stages[] = {
    PROJECTION(
        "pca",
        "The leading principal components of the line's columns: `n` of them, or "
        "enough to hold a share `variance`, or else all.",
        "`mean` of each column; `components`, a row for each, with any whitening multiplied in"),
    PROJECTION("svd", "Like `pca`, but the columns are not centred first.",
               "`components`, as for `pca`"),
};

const Choices projection_stages = CHOICES(stages);
