#include "pipeline/fit/distill.h"

#include <assert.h>
#include <math.h>
#include <string.h>

#include "base/numbers.h"
#include "core/graph/arithmetic.h"
#include "core/train/validation.h"
#include "pipeline/fit/examples.h"
#include "pipeline/fit/synthetic.h"
#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

enum { LEAST_HELD_ROWS = 3000, MOST_HELD_ROWS = 20000, MOST_REAL_ROWS = 300000 };
enum { LEAST_ROWS_TRADED = 64, MOST_ROWS_TRADED = 2000 };

/* What a real row's targets count for beside the teacher's, with synthetic rows and without. */
static const float truth_share = 0.5F, lone_truth_share = 0.2F;

/* The teacher is sure of the rows that it learnt from.  If there are no others, softened
 * probabilities show more of what it knows (Hinton, Vinyals and Dean). */
static const double lone_temperature = 3;

static const float *teacher_outputs(Arena *arena, const Model *teacher, const TransferSet *transfer,
                                    Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    RowGraph *graph = row_graph_new(scratch, teacher, teacher->columns.count, diags);
    Node *inputs = row_graph_pack(graph, &teacher->bound->program.inputs), *sum = NULL;
    Node **parts = ARENA_ARRAY(scratch, Node *, teacher->head_count);
    for (const Member *member = teacher->members; member < teacher->members + teacher->member_count;
         member++) {
        Node *outputs = member_outputs(&graph->lowering, member, inputs);
        for (size_t i = 0; i < teacher->head_count; i++)
            parts[i] = member_calibrated(&graph->lowering, member, &teacher->heads[i], outputs);
        sum = node_accumulate(sum, node_concat(parts, teacher->head_count));
    }
    assert(sum);
    graph_output(inputs->graph, node_times(sum, 1.0 / teacher->member_count), ORDER_BY_ROW);
    float *values =
        ARENA_ARRAY(arena, float, transfer->rows.count *(size_t)teacher->network_output_width);
    Batch batch = batch_of_table(scratch, transfer->table, &teacher->columns);
    bool sound = row_graph_run_once(graph, transfer->engine, &batch, transfer->rows, values);
    arena_free(scratch);
    return sound ? values : NULL;
}

/* The real rows and then the synthetic ones, in a random order. */
static void draw_origins(Arena *arena, RowSet real, size_t count, Random *random,
                         RowOrigin *origins)
{
    RowSet order = rows_shuffled(arena, rows_in_order(arena, count), random);
    for (size_t i = 0; i < count; i++)
        origins[order.items[i]] = (RowOrigin){real.items[i % real.count], i >= real.count};
}

static const TransferSet *transfer_set_of(Arena *arena, const Model *teacher, const FitJob *job,
                                          size_t synthetic_count, Diagnostics *diags)
{
    Random random = random_stream(model_settings(teacher)->train.seed, "transfer set");
    RowSet train = rows_sample(arena, job->train, MOST_REAL_ROWS);
    RowSet held = rows_sample(arena, job->validation, MOST_HELD_ROWS);
    size_t held_count =
        synthetic_count && held.count ? LARGER(held.count, LEAST_HELD_ROWS) : held.count;
    size_t count = held_count + train.count + synthetic_count;
    RowOrigin *origins = ARENA_ARRAY(arena, RowOrigin, count);
    draw_origins(arena, held, held_count, &random, origins);
    draw_origins(arena, train, count - held_count, &random, origins + held_count);

    /* A student would learn a few real targets by heart.  A few recordings' would judge it by luck.
     */
    float held_truth = synthetic_count ? truth_share : 0;
    float training_truth = synthetic_count
                               ? truth_share * (float)train.count / (float)(count - held_count)
                               : lone_truth_share;
    float *truths = ARENA_ARRAY(arena, float, count);
    uint32_t *rows = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++) {
        truths[i] = origins[i].is_mixed ? 0 : i < held_count ? held_truth : training_truth;
        rows[i] = synthetic_count ? (uint32_t)i : origins[i].row;
    }
    const Table *table = job->data->table;
    TransferSet *transfer = ARENA_NEW(arena, TransferSet);
    *transfer = (TransferSet){
        synthetic_count ? synthetic_table(arena, teacher, table, origins, count, train) : table,
        {rows, count},
        held_count,
        synthetic_count,
        job->engine,
        .truths = truths};
    transfer->outputs = teacher_outputs(arena, teacher, transfer, diags);
    return transfer->outputs ? transfer : NULL;
}

/* A derived column, such as `log(a - b)`, may have no value for a mixed row. */
const TransferSet *transfer_set_new(Arena *arena, const Model *teacher, const FitJob *job,
                                    size_t synthetic_count, Diagnostics *diags)
{
    const TransferSet *transfer =
        teacher->bound->series
            ? NULL
            : transfer_set_of(arena, teacher, job, synthetic_count, diagnostics_new(arena));
    return transfer ? transfer : transfer_set_of(arena, teacher, job, 0, diags);
}

/* An example is the model's usual one, then the teacher's outputs, and last the row's truth. */
typedef struct {
    Distillation loss;
    Arena *arena;
    const Model *model;
    float *values;
    Engine engine;
    Diagnostics *diags;
    double temperature;
} DistillationState;

/* The teacher's probabilities are the targets of a softmax, and its units those of any other. */
static Node *imitation_loss(Lowering *lowering, const Head *head, Node *units, Node *taught,
                            double temperature)
{
    if (!loss_has_softmax(head->loss)) {
        Node *error = node_sub(units, taught);
        return node_times(node_sum(node_mul(error, error), 0),
                          call_number(head->loss, "weight") / head->unit_count);
    }
    /* The teacher's probabilities are smoothed already, if the loss asks for that. */
    const Value *f = call_argument(head->loss, "f");
    Value arguments[] = {*f, *call_argument(head->loss, "weight")};
    arguments->choice = call_with(units->graph->arena, f->choice, "smoothing", 0);
    Call loss = {head->loss->signature, head->loss->span, arguments};
    Node *softened = loss_probabilities(&loss, node_times(taught, 1 / temperature));
    Node *own = loss_lower(lowering, &loss, node_times(units, 1 / temperature), softened, NULL);
    if (!lowering->pass.training) /* less the teacher's, so that the ratio of two has a meaning */
        own = node_sub(
            own, loss_lower(lowering, &loss, node_times(taught, 1 / temperature), softened, NULL));
    return node_times(own, temperature * temperature);
}

static Node *lower_loss(void *context, Node *examples, Pass pass)
{
    const DistillationState *it = context;
    const Model *model = it->model;
    Lowering lowering = {examples->graph, &model->tensors, it->diags, pass,
                         .skips_missing_targets = true};
    Node *outputs = member_outputs(&lowering, model->members, examples);
    Node *taught = node_slice(examples, model->example_width, model->network_output_width);
    Node *truth = node_slice(examples, examples->extent[0] - 1, 1), *imitation = NULL;
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++)
        imitation =
            node_accumulate(imitation, imitation_loss(&lowering, head, head_units(head, outputs),
                                                      head_units(head, taught), it->temperature));
    return node_add(node_mul(weighted_losses(model, examples, imitation),
                             node_sub(node_number(truth, 1), truth)),
                    node_mul(outputs_loss(&lowering, model, outputs, examples), truth));
}

Distillation *distillation_new(Arena *arena, const Model *model, const TransferSet *transfer,
                               size_t count, Diagnostics *diags)
{
    RowSet rows =
        rows_part(transfer->rows, 0, transfer->held_count + SMALLER(count, transfer->rows.count));
    size_t own = (size_t)model->example_width, taught = (size_t)model->network_output_width;
    size_t width = own + taught + 1;
    float *values = ARENA_ARRAY(arena, float, rows.count *width);
    if (!examples_fill(model, transfer->table, transfer->engine, rows, rows.count, values, diags))
        return NULL;
    for (size_t i = rows.count; i-- > 0;) {
        memmove(values + i * width, values + i * own, own * sizeof *values);
        memcpy(values + i * width + own, transfer->outputs + i * taught, taught * sizeof *values);
        values[(i + 1) * width - 1] = transfer->truths[i];
    }
    RowSet all = rows_in_order(arena, rows.count);
    DistillationState *state = ARENA_NEW(arena, DistillationState);
    *state =
        (DistillationState){{lower_loss,
                             state,
                             {values, (int)width, rows_part(all, transfer->held_count, all.count),
                              rows_part(all, 0, transfer->held_count)}},
                            arena,
                            model,
                            values,
                            transfer->engine,
                            diags,
                            transfer->synthetic_count ? 1 : lone_temperature};
    return &state->loss;
}

static Validation *held_out_loss(const DistillationState *it, size_t row_count, size_t passes)
{
    TrainJob *job = ARENA_NEW(it->arena, TrainJob);
    *job = (TrainJob){{lower_loss, .context = it->loss.context},
                      it->loss.examples,
                      {.epochs = (int)passes},
                      .engine = engine_for_pass(it->engine)};
    job->examples.validation = rows_part(job->examples.validation, 0, row_count);
    return validation_new(it->arena, job, it->diags);
}

double distillation_loss(Distillation *it)
{
    Validation *validation = held_out_loss(it->context, it->examples.validation.count, 1);
    return validation ? validation_loss(validation, 0) : NAN;
}

/* The rows are in a random order, so each may trade with its mirror image.  Twice undoes it. */
static void trade(const DistillationState *it, ExamplePositions group, size_t row_count)
{
    size_t width = (size_t)it->loss.examples.width;
    for (size_t row = 0; row < row_count / 2; row++) {
        float *a = it->values + row * width, *b = it->values + (row_count - 1 - row) * width;
        for (size_t i = 0; i < group.count; i++) {
            float kept = a[group.items[i]];
            a[group.items[i]] = b[group.items[i]];
            b[group.items[i]] = kept;
        }
    }
}

bool distillation_importance(Distillation *it, const ExamplePositions *groups, size_t count,
                             double work, double *rises)
{
    const DistillationState *state = it->context;
    double affordable = work / (double)count / (double)state->model->inventory.parameter_count;
    size_t rows = (size_t)clamp(affordable, LEAST_ROWS_TRADED, MOST_ROWS_TRADED);
    rows = SMALLER(rows, it->examples.validation.count);
    Validation *validation = held_out_loss(state, rows, count + 1);
    if (!validation)
        return false;
    double usual = validation_loss(validation, 0);
    for (size_t i = 0; i < count; i++) {
        trade(state, groups[i], rows);
        rises[i] = groups[i].count ? validation_loss(validation, 0) - usual : 0;
        trade(state, groups[i], rows);
    }
    return true;
}
