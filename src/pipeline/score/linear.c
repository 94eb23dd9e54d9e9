#include "pipeline/score/linear.h"

#include <math.h>

#include "pipeline/model/row_graph.h"

enum {
    ITERATIONS = 100,
    MOST_ROWS_PREPARED = 200000,
    /* More rows than these would gain a linear model under one percent. */
    ENOUGH_ROWS = 10000,
    ENOUGH_ROWS_FOR_INPUT = 60,
    LEAST_ROWS = 1000,
};

/* It may take so many multiplications, or this share of those that the model's training takes. */
#define LEAST_WORK 2e9
#define SHARE_OF_TRAINING 0.05

/* In hundredths, over the count of rows: the `l2` that keeps weights finite.  The first is
 * scikit-learn's. */
#define CLASS_RIDGE 100
#define NUMBER_RIDGE 1

/* Every choice of `count` rows is as likely, and they stay in order. */
static RowSet sample_of(Arena *arena, RowSet rows, size_t count, uint64_t seed)
{
    if (count >= rows.count)
        return rows;
    Random random = random_stream(seed, "linear baseline");
    uint32_t *items = ARENA_ARRAY(arena, uint32_t, count);
    for (size_t i = 0, taken = 0; taken < count; i++)
        if (random_below(&random, (uint32_t)(rows.count - i)) < count - taken)
            items[taken++] = rows.items[i];
    return (RowSet){items, count};
}

static size_t rows_to_fit(const Model *model, const FitJob *job, size_t rows)
{
    double inputs = 1;
    for (int i = 0; i < model->inputs.count; i++)
        inputs += fmax(1, fmin(model->columns.fields[i].levels.count, 64));
    double training = (double)model_parameter_count(model) * (double)job->train.count *
                      model_settings(model)->train.epochs;
    double weights = (double)model->inputs.count * model->network_output_width;
    double affordable = fmax(LEAST_WORK, SHARE_OF_TRAINING * training) / ITERATIONS / weights;
    double enough = fmax(ENOUGH_ROWS, ENOUGH_ROWS_FOR_INPUT * inputs);
    return (size_t)fmin((double)rows, fmax(LEAST_ROWS, fmin(enough, affordable)));
}

/* The line with no stages but those that define its classes or make a number of its date. */
static Line plain_output(Arena *arena, const Model *model, const Program *plain, const Head *head)
{
    Line line = *head->line;
    bool is_date = line_shape(arena, &line, model->columns.fields).kind == KIND_DATE;
    line.stages = head->type->has_labels
                      ? (Pipeline){LIST_SLICE(line.stages, 0, head->transform_count)}
                      : program_stages(arena, plain, is_date ? "days | standardize" : "standardize",
                                       IN_OUTPUTS, line.span);
    return line;
}

static const BoundProgram *linear_program(Arena *arena, const Model *model, size_t rows,
                                          Diagnostics *diags)
{
    static const char text[] = "outputs { y }\nnetwork { output(init = zeros) }\n"
                               "train { optimizer = lbfgs(20) }";
    Source *source = source_new(arena, "the linear baseline", text);
    Program *plain =
        ARENA_COPY(arena, Program, program_resolve(arena, source, NULL, NULL, diags), 1);
    double ridge =
        (bound_has_classes(model->bound) ? CLASS_RIDGE : NUMBER_RIDGE) / (100 * (double)rows);
    plain->network.items[0] = call_with(arena, plain->network.items[0], "l2", ridge);
    plain->settings = settings_with(arena, &plain->settings, "weight",
                                    *setting_value(model_settings(model), "weight"));
    plain->settings.train.epochs = ITERATIONS;

    Line inputs = {0};
    for (int i = 0; i < model->inputs.count; i++)
        LIST_PUSH(arena, inputs.selectors,
                  (Selector){SELECT_NAME, .name = model->inputs.fields[i].name});
    plain->inputs = plain->outputs = (Lines){0};
    LIST_PUSH(arena, plain->inputs, inputs);
    for (size_t i = 0; i < model->head_count; i++)
        LIST_PUSH(arena, plain->outputs, plain_output(arena, model, plain, &model->heads[i]));

    BoundProgram *bound = bind_to_schema(arena, plain, &model->columns, diags);
    if (bound)
        bound->weight_column = model->bound->weight_column;
    return bound;
}

const Model *linear_baseline(Arena *arena, const Model *model, const FitJob *job)
{
    Diagnostics *muted = diagnostics_new(arena);
    uint64_t seed = model_settings(model)->train.seed;
    RowSet rows =
        sample_of(arena, rows_joined(arena, job->train, job->validation), MOST_ROWS_PREPARED, seed);
    size_t count = rows_to_fit(model, job, rows.count);
    const BoundProgram *bound = linear_program(arena, model, count, muted);
    FitJob plain = {job->data, rows, .engine = engine_for_pass(job->engine), .keeps_levels = true};
    Model *linear = bound ? model_prepare(arena, bound, &plain, muted) : NULL;
    plain.train = sample_of(arena, rows, count, seed);
    return linear && model_train(linear, &plain, &(FitResult){0}, muted) ? linear : NULL;
}
