#include "pipeline/fit/lesson.h"

#include <limits.h>
#include <math.h>

#include "pipeline/model/row_graph.h"
#include "pipeline/model/weight_column.h"
#include "pipeline/split/split.h"

enum { FOLDS = 5 };

const float *coded_targets(Arena *arena, const FitRows *sample, RowSet rows, LessonTargets *targets)
{
    const BoundProgram *bound = sample->model->bound;
    const Lines *lines = &bound->program.outputs;
    RowGraph *graph =
        row_graph_new(arena, sample->model, sample->model->columns.count, sample->diags);
    graph->lowering.pass.training = true;
    for (const Head *head = bound->heads; head < bound->heads + lines->count; head++) {
        Signal coded = row_graph_line(graph, head->line, head->line->stages.count);
        bool is_direct = head->type == &number_head || loss_has_softmax(head->loss);
        for (int unit = 0; unit < coded.width; unit++)
            LIST_PUSH(
                arena, *targets,
                (LessonTarget){coded.kind == KIND_SLOT ? coded.levels[unit].count : 0, is_direct});
    }
    graph_output(graph->lowering.graph, row_graph_pack(graph, lines), ORDER_BY_ROW);
    float *values = ARENA_ARRAY(arena, float, rows.count * targets->count);
    return row_graph_run_once(graph, sample->engine, sample->batch, rows, values) ? values : NULL;
}

/* They follow the rule that holds out the test rows, so that copies or a group's rows do not vouch
 * for one another.  Rows that no fold takes, such as the earliest in time, make one more. */
static void choose_folds(Arena *arena, const FitRows *sample, Lesson *lesson)
{
    uint64_t seed = random_stream(model_settings(sample->model)->train.seed, "lesson").state;
    bool leaves_one = splits_in_time(&sample->data->rule);
    const RowSet *folds = NULL;
    int count = FOLDS + 1 - leaves_one;
    while (!folds && --count > 1)
        folds = split_folds(arena, sample->data, sample->rows, count, seed, diagnostics_new(arena));
    uint8_t *of_table_row = ARENA_ARRAY(arena, uint8_t, sample->batch->row_count);
    for (int fold = 0; folds && fold < count; fold++)
        for (size_t i = 0; i < folds[fold].count; i++)
            of_table_row[folds[fold].items[i]] = (uint8_t)(fold + leaves_one);
    uint8_t *of_row = ARENA_ARRAY(arena, uint8_t, sample->rows.count);
    for (size_t i = 0; i < sample->rows.count; i++)
        of_row[i] = of_table_row[sample->rows.items[i]];
    lesson->folds = of_row;
    lesson->fold_count = count + leaves_one;
}

Lesson *lesson_new(Arena *arena, const FitRows *sample, int field)
{
    const Model *model = sample->model;
    CellText *texts = ARENA_ARRAY(arena, CellText, sample->rows.count);
    for (size_t i = 0; i < sample->rows.count; i++)
        texts[i] = batch_text(sample->batch, field, sample->rows.items[i]);
    Lesson lesson = {texts, .is_wanted = !sample->shapes_only};
    if (!(lesson.values = coded_targets(arena, sample, sample->rows, &lesson.targets)) ||
        !(lesson.weights = read_weights(arena, model, sample->batch, &model->columns, sample->rows,
                                        sample->diags)))
        return NULL;
    choose_folds(arena, sample, &lesson);
    return ARENA_COPY(arena, Lesson, &lesson, 1);
}

void lesson_keep_scores(const Lesson *lesson, const FitRows *sample, const char *scope)
{
    size_t width = (size_t)lesson->score_count, count = sample->batch->row_count * width;
    if (count > INT_MAX)
        arena_out_of_memory();
    float *kept = store_add(sample->held_out, scope, TYPE_F32, (int)count, 1)->data;
    for (size_t at = 0; at < count; at += width)
        kept[at] = NAN;
    for (size_t i = 0; i < sample->rows.count; i++)
        memcpy(kept + sample->rows.items[i] * width, lesson->held_out + i * width,
               width * sizeof *kept);
}
