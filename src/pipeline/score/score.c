#include "pipeline/score/score.h"

#include <math.h>
#include <string.h>

#include "pipeline/fit/row_weights.h"

enum { MOST_ROWS_SAMPLED = 5000, MOST_ANSWERS_SAMPLED = 500000 };

typedef struct Scorer {
    Arena *arena;
    const Model *model;
    Predictor *predictor;
    RowGraph *truth; /* gives each target's actual value */
    double *actuals;
    Meter **meters, **baseline_meters;
    size_t row_count;
    double *losses; /* for each row, if they are wanted */
    struct Scorer *linear;
    ScoredRows sample;
    size_t sample_room;
    Random sampling;
} Scorer;

RowGraph *truth_graph(Arena *arena, const Model *model, Diagnostics *diags)
{
    const Lines *lines = &model->design->program.outputs;
    RowGraph *rows = row_graph_new(arena, model, model->design->field_count, diags);
    Node **parts = ARENA_ARRAY(arena, Node *, lines->count);
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        parts[i] = row_graph_line(rows, line, line_has_classes(line) ? line->stages.count : 0).node;
    }
    graph_output(rows->lowering.graph, node_concat(parts, lines->count), ORDER_BY_ROW);
    return row_graph_finish(rows) ? rows : NULL;
}

const double *read_actuals(Arena *arena, const Model *model, const Frame *frame, RowSet rows,
                           Diagnostics *diags)
{
    RowGraph *truth = truth_graph(arena, model, diags);
    double *actuals = ARENA_ARRAY(arena, double, model->targets.count *rows.count);
    bool sound = truth && row_graph_compile(truth, (Engine){ENGINE_INTERP, .threads = 1}, 0) &&
                 row_graph_run(truth, frame, rows, drain_rows, actuals);
    return sound ? actuals : NULL;
}

static bool scorer_start(Scorer *scorer, PredictorOptions options, Diagnostics *diags)
{
    Arena *arena = scorer->arena;
    const Model *model = scorer->model;
    scorer->predictor = predictor_new(arena, model, options, diags);
    scorer->truth = scorer->predictor ? truth_graph(arena, model, diags) : NULL;
    if (!scorer->truth ||
        !row_graph_compile(scorer->truth, engine_for_pass(options.engine), options.expected_rows))
        return false;

    size_t count = model->targets.count;
    scorer->actuals = ARENA_ARRAY(arena, double, predictor_capacity(scorer->predictor) * count);
    scorer->meters = ARENA_ARRAY(arena, Meter *, count);
    scorer->baseline_meters = ARENA_ARRAY(arena, Meter *, count);
    for (size_t i = 0; i < count; i++) {
        scorer->meters[i] = meter_new(arena, &model->targets.items[i]);
        scorer->baseline_meters[i] = meter_new(arena, &model->targets.items[i]);
    }
    scorer->sample_room =
        (size_t)fmin(MOST_ROWS_SAMPLED, (double)MOST_ANSWERS_SAMPLED / model->answer_count);
    scorer->sample.answers = ARENA_ARRAY(arena, double, scorer->sample_room * model->answer_count);
    scorer->sample.actuals = ARENA_ARRAY(arena, double, scorer->sample_room *count);
    if (!model->linear)
        return true;

    /* A baseline that fails is dropped, and no one's error. */
    Diagnostics *unheard = ARENA_COPY(arena, Diagnostics, &(Diagnostics){.arena = arena}, 1);
    scorer->linear = ARENA_COPY(arena, Scorer, (&(Scorer){arena, .model = model->linear}), 1);
    options.engine = engine_for_pass(options.engine);
    options.watched = 0;
    if (!scorer_start(scorer->linear, options, unheard))
        scorer->linear = NULL;
    return true;
}

static double whole_loss(const Model *model, const double *answers, const double *actuals)
{
    double loss = 0;
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        double scale = model->targets.count > 1 && target->spread > 0 ? target->spread : 1;
        double weight =
            model->design->settings.weighting == WEIGHTING_BALANCED && target->classes.count > 0 &&
                    actuals[i] >= 0
                ? class_weight(model, target->answer, target->classes.count, (int)actuals[i])
                : 1;
        loss += weight * row_loss(target, answers + target->answer, actuals[i]) / scale / scale;
    }
    return loss;
}

/* Reservoir sampling: every row so far is as likely as any other to be in the sample. */
static void sample_row(Scorer *scorer, size_t row, const double *answers, const double *actuals)
{
    ScoredRows *sample = &scorer->sample;
    size_t place =
        row < scorer->sample_room ? sample->count++ : random_bits(&scorer->sampling) % (row + 1);
    if (place >= scorer->sample_room)
        return;
    size_t answer_count = (size_t)scorer->model->answer_count;
    size_t target_count = scorer->model->targets.count;
    memcpy(sample->answers + place * answer_count, answers, answer_count * sizeof *answers);
    memcpy(sample->actuals + place * target_count, actuals, target_count * sizeof *actuals);
}

static bool scorer_add(Scorer *scorer, const Frame *frame, RowSet rows)
{
    const Model *model = scorer->model;
    size_t capacity = predictor_capacity(scorer->predictor);
    for (size_t first = 0; first < rows.count; first += capacity) {
        RowSet part = rows_part(rows, first, capacity);
        const double *answers = predictor_run(scorer->predictor, frame, part);
        if (!answers || !row_graph_run(scorer->truth, frame, part, drain_rows, scorer->actuals))
            return false;
        const double *actual = scorer->actuals;
        for (size_t row = 0; row < part.count; row++, answers += model->answer_count) {
            sample_row(scorer, scorer->row_count + first + row, answers, actual);
            if (scorer->losses)
                scorer->losses[first + row] = whole_loss(model, answers, actual);
            for (size_t i = 0; i < model->targets.count; i++, actual++) {
                int at = model->targets.items[i].answer;
                meter_add(scorer->meters[i], answers + at, *actual);
                meter_add(scorer->baseline_meters[i], model->baseline + at, *actual);
            }
        }
    }
    scorer->row_count += rows.count;
    if (scorer->linear && !scorer_add(scorer->linear, frame, rows))
        scorer->linear = NULL;
    return true;
}

static Scores scorer_read(const Scorer *scorer)
{
    size_t count = scorer->model->targets.count;
    Scores scores = {scorer->row_count, ARENA_ARRAY(scorer->arena, Metrics, count),
                     ARENA_ARRAY(scorer->arena, Metrics, count),
                     scorer->linear ? scorer_read(scorer->linear).model : NULL, scorer->sample};
    for (size_t i = 0; i < count; i++) {
        scores.model[i] = meter_read(scorer->meters[i]);
        scores.baseline[i] = meter_read(scorer->baseline_meters[i]);
    }
    return scores;
}

bool score_frame(Arena *arena, const Model *model, const Frame *frame, RowSet rows, Engine engine,
                 unsigned watched, Scores *scores, Diagnostics *diags)
{
    *scores = (Scores){0};
    if (rows.count == 0)
        return true;
    Scorer scorer = {arena, .model = model};
    if (!scorer_start(&scorer, (PredictorOptions){engine, rows.count, watched}, diags) ||
        !scorer_add(&scorer, frame, rows))
        return false;
    *scores = scorer_read(&scorer);
    return predictor_report(scorer.predictor, SEVERITY_NOTE);
}

bool score_rows(Arena *arena, const Model *model, const Table *table, RowSet rows, Engine engine,
                unsigned watched, Scores *scores, Diagnostics *diags)
{
    Frame frame = frame_of_table(arena, model->design, model->fields, table);
    return score_frame(arena, model, &frame, rows, engine, watched, scores, diags);
}

bool score_stream(Arena *arena, const Model *model, FrameStream *stream, Engine engine,
                  Scores *scores, Diagnostics *diags)
{
    Scorer scorer = {arena, .model = model};
    const Frame *frame = &stream->frame;
    if (!frame_stream_next(stream, diags) ||
        !scorer_start(
            &scorer,
            (PredictorOptions){engine, frame_stream_guess_rows(stream), CAUTIONS_OF_A_STREAM},
            diags))
        return false;

    size_t lacking = 0;
    while (frame->row_count > 0) {
        Arena *scratch = arena_new(arena);
        RowSet rows = rows_with_targets(scratch, model->design, frame,
                                        rows_in_order(scratch, frame->row_count));
        lacking += frame->row_count - rows.count;
        bool sound = scorer_add(&scorer, frame, rows);
        arena_free(scratch);
        if (!sound || !frame_stream_next(stream, diags))
            return false;
    }
    if (!report_lacking_targets(frame->name, scorer.row_count, lacking, diags))
        return false;
    *scores = scorer_read(&scorer);
    return table_stream_finish(stream->stream, false, diags) &&
           predictor_report(scorer.predictor, SEVERITY_WARNING);
}

const double *score_each_row(Arena *arena, const Model *model, const Table *table, RowSet rows,
                             Engine engine, Diagnostics *diags)
{
    const Design *design = model->design;
    Scorer scorer = {arena, model, .losses = ARENA_ARRAY(arena, double, rows.count)};
    Frame frame = frame_of_table(arena, design, model->fields, table);
    if (!scorer_start(&scorer, (PredictorOptions){engine, .expected_rows = rows.count}, diags) ||
        !scorer_add(&scorer, &frame, rows))
        return NULL;
    for (size_t i = 0; i < rows.count && design->settings.weighting == WEIGHTING_COLUMN; i++)
        scorer.losses[i] *= fmax(table->columns[design->weight_column].numbers[rows.items[i]], 0);
    return scorer.losses;
}
