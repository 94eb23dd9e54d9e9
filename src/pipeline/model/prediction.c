#include "pipeline/model/prediction.h"

#include <assert.h>

#include "core/graph/arithmetic.h"
#include "core/graph/specialize.h"
#include "language/stages/interval.h"
#include "language/stages/series.h"
#include "pipeline/model/integer_rows.h"
#include "pipeline/model/member.h"

/* The columns as the input lines screen them: a slice for each run that is screened alike. */
static Node *screened_columns(const RowGraph *rows)
{
    const Field *fields = rows->model->columns.fields;
    int count = rows->columns->extent[0];
    LIST(Node *) runs = {0};
    for (int start = 0, end; start < count; start = end) {
        const Screen *screen = fields[start].screen;
        end = start + 1;
        while (end < count && fields[end].screen == screen)
            end++;
        Node *run = node_slice(rows->columns, start, end - start);
        LIST_PUSH(run->graph->arena, runs, screen ? screen_lower(screen, run) : run);
    }
    return node_concat(runs.items, runs.count);
}

/* In widths of the training range.  The dates of a series move on by nature, and a forecast that
 * follows its series' level is led astray only by a wild value, unless integers saturate first. */
static double range_margin(const Model *model, int field)
{
    const double any_date = 1e12, any_level = 10;
    const Series *series = model->bound->series;
    if (series && field == series->time && model->columns.fields[field].kind == KIND_DATE)
        return any_date;
    bool saturates = model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER;
    return series && !saturates && bound_follows_level(model->bound, field) ? any_level : 1;
}

static Node *margins_of(const RowGraph *rows, Node *ranges)
{
    Tensor *margins =
        tensor_named(ranges->graph->arena, "columns.margin", TYPE_F64, ranges->extent[0]);
    bool are_plain = true;
    for (int i = 0; i < ranges->extent[0]; i++) {
        tensor_set(margins, i, 0, range_margin(rows->model, i));
        are_plain &= range_margin(rows->model, i) == 1;
    }
    return are_plain ? ranges : node_mul(ranges, graph_tensor(ranges->graph, margins));
}

/* A value is far out if it misses the training range by more than that range's width.  So is a 0
 * in a column that kept well clear of it, since that is what an unset field or a dead sensor gives.
 */
static void note_column_cautions(RowGraph *rows)
{
    Lowering *lowering = &rows->lowering;
    Signal columns = signal_of(rows->columns);
    const char **names = ARENA_ARRAY(lowering->graph->arena, const char *, columns.width);
    Tensor *categories =
        tensor_named(lowering->graph->arena, "columns.category", TYPE_F64, columns.width);
    for (int i = 0; i < columns.width; i++) {
        names[i] = rows->model->columns.fields[i].name;
        tensor_set(categories, i, 0,
                   rows->model->columns.fields[i].kind & (KIND_CATEGORY | KIND_PROSE) ? 1 : 0);
    }
    columns.names = names;

    lowering_enter(lowering, "columns");
    Node *x = screened_columns(rows);
    Node *zero = node_number(x, 0);
    Node *is_category = graph_tensor(lowering->graph, categories);
    Node *least = fitted(lowering, "minimum", columns.width);
    Node *most = fitted(lowering, "maximum", columns.width);
    Node *range = margins_of(rows, node_sub(most, least));
    Node *far =
        node_either(node_less(x, node_sub(least, range)), node_less(node_add(most, range), x));
    if (store_find(lowering->tensors, "columns.nonzero"))
        far = node_either(far, node_select(fitted(lowering, "nonzero", columns.width),
                                           node_equal(x, zero), zero));
    Node *had_gaps = fitted(lowering, "missing", columns.width);
    caution_if(lowering, node_is_nan(x), &columns, CAUTION_IMPUTED);
    caution_if(lowering, node_select(had_gaps, zero, node_is_nan(columns.node)), &columns,
               CAUTION_NEWLY_MISSING);
    caution_if(lowering, node_select(is_category, zero, far), &columns, CAUTION_OUT_OF_RANGE);
    caution_if(lowering, node_select(is_category, node_less(x, zero), zero), &columns,
               CAUTION_UNSEEN_LEVEL);
}

Node *prediction_inputs(RowGraph *rows)
{
    if (rows->model->integer) /* a row is judged as the device would get it */
        row_graph_use_integers(rows);
    note_column_cautions(rows);
    return row_graph_pack(rows, &rows->model->bound->program.inputs);
}

static void require_finite(Lowering *lowering, const Head *head, Node *x)
{
    Signal signal = signal_of(x);
    fault_if(lowering, node_not(node_is_finite(x)), &signal,
             (FaultSite){head->line->span, "the prediction is not a finite number",
                         .help = "look for an extreme input there, or for an output stage that "
                                 "cannot be undone at the network's value"});
}

/* What the members say of one head together. */
typedef struct {
    Node *centre;
    Node *log_widths; /* in float64; NULL unless its interval adapts, and training has set them */
} Pooled;

static Pooled pooled(RowGraph *rows, const Head *head, Node *const *outputs)
{
    const Model *model = rows->model;
    int count = 0;
    Node *sum = NULL, *widths = NULL;
    for (int i = 0; i < model->member_count; i++) {
        Node *units = member_calibrated(&rows->lowering, &model->members[i], head, outputs[i]);
        if (member_predicts(&model->members[i]))
            sum = count++ ? node_add(sum, units) : units;
        if (!model->is_unfinished)
            widths = node_accumulate(widths, head_log_widths(head, outputs[i]));
    }
    assert(sum);
    Node *mean = node_times(sum, 1.0 / count);
    if (head->type->link || widths)
        mean = node_cast(mean, TYPE_F64);
    return (Pooled){head_centre(&rows->lowering, head, mean, row_graph_exposure(rows, head, false)),
                    widths ? node_cast(node_times(widths, 1.0 / count), TYPE_F64) : NULL};
}

/* Each member's last layer and widths; NULL if the lowering fails. */
static Node **members_outputs(RowGraph *rows, Node *inputs)
{
    const Model *model = rows->model;
    Node **outputs = ARENA_ARRAY(inputs->graph->arena, Node *, model->member_count);
    rows->lowering.weights_are_final = !rows->goes_on_learning;
    for (int i = 0; i < model->member_count && !rows->lowering.failed; i++)
        outputs[i] = with_log_widths(&rows->lowering, model,
                                     member_outputs(&rows->lowering, &model->members[i], inputs),
                                     rows->columns, head_exposure_column);
    return rows->lowering.failed ? NULL : outputs;
}

Node *prediction_errors(RowGraph *rows, const Head *head)
{
    Node **outputs =
        members_outputs(rows, row_graph_pack(rows, &rows->model->bound->program.inputs));
    if (!outputs)
        return NULL;
    Pooled it = pooled(rows, head, outputs);
    return interval_errors(node_cast(it.centre, TYPE_F64),
                           row_graph_line(rows, head->line, head->transform_count).node,
                           it.log_widths);
}

static Node *network_answers(RowGraph *rows, Node *inputs)
{
    const Model *model = rows->model;
    Lowering *lowering = &rows->lowering;
    Node **outputs = members_outputs(rows, inputs);
    if (!outputs)
        return NULL;

    Node **answers = ARENA_ARRAY(lowering->graph->arena, Node *, model->head_count);
    for (size_t i = 0; i < model->head_count; i++) {
        const Head *head = &model->heads[i];
        lowering_mark(lowering, head->line->scope, NULL, head->line->span);
        Pooled it = pooled(rows, head, outputs);
        Node *units = it.log_widths
                          ? node_concat((Node *[]){it.centre, node_unary(OP_EXP, it.log_widths)}, 2)
                          : it.centre;
        answers[i] =
            head->type->answers(lowering, head, &model->targets.items[head->first_target], units);
        require_finite(lowering, head, answers[i]);
    }
    return node_concat(answers, model->head_count);
}

/* An integer program has checks of its own, but the input lines can say what is wrong with a row.
 * Of the output lines it needs only what they recall. */
Node *prediction_answers(RowGraph *rows)
{
    const Model *model = rows->model;
    Node *inputs = prediction_inputs(rows);
    if (!model->integer)
        return network_answers(rows, inputs);
    bool recalls = false;
    for (size_t i = 0; i < model->head_count; i++)
        recalls |= line_recalls(model->heads[i].line);
    RowChecks checks = rows->lowering.checks;
    if (recalls)
        network_answers(rows, inputs);
    rows->lowering.checks = checks;
    return row_graph_integer_results(rows, model->integer);
}

Node *prediction_status(const RowGraph *rows, RowStatus status)
{
    static const unsigned cautions[STATUS_COUNT] = {
        [STATUS_IMPUTED] = CAUTION_IMPUTED,
        [STATUS_OUT_OF_RANGE] = RANGE_CAUTIONS,
        [STATUS_UNSEEN_LEVEL] = CAUTION_UNSEEN_LEVEL | CAUTION_UNSEEN_NUMBER,
    };
    const Lowering *lowering = &rows->lowering;
    Node *flag =
        status == STATUS_INVALID ? lowering->checks.fault : any_caution(lowering, cautions[status]);
    return flag ? flag : graph_number(lowering->graph, 0);
}

/* A moment keeps its digits, since generated C takes it as a time of day or not at all.  So do the
 * rows of a series, whose taps are nodes of the graph as it is. */
static bool computes_in_float32(const Model *model)
{
    for (int i = 0; i < model->inputs.count; i++)
        if (model->inputs.fields[i].has_date && model->inputs.fields[i].has_time)
            return false;
    return model_settings(model)->device.arithmetic == ARITHMETIC_FLOAT32 && !model->bound->series;
}

RowGraph *prediction_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    Node *bits = node_number(answers, 0);
    for (unsigned caution = 1; caution <= CAUTION_LAST; caution *= 2) {
        Node *applies = any_caution(&rows->lowering, caution);
        bits = applies ? node_add(bits, node_times(applies, caution)) : bits;
    }
    graph_output(answers->graph, answers, ORDER_BY_ROW);
    graph_output(answers->graph, bits, ORDER_BY_UNIT);
    if (!row_graph_finish(rows))
        return NULL;
    if (computes_in_float32(model))
        rows->lowering.graph = specialize_for_trial(answers->graph, (Precision){.single = true});
    return rows;
}

RowGraph *actuals_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->columns.count, diags);
    Node **parts = ARENA_ARRAY(arena, Node *, 2 * model->head_count);
    size_t count = model->head_count;
    for (size_t i = 0; i < model->head_count; i++) {
        const Head *head = &model->heads[i];
        parts[i] = row_graph_line(rows, head->line, head_actual_stages(head)).node;
        if (head->type->link) /* for the faults of values that have no deviance */
            row_graph_line(rows, head->line, head->transform_count);
        if (head->exposure >= 0)
            parts[count++] = row_graph_exposure(rows, head, true);
    }
    graph_output(rows->lowering.graph, node_concat(parts, count), ORDER_BY_ROW);
    return rows;
}

const double *read_actuals(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                           Diagnostics *diags)
{
    double *actuals = ARENA_ARRAY(arena, double, rows.count *(size_t)model->actual_width);
    return row_graph_run_once(actuals_graph(arena, model, diags), SMALL_JOB, batch, rows, actuals)
               ? actuals
               : NULL;
}
