#include "pipeline/device/conversion.h"

#include <math.h>

#include "core/integer/convert.h"
#include "core/series/integer_recall.h"
#include "data/table/time_units.h"
#include "language/stages/quantiles.h"
#include "pipeline/model/integer_rows.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/recorder.h"
#include "pipeline/model/tracks.h"

/* Ranges are measured on so many rows, and have room to spare for the others. */
enum { MEASURED_ROWS = 4096, MEASURED_WINDOWS = 1024 };
enum { LEAST_DISTINCT_INTEGERS = 256, LEAST_COUNTS_IN_CHANGE = 16 };

/* A missing-value code must be an integer too, unless that would cost the real values their digits.
 */
#define LARGEST_CODE 1e6

/* Days; or seconds for a time of day; or minutes for both, since seconds would run out in 2038. */
static double date_scale(const Field *field)
{
    return !field->has_time ? 1 : field->has_date ? MINUTES_IN_DAY : SECONDS_IN_DAY;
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

/* A target's quantiles, with its median among them. */
static RisingResults rising_answers(Arena *arena, const Target *target)
{
    RisingResults order = {0};
    int count = quantile_count(target->head), below = 0;
    while (below < count && quantile_level(target->head, below) < 0.5)
        below++;
    for (int i = 0; i <= count; i++)
        LIST_PUSH(arena, order, i == below ? target->answer : target->quantiles + i - (i > below));
    return order;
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

/* One model on its way to integers. */
typedef struct {
    Arena *arena;
    const Model *model;
    Batch batch; /* with its history in floating point, if the model recalls */
    RowSet sample;
    const IntegerInput *columns;
    Tracks tracks;
    IntegerProgram rings; /* has the signals so far, and nothing else */
    Diagnostics *diags;
} ModelConversion;

typedef LIST(IntegerInput) IntegerInputs;

static RowGraph *graph_to_convert(const ModelConversion *it)
{
    RowGraph *rows = row_graph_new(it->arena, it->model, it->model->inputs.count, it->diags);
    rows->lowering.for_integers = rows->lowering.checks.as_flag = true;
    rows->lowering.integer = &it->rings;
    return rows;
}

/* Take the taps that no output needs out of the graph's inputs, and name the others. */
static Strings keep_live_taps(const RowGraph *rows)
{
    Graph *graph = rows->lowering.graph;
    const bool *is_live = graph_live_nodes(graph->arena, graph);
    Strings names = {0};
    size_t count = 0;
    for (size_t i = 0; i < graph->inputs.count; i++) {
        const Tap *tap = row_graph_tap_at(rows, graph->inputs.items[i].node);
        if (tap && !is_live[tap->values->id])
            continue;
        if (tap)
            LIST_PUSH(graph->arena, names, tap->scope);
        graph->inputs.items[count++] = graph->inputs.items[i];
    }
    graph->inputs.count = count;
    return names;
}

/* The graph's inputs on the sample, one row after another; NULL after an error. */
static const double *inputs_on_sample(const ModelConversion *it, const RowGraph *rows,
                                      size_t *width)
{
    RowGraph *copy = row_graph_new(it->arena, it->model, it->model->inputs.count, it->diags);
    const Graph *graph = rows->lowering.graph;
    Lowering *own = &copy->lowering;
    Node **parts = ARENA_ARRAY(it->arena, Node *, graph->inputs.count);
    parts[0] = copy->columns;
    for (size_t i = 1; i < graph->inputs.count; i++) {
        const Node *input = graph->inputs.items[i].node;
        const Tap *tap = row_graph_tap_at(rows, input);
        parts[i] =
            graph_input(own->graph, input->type, input->extent[0], graph->inputs.items[i].order);
        if (tap) {
            LIST_PUSH(it->arena, own->taps, *tap);
            own->taps.items[own->taps.count - 1].values = parts[i];
        } else {
            TextPort port = rows->lowering.text_ports.items[own->text_ports.count];
            port.scores = parts[i];
            LIST_PUSH(it->arena, own->text_ports, port);
        }
    }
    Node *all = node_concat(parts, graph->inputs.count);
    graph_output(own->graph, all, ORDER_BY_ROW);
    *width = (size_t)all->extent[0];
    double *values = ARENA_ARRAY(it->arena, double, it->sample.count **width);
    return row_graph_run_once(copy, SMALL_JOB, &it->batch, it->sample, values) ? values : NULL;
}

/* Earlier values of a column have that column's range, whatever the sample shows. */
static void describe_recalled(const ModelConversion *it, const Recall *recall, int unit,
                              IntegerInput *input)
{
    const Track *track = &it->tracks.list.items[recall->integer->signal];
    bool is_value =
        recall->kind == RECALL_LAGS || (recall->kind == RECALL_LEVEL && unit < recall->channels);
    if (is_value && track->is_plain) {
        *input = it->columns[track->line.fields[unit % recall->channels]];
        input->is_bounded = false;
    }
    input->scale = recall->integer->scales[unit];
}

static const IntegerInput *describe_inputs(const ModelConversion *it, const RowGraph *rows,
                                           const double *values, size_t width)
{
    const Graph *graph = rows->lowering.graph;
    IntegerInputs inputs = {(IntegerInput *)it->columns, .count = (size_t)it->model->inputs.count};
    for (size_t i = 1; i < graph->inputs.count; i++) {
        const Node *node = graph->inputs.items[i].node;
        const Tap *tap = row_graph_tap_at(rows, node);
        for (int unit = 0; unit < node->extent[0]; unit++) {
            IntegerInput input = measured_input(values + inputs.count, it->sample.count, width);
            if (tap)
                describe_recalled(it, &tap->recall, unit, &input);
            LIST_PUSH(it->arena, inputs, input);
        }
    }
    return inputs.items;
}

/* Needs: a graph with all its outputs, and a job with their scales or their limit. */
static IntegerProgram *convert(const ModelConversion *it, const RowGraph *rows, Conversion job)
{
    const Graph *graph = job.graph = rows->lowering.graph;
    Strings reads = keep_live_taps(rows);
    size_t width;
    if (rows->lowering.failed || !(job.rows = inputs_on_sample(it, rows, &width)))
        return NULL;
    job.row_count = it->sample.count;
    job.inputs = describe_inputs(it, rows, job.rows, width);

    const StageMark *marks = marks_by_node(it->arena, graph, rows->lowering.marks);
    const char **labels = ARENA_ARRAY(it->arena, const char *, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        labels[id] = marks[id].label;
    job.labels = labels;
    Targets targets = it->model->targets;
    for (size_t i = 0; i < targets.count && !job.limit; i++)
        if (targets.items[i].quantiles)
            LIST_PUSH(it->arena, job.orders, rising_answers(it->arena, &targets.items[i]));
    Obstacle obstacle;
    IntegerProgram *program = integer_convert(it->arena, &job, &obstacle);
    if (program) {
        program->reads = reads;
        return program;
    }
    StageMark mark = marks[obstacle.node->id];
    diag_help(diag_error(it->diags, mark.span, "integer code can't do `%s`: it %s",
                         mark.name ? mark.name : mark.label, obstacle.reason),
              "do without it, or set `arithmetic = float32` in `device`");
    return NULL;
}

static IntegerProgram *convert_answers(const ModelConversion *it)
{
    RowGraph *rows = graph_to_convert(it);
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    graph_output(answers->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++)
        graph_output(answers->graph, prediction_status(rows, status), ORDER_BY_ROW);
    IntegerProgram *program = convert(
        it, rows, (Conversion){.output_scales = answer_scales(it->arena, &it->model->answers)});
    if (program)
        program->signals = it->rings.signals;
    return program;
}

static bool convert_signals(ModelConversion *it, const Taps *taps, int64_t limit)
{
    it->rings = (IntegerProgram){0};
    for (size_t at = 0; at < it->tracks.list.count; at++) {
        const Track *track = &it->tracks.list.items[at];
        RowGraph *rows = graph_to_convert(it);
        Node *signal = row_graph_line(rows, &track->line, track->stage_count).node;
        graph_output(signal->graph, signal, ORDER_BY_ROW);
        graph_output(signal->graph, prediction_status(rows, STATUS_INVALID), ORDER_BY_ROW);
        const double *free_scales = ARENA_ARRAY(it->arena, double, signal->extent[0]);
        IntegerProgram *program =
            convert(it, rows, (Conversion){.output_scales = free_scales, .limit = limit});
        if (!program)
            return false;
        for (size_t i = 0; i < taps->count; i++)
            if (it->tracks.of_tap[i] == at)
                LIST_PUSH(it->arena, program->readers, taps->items[i].scope);
        LIST_PUSH(it->arena, it->rings.signals, program);
    }
    return true;
}

/* Whether that scale keeps a channel's values as they are, or else is fine beside most of its
 * changes from one step to the next. */
static bool is_fine_enough(const ModelConversion *it, int channel, double scale)
{
    const History *history = it->batch.history;
    size_t changes = 0, small_changes = 0;
    bool is_exact = true;
    for (size_t i = 0; i < it->sample.count; i++) {
        const double *value = history_step(history, it->sample.items[i]) + channel;
        bool has_earlier = history->timeline->ticks[it->sample.items[i]].known > 1;
        double change = has_earlier ? fabs(*value - value[-history->width]) * scale : 0;
        is_exact &= isnan(*value) || integer_holds(*value, scale);
        changes += change > 0;
        small_changes += change > 0 && change < LEAST_COUNTS_IN_CHANGE;
    }
    return is_exact || 2 * small_changes < changes;
}

/* Rings have 16 bits where that will do for all of them. */
static bool convert_rings(ModelConversion *it, const Taps *taps)
{
    bool are_short = true;
    for (size_t i = 0; i < taps->count; i++)
        are_short &= !recall_needs_long_ring(&taps->items[i].recall);
    if (are_short && !convert_signals(it, taps, SHORT_RING_LIMIT))
        return false;
    for (size_t at = 0; at < it->tracks.list.count && are_short; at++) {
        const Track *track = &it->tracks.list.items[at];
        for (int k = 0; k < track->channels; k++)
            are_short &= is_fine_enough(it, track->first_channel + k,
                                        it->rings.signals.items[at]->outputs.items[k].scale);
    }
    return are_short || convert_signals(it, taps, LONG_RING_LIMIT);
}

/* Ranges are measured with the device's own recalls, from a history in floating point. */
static bool convert_series(ModelConversion *it)
{
    RowGraph *rows = row_graph_new(it->arena, it->model, it->model->inputs.count, it->diags);
    if (!prediction_answers(rows))
        return false;
    it->tracks = tracks_of(it->arena, &rows->lowering.taps);
    if (it->tracks.list.count == 0)
        return true;
    Recorder *recorder = recorder_new(rows, SMALL_JOB, it->batch.row_count);
    return recorder && (it->batch.history = recorder_run(recorder, &it->batch, it->diags)) &&
           convert_rings(it, &rows->lowering.taps);
}

static IntegerProgram *measure_and_convert(Arena *arena, const Model *model, const Batch *batch,
                                           RowSet rows, Diagnostics *diags)
{
    const Series *series = model->bound->series;
    IntegerInput *columns = ARENA_ARRAY(arena, IntegerInput, model->inputs.count);
    for (int i = 0; i < model->inputs.count; i++)
        if (!describe_column(arena, model, i, batch, rows, &columns[i], diags))
            return NULL;
    ModelConversion it = {
        arena,   model,
        *batch,  rows_sample(arena, rows, series ? MEASURED_WINDOWS : MEASURED_ROWS),
        columns, .diags = diags};
    return !series || convert_series(&it) ? convert_answers(&it) : NULL;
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
