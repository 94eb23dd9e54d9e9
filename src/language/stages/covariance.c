/* The products are summed by a graph, a panel of units at a time so as to skip the upper triangle.
 * One pass over the rows is enough: they are measured from an origin near the mean, which keeps the
 * digits, and the rest of the way is taken off at the end. */
#include "language/stages/covariance.h"

#include "base/threads.h"
#include "core/engine/compile.h"
#include "core/engine/team.h"
#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "core/plan/planner.h"
#include "runtime/counts.h"

enum { PANEL_UNITS = 64, BLOCK_ROWS = 256 };

typedef struct {
    int width, threads;
    double *origin;
    Tensor *totals;
    Tensor **panels; /* some units, by all from the first of those on */
    Machine machine;
    FitBlock window;
    size_t rows_done; /* of the window */
} Sums;

static void plan_sums(Fit *fit, Sums *sums)
{
    Arena *arena = fit->arena;
    Graph *graph = graph_new(arena);
    Node *x = graph_input(graph, TYPE_F64, sums->width, ORDER_BY_UNIT);
    graph_assign(graph, sums->totals, node_add(graph_tensor(graph, sums->totals), node_sum(x, 1)));
    for (int first = 0; first < sums->width; first += PANEL_UNITS) {
        int rest = sums->width - first;
        int count = SMALLER(rest, PANEL_UNITS);
        Tensor *panel = sums->panels[first / PANEL_UNITS] =
            tensor_new(arena, TYPE_F64, count, rest);
        Node *products =
            node_matmul(node_slice(x, first, count), node_transpose(node_slice(x, first, rest)));
        graph_assign(graph, panel, node_add(graph_tensor(graph, panel), products));
    }
    Plan *plan = plan_graph(graph, (PlanOptions){.capacity = BLOCK_ROWS, .threads = sums->threads});
    sums->machine =
        engine_machine(arena, &(Executable){plan, .kind = ENGINE_INTERP}, sums->threads);
}

/* A constant unit's origin is exactly its value. */
static void choose_origin(Sums *sums)
{
    for (int unit = 0; unit < sums->width; unit++) {
        const double *values = block_unit(&sums->window, unit);
        double sum = 0;
        for (size_t row = 0; row < sums->window.row_count; row++)
            sum += values[row] - values[0];
        sums->origin[unit] = values[0] + sum / (double)sums->window.row_count;
    }
}

static PlanRun begin_block(void *context)
{
    const Sums *sums = context;
    size_t left = sums->window.row_count - sums->rows_done;
    return (PlanRun){.rows = left < BLOCK_ROWS ? (int)left : BLOCK_ROWS};
}

static void feed_block(void *context, Range rows)
{
    const Sums *sums = context;
    for (int unit = 0; unit < sums->width; unit++) {
        const double *from = block_unit(&sums->window, unit) + sums->rows_done;
        double *to = tensor_at(sums->machine.inputs, unit, 0);
        double origin = sums->origin[unit];
#pragma omp simd
        for (int row = rows.begin; row < rows.end; row++)
            to[row] = from[row] - origin;
    }
}

static void end_block(void *context)
{
    ((Sums *)context)->rows_done += BLOCK_ROWS;
}

double *fit_covariance(Fit *fit, const Tensor *means)
{
    int width = fit->input.width;
    Sums sums = {width, width > 2 * PANEL_UNITS ? engine_threads(fit->engine) : 1,
                 ARENA_ARRAY(fit->arena, double, width), tensor_new(fit->arena, TYPE_F64, width, 1),
                 .panels = ARENA_ARRAY(fit->arena, Tensor *, width / PANEL_UNITS + 1)};
    plan_sums(fit, &sums);
    while (fit_next_rows(fit, &sums.window)) {
        if (means && sums.window.first_row == 0)
            choose_origin(&sums);
        sums.rows_done = 0;
        team_run(&sums.machine, threads_wake(sums.threads),
                 DIVIDE_UP(sums.window.row_count, BLOCK_ROWS),
                 &(StepCallbacks){begin_block, feed_block, end_block, &sums});
    }

    double rows = (double)fit->row_count;
    double *shifts = ARENA_ARRAY(fit->arena, double, width);
    for (int unit = 0; means && unit < width; unit++) {
        shifts[unit] = tensor_get(sums.totals, unit, 0) / rows;
        tensor_set(means, unit, 0, sums.origin[unit] + shifts[unit]);
    }
    double *matrix = ARENA_ARRAY(fit->arena, double, (size_t)width *width);
    for (int i = 0; i < width; i++) {
        for (int j = 0; j <= i; j++) {
            int within = j % PANEL_UNITS;
            double sum = tensor_get(sums.panels[j / PANEL_UNITS], within, i - j + within);
            matrix[(size_t)i * width + j] = sum / rows - shifts[i] * shifts[j];
        }
    }
    return matrix;
}
