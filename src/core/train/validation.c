#include "core/train/validation.h"

#include "core/engine/evaluator.h"
#include "core/graph/layout.h"
#include "core/train/examples.h"

struct Validation {
    const Examples *examples;
    Evaluator *evaluator;
    Tensor *epoch;
    Validator validator;
    Evidence evidence;
    float *values; /* kept for each row, to be added in one order whichever thread made them */
};

double evidence_sum(const Evidence *evidence)
{
    double sum = 0;
    for (size_t row = 0; row < evidence->row_count; row++)
        sum += evidence->values[row * (size_t)evidence->width];
    return sum;
}

static double mean_loss(void *context, const Evidence *evidence)
{
    (void)context;
    return evidence_sum(evidence) / (double)evidence->row_count;
}

Validation *validation_new(Arena *arena, const TrainJob *job, Diagnostics *diags)
{
    size_t rows = job->examples.validation.count;
    Validator usual = {job->objective.loss, mean_loss, job->objective.context};
    Validator validator = job->validator.loss ? job->validator : usual;
    Validation *validation = ARENA_NEW(arena, Validation);
    *validation = (Validation){.examples = &job->examples,
                               .epoch = tensor_new(arena, TYPE_F32, 1, 1),
                               .validator = validator};

    Graph *graph = graph_new(arena);
    Node *examples = graph_input(graph, TYPE_F32, job->examples.width, ORDER_BY_ROW);
    Pass pass = {.epoch = graph_tensor(graph, validation->epoch)};
    Node *evidence = validator.evidence(validator.context, examples, pass);
    graph_output(graph, evidence, ORDER_BY_UNIT);
    validation->values = ARENA_ARRAY(arena, float, rows *(size_t)evidence->extent[0]);
    validation->evidence = (Evidence){validation->values, evidence->extent[0], rows};
    validation->evaluator =
        evaluator_new(arena, graph, job->engine, rows * job->settings.epochs, diags);
    return validation->evaluator ? validation : NULL;
}

static void feed(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Examples *examples = ((Validation *)context)->examples;
    enum { ROWS_AHEAD = 8192 };
    if (first + ROWS_AHEAD < examples->validation.count)
        examples_prefetch(examples, rows_part(examples->validation, first + ROWS_AHEAD, count));
    examples_copy(examples, examples->validation, first, count, count, inputs, 0);
}

static void drain(void *context, const Tensor *outputs, size_t first, size_t count)
{
    size_t width = (size_t)outputs->extent[0];
    float *values = ((Validation *)context)->values + first * width;
    for (size_t unit = 0; unit < width; unit++) {
        const float *from = tensor_at(outputs, unit, 0);
        for (size_t row = 0; row < count; row++)
            values[row * width + unit] = from[row];
    }
}

double validation_loss(Validation *validation, int epoch)
{
    size_t rows = validation->examples->validation.count;
    tensor_set(validation->epoch, 0, 0, epoch);
    evaluator_run(validation->evaluator, rows, (RowStream){feed, drain, validation});
    return validation->validator.loss(validation->validator.context, &validation->evidence);
}

bool validate_once(Arena *arena, TrainJob job, Validator validator, Diagnostics *diags)
{
    job.validator = validator;
    job.settings.epochs = 1;
    Validation *validation = validation_new(arena, &job, diags);
    if (validation)
        validation_loss(validation, 0);
    return validation != NULL;
}
