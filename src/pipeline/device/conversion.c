#include "pipeline/device/conversion.h"

#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/integer/convert.h"
#include "pipeline/model/prediction.h"
#include "runtime/counts.h"

/* Ranges are measured on so many rows, and have room to spare for the others. */
enum { MEASURED_ROWS = 4096, LEAST_DISTINCT_INTEGERS = 256 };

/* A missing-value code must be an integer too, unless that would cost the real values their digits.
 */
#define LARGEST_CODE 1e6

/* Days; or seconds for a time of day; or minutes for both, since seconds would run out in 2038. */
static double date_scale(const Field *field)
{
    enum { MINUTES_IN_A_DAY = 1440, SECONDS_IN_A_DAY = 86400 };
    return !field->has_time ? 1 : field->has_date ? MINUTES_IN_A_DAY : SECONDS_IN_A_DAY;
}

/* The least power of ten, up to `most`, that makes all the values whole. */
static double decimal_scale(const double *values, size_t count, double most)
{
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (scale < most && isfinite(values[i]) && round(values[i] * scale) / scale != values[i])
            scale *= 10;
    return scale;
}

/* How large the values get that must be told apart. */
static double reach_of(const Field *field)
{
    double reach =
        fmax(fabs(field->minimum), fabs(field->maximum)) + field->maximum - field->minimum;
    const Screen *screen = field->screen;
    for (size_t i = 0; screen && i < screen->codes.count + 2; i++) {
        double code = fabs(i == 0   ? screen->low
                           : i == 1 ? screen->high
                                    : screen->codes.items[i - 2]);
        reach = fmax(reach, code <= LARGEST_CODE ? code : 0);
    }
    return reach;
}

static bool describe_column(Arena *arena, const Model *model, int column, const Batch *batch,
                            RowSet rows, IntegerInput *input, Diagnostics *diags)
{
    Field field = model->inputs.fields[column];
    if (field.kind == KIND_CATEGORY) {
        *input = (IntegerInput){1, CODE_UNSEEN, field.levels.count - 1, true};
        return true;
    }
    if (!(field.minimum <= field.maximum))
        field.minimum = field.maximum = 0;
    *input = (IntegerInput){date_scale(&field), field.minimum, .maximum = field.maximum};
    if (field.kind == KIND_DATE)
        return true;

    double *values = ARENA_ARRAY(arena, double, rows.count);
    batch_read(batch, column, rows, values, 1);
    double most = largest_decimal_scale(reach_of(&field));
    double exact = decimal_scale(values, rows.count, 10 * fmax(most, 1));
    bool fits = exact == 1 && fmax(-field.minimum, field.maximum) <= INT32_MAX;
    input->scale = fits ? 1 : fmin(exact, most);
    double range = field.maximum - field.minimum;
    if (input->scale == exact || range == 0 || range * input->scale >= LEAST_DISTINCT_INTEGERS)
        return true;
    diag_help(diag_error(diags, NO_SPAN,
                         "`%s` needs more digits than 32 bits keep: it reaches %.15g", field.name,
                         fmax(-field.minimum, field.maximum)),
              "train on a table in which that column has smaller values, such as offsets");
    return false;
}

/* An input that is no column has only the rows to go by. */
static IntegerInput measured_input(const double *values, size_t count, size_t stride)
{
    IntegerInput input = {.minimum = NAN, .maximum = NAN};
    for (size_t at = 0; at < count * stride; at += stride) {
        input.minimum = isfinite(values[at]) ? fmin(input.minimum, values[at]) : input.minimum;
        input.maximum = isfinite(values[at]) ? fmax(input.maximum, values[at]) : input.maximum;
    }
    if (isnan(input.minimum))
        input.minimum = input.maximum = 0;
    input.scale = largest_decimal_scale(
        reach_of(&(Field){.minimum = input.minimum, .maximum = input.maximum}));
    return input;
}

/* The inputs of the model's graph on those rows, one row after another; NULL after an error. */
static const double *graph_inputs_on(Arena *arena, const Model *model, const Batch *batch,
                                     RowSet rows, size_t *width, Diagnostics *diags)
{
    RowGraph *graph = row_graph_new(arena, model, model->inputs.count, diags);
    prediction_inputs(graph);
    graph->lowering.checks.fault = NULL;
    Node *inputs = row_graph_all_inputs(graph);
    graph_output(inputs->graph, inputs, ORDER_BY_ROW);
    *width = (size_t)inputs->extent[0];
    double *values = ARENA_ARRAY(arena, double, rows.count **width);
    return row_graph_run_once(graph, SMALL_JOB, batch, rows, values) ? values : NULL;
}

static const double *answer_scales(Arena *arena, const Schema *answers)
{
    double *scales = ARENA_ARRAY(arena, double, answers->count);
    for (int i = 0; i < answers->count; i++) {
        const Field *field = &answers->fields[i];
        scales[i] = field->role == ANSWER_PROBABILITY ? PROBABILITY_SCALE
                    : field->kind == KIND_NUMBER      ? 0
                                                      : date_scale(field);
    }
    return scales;
}

/* For each node, the stage that made it. */
static const StageMark *marks_by_node(Arena *arena, const Graph *graph, StageMarks marks)
{
    StageMark *by_node = ARENA_ARRAY(arena, StageMark, graph->nodes.count);
    for (size_t id = 0, next = 0; id < graph->nodes.count; id++) {
        while (next < marks.count && marks.items[next].first_node <= id)
            next++;
        by_node[id] = next ? marks.items[next - 1] : (StageMark){.label = "columns"};
    }
    return by_node;
}

static IntegerProgram *convert(Arena *arena, const Model *model, Conversion job, Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    Lowering *lowering = &rows->lowering;
    lowering->for_integers = lowering->checks.as_flag = true;
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    graph_output(lowering->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++)
        graph_output(lowering->graph, prediction_status(rows, status), ORDER_BY_ROW);

    const StageMark *marks = marks_by_node(arena, lowering->graph, lowering->marks);
    const char **labels = ARENA_ARRAY(arena, const char *, lowering->graph->nodes.count);
    for (size_t id = 0; id < lowering->graph->nodes.count; id++)
        labels[id] = marks[id].label;
    job.graph = lowering->graph;
    job.labels = labels;
    Obstacle obstacle;
    IntegerProgram *program = integer_convert(arena, &job, &obstacle);
    if (program)
        return program;
    StageMark mark = marks[obstacle.node->id];
    diag_help(diag_error(diags, mark.span, "integer code can't do `%s`: it %s",
                         mark.name ? mark.name : mark.label, obstacle.reason),
              "do without it, or set `arithmetic = float32` in `device`");
    return NULL;
}

static IntegerProgram *measure_and_convert(Arena *arena, const Model *model, const Batch *batch,
                                           RowSet rows, Diagnostics *diags)
{
    size_t columns = (size_t)model->inputs.count, width;
    LIST(IntegerInput) inputs = {0};
    for (size_t i = 0; i < columns; i++) {
        LIST_PUSH(arena, inputs, (IntegerInput){0});
        if (!describe_column(arena, model, (int)i, batch, rows, &inputs.items[i], diags))
            return NULL;
    }
    RowSet sample = rows_sample(arena, rows, MEASURED_ROWS);
    const double *values = graph_inputs_on(arena, model, batch, sample, &width, diags);
    if (!values)
        return NULL;
    for (size_t i = columns; i < width; i++)
        LIST_PUSH(arena, inputs, measured_input(values + i, sample.count, width));
    return convert(
        arena, model,
        (Conversion){
            .inputs = inputs.items, answer_scales(arena, &model->answers), values, sample.count},
        diags);
}

bool model_convert(Model *model, const Batch *batch, RowSet rows, Diagnostics *diags)
{
    model->integer = NULL;
    if (model_settings(model)->device.arithmetic != ARITHMETIC_INTEGER)
        return true;
    Arena *arena = arena_new(model->arena);
    const IntegerProgram *program = measure_and_convert(arena, model, batch, rows, diags);
    model->integer = program ? integer_program_copy(model->arena, program) : NULL;
    arena_free(arena);
    return program;
}
