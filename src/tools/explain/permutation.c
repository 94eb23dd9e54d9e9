#include "tools/explain/permutation.h"

#include <math.h>
#include <string.h>

#include "pipeline/model/prediction.h"

enum { COST_OF_AN_INPUT = 200, COST_OF_A_STEP = 2000, SEASONS_READ = 8 };

double permuter_row_cost(const Model *model)
{
    const Series *series = model->bound->series;
    double steps =
        series ? fmax(series->window, SEASONS_READ * model_settings(model)->series.season) : 0;
    return (double)model_parameter_count(model) + (double)COST_OF_AN_INPUT * model->input_width +
           COST_OF_A_STEP * steps * model->inputs.count;
}

/* It leaves out the cautions, which spares a wide model much work. */
Permuter *permuter_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                       Diagnostics *diags)
{
    Permuter permuter = {model, .graph = row_graph_new(arena, model, model->inputs.count, diags),
                         .lags = ALL_LAGS};
    Node *answers = prediction_answers(permuter.graph);
    if (!answers)
        return NULL;
    graph_output(answers->graph, answers, ORDER_BY_ROW);
    return row_graph_finish(permuter.graph) &&
                   row_graph_compile(permuter.graph, engine, expected_rows) &&
                   (permuter.graph->lowering.taps.count == 0 ||
                    (permuter.episodes = episodes_new(arena, permuter.graph, expected_rows)))
               ? ARENA_COPY(arena, Permuter, &permuter, 1)
               : NULL;
}

double *permuter_answer(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows)
{
    double *answers = ARENA_ARRAY(arena, double, rows.count * permuter->model->answers.count);
    return row_graph_run(permuter->graph, batch, rows, drain_rows, answers) ? answers : NULL;
}

typedef struct {
    const Batch *batch, *donors;
    RowSet rows;
    const Swap *swaps;
    double *answers;
    const TextPorts *ports;
    RowScores *scores; /* for each of those */
} Permutation;

static void feed_permuted(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Permutation *permutation = context;
    for (int field = 0; field < inputs->extent[0]; field++)
        batch_read(permutation->batch, field, rows_part(permutation->rows, first, count),
                   tensor_at(inputs, field, 0), inputs->stride[1]);
    for (size_t row = 0; row < count; row++) {
        Swap swap = permutation->swaps[first + row];
        for (size_t i = 0; i < swap.fields.count; i++)
            tensor_set(inputs, swap.fields.items[i], row,
                       batch_value(permutation->donors, (int)swap.fields.items[i], swap.donor));
    }
    for (size_t i = 0; i < permutation->ports->count; i++)
        feed_scores(&inputs[permutation->ports->items[i].scores->index],
                    permutation->scores[i] + first, count);
}

/* Give a text port the donors' scores, in the rows that swap its field. */
static void swap_scores(Arena *arena, const Permutation *permutation, TextScorer *scorer,
                        size_t port)
{
    LIST(uint32_t) takers = {0}, donors = {0};
    for (uint32_t row = 0; row < permutation->rows.count; row++) {
        Swap swap = permutation->swaps[row];
        for (size_t i = 0; i < swap.fields.count; i++) {
            if ((int)swap.fields.items[i] != permutation->ports->items[port].field)
                continue;
            LIST_PUSH(arena, takers, row);
            LIST_PUSH(arena, donors, swap.donor);
        }
    }
    RowScores scores =
        text_scorer_run(scorer, arena, permutation->donors, (RowSet){donors.items, donors.count});
    for (size_t i = 0; i < takers.count; i++)
        permutation->scores[port][takers.items[i]] = scores[i];
}

static void drain_permuted(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Permutation *permutation = context;
    drain_rows(permutation->answers, &outputs[PORT_ANSWERS], first, count);
    for (size_t row = 0; row < count; row++)
        if (tensor_get(&outputs[PORT_ANSWERS + 1], 0, row) != 0)
            permutation->answers[(first + row) * (size_t)outputs[PORT_ANSWERS].extent[0]] = NAN;
}

static void run_single_rows(Permuter *permuter, Arena *arena, Mixture mixture, double *answers)
{
    Permutation permutation = {
        mixture.batch,
        mixture.donors,
        mixture.rows,
        mixture.swaps,
        answers,
        &permuter->graph->lowering.text_ports,
        row_graph_score_texts(permuter->graph, arena, mixture.batch, mixture.rows)};
    for (size_t i = 0; i < permutation.ports->count; i++)
        swap_scores(arena, &permutation, permuter->graph->scorers[i], i);
    evaluator_run(permuter->graph->evaluator, mixture.rows.count,
                  (RowStream){feed_permuted, drain_permuted, &permutation});
}

double *permuter_run(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows,
                     const Batch *donors, const Swap *swaps)
{
    size_t width = (size_t)permuter->model->answers.count;
    double *answers = ARENA_ARRAY(arena, double, rows.count *width);
    Mixture mixture = {batch, rows, donors, swaps};
    if (permuter->episodes)
        episodes_run(permuter->episodes, arena, mixture, permuter->lags, answers);
    else
        run_single_rows(permuter, arena, mixture, answers);
    for (size_t row = 0; row < rows.count; row++)
        permuter->invalid_count += isnan(answers[row * width]) != 0;
    return answers;
}

double *permuter_shuffle(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows,
                         RowSet donors, FieldSet fields, const double *unmixed)
{
    Swap *swaps = ARENA_ARRAY(arena, Swap, rows.count);
    for (size_t row = 0; row < rows.count; row++)
        swaps[row] = (Swap){donors.items[row], fields};
    double *answers = permuter_run(permuter, arena, batch, rows, batch, swaps);
    size_t width = (size_t)permuter->model->answers.count;
    for (size_t at = 0; at < rows.count * width; at += width)
        if (isnan(answers[at]))
            memcpy(answers + at, unmixed + at, width * sizeof *answers);
    return answers;
}

double *mean_answers(Arena *arena, const Model *model, const double *answers, size_t row_count)
{
    double *mean = ARENA_ARRAY(arena, double, model->answers.count);
    size_t count = 0;
    for (size_t row = 0; row < row_count; row++, answers += model->answers.count) {
        if (isnan(*answers))
            continue;
        count++;
        for (int i = 0; i < model->answers.count; i++)
            mean[i] += (answers[i] - mean[i]) / (double)count;
    }
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        const double *probabilities = mean + target->probabilities;
        for (int k = 0; k < target->classes.count; k++)
            if (k == 0 || probabilities[k] > probabilities[(int)mean[target->answer]])
                mean[target->answer] = k;
    }
    return count > 0 ? mean : NULL;
}

void permuter_report(const Permuter *permuter, Diagnostics *diags)
{
    if (permuter->invalid_count > 0)
        diag_inform(
            diags, NO_SPAN,
            "skipped mixtures of two rows that the program's formulas can't take: %zu in all",
            permuter->invalid_count);
}
