#include "pipeline/fit/intervals.h"

#include <float.h>
#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "language/stages/statistics.h"
#include "pipeline/model/frame.h"
#include "pipeline/model/network.h"
#include "pipeline/model/row_graph.h"

/* Products such as 10 * 0.9 should count as whole. */
#define ROUNDING 1e-9

struct Errors {
    Arena *arena;
    const Model *model;
    Diagnostics *diags;
    LIST(const OutputHead *) heads;
    size_t *first_of_member;
    size_t count, distinct_rows; /* members may share rows */
    double *values;              /* `count` for each unit of those heads */
};

static size_t count_distinct(Arena *parent, const RowSet *folds, int count)
{
    Arena *arena = arena_new(parent);
    RowSet seen = folds[0];
    for (int i = 1; i < count; i++)
        seen = rows_joined(arena, seen, rows_without(arena, folds[i], seen));
    arena_free(arena);
    return seen.count;
}

Errors *errors_new(Arena *arena, const Model *model, const RowSet *folds, Diagnostics *diags)
{
    int members = model->design->settings.ensemble;
    Errors *errors = ARENA_NEW(arena, Errors);
    *errors = (Errors){arena, model, diags, .first_of_member = ARENA_ARRAY(arena, size_t, members)};
    size_t units = 0;
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        if (!line_interval(model->heads[i].line))
            continue;
        LIST_PUSH(arena, errors->heads, &model->heads[i]);
        units += (size_t)model->heads[i].unit_count;
    }
    if (units == 0)
        return NULL;
    for (int member = 0; member < members; member++) {
        errors->first_of_member[member] = errors->count;
        errors->count += folds[member].count;
    }
    errors->distinct_rows = count_distinct(arena, folds, members);
    errors->values = ARENA_ARRAY(arena, double, units * errors->count);
    return errors;
}

/* A new row's error is at most the kth least of n others with a chance of k / (n + 1). */
static double covering_share(const Errors *errors, const OutputHead *head)
{
    double rows = (double)errors->distinct_rows;
    return ceil((rows + 1) * call_number(line_interval(head->line), "coverage") - ROUNDING) / rows;
}

bool errors_suffice(const Errors *errors)
{
    for (size_t i = 0; i < errors->heads.count; i++) {
        if (covering_share(errors, errors->heads.items[i]) <= 1)
            continue;
        const Call *call = line_interval(errors->heads.items[i]->line);
        double coverage = call_number(call, "coverage");
        diag_help(diag_error(errors->diags, call->span,
                             "this interval needs at least %.0f validation rows, and there are %zu",
                             ceil(coverage / (1 - coverage) - ROUNDING), errors->distinct_rows),
                  "raise `validation` in `train`, or ask for less coverage");
        return false;
    }
    return true;
}

typedef struct {
    const Errors *errors;
    int member;
    Diagnostics *diags;
} Measurement;

static Node *lower_errors(void *context, Node *examples, Pass pass)
{
    const Measurement *it = context;
    const Errors *errors = it->errors;
    Lowering lowering = {examples->graph, &errors->model->tensors, it->diags, .pass = pass};
    Node *outputs = member_outputs(&lowering, errors->model, it->member, examples);
    Node **parts = ARENA_ARRAY(examples->graph->arena, Node *, errors->heads.count);
    for (size_t i = 0; i < errors->heads.count; i++) {
        const OutputHead *head = errors->heads.items[i];
        Node *units = node_slice(outputs, head->first_unit, head->unit_count);
        parts[i] = node_unary(OP_ABS, node_sub(units, head_actual(head, examples)));
    }
    return node_concat(parts, errors->heads.count);
}

static double record_errors(void *context, const Evidence *evidence)
{
    const Measurement *it = context;
    double *values = it->errors->values + it->errors->first_of_member[it->member];
    const float *error = evidence->values;
    for (size_t row = 0; row < evidence->row_count; row++)
        for (size_t unit = 0; unit < (size_t)evidence->width; unit++, error++)
            values[unit * it->errors->count + row] = isfinite(*error) ? *error : FLT_MAX;
    return 0;
}

bool errors_measure(const Errors *errors, int member, TrainJob training, Arena *arena,
                    Diagnostics *diags)
{
    Measurement measurement = {errors, member, diags};
    training.validator = (Validator){lower_errors, record_errors, &measurement};
    training.settings.epochs = 1;
    Validation *validation = validation_new(arena, &training, diags);
    if (validation)
        validation_loss(validation, 0);
    return validation != NULL;
}

static const Tensor *interval_tensor(Arena *arena, const Model *model, const OutputHead *head,
                                     const char *name)
{
    const char *scope = stage_scope(arena, head->line, head->line->stages.count - 2);
    return store_find(&model->tensors, string_format(arena, "%s.%s", scope, name));
}

void intervals_widen(const Model *model)
{
    for (size_t i = 0; i < model->design->program.outputs.count; i++) {
        const OutputHead *head = &model->heads[i];
        if (!line_interval(head->line))
            continue;
        const Tensor *radii = interval_tensor(model->arena, model, head, "radius");
        const Tensor *least = interval_tensor(model->arena, model, head, "minimum");
        const Tensor *most = interval_tensor(model->arena, model, head, "maximum");
        for (int unit = 0; unit < head->unit_count; unit++)
            tensor_set(radii, unit, 0, tensor_get(most, unit, 0) - tensor_get(least, unit, 0));
    }
}

void errors_set_radii(const Errors *errors)
{
    double *values = errors->values;
    for (size_t i = 0; i < errors->heads.count; i++) {
        const OutputHead *head = errors->heads.items[i];
        const Tensor *radii = interval_tensor(errors->arena, errors->model, head, "radius");
        double rank = ceil(covering_share(errors, head) * (double)errors->count - ROUNDING);
        for (int unit = 0; unit < head->unit_count; unit++, values += errors->count) {
            sort_values(values, errors->count);
            tensor_set(radii, unit, 0,
                       values[(size_t)fmin(fmax(rank, 1), (double)errors->count) - 1]);
        }
    }
}
