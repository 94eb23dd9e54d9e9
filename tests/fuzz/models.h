/* For the fuzz targets that come by a model: predict with it. */
#ifndef NETC_TESTS_FUZZ_MODELS_H
#define NETC_TESTS_FUZZ_MODELS_H

#include "fuzz.h"

#include <math.h>

#include "pipeline/model/model_file.h"
#include "pipeline/model/predictor.h"

static const Engine fuzz_engine = {ENGINE_INTERP, .threads = 1};

/* A row is refused, or else each answer is finite and each class is one of the model's. */
static inline void assert_predicts(Arena *arena, const Model *model, Diagnostics *diags)
{
    static const double numbers[] = {1, NAN, -4e9};
    static const int32_t codes[] = {0, LEVEL_MISSING, LEVEL_UNSEEN};
    static const size_t lines[] = {2, 3, 4};
    Frame frame = {"rows", COUNT_OF(lines),
                   ARENA_ARRAY(arena, FrameColumn, model->design->field_count), .lines = lines};
    for (int i = 0; i < model->design->field_count; i++)
        frame.columns[i] = model->fields[i].kind == KIND_CATEGORY
                               ? (FrameColumn){.codes = codes}
                               : (FrameColumn){.numbers = numbers};
    PredictorOptions options = {fuzz_engine, .watched = CAUTIONS_OF_A_STREAM};
    Predictor *predictor = predictor_new(arena, model, options, diags);
    assert(predictor);
    for (uint32_t row = 0; row < frame.row_count; row++) {
        const double *answers = predictor_run(predictor, &frame, (RowSet){&row, 1});
        for (int i = 0; answers && i < model->answer_count; i++)
            assert(isfinite(answers[i]));
        for (size_t i = 0; answers && i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            double chosen = answers[target->answer];
            assert(target->classes.count == 0 || (chosen >= 0 && chosen < target->classes.count));
        }
    }
    predictor_report(predictor, SEVERITY_WARNING);
}

#endif
