#include "pipeline/fit/residuals.h"

#include <float.h>

#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "data/table/batch.h"
#include "language/stages/interval.h"

struct HeldOutErrors {
    LIST(const Head *) heads;
    size_t *first_of_member;
    size_t unit_count; /* of those heads */
    Residuals all;     /* the units, one after another */
    double *levels;    /* by member and unit: the mean logarithm of the widths */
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
    errors->unit_count = units;
    errors->levels = ARENA_ARRAY(arena, double, units *(size_t)model->member_count);
    return errors;
}

typedef struct {
    const HeldOutErrors *errors;
    const Member *member;
    Diagnostics *diags;
} Measurement;

/* Each unit's error, and then the logarithm of its width.  An error that overflowed is the largest
 * there is, and that of a missing target is NaN. */
static Node *lower_errors(void *context, Node *examples, Pass pass)
{
    const Measurement *it = context;
    Lowering lowering = {examples->graph, &it->member->model->tensors, it->diags, .pass = pass};
    Node *outputs =
        with_log_widths(&lowering, it->member->model,
                        member_outputs(&lowering, it->member, examples), examples, head_exposure);
    size_t count = it->errors->heads.count;
    Node **parts = ARENA_ARRAY(examples->graph->arena, Node *, 2 * count);
    for (size_t i = 0; i < count; i++) {
        const Head *head = it->errors->heads.items[i];
        Node *actual = head_actual(head, examples);
        Node *centre =
            head_centre(&lowering, head, head_units(head, outputs), head_exposure(head, examples));
        Node *log_widths = head_log_widths(head, outputs);
        Node *error = interval_errors(centre, actual, log_widths);
        error = node_select(node_less(error, node_number(error, FLT_MAX)), error,
                            node_number(error, FLT_MAX));
        parts[i] = node_select(node_is_nan(actual), actual, error);
        int units = head->unit_count;
        parts[count + i] = log_widths
                               ? node_mul(node_add(node_slice(log_widths, 0, units),
                                                   node_slice(log_widths, units, units)),
                                          node_number(error, 0.5))
                               : node_broadcast(node_number(error, 0), TYPE_F32, units, ROWS);
    }
    return node_concat(parts, 2 * count);
}

static double record_errors(void *context, const Evidence *evidence)
{
    const Measurement *it = context;
    const HeldOutErrors *errors = it->errors;
    size_t member = (size_t)(it->member - it->member->model->members), units = errors->unit_count;
    double *values = errors->all.values + errors->first_of_member[member];
    const float *given = evidence->values;
    for (size_t row = 0; row < evidence->row_count; row++, given += 2 * units) {
        for (size_t unit = 0; unit < units; unit++) {
            values[unit * errors->all.count + row] = given[unit];
            errors->levels[member * units + unit] +=
                given[units + unit] / (double)evidence->row_count;
        }
    }
    return 0;
}

bool residuals_measure(const HeldOutErrors *errors, const Member *member, TrainJob training,
                       Arena *arena, Diagnostics *diags)
{
    Validator recorder = {lower_errors, record_errors, &(Measurement){errors, member, diags}};
    return validate_once(arena, training, recorder, diags);
}

/* A member that fits its training rows closely learns small widths, and so has large errors over
 * them.  The ensemble's width is the geometric mean of its members', so each member's errors are
 * taken as if its widths were at that level. */
static void level_members(const HeldOutErrors *errors, size_t unit, size_t count)
{
    const double *levels = errors->levels + unit;
    double *values = errors->all.values + unit * errors->all.count, mean = 0;
    for (size_t i = 0; i < count; i++)
        mean += levels[i * errors->unit_count] / (double)count;
    for (size_t i = 0; i < count && isfinite(mean); i++) {
        double factor = exp(levels[i * errors->unit_count] - mean);
        size_t end = i + 1 < count ? errors->first_of_member[i + 1] : errors->all.count;
        for (size_t row = errors->first_of_member[i]; row < end; row++)
            values[row] *= factor;
    }
}

void run_after_training(const Model *model, const HeldOutErrors *errors)
{
    for (size_t unit = 0; errors && unit < errors->unit_count; unit++)
        level_members(errors, unit, (size_t)model->member_count);
    Residuals left = errors ? errors->all : (Residuals){0};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        const Call *call = head->interval;
        if (!call)
            continue;
        stage_of(call)->after_training(call, &model->tensors,
                                       stage_scope(model->arena, head->line, head->transform_count),
                                       left);
        if (errors)
            left.values += head->unit_count * left.count;
    }
}
