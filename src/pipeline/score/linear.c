#include "pipeline/score/linear.h"

#include <math.h>

#include "pipeline/model/frame.h"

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

/* Over the count of rows, the `l2` that keeps weights finite.  The first is scikit-learn's. */
#define CLASS_RIDGE 1.0
#define NUMBER_RIDGE 0.01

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
    for (int i = 0; i < model->design->input_field_count; i++)
        inputs += fmax(1, fmin(model->fields[i].levels.count, 64));
    double training =
        (double)model_parameter_count(model) * (double)job->train.count * job->settings.epochs;
    double weights = (double)model->design->input_field_count * model->network_output_width;
    double affordable = fmax(LEAST_WORK, SHARE_OF_TRAINING * training) / ITERATIONS / weights;
    double enough = fmax(ENOUGH_ROWS, ENOUGH_ROWS_FOR_INPUT * inputs);
    return (size_t)fmin((double)rows, fmax(LEAST_ROWS, fmin(enough, affordable)));
}

/* The line with no stages but those that define its classes or make a number of its date. */
static Line plain_output(Arena *arena, const Model *model, const Program *plain, Line line)
{
    if (line_has_classes(&line)) {
        line.stages = (Pipeline){LIST_SLICE(line.stages, 0, line.stages.count - 1)};
        return line;
    }
    bool is_date = line_shape(arena, &line, model->fields).kind == KIND_DATE;
    line.stages = program_stages(arena, plain, is_date ? "days | standardize" : "standardize",
                                 IN_OUTPUTS, line.span);
    return line;
}

static const Design *linear_design(Arena *arena, const Model *model, size_t rows,
                                   Diagnostics *diags)
{
    const Design *own = model->design;
    const Lines *outputs = &own->program.outputs;
    double ridge = NUMBER_RIDGE;
    for (size_t i = 0; i < outputs->count; i++)
        ridge = line_has_classes(&outputs->items[i]) ? CLASS_RIDGE : ridge;
    const char *text =
        string_format(arena,
                      "outputs { y }\nnetwork { output(init = zeros, l2 = %d / %zu00) }\n"
                      "train { optimizer = lbfgs(20); epochs = %d }",
                      (int)(100 * ridge), rows, ITERATIONS);
    Source *source = source_new(arena, "the linear baseline", text);
    Program plain = *program_resolve(arena, source, NULL, diags);

    Line inputs = {0};
    for (int i = 0; i < own->input_field_count; i++)
        LIST_PUSH(arena, inputs.selectors, (Selector){SELECT_NAME, .name = own->fields[i].name});
    plain.inputs = plain.outputs = (Lines){0};
    LIST_PUSH(arena, plain.inputs, inputs);
    for (size_t i = 0; i < outputs->count; i++)
        LIST_PUSH(arena, plain.outputs, plain_output(arena, model, &plain, outputs->items[i]));

    const Design *bound =
        design_restore(arena, &plain, model->fields, (size_t)own->field_count, 0, diags);
    if (!bound)
        return NULL;
    Design *design = ARENA_COPY(arena, Design, bound, 1);
    design->settings.weighting = own->settings.weighting;
    design->settings.weight = own->settings.weight;
    design->weight_column = own->weight_column;
    return design;
}

const Model *linear_baseline(Arena *arena, const Model *model, const FitJob *job)
{
    Diagnostics *unheard = ARENA_COPY(arena, Diagnostics, &(Diagnostics){.arena = arena}, 1);
    RowSet rows = sample_of(arena, rows_joined(arena, job->train, job->validation),
                            MOST_ROWS_PREPARED, job->settings.seed);
    size_t count = rows_to_fit(model, job, rows.count);
    const Design *design = linear_design(arena, model, count, unheard);
    if (!design)
        return NULL;

    FitJob plain = {job->table, rows, .settings = design->settings.train, job->engine,
                    .keeps_levels = true};
    if (plain.engine.kind == ENGINE_JIT)
        plain.engine.kind = ENGINE_AUTO;
    Model *linear = model_prepare(arena, design, &plain, unheard);
    plain.train = sample_of(arena, rows, count, job->settings.seed);
    TrainResult training;
    return linear && model_train(linear, &plain, &training, unheard) ? linear : NULL;
}
