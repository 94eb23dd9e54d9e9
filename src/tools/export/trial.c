/* Sends each row of a table through the model and through the arithmetic of its generated code. */
#include <math.h>

#include "pipeline/driver/evaluate.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/weight_column.h"
#include "runtime/counts.h"
#include "tools/export/export.h"

enum { SAMPLES = 4, VALUES_AFTER_WARMUP = 2048 };
enum { EXACT, GENERATED, ACTUAL, GRAPH_COUNT };

static void compare_row(const Model *model, const double *exact, const double *generated,
                        CTrial *trial)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        TargetTrial *own = &trial->targets[i];
        own->labels_changed +=
            has_classes(target) && exact[target->answer] != generated[target->answer];
        for (int k = target->answer; k < target->end; k++)
            if (model->answers.fields[k].kind != KIND_CATEGORY &&
                model->answers.fields[k].role != ANSWER_BOUND)
                own->largest_change = fmax(own->largest_change, fabs(exact[k] - generated[k]));
    }
}

/* To the tokeniser, a NUL is a space. */
static const char *as_string(Arena *arena, CellText text)
{
    char *string = ARENA_ARRAY(arena, char, text.length + 1);
    for (size_t i = 0; i < text.length; i++)
        string[i] = (char)(text.bytes[i] ? text.bytes[i] : ' ');
    return string;
}

static void keep_sample(Arena *arena, const Model *model, CModule *module, size_t place,
                        const Batch *batch, uint32_t row, const double *answers)
{
    if (place == module->samples.count)
        LIST_PUSH(arena, module->samples, (CSample){0});
    double *inputs = ARENA_ARRAY(arena, double, module->inputs->count);
    const char **texts = ARENA_ARRAY(arena, const char *, module->inputs->count);
    for (int i = 0; i < module->inputs->count; i++) {
        int field = i < model->inputs.count ? i : model->bound->series->time;
        inputs[i] = batch_value(batch, field, row);
        if (model->columns.fields[field].kind == KIND_PROSE)
            texts[i] = as_string(arena, batch_text(batch, field, row));
    }
    module->samples.items[place] = (CSample){
        inputs, answers ? ARENA_COPY(arena, double, answers, model->answers.count) : NULL, texts};
}

typedef struct {
    Arena *arena;
    const Model *model;
    CModule *module;
    CTrial *trial;
    RowGraph *graphs[GRAPH_COUNT];
    Meter *meter; /* of the generated code */
    Reservoir reservoir;
} Comparison;

/* The batch as the caller of generated code passes it. */
static Batch as_passed(Arena *arena, const Model *model, const CModule *module,
                       const RowSource *source)
{
    Batch batch = source->batch;
    RowSet rows = module->series ? batch.timeline->order : source->rows;
    batch.columns = ARENA_COPY(arena, Cells, batch.columns, model->columns.count);
    for (int field = 0; field < model->inputs.count; field++) {
        if (!module->drops_date[field])
            continue;
        double *times = ARENA_ARRAY(arena, double, batch.row_count);
        for (size_t i = 0; i < rows.count; i++) {
            double days = batch_value(&source->batch, field, rows.items[i]);
            times[rows.items[i]] = days - floor(days);
        }
        batch.columns[field] = (Cells){.numbers = times};
    }
    return batch;
}

/* Rows from the start of a series to one that is due.  If it can be had at a fair size, they go
 * round the longest ring, and on to the next answer. */
static RowSet choose_run(const CModule *module, const Timeline *timeline)
{
    const RingPlan *plan = module->series->plan;
    int longest = plan->rhythm.warmup;
    for (size_t i = 0; i < plan->rings.count; i++)
        longest = LARGER(longest, plan->rings.items[i].length);
    size_t wanted = (size_t)longest + (size_t)LARGER(plan->rhythm.hop, SAMPLES);
    size_t most = (size_t)plan->rhythm.warmup + VALUES_AFTER_WARMUP / (size_t)module->inputs->count;
    RowSet best = {0};
    for (size_t i = 0, start = 0; i < timeline->order.count && best.count < wanted; i++) {
        const Tick *tick = &timeline->ticks[timeline->order.items[i]];
        start = tick->known == 1 ? i : start;
        size_t count = i + 1 - start;
        if (tick->is_due && count > best.count && count <= most)
            best = rows_part(timeline->order, start, count);
    }
    return best;
}

static bool keep_run(const Comparison *it, const Batch *batch)
{
    const Tick *ticks = batch->timeline->ticks;
    RowSet run = choose_run(it->module, batch->timeline);
    LIST(uint32_t) due = {0};
    for (size_t i = 0; i < run.count; i++)
        if (ticks[run.items[i]].is_due)
            LIST_PUSH(it->arena, due, run.items[i]);
    size_t width = (size_t)it->model->answers.count;
    double *answers = ARENA_ARRAY(it->arena, double, due.count *width);
    if (!row_graph_run(it->graphs[GENERATED], batch, (RowSet){due.items, due.count}, drain_rows,
                       answers))
        return false;
    for (size_t i = 0, next = 0; i < run.count; i++) {
        bool is_due = ticks[run.items[i]].is_due;
        keep_sample(it->arena, it->model, it->module, i, batch, run.items[i],
                    is_due && next + SAMPLES >= due.count ? answers + next * width : NULL);
        next += is_due;
    }
    return true;
}

static bool compare_rows(void *context, const RowSource *source)
{
    Comparison *it = context;
    const Model *model = it->model;
    size_t width = (size_t)model->answers.count;
    Arena *scratch = arena_new(it->arena);
    const double *weights =
        read_weights(scratch, model, &source->batch, &source->schema, source->rows, source->diags);
    Batch passed = as_passed(scratch, model, it->module, source);
    double *results[GRAPH_COUNT];
    for (int i = 0; i < GRAPH_COUNT; i++) {
        results[i] = ARENA_ARRAY(scratch, double, source->rows.count *(width + model->head_count));
        if (!row_graph_run(it->graphs[i], i == GENERATED ? &passed : &source->batch, source->rows,
                           drain_rows, results[i]))
            return false;
    }
    for (size_t row = 0; row < source->rows.count; row++) {
        const double *generated = results[GENERATED] + row * width;
        meter_add(it->meter, generated, results[ACTUAL] + row * model->actual_width, weights[row]);
        compare_row(model, results[EXACT] + row * width, generated, it->trial);
        size_t place = reservoir_place(&it->reservoir);
        if (place < SAMPLES && !it->module->series)
            keep_sample(it->arena, model, it->module, place, &passed, source->rows.items[row],
                        generated);
    }
    bool sound = !it->module->series || it->module->samples.count > 0 || keep_run(it, &passed);
    arena_free(scratch);
    return sound;
}

bool c_trial(Arena *arena, const Model *model, CModule *module, RowSource *source, Engine engine,
             CTrial *trial, Diagnostics *diags)
{
    *trial = (CTrial){.targets = ARENA_ARRAY(arena, TargetTrial, model->targets.count)};
    Comparison it = {arena,
                     model,
                     module,
                     trial,
                     {[EXACT] = prediction_graph(arena, model, diags),
                      [ACTUAL] = actuals_graph(arena, model, diags)},
                     meter_new(arena, model),
                     {SAMPLES, .random = random_stream(1, "samples")}};
    RowGraph **graphs = it.graphs;
    if (!graphs[EXACT] || !row_graph_finish(graphs[ACTUAL]))
        return false;
    graphs[GENERATED] = prediction_graph(arena, model, diags);
    graphs[GENERATED]->precision = module->precision;
    row_graph_specialize(graphs[GENERATED], module->precision);
    for (int i = 0; i < GRAPH_COUNT; i++)
        if (!row_graph_compile(graphs[i], engine, source->expected_rows))
            return false;

    Scores exact;
    if (!evaluate_model(arena, model, source,
                        (ScoreOptions){engine, .visit = compare_rows, .visitor = &it}, &exact))
        return false;
    trial->row_count = source->count;
    trial->exact = exact.model;
    trial->generated = meter_read(it.meter);
    return true;
}
