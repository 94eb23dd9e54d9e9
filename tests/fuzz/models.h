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
    static const CellText texts[] = {
        {"Late, 2 d\xc3\xadas \xe9\x81\x85 \xf0\x9f", 20}, {"", 0}, {"a", 1}};
    static const size_t lines[] = {2, 3, 4};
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
