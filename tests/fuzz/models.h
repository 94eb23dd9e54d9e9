/* For the fuzz targets that come by a model: predict with it. */
#ifndef NETC_TESTS_FUZZ_MODELS_H
#define NETC_TESTS_FUZZ_MODELS_H

#include "fuzz.h"

#include <math.h>

#include "pipeline/model/follower.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/predictor.h"

static const Engine fuzz_engine = {ENGINE_INTERP, .threads = 1};

/* A series of rows with gaps, pauses and times that go back gets finite answers, or reasons why
 * not.
 */
static inline void assert_follows(Arena *arena, const Model *model, Diagnostics *diags)
{
    enum { ROWS_PUSHED = 40 };
    static const double numbers[] = {1, 0, NAN, 2, 1, -4e9, 3},
                        steps[] = {1, 1, NAN, 3, -1, 1, 1e9};
    Follower *follower = follower_new(arena, model, fuzz_engine, ROWS_PUSHED, diags);
    assert(follower || first_text_field(&model->inputs));
    if (!follower)
        return;
    SeriesState *state = series_state_new(arena, follower);
    double *row = ARENA_ARRAY(arena, double, model->inputs.count + 1), time = 0;
    double *answers = ARENA_ARRAY(arena, double, model->answers.count);
    for (size_t i = 0; i < ROWS_PUSHED; i++) {
        for (int k = 0; k < model->inputs.count; k++)
            row[k] = model->inputs.fields[k].kind == KIND_CATEGORY
                         ? -(double)(i % 2)
                         : numbers[(i + (size_t)k) % COUNT_OF(numbers)];
        double passed = i < ROWS_PUSHED / 2 ? 1 : steps[i % COUNT_OF(steps)];
        passed *= model->bound->series->rhythm.step;
        time += isnan(passed) ? 0 : passed;
        if (model_time_place(model) != NO_FIELD)
            row[model_time_place(model)] = isnan(passed) ? NAN : time;
        PushResult result = follower_push(follower, state, row, answers, NULL);
        for (int k = 0; k < model->answers.count && result == PUSH_ANSWERED; k++)
            assert(isfinite(answers[k]));
        if (result == PUSH_FAULT || result == PUSH_BAD_TIME)
            follower_report(follower, state, row, "rows", i + 1, diags);
    }
}

/* A row is refused, or else each answer is finite and each class is one of the model's. */
static inline void assert_predicts(Arena *arena, const Model *model, Diagnostics *diags)
{
    static const double numbers[] = {1, NAN, -4e9};
    static const int32_t codes[] = {0, LEVEL_MISSING, LEVEL_UNSEEN};
    static const CellText texts[] = {
        {"Late, 2 d\303\255as \351\201\205 \360\237", 20}, {"", 0}, {"a", 1}};
    static const size_t lines[] = {2, 3, 4};
    if (model->bound->series) {
        assert_follows(arena, model, diags);
        return;
    }
    Batch batch = {"rows", COUNT_OF(lines), ARENA_ARRAY(arena, Cells, model->columns.count),
                   .lines = lines};
    for (int i = 0; i < model->columns.count; i++)
        batch.columns[i] = model->columns.fields[i].kind == KIND_CATEGORY
                               ? (Cells){.codes = codes}
                               : (Cells){.numbers = numbers, .texts = texts};
    Predictor predictor = {arena, model, .engine = fuzz_engine};
    CautionCounts *counts = cautions_new(arena, model, CAUTIONS_OF_A_FILE, diags);
    for (uint32_t row = 0, bits; row < batch.row_count; row++) {
        double *answers = ARENA_ARRAY(arena, double, model->answers.count);
        if (!predictor_run(&predictor, &batch, (RowSet){&row, 1}, answers, &bits, diags))
            continue;
        assert(cautions_count(counts, &batch, (RowSet){&row, 1}, &bits));
        for (int i = 0; i < model->answers.count; i++)
            assert(isfinite(answers[i]));
        for (size_t i = 0; i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            double chosen = answers[target->answer];
            assert(target->classes.count == 0 || (chosen >= 0 && chosen < target->classes.count));
        }
    }
    assert(predictor.graph);
    cautions_report(counts, SEVERITY_WARNING);
}

#endif
