#include "pipeline/search/teaching.h"

bool teach_student(SearchState *it, const Prototype *made, FitJob job, size_t rows, FitResult *fit,
                   Distillation **distillation, Diagnostics *diags)
{
    *distillation = distillation_new(made->arena, made->model, it->transfer, rows, diags);
    job.distillation = *distillation;
    job.checkpoint = NULL;
    bool sound = *distillation && model_train(made->model, &job, fit, diags);
    it->is_cancelled |= sound && fit->overall.stop == STOP_CANCELLED;
    return sound && !it->is_cancelled;
}
