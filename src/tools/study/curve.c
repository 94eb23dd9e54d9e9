#include "tools/study/curve.h"

#include <math.h>

#include "base/order.h"
#include "core/train/jobs.h"
#include "pipeline/score/score.h"
#include "pipeline/split/split.h"
#include "tools/study/holdout.h"

enum { USUAL_SIZE_COUNT = 7, LEAST_USUAL_SIZE = 20 };
static const double largest_usual_share = 0.8;

/* A size that leaves under a tenth of the rows to test is too noisy to judge by. */
static const double largest_judged_share = 0.9;
static const double least_gain_worth_having = 0.05;

enum { SIDE_TRAIN, SIDE_TEST, SIDE_COUNT };

typedef struct {
    const CurveRequest *request;
    Sizes sizes;
    Curve *curves;
    size_t target_count;
    double *errors;     /* by target, side, size and repeat */
    double *rows_given; /* by size and repeat */
} CurveStudy;

/* Halvings of the largest, or finer steps where those would soon leave too few rows. */
static Sizes usual_sizes(Arena *arena, size_t rows)
{
    double largest = fmax(1, floor(largest_usual_share * (double)rows));
    double smallest =
        fmax(ldexp(largest, 1 - USUAL_SIZE_COUNT), fmin(LEAST_USUAL_SIZE, largest / 4));
    Sizes sizes = {0};
    for (int i = 0; i < USUAL_SIZE_COUNT; i++) {
        size_t size = (size_t)fmax(
            1, round(smallest * pow(largest / smallest, (double)i / (USUAL_SIZE_COUNT - 1))));
        if (sizes.count == 0 || size > sizes.items[sizes.count - 1])
            LIST_PUSH(arena, sizes, size);
    }
    return sizes;
}

static double *errors_at(const CurveStudy *study, size_t target, int side, size_t point)
{
    size_t series = target * SIDE_COUNT + (size_t)side;
    return study->errors + (series * study->sizes.count + point) * (size_t)study->request->repeats;
}

/* The rows to split for one size, and their shares.  In time, every size is tested on the same
 * rows, and learns from those just before them. */
static RowSet rows_for_size(const Experiment *it, Sizes sizes, size_t point, SplitShares *shares)
{
    const Settings *settings = &it->bound->program.settings;
    size_t size = sizes.items[point];
    size_t skipped = splits_in_time(&it->data->rule) ? sizes.items[sizes.count - 1] - size : 0;
    RowSet rows = rows_part(it->data->rows, skipped, SIZE_MAX);
    double share = (double)size / (double)rows.count;
    *shares = (SplitShares){settings->validation * share, 1 - share, settings->train.seed};
    return rows;
}

static bool has_one_class(const Dataset *data, RowSet rows)
{
    for (size_t i = 1; i < rows.count; i++)
        if (stratum_of(data, rows.items[i]) != stratum_of(data, *rows.items))
            return false;
    return data->strata;
}

/* A short stretch of time may hold only the common class, from which nothing can be learnt.  One of
 * series may be used up by the gaps between its parts. */
static Sizes without_futile_sizes(Arena *arena, const Experiment *it, Sizes sizes)
{
    Sizes kept = {0};
    for (size_t i = 0; i + 1 < sizes.count; i++) {
        SplitShares shares;
        RowSet rows = rows_for_size(it, sizes, i, &shares);
        Split split;
        bool is_futile =
            splits_in_time(&it->data->rule) &&
            (!split_rows(arena, it->data, rows, shares, &split, diagnostics_new(arena)) ||
             has_one_class(it->data, split.train) ||
             (it->data->reach > 0 && shares.validation > 0 &&
              split.validation.count < LEAST_USUAL_SIZE));
        if (!is_futile)
            LIST_PUSH(arena, kept, sizes.items[i]);
    }
    LIST_PUSH(arena, kept, sizes.items[sizes.count - 1]);
    return kept;
}

static bool measure(const CurveStudy *study, size_t point, int repeat, const Job *job)
{
    const Experiment *it = study->request->experiment;
    SplitShares shares;
    RowSet rows = rows_for_size(it, study->sizes, point, &shares);
    shares.seed += (uint64_t)repeat;
    Holdout fit = {.is_trial = true};
    RowSet sides[SIDE_COUNT];
    if (!holdout_fit(it->bound, it->data, rows, shares, job, &fit, &sides[SIDE_TEST]))
        return false;
    Model model = *fit.model;
    model.learnt_table = NULL; /* so that a training row's text is not given its held-out scores */
    sides[SIDE_TRAIN] = fit.job.train;
    study->rows_given[point * study->request->repeats + repeat] =
        (double)(fit.job.train.count + fit.job.validation.count);

    for (int side = 0; side < SIDE_COUNT; side++) {
        Scores scores[KEY_KINDS];
        if (!score_held_out(job->arena, &model, &fit.job, sides[side],
                            (ScoreOptions){.engine = job->engine}, scores, job->diags))
            return false;
        const Scores *worse = &scores[worse_kind(fit.model, scores)];
        if (side == SIDE_TEST && point + 1 == study->sizes.count)
            holdout_advise(&fit, worse, job);
        for (size_t i = 0; i < study->target_count; i++)
            errors_at(study, i, side, point)[repeat] =
                headline_error(&fit.model->targets.items[i], &worse->model[i]);
    }
    return true;
}

/* The largest fits come first, so that the cores finish together. */
static size_t point_of_job(const CurveStudy *study, size_t index)
{
    return study->sizes.count - 1 - index / (size_t)study->request->repeats;
}

static bool run_repeat(void *context, const Job *job)
{
    const CurveStudy *study = context;
    size_t repeats = (size_t)study->request->repeats;
    size_t point = point_of_job(study, job->index);
    if (measure(study, point, (int)(job->index % repeats), job))
        return true;
    if (point + 1 < study->sizes.count && job->diags->error_count > 0)
        diag_note(job->diags->list.items[job->diags->list.count - 1], NO_SPAN,
                  "this is at the size %zu%s", study->sizes.items[point],
                  option_advice(job->diags, "; `{sizes}` can start higher"));
    return false;
}

static void transfer_repeat(void *context, size_t index, Wire *wire)
{
    const CurveStudy *study = context;
    size_t repeats = (size_t)study->request->repeats;
    size_t point = point_of_job(study, index), repeat = index % repeats;
    WIRE_VALUE(wire, study->rows_given[point * repeats + repeat]);
    for (size_t i = 0; i < study->target_count; i++)
        for (int side = 0; side < SIDE_COUNT; side++)
            WIRE_VALUE(wire, errors_at(study, i, side, point)[repeat]);
}

static Quartiles quartiles_of(double *values, size_t count)
{
    Quartiles quartiles;
    count = drop_missing(values, count); /* of the fits whose rows all lacked the target */
    double *places[] = {&quartiles.least, &quartiles.low, &quartiles.median, &quartiles.high,
                        &quartiles.most};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        *places[i] = count ? select_quantile(values, count, (double)i / 4) : NAN;
    return quartiles;
}

/* Compares the largest size that can be judged with the next that is at least a third smaller. */
static void judge(const CurveStudy *study, Curve *curve, size_t point_count)
{
    const CurvePoint *to = &curve->points[point_count - 1];
    while (to > curve->points + 1 &&
           (double)to->size >
               largest_judged_share * (double)study->request->experiment->data->rows.count)
        to--;
    const CurvePoint *from = to;
    while (from > curve->points && 3 * from->size > 2 * to->size)
        from--;
    curve->from = from->size;
    curve->to = to->size;
    if (from->size >= to->size)
        return;

    double doublings = log2((double)to->size / (double)from->size);
    if (from->test.median > 0)
        curve->gain = 1 - pow(to->test.median / from->test.median, 1 / doublings);
    /* A median's standard error is about the distance between the quartiles over this root. */
    double noise = hypot(from->test.high - from->test.low, to->test.high - to->test.low) /
                   sqrt(study->request->repeats);
    if (curve->gain < least_gain_worth_having)
        curve->outlook = OUTLOOK_LEVEL;
    else if (from->test.median - to->test.median > noise)
        curve->outlook = OUTLOOK_MORE_HELPS;
}

/* Returns the number of points.  Whole classes and groups can give several sizes the same rows, and
 * then only the first is shown. */
static size_t summarize(Arena *arena, const CurveStudy *study, size_t target)
{
    size_t repeats = (size_t)study->request->repeats;
    Curve *curve = &study->curves[target];
    curve->points = ARENA_ARRAY(arena, CurvePoint, study->sizes.count);
    size_t count = 0;
    for (size_t i = 0; i < study->sizes.count; i++) {
        size_t size = (size_t)select_quantile(study->rows_given + i * repeats, repeats, 0.5);
        if (count == 0 || size > curve->points[count - 1].size)
            curve->points[count++] =
                (CurvePoint){size, quartiles_of(errors_at(study, target, SIDE_TRAIN, i), repeats),
                             quartiles_of(errors_at(study, target, SIDE_TEST, i), repeats)};
    }
    judge(study, curve, count);
    return count;
}

static void name_curves(Arena *arena, const BoundProgram *bound, CurveResult *result)
{
    for (size_t i = 0; i < bound->program.outputs.count; i++) {
        const Line *line = &bound->program.outputs.items[i];
        Signal shape = line_shape(arena, line, bound->columns.fields);
        for (int unit = 0; unit < shape.width; unit++)
            LIST_PUSH(arena, result->curves,
                      (Curve){shape.names[unit], bound->heads[i].type->has_labels,
                              .metric = head_error(&bound->heads[i])});
    }
}

static bool is_possible(const CurveRequest *request, Sizes sizes, Diagnostics *diags)
{
    size_t largest = sizes.items[sizes.count - 1];
    if (largest >= request->experiment->data->rows.count) {
        diag_help(diag_error(diags, NO_SPAN,
                             "a size of %zu leaves none of the %zu rows of %s to test", largest,
                             request->experiment->data->rows.count,
                             request->experiment->table->name),
                  "%s", option_advice(diags, "keep `{sizes}` below the number of rows"));
        return false;
    }
    if (sizes.count * (size_t)request->repeats <= MAX_CURVE_FITS)
        return true;
    diag_help(diag_error(diags, NO_SPAN, "a curve has at most %d fits", MAX_CURVE_FITS), "%s",
              option_advice(diags, "ask for fewer `{sizes}` or `{repeats}`"));
    return false;
}

bool learning_curves(Arena *arena, const CurveRequest *request, CurveResult *result,
                     Diagnostics *diags)
{
    const Experiment *it = request->experiment;
    Sizes sizes = request->sizes.count
                      ? request->sizes
                      : without_futile_sizes(arena, it, usual_sizes(arena, it->data->rows.count));
    if (!is_possible(request, sizes, diags))
        return false;
    *result = (CurveResult){request->experiment->data, .repeats = request->repeats};
    name_curves(arena, request->experiment->bound, result);

    size_t fits = sizes.count * (size_t)request->repeats;
    CurveStudy study = {request,
                        sizes,
                        result->curves.items,
                        result->curves.count,
                        ARENA_ARRAY(arena, double, SIDE_COUNT *fits * result->curves.count),
                        ARENA_ARRAY(arena, double, fits)};
    JobList list = {fits,
                    run_repeat,
                    &study,
                    .engine = request->engine,
                    .monitor = request->monitor,
                    .quorum = (size_t)request->repeats / 2 + 1,
                    .transfer = transfer_repeat};
    if (jobs_run(arena, &list, diags) != JOBS_DONE)
        return false;
    for (size_t i = 0; i < study.target_count; i++)
        result->point_count = summarize(arena, &study, i);
    return true;
}
