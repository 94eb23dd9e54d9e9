#include "pipeline/fit/residuals.h"

#include <float.h>

#include "base/order.h"
#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "data/table/batch.h"
#include "language/stages/interval.h"

struct HeldOutErrors {
    LIST(const Head *) heads;
    size_t *first_of_member;
    Residuals all; /* the units of those heads, one after another */
};

static RowSet distinct_rows(Arena *arena, const RowSet *folds, int count)
{
    RowSet seen = folds[0];
    for (int i = 1; i < count; i++)
        seen = rows_joined(arena, seen, rows_without(arena, folds[i], seen));
    return seen;
}

static bool rows_suffice(Arena *arena, const Model *model, const Head *head, const Dataset *data,
                         RowSet rows, Diagnostics *diags)
{
    Batch batch = batch_of_table(arena, data->table, &model->columns);
    size_t needed = stage_of(head->interval)->held_out_rows(head->interval);
    for (int i = head->first_target; i < head->first_target + head->unit_count; i++) {
        size_t count = count_rows_with_target(&batch, &model->columns, (size_t)i, rows);
        if (count >= needed)
            continue;
        Diag *diag = diag_error(
            diags, head->interval->span,
            "this interval needs at least %zu validation rows, and there are %zu", needed, count);
        if (count < rows.count)
            diag_note(diag, NO_SPAN, "the others lack `%s`", model->targets.items[i].name);
        if (data->least_validation > 0 && splits_in_time(&data->rule))
            diag_help(diag, "the rows are too few to spare more; try `test = 0` in `train`, less "
                            "coverage, or for a forecast a shorter horizon");
        else
            diag_help(diag, "raise `validation` in `train`, or ask for less coverage");
        return false;
    }
    return true;
}

bool residuals_suffice(Arena *arena, const Model *model, const Dataset *data, const RowSet *folds,
                       int count, Diagnostics *diags)
{
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        if (head->interval &&
            !rows_suffice(arena, model, head, data, distinct_rows(arena, folds, count), diags))
            return false;
    return true;
}

HeldOutErrors *residuals_new(Arena *arena, const Model *model, const RowSet *folds)
{
    HeldOutErrors *errors = ARENA_NEW(arena, HeldOutErrors);
    size_t units = 0;
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        if (head->interval) {
            LIST_PUSH(arena, errors->heads, head);
            units += (size_t)head->unit_count;
        }
    }
    if (units == 0)
        return NULL;
    errors->all.distinct_rows = distinct_rows(arena, folds, model->member_count).count;
    errors->first_of_member = ARENA_ARRAY(arena, size_t, model->member_count);
    for (int i = 0; i < model->member_count; i++) {
        errors->first_of_member[i] = errors->all.count;
        errors->all.count += folds[i].count;
    }
    errors->all.values = ARENA_ARRAY(arena, double, units * errors->all.count);
    return errors;
}

typedef struct {
    const HeldOutErrors *errors;
    const Member *member;
    Diagnostics *diags;
} Measurement;

/* An error that overflowed is the largest there is, and that of a missing target is NaN. */
static Node *lower_errors(void *context, Node *examples, Pass pass)
{
    const Measurement *it = context;
    Lowering lowering = {examples->graph, &it->member->model->tensors, it->diags, .pass = pass};
    Node *outputs =
        with_log_widths(&lowering, it->member->model,
                        member_outputs(&lowering, it->member, examples), examples, head_exposure);
    size_t count = it->errors->heads.count;
    Node **parts = ARENA_ARRAY(examples->graph->arena, Node *, count);
    for (size_t i = 0; i < count; i++) {
        const Head *head = it->errors->heads.items[i];
        Node *actual = head_actual(head, examples);
        Node *centre =
            head_centre(&lowering, head, head_units(head, outputs), head_exposure(head, examples));
        Node *error = interval_errors(centre, actual, head_log_widths(head, outputs));
        error = node_select(node_less(error, node_number(error, FLT_MAX)), error,
                            node_number(error, FLT_MAX));
        parts[i] = node_select(node_is_nan(actual), actual, error);
    }
    return node_concat(parts, count);
}

static double record_errors(void *context, const Evidence *evidence)
{
    const Measurement *it = context;
    const Residuals *all = &it->errors->all;
    double *values =
        all->values + it->errors->first_of_member[it->member - it->member->model->members];
    const float *error = evidence->values;
    for (size_t row = 0; row < evidence->row_count; row++)
        for (size_t unit = 0; unit < (size_t)evidence->width; unit++, error++)
            values[unit * all->count + row] = *error;
    return 0;
}

bool residuals_measure(const HeldOutErrors *errors, const Member *member, TrainJob training,
                       Arena *arena, Diagnostics *diags)
{
    Validator recorder = {lower_errors, record_errors, &(Measurement){errors, member, diags}};
    return validate_once(arena, training, recorder, diags);
}

/* A member's own errors, among those of one unit. */
static Residuals errors_of_member(const HeldOutErrors *errors, double *values, int member,
                                  int count)
{
    size_t first = errors->first_of_member[member];
    size_t end = member + 1 < count ? errors->first_of_member[member + 1] : errors->all.count;
    return (Residuals){.values = values + first, .count = end - first};
}

/* The error that a share `coverage` of them stay within, or NaN if there are none. */
static double own_radius(Arena *arena, Residuals errors, double coverage)
{
    double *values = ARENA_COPY(arena, double, errors.values, errors.count);
    size_t count = drop_missing(values, errors.count);
    return count ? select_quantile(values, count, coverage) : NAN;
}

/* A member that fits its training rows closely learns small widths, and so has large errors over
 * them.  The ensemble's width is the geometric mean of its members', and so their errors are
 * brought to the geometric mean of the radii that each would need alone. */
static void level_members(Arena *parent, const HeldOutErrors *errors, double *values, int count,
                          double coverage)
{
    Arena *arena = arena_new(parent);
    double *radii = ARENA_ARRAY(arena, double, count), log_mean = 0;
    for (int i = 0; i < count; i++) {
        radii[i] = own_radius(arena, errors_of_member(errors, values, i, count), coverage);
        log_mean += log(radii[i]) / count;
    }
    for (int i = 0; i < count && isfinite(log_mean); i++) {
        Residuals own = errors_of_member(errors, values, i, count);
        for (size_t k = 0; k < own.count; k++)
            own.values[k] *= exp(log_mean) / radii[i];
    }
    arena_free(arena);
}

void run_after_training(const Model *model, const HeldOutErrors *errors)
{
    Residuals left = errors ? errors->all : (Residuals){0};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        const Call *call = head->interval;
        if (!call)
            continue;
        for (int i = 0;
             errors && head->first_width && model->member_count > 1 && i < head->unit_count; i++)
            level_members(model->arena, errors, left.values + i * left.count, model->member_count,
                          call_number(call, "coverage"));
        stage_of(call)->after_training(call, &model->tensors,
                                       stage_scope(model->arena, head->line, head->transform_count),
                                       left);
        if (errors)
            left.values += head->unit_count * left.count;
    }
}
