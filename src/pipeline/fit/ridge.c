/* Rows with large errors are given less weight, round by round, which tends to the least absolute
 * error.  The penalty goes with the variance of the errors, as that of a normal prior does: a
 * series that is nearly determined by its past gets nearly none. */
#include "pipeline/fit/ridge.h"

#include <math.h>
#include <string.h>

#include "base/order.h"
#include "base/vectors.h"
#include "pipeline/model/member.h"
#include "pipeline/model/row_graph.h"
#include "runtime/counts.h"

enum { ROUNDS = 4, MAX_INPUTS = 4096, MOST_CELLS = 1 << 22, LEAST_ROWS = 4096, BLOCK_ROWS = 256 };

typedef struct {
    Arena *arena;
    Examples examples;
    RowSet rows;
    size_t inputs, targets; /* the first input is a constant 1 */
    size_t width;           /* both, and last the row's own weight */
    double *values;         /* column after column */
    double *weights;        /* of the rows */
    double *products;       /* of the columns but the last, as a lower triangle */
    double *solutions;      /* for each target */
} Regression;

static double *column_of(const Regression *it, size_t column)
{
    return it->values + column * it->rows.count;
}

static void feed_examples(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Regression *it = context;
    size_t width = (size_t)it->examples.width;
    for (size_t i = 0; i < count; i++)
        memcpy(tensor_at(inputs, 0, i), it->examples.values + it->rows.items[first + i] * width,
               width * sizeof(float));
}

static void drain_columns(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Regression *it = context;
    for (size_t column = 0; column < it->width; column++) {
        const float *from = tensor_at(outputs, column, 0);
        double *to = column_of(it, column) + first;
        for (size_t i = 0; i < count; i++)
            to[i] = from[i * outputs->stride[1]];
    }
}

static void sum_products(const Regression *it)
{
    size_t size = it->width - 1;
    double weighted[BLOCK_ROWS];
    memset(it->products, 0, size * size * sizeof *it->products);
    for (size_t first = 0; first < it->rows.count; first += BLOCK_ROWS) {
        size_t count = SMALLER(BLOCK_ROWS, it->rows.count - first);
        for (size_t i = 0; i < size; i++) {
            for (size_t row = 0; row < count; row++)
                weighted[row] = it->weights[first + row] * column_of(it, i)[first + row];
            for (size_t k = 0; k <= i; k++)
                if (k < it->inputs || k == i)
                    it->products[i * size + k] +=
                        vector_dot(weighted, column_of(it, k) + first, count);
        }
    }
}

/* Returns the mean over the targets of their errors' variance. */
static double solve(const Regression *it, double penalty)
{
    size_t size = it->width - 1, inputs = it->inputs;
    Arena *arena = arena_new(it->arena);
    double *factor = ARENA_ARRAY(arena, double, inputs *inputs);
    for (size_t i = 0; i < inputs; i++) {
        memcpy(factor + i * inputs, it->products + i * size, (i + 1) * sizeof *factor);
        factor[i * inputs + i] += i > 0 ? penalty : 0;
    }
    cholesky_factor(factor, inputs, penalty);
    double squares = 0;
    for (size_t target = 0; target < it->targets; target++) {
        const double *with_inputs = it->products + (inputs + target) * size;
        double *solution = it->solutions + target * inputs;
        memcpy(solution, with_inputs, inputs * sizeof *solution);
        cholesky_solve(factor, inputs, solution);
        squares += with_inputs[inputs + target] - vector_dot(solution, with_inputs, inputs);
    }
    arena_free(arena);
    return fmax(squares, 0) / it->products[0] / (double)it->targets;
}

/* Weights that fall with a row's error once it is past the median, and keep their sum. */
static void reweigh(const Regression *it)
{
    size_t count = it->rows.count;
    Arena *arena = arena_new(it->arena);
    double *sizes = ARENA_ARRAY(arena, double, count);
    for (size_t target = 0; target < it->targets; target++) {
        memcpy(it->weights, column_of(it, it->inputs + target), count * sizeof *it->weights);
        for (size_t i = 0; i < it->inputs; i++)
            vector_add(it->weights, -it->solutions[target * it->inputs + i], column_of(it, i),
                       count);
        for (size_t row = 0; row < count; row++)
            sizes[row] += fabs(it->weights[row]);
    }
    double usual = select_quantile(ARENA_COPY(arena, double, sizes, count), count, 0.5);
    const double *own = column_of(it, it->width - 1), *ones = column_of(it, 0);
    for (size_t row = 0; row < count; row++)
        it->weights[row] = own[row] * (sizes[row] > usual && usual > 0 ? usual / sizes[row] : 1);
    vector_scale(it->weights, vector_dot(own, ones, count) / vector_dot(it->weights, ones, count),
                 count);
    arena_free(arena);
}

static void regress(Regression *it, double prior)
{
    const double slight = 1e-3, least = 1e-9;
    it->weights = ARENA_COPY(it->arena, double, column_of(it, it->width - 1), it->rows.count);
    it->products = ARENA_ARRAY(it->arena, double, it->width * it->width);
    for (int round = 0; round < ROUNDS; round++) {
        if (round > 0)
            reweigh(it);
        sum_products(it);
        double total = it->products[0];
        if (!(total > 0))
            return;
        double variance = solve(it, slight * total);
        solve(it, prior * variance + least * total);
    }
}

static bool lacks_target(const Regression *it, size_t row)
{
    for (size_t target = 0; target < it->targets; target++)
        if (isnan(column_of(it, it->inputs + target)[row]))
            return true;
    return false;
}

/* A row that lacks a target counts for nothing. */
static void regress_on_whole_rows(Regression *it, double prior)
{
    for (size_t row = 0; row < it->rows.count; row++)
        if (lacks_target(it, row))
            for (size_t column = it->inputs; column < it->width; column++)
                column_of(it, column)[row] = 0;
    regress(it, prior);
}

/* Targets share their products, unless that would waste many rows. */
static void regress_targets(Regression *it, double prior)
{
    enum { ROWS_FOR_WASTED_ONE = 5 };
    size_t count = it->rows.count, wasted = 0;
    for (size_t row = 0; row < count; row++)
        wasted += lacks_target(it, row);
    it->solutions = ARENA_ARRAY(it->arena, double, it->targets * it->inputs);
    if (ROWS_FOR_WASTED_ONE * wasted <= count) {
        regress_on_whole_rows(it, prior);
        return;
    }
    const double *rest =
        ARENA_COPY(it->arena, double, column_of(it, it->inputs), (it->targets + 1) * count);
    for (size_t target = 0; target < it->targets; target++) {
        Regression one = *it;
        one.targets = 1;
        one.width = it->inputs + 2;
        one.solutions += target * it->inputs;
        memcpy(column_of(it, it->inputs), rest + target * count, count * sizeof *rest);
        memcpy(column_of(it, it->inputs + 1), rest + it->targets * count, count * sizeof *rest);
        regress_on_whole_rows(&one, prior);
    }
}

typedef LIST(int) RidgeUnits;

/* Those of the last layer that predict plain numbers, and their targets. */
static Node *number_targets(const Model *model, Node *examples, RidgeUnits *units)
{
    Arena *arena = examples->graph->arena;
    LIST(Node *) parts = {0};
    for (const Head *head = model->heads; head < model->heads + model->head_count; head++) {
        if (head->type != &number_head)
            continue;
        LIST_PUSH(arena, parts, head_actual(head, examples));
        for (int i = 0; i < head->coded.width; i++)
            LIST_PUSH(arena, *units, head->first_unit + i);
    }
    return parts.count > 0 ? node_concat(parts.items, parts.count) : NULL;
}

static void store_solutions(const Regression *it, const NetworkState *network, RidgeUnits units)
{
    for (size_t target = 0; target < units.count; target++) {
        const double *solution = it->solutions + target * it->inputs;
        tensor_set(network->output_bias, units.items[target], 0, *solution++);
        for (size_t i = 0; i < network->shortcuts.count; i++) {
            const Tensor *weights = network->shortcuts.items[i].weights->tensor;
            for (int k = 0; k < weights->extent[1]; k++)
                tensor_set(weights, units.items[target], k, *solution++);
        }
    }
}

static NetworkState lowered(const Member *member, Node *examples, Diagnostics *diags)
{
    Lowering lowering = {examples->graph, &member->model->tensors, .diags = diags};
    member_outputs(&lowering, member, examples);
    return lowering.network;
}

static bool is_fresh(const NetworkState *network)
{
    const Tensor *bias = network->output_bias;
    for (int unit = 0; unit < bias->extent[0]; unit++)
        if (tensor_get(bias, unit, 0) != 0)
            return false;
    return true;
}

static bool check_fit(const Model *model, const NetworkState *network, const Node *targets,
                      Diagnostics *diags)
{
    int inputs = 0;
    for (size_t i = 0; i < network->shortcuts.count; i++)
        inputs += network->shortcuts.items[i].inputs->extent[0];
    const char *need = !targets                ? "an output that is a plain number"
                       : inputs == 0           ? "an input line that ends with `shortcut`"
                       : inputs > MAX_INPUTS   ? "at most 4,096 inputs in its `shortcut`s"
                       : !network->output_bias ? "an `output` with a bias"
                                               : NULL;
    if (need)
        diag_help(diag_error(diags, setting_value(model_settings(model), "ridge")->span,
                             "`ridge` needs %s", need),
                  "set `ridge = none` in `train`");
    return !need;
}

static bool fit_member(Regression *it, const Member *member, const Member *alike,
                       Diagnostics *diags)
{
    const Model *model = member->model;
    Graph *graph = graph_new(it->arena);
    Node *examples = graph_input(graph, TYPE_F32, it->examples.width, ORDER_BY_ROW);
    NetworkState network = lowered(member, examples, diags);
    RidgeUnits units = {0};
    Node *targets = number_targets(model, examples, &units);
    if (!check_fit(model, &network, targets, diags))
        return false;
    if (!is_fresh(&network))
        return true;
    if (alike) {
        NetworkState done = lowered(alike, examples, diags);
        tensor_copy(network.output_bias, done.output_bias);
        for (size_t i = 0; i < done.shortcuts.count; i++)
            tensor_copy(network.shortcuts.items[i].weights->tensor,
                        done.shortcuts.items[i].weights->tensor);
        return true;
    }

    LIST(Node *) parts = {0};
    Node *ones = node_broadcast(graph_number(graph, 1), TYPE_F32, 1, ROWS);
    LIST_PUSH(it->arena, parts, ones);
    for (size_t i = 0; i < network.shortcuts.count; i++)
        LIST_PUSH(it->arena, parts, network.shortcuts.items[i].inputs);
    LIST_PUSH(it->arena, parts, targets);
    LIST_PUSH(it->arena, parts, weighted_losses(model, examples, ones));
    Node *all = node_concat(parts.items, parts.count);
    graph_output(graph, all, ORDER_BY_UNIT);

    it->width = (size_t)all->extent[0];
    it->targets = units.count;
    it->inputs = it->width - it->targets - 1;
    size_t most = LEAST_ROWS + MOST_CELLS / it->width;
    it->rows = it->examples.train.count > most ? rows_sample(it->arena, it->examples.train, most)
                                               : it->examples.train;
    it->values = ARENA_ARRAY(it->arena, double, it->width * it->rows.count);
    evaluator_run(evaluator_new(it->arena, graph, SMALL_JOB, it->rows.count, diags), it->rows.count,
                  (RowStream){feed_examples, drain_columns, it});
    regress_targets(it, model_settings(model)->ridge);
    store_solutions(it, &network, units);
    return true;
}

bool ridge_start(const Member *member, const Member *alike, Examples examples, Diagnostics *diags)
{
    Regression regression = {arena_new(member->model->arena), .examples = examples};
    bool sound = fit_member(&regression, member, alike, diags);
    arena_free(regression.arena);
    return sound;
}
