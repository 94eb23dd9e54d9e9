#include "core/train/descent.h"

#include <math.h>

#include "base/clock.h"
#include "base/random.h"
#include "base/threads.h"
#include "base/throttle.h"
#include "core/engine/cost.h"
#include "core/engine/team.h"
#include "core/graph/arithmetic.h"
#include "core/graph/gradient.h"
#include "core/graph/layout.h"
#include "core/graph/listing.h"
#include "core/plan/planner.h"
#include "core/train/examples.h"
#include "core/train/optimizer.h"
#include "core/train/shuffle.h"
#include "runtime/counts.h"

/* Far enough for memory to answer, even when each step takes one row. */
enum { LEAST_ROWS_AHEAD = 8 };

/* A larger batch goes through in pieces, whose gradients are added up, so that its activations need
 * not all be in memory at once. */
enum { LARGEST_PIECE = 1024 };

/* L-BFGS has one size of piece for any number of rows, so that fits share their compiled code. */
enum { LBFGS_PIECE = 256 };

struct Descent {
    Arena *arena;
    const TrainJob *job;
    size_t batch, batches_in_epoch;
    size_t piece, pieces_in_epoch;
    bool bfloat16;
    bool only_measures; /* for L-BFGS */
    bool loss_varies;
    Tensor **gradient_sums;
    OptimizerState optimizer;
    Tensor *row_share, *epoch_number, *batch_loss; /* scalars that the plan reads or writes */
    Graph *graph;
    Graph *update; /* follows the last piece of a batch; NULL if `graph` updates too */
    const Plan *plan;
    Machine machine, update_machine;
    Throttle throttle;
    Random masking;
    Shuffler *shuffler;
    int epoch;
    size_t batches_done;                      /* in all epochs */
    size_t pieces_done, rows_done, batch_end; /* in this one */
    int rows;                                 /* in the piece under way */
    double loss_sum;
};

/* Has the gradients added to running sums, and builds the update that uses and clears those. */
static void update_apart(Descent *descent, Node **gradients)
{
    const Objective *objective = &descent->job->objective;
    Graph *update = descent->update = graph_new(descent->arena);
    descent->gradient_sums = ARENA_ARRAY(descent->arena, Tensor *, objective->parameter_count);
    for (size_t i = 0; i < objective->parameter_count; i++) {
        Node *term = gradients[i];
        Tensor *sum = descent->gradient_sums[i] =
            tensor_like(descent->arena, objective->parameters[i].tensor, ".gradient");
        graph_assign(term->graph, sum, node_add(graph_tensor(term->graph, sum), term));
        gradients[i] = graph_tensor(update, sum);
    }
    if (!descent->only_measures)
        optimizer_lower(&descent->optimizer, objective, gradients);
    for (size_t i = 0; i < objective->parameter_count; i++)
        graph_assign(update, descent->gradient_sums[i], graph_number(update, 0));
}

static bool is_used(const Node *node)
{
    const Graph *graph = node->graph;
    for (size_t i = node->id; i < graph->nodes.count; i++)
        for (int k = 0; k < graph->nodes.items[i]->arg_count; k++)
            if (graph->nodes.items[i]->args[k] == node)
                return true;
    return false;
}

static Graph *step_graph(Descent *descent)
{
    const Objective *objective = &descent->job->objective;
    Arena *arena = descent->arena;
    Graph *graph = descent->piece == 1 ? graph_new_for_one_row(arena) : graph_new(arena);
    Node *examples = graph_input(graph, TYPE_F32, descent->job->examples.width, ORDER_BY_ROW);
    Pass pass = {.training = true,
                 .epoch = graph_tensor(graph, descent->epoch_number),
                 .rows = descent->piece};
    Node *loss = objective->loss(objective->context, examples, pass);
    graph_assign(graph, descent->batch_loss, node_sum(loss, 1));
    descent->loss_varies = graph->random_sites > 0 || is_used(pass.epoch);

    Node **variables = ARENA_ARRAY(arena, Node *, objective->parameter_count);
    for (size_t i = 0; i < objective->parameter_count; i++)
        variables[i] = graph_tensor(graph, objective->parameters[i].tensor);
    Node *share =
        descent->piece == 1 ? graph_number(graph, 1) : graph_tensor(graph, descent->row_share);
    Node **gradients = graph_gradients(loss, share, variables, objective->parameter_count);
    if (descent->piece < descent->batch || descent->only_measures)
        update_apart(descent, gradients);
    else
        optimizer_lower(&descent->optimizer, objective, gradients);
    return graph;
}

Descent *descent_new(Arena *arena, const TrainJob *job)
{
    size_t rows = job->examples.train.count;
    bool lbfgs = job->settings.optimizer.kind == OPTIMIZER_LBFGS;
    size_t batch = rows > 0 && (rows < job->settings.batch || lbfgs) ? rows : job->settings.batch;
    size_t pieces = DIVIDE_UP(batch, LARGEST_PIECE);
    size_t piece = lbfgs         ? LBFGS_PIECE
                   : pieces == 1 ? batch
                                 : (size_t)round_up((int)DIVIDE_UP(batch, pieces), 4 * PLAN_LANES);
    Descent *descent = ARENA_NEW(arena, Descent);
    *descent = (Descent){
        .arena = arena,
        .job = job,
        .batch = batch,
        .only_measures = lbfgs,
        .bfloat16 = job->settings.bfloat16 && engine_has_bfloat16(job->engine),
        .batches_in_epoch = DIVIDE_UP(rows, batch),
        .batches_done = DIVIDE_UP(rows, batch) * (size_t)job->settings.earlier_epochs,
        .piece = piece,
        .pieces_in_epoch = rows / batch * DIVIDE_UP(batch, piece) + DIVIDE_UP(rows % batch, piece),
        .optimizer = optimizer_new(arena, &job->settings),
        .row_share = tensor_named(arena, "row_share", TYPE_F32, 1),
        .epoch_number = tensor_named(arena, "epoch", TYPE_F32, 1),
        .batch_loss = tensor_named(arena, "loss", TYPE_F32, 1),
        .masking = random_stream(job->settings.seed, "masks")};

    Graph *graph = descent->graph = step_graph(descent);
    PlanOptions options = {.capacity = (int)piece, .threads = 1, .bfloat16 = descent->bfloat16};
    descent->plan = plan_graph(graph, options);
    double useful = plan_cost(descent->plan).compiled / LEAST_SECONDS_FOR_THREAD;
    options.threads = (int)fmax(1, fmin(useful, engine_threads(job->engine)));
    if (options.threads > 1)
        descent->plan = plan_graph(graph, options);
    descent->throttle = throttle_new(options.threads, 0);
    return descent;
}

const char *descent_listing(const Descent *descent, Listing listing, Diagnostics *diags)
{
    Arena *arena = descent->arena;
    if (listing != LISTING_GRAPH)
        return engine_listing(arena, descent->plan, listing, diags);
    const char *step = graph_listing(arena, descent->graph);
    return descent->update ? string_format(arena, "%s\nonce for each batch\n%s", step,
                                           graph_listing(arena, descent->update))
                           : step;
}

static bool has_paired_product(const Plan *plan)
{
    for (int i = 0; i < plan->kernel_count; i++)
        if (plan->kernels[i].kind == KERNEL_PAIRED_PRODUCT)
            return true;
    return false;
}

bool descent_compile(Descent *descent, EngineKind *engine, Diagnostics *diags)
{
    const TrainJob *job = descent->job;
    double steps = (double)descent->pieces_in_epoch * job->settings.epochs;
    if (descent->bfloat16 && !has_paired_product(descent->plan))
        diag_inform(diags, NO_SPAN,
                    "training in float32, since no layer and batch are large enough for bfloat16");
    else if (job->settings.bfloat16 && !descent->bfloat16)
        diag_inform(
            diags, NO_SPAN,
            "training in float32, since bfloat16 needs the JIT and a processor with AVX-512 BF16");
    Executable executable;
    if (!engine_compile(descent->arena, descent->plan, job->engine, steps, &executable, diags))
        return false;
    *engine = executable.kind;
    descent->machine = engine_machine(descent->arena, &executable, descent->throttle.most_threads);
    if (descent->update) {
        executable = (Executable){plan_graph(descent->update, (PlanOptions){.capacity = 1}),
                                  ENGINE_INTERP, NULL};
        descent->update_machine = engine_machine(descent->arena, &executable, 1);
    }
    descent->shuffler = shuffler_new(descent->arena, &job->examples, job->settings.seed);
    return true;
}

void descent_begin_epoch(Descent *descent, int epoch)
{
    if (descent->batches_in_epoch > 1)
        shuffler_shuffle(descent->shuffler);
    descent->epoch = descent->job->settings.earlier_epochs + epoch;
    tensor_set(descent->epoch_number, 0, 0, descent->epoch);
    descent->pieces_done = descent->rows_done = descent->batch_end = 0;
    descent->loss_sum = 0;
}

static void begin_batch(Descent *descent)
{
    size_t left = descent->job->examples.train.count - descent->rows_done;
    size_t rows = SMALLER(left, descent->batch);
    descent->batch_end += rows;
    *(float *)descent->row_share->data = 1.0F / (float)rows;
    const TrainSettings *settings = &descent->job->settings;
    optimizer_advance(&descent->optimizer, descent->batches_done++,
                      descent->batches_in_epoch *
                          (settings->earlier_epochs + settings->epochs + settings->later_epochs),
                      descent->epoch);
}

static PlanRun begin_step(void *context)
{
    Descent *descent = context;
    if (descent->rows_done == descent->batch_end)
        begin_batch(descent);
    size_t left = descent->batch_end - descent->rows_done;
    descent->rows = (int)SMALLER(left, descent->piece);
    return (PlanRun){descent->rows, (uint32_t)random_bits(&descent->masking)};
}

static void feed_step(void *context, Range rows)
{
    const Descent *descent = context;
    const Examples *examples = &descent->job->examples;
    size_t ahead = LARGER(descent->piece, LEAST_ROWS_AHEAD);
    examples_copy(examples, shuffler_order(descent->shuffler), descent->rows_done + rows.begin,
                  rows.end - rows.begin, ahead, descent->machine.inputs, rows.begin);
}

static void end_step(void *context)
{
    Descent *descent = context;
    descent->loss_sum += *(const float *)descent->batch_loss->data;
    descent->rows_done += descent->rows;
    descent->pieces_done++;
    if (descent->update && !descent->only_measures && descent->rows_done == descent->batch_end)
        machine_run(&descent->update_machine, (PlanRun){.rows = 1});
}

double descent_continue(Descent *descent)
{
    size_t row_count = descent->job->examples.train.count;
    TimeSlice slice =
        throttle_next(&descent->throttle, descent->pieces_in_epoch - descent->pieces_done);
    shuffler_read_ahead(descent->shuffler, descent->rows_done);
    threads_wake(slice.threads); /* before the clock starts, since it is paid once */
    double start = clock_seconds();
    team_run(&descent->machine, slice.threads, slice.steps,
             &(StepCallbacks){begin_step, feed_step, end_step, descent});
    throttle_record(&descent->throttle, (double)slice.steps, clock_seconds() - start);
    return (double)descent->rows_done / (double)row_count;
}

Tensor *const *descent_gradients(Descent *descent, int epoch)
{
    machine_run(&descent->update_machine, (PlanRun){.rows = 1});
    descent->masking = (Random){descent->job->settings.seed << 32 ^ (uint64_t)epoch};
    descent_begin_epoch(descent, epoch);
    while (descent_continue(descent) < 1)
        ;
    return descent->gradient_sums;
}

bool descent_loss_varies(const Descent *descent)
{
    return descent->loss_varies;
}

double descent_loss(const Descent *descent)
{
    return descent->loss_sum / (double)descent->rows_done;
}

int descent_threads(const Descent *descent)
{
    return throttle_best_threads(&descent->throttle);
}
