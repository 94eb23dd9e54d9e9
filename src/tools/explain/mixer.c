#include "tools/explain/mixer.h"

#include <math.h>
#include <string.h>

#include "pipeline/model/prediction.h"

enum { COST_OF_AN_INPUT = 200 };

double mixer_row_cost(const Model *model)
{
    return (double)model_parameter_count(model) + (double)COST_OF_AN_INPUT * model->input_width;
}

Mixer *mixer_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                 Diagnostics *diags)
{
    Mixer mixer = {model, .graph = answer_graph(arena, model, diags)};
    return mixer.graph && row_graph_compile(mixer.graph, engine, expected_rows)
               ? ARENA_COPY(arena, Mixer, &mixer, 1)
               : NULL;
}

static double *room_for_answers(const Mixer *mixer, Arena *arena, RowSet rows)
{
    return ARENA_ARRAY(arena, double, (size_t)mixer->model->answer_count *rows.count);
}

double *mixer_answer(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows)
{
    double *answers = room_for_answers(mixer, arena, rows);
    return row_graph_run(mixer->graph, frame, rows, drain_rows, answers) ? answers : NULL;
}

typedef struct {
    const Frame *frame, *donors;
    RowSet rows;
    const Swap *swaps;
    double *answers;
} Mixing;

static void feed_mixed(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Mixing *mixing = context;
    for (int field = 0; field < inputs->extent[0]; field++)
        frame_read(mixing->frame, field, rows_part(mixing->rows, first, count),
                   tensor_at(inputs, field, 0), inputs->stride[1]);
    for (size_t row = 0; row < count; row++) {
        Swap swap = mixing->swaps[first + row];
        for (size_t i = 0; i < swap.fields.count; i++)
            tensor_set(inputs, swap.fields.items[i], row,
                       frame_value(mixing->donors, (int)swap.fields.items[i], swap.donor));
    }
}

static void drain_mixed(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Mixing *mixing = context;
    drain_rows(mixing->answers, &outputs[PORT_ANSWERS], first, count);
    for (size_t row = 0; row < count; row++)
        if (tensor_get(&outputs[PORT_ANSWERS + 1], 0, row) != 0)
            mixing->answers[(first + row) * (size_t)outputs[PORT_ANSWERS].extent[0]] = NAN;
}

double *mixer_run(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows, const Frame *donors,
                  const Swap *swaps)
{
    Mixing mixing = {frame, donors, rows, swaps, room_for_answers(mixer, arena, rows)};
    evaluator_run(mixer->graph->evaluator, rows.count,
                  (RowStream){feed_mixed, drain_mixed, &mixing});
    for (size_t row = 0; row < rows.count; row++)
        mixer->invalid_count +=
            isnan(mixing.answers[row * (size_t)mixer->model->answer_count]) != 0;
    return mixing.answers;
}

double *mixer_shuffle(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows, RowSet donors,
                      FieldSet fields, const double *unmixed)
{
    Swap *swaps = ARENA_ARRAY(arena, Swap, rows.count);
    for (size_t row = 0; row < rows.count; row++)
        swaps[row] = (Swap){donors.items[row], fields};
    double *answers = mixer_run(mixer, arena, frame, rows, frame, swaps);
    size_t width = (size_t)mixer->model->answer_count;
    for (size_t at = 0; at < rows.count * width; at += width)
        if (isnan(answers[at]))
            memcpy(answers + at, unmixed + at, width * sizeof *answers);
    return answers;
}

double *mean_answers(Arena *arena, const Model *model, const double *answers, size_t row_count)
{
    double *mean = ARENA_ARRAY(arena, double, model->answer_count);
    size_t count = 0;
    for (size_t row = 0; row < row_count; row++, answers += model->answer_count) {
        if (isnan(*answers))
            continue;
        count++;
        for (int i = 0; i < model->answer_count; i++)
            mean[i] += (answers[i] - mean[i]) / (double)count;
    }
    for (size_t i = 0; i < model->targets.count; i++) {
        double *own = mean + model->targets.items[i].answer;
        for (int k = 0; k < model->targets.items[i].classes.count; k++)
            if (k == 0 || own[1 + k] > own[1 + (int)*own])
                *own = k;
    }
    return count > 0 ? mean : NULL;
}

void mixer_report(const Mixer *mixer, Diagnostics *diags)
{
    if (mixer->invalid_count > 0)
        diag_inform(diags, NO_SPAN,
                    "passed over mixtures of two rows that the program's formulas can't take: "
                    "%zu in all",
                    mixer->invalid_count);
}
