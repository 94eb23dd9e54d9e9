/* Each row of a table goes through the model and through the arithmetic of its generated code. */
#include <math.h>

#include "pipeline/model/prediction.h"
#include "pipeline/score/score.h"
#include "tools/export/export.h"

enum { SAMPLES = 4, ROWS_AT_ONCE = 1024 };
enum { EXACT, GENERATED, TRUTH, GRAPH_COUNT };

typedef struct {
    Arena *arena;
    const Model *model;
    CModule *module;
    Trial *trial;
    RowGraph *graphs[GRAPH_COUNT];
    double *results[GRAPH_COUNT]; /* each graph's, for the rows at hand */
    Meter **meters[TRUTH];        /* for each target */
    size_t lacking;
    Random random;
} Judge;

static bool judge_start(Judge *judge, Engine engine, size_t expected_rows, Diagnostics *diags)
{
    Arena *arena = judge->arena;
    const Model *model = judge->model;
    judge->graphs[EXACT] = prediction_graph(arena, model, diags);
    judge->graphs[TRUTH] = truth_graph(arena, model, diags);
    if (!judge->graphs[EXACT] || !judge->graphs[TRUTH])
        return false;
    judge->graphs[GENERATED] =
        row_graph_with_precision(judge->graphs[EXACT], judge->module->precision);
    for (int i = 0; i < GRAPH_COUNT; i++) {
        judge->results[i] = ARENA_ARRAY(arena, double, ROWS_AT_ONCE *(size_t)model->answer_count);
        if (!row_graph_compile(judge->graphs[i], engine, expected_rows))
            return false;
    }
    for (int i = EXACT; i <= GENERATED; i++) {
        judge->meters[i] = ARENA_ARRAY(arena, Meter *, model->targets.count);
        for (size_t k = 0; k < model->targets.count; k++)
            judge->meters[i][k] = meter_new(arena, &model->targets.items[k]);
    }
    return true;
}

static void compare_row(const Judge *judge, size_t row)
{
    const Model *model = judge->model;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        TargetTrial *trial = &judge->trial->targets[i];
        size_t at = row * model->answer_count + target->answer;
        const double *exact = judge->results[EXACT] + at;
        const double *generated = judge->results[GENERATED] + at;
        double actual = judge->results[TRUTH][row * model->targets.count + i];
        meter_add(judge->meters[EXACT][i], exact, actual);
        meter_add(judge->meters[GENERATED][i], generated, actual);

        bool has_classes = target->classes.count > 0;
        trial->labels_changed += has_classes && *exact != *generated;
        for (int k = has_classes; k <= target->classes.count; k++)
            trial->largest_change = fmax(trial->largest_change, fabs(exact[k] - generated[k]));
    }
}

/* Each row so far is equally likely to be among the samples. */
static void consider_sample(Judge *judge, const Frame *frame, uint32_t row, const double *answers)
{
    CModule *module = judge->module;
    size_t place = module->samples.count;
    if (place < SAMPLES)
        LIST_PUSH(judge->arena, module->samples, (CSample){0});
    else
        place = random_bits(&judge->random) % judge->trial->row_count;
    if (place >= SAMPLES)
        return;
    double *inputs = ARENA_ARRAY(judge->arena, double, module->inputs.count);
    for (size_t field = 0; field < module->inputs.count; field++)
        inputs[field] = frame_value(frame, (int)field, row);
    module->samples.items[place] =
        (CSample){inputs, ARENA_COPY(judge->arena, double, answers, judge->model->answer_count)};
}

static bool judge_rows(Judge *judge, const Frame *frame, RowSet rows)
{
    for (int i = 0; i < GRAPH_COUNT; i++)
        if (!row_graph_run(judge->graphs[i], frame, rows, drain_rows, judge->results[i]))
            return false;
    for (size_t row = 0; row < rows.count; row++) {
        judge->trial->row_count++;
        compare_row(judge, row);
        consider_sample(judge, frame, rows.items[row],
                        judge->results[GENERATED] + row * judge->model->answer_count);
    }
    return true;
}

static bool judge_chunk(Judge *judge, const Frame *frame)
{
    Arena *scratch = arena_new(judge->arena);
    RowSet rows = rows_with_targets(scratch, judge->model->design, frame,
                                    rows_in_order(scratch, frame->row_count));
    judge->lacking += frame->row_count - rows.count;
    bool sound = true;
    for (size_t first = 0; first < rows.count && sound; first += ROWS_AT_ONCE)
        sound = judge_rows(judge, frame, rows_part(rows, first, ROWS_AT_ONCE));
    arena_free(scratch);
    return sound;
}

bool c_trial(Arena *arena, const Model *model, CModule *module, FrameStream *stream, Engine engine,
             Trial *trial, Diagnostics *diags)
{
    *trial = (Trial){.targets = ARENA_ARRAY(arena, TargetTrial, model->targets.count)};
    Judge judge = {arena, model, module, trial, .random = random_stream(1, "samples")};
    if (!frame_stream_next(stream, diags) ||
        !judge_start(&judge, engine, frame_stream_guess_rows(stream), diags))
        return false;
    while (stream->frame.row_count > 0)
        if (!judge_chunk(&judge, &stream->frame) || !frame_stream_next(stream, diags))
            return false;
    if (!report_lacking_targets(stream->frame.name, trial->row_count, judge.lacking, diags))
        return false;
    for (size_t i = 0; i < model->targets.count; i++) {
        trial->targets[i].exact = meter_read(judge.meters[EXACT][i]);
        trial->targets[i].generated = meter_read(judge.meters[GENERATED][i]);
    }
    return table_stream_finish(stream->stream, false, diags);
}
