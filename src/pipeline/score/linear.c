#include "pipeline/score/linear.h"

#include <math.h>

#include "pipeline/model/row_graph.h"
#include "pipeline/score/curvature.h"
#include "runtime/counts.h"

enum {
    ITERATIONS = 100,
    MOST_ROWS_PREPARED = 200000,
    /* More rows than these would gain a linear model under one percent. */
    ENOUGH_ROWS = 10000,
    ENOUGH_ROWS_FOR_INPUT = 60,
    LEAST_ROWS = 1000,
    FEW_LEVELS = 64,
    MOST_WEIGHTS = 1 << 17, /* for the levels of all categories that have more than a few */
};

/* It may take so many multiplications, or this share of those that the model's training takes. */
#define LEAST_WORK 2e9
#define SHARE_OF_TRAINING 0.05

/* Once steps gain less than this share of the loss, scores are within about 0.2% of their limit. */
#define TOLERANCE 5e-5

/* In hundredths, over the count of rows: the `l2` that keeps weights finite.  The first is
 * scikit-learn's, for classes and for levels that may each have few rows. */
#define FIRM_RIDGE 100
#define SLIGHT_RIDGE 1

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

/* How many of a category's levels get weights of their own. */
static int most_levels(const Model *model)
{
    int categories = 0;
    for (int i = 0; i < model->inputs.count; i++)
        categories += model->inputs.fields[i].levels.count > FEW_LEVELS;
    return LARGER(FEW_LEVELS, MOST_WEIGHTS / model->network_output_width / LARGER(categories, 1));
}

static size_t rows_to_fit(const Model *model, const FitJob *job, size_t rows)
{
    double inputs = 1, most = most_levels(model);
    for (int i = 0; i < model->inputs.count; i++)
        inputs += fmax(1, fmin(model->columns.fields[i].levels.count, most));
    double training = (double)model_parameter_count(model) * (double)job->train.count *
                      model_settings(model)->train.epochs;
    double weights = (double)model->inputs.count * model->network_output_width;
    double affordable = fmax(LEAST_WORK, SHARE_OF_TRAINING * training) / ITERATIONS / weights;
    double enough = fmax(ENOUGH_ROWS, ENOUGH_ROWS_FOR_INPUT * inputs);
    return (size_t)fmin((double)rows, fmax(LEAST_ROWS, fmin(enough, affordable)));
}

/* The line's first `kept` stages, and then those of `text`. */
static Pipeline stages_after(Arena *arena, const Program *plain, const Line *line, size_t kept,
                             const char *text, Place place)
{
    Pipeline stages = {LIST_SLICE(line->stages, 0, kept)};
    Pipeline more = program_stages(arena, plain, text, place, line->span);
    for (size_t i = 0; i < more.count; i++)
        LIST_PUSH(arena, stages, more.items[i]);
    return stages;
}

/* The line with no stages but those that define its values or make a number of its date.  A loss
 * other than the usual one stays, with the stages that it is meant for. */
static Line plain_output(Arena *arena, const Model *model, const Program *plain, const Head *head)
{
    Line line = *head->line;
    bool is_date = line_shape(arena, &line, model->columns.fields).kind == KIND_DATE;
    size_t kept = head_actual_stages(head);
    if (head->type->loss || head_has_own_loss(head)) {
        line.stages = (Pipeline){LIST_SLICE(line.stages, 0, head->transform_count)};
        LIST_PUSH(arena, line.stages, head->loss);
        return line;
    }
    line.stages = head->type->has_labels
                      ? (Pipeline){LIST_SLICE(line.stages, 0, kept)}
                      : stages_after(arena, plain, &line, kept,
                                     is_date ? "days | standardize" : "standardize", IN_OUTPUTS);
    return line;
}

/* The model's first line that screens this input, or else one with no stages. */
static const Line *screening_line(const Model *model, int field)
{
    static const Line none;
    const Lines *lines = &model->bound->program.inputs;
    for (size_t i = 0; model->inputs.fields[field].screen && i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; !line->formula && k < line->selectors.count; k++)
            if (line->fields[k] == field && leading_screens(&line->stages) > 0)
                return line;
    }
    return &none;
}

/* A line for each run of like columns.  Numbers are clipped as the default recipe's trend is, or
 * one wild cell in a test row would decide the score. */
static Lines plain_inputs(Arena *arena, const Model *model, const Program *plain)
{
    const Field *fields = model->inputs.fields;
    const char *onehot = string_format(arena, "onehot(%d)", most_levels(model));
    Lines lines = {0};
    for (int first = 0, end = 0; first < model->inputs.count; first = end) {
        Kind kind = fields[first].kind;
        Line line = {0};
        if (is_only_exposure(model, first)) {
            end++;
            continue;
        }
        for (; end < model->inputs.count && fields[end].kind == kind &&
               !is_only_exposure(model, end) && fields[end].screen == fields[first].screen;
             end++)
            LIST_PUSH(arena, line.selectors, (Selector){SELECT_NAME, .name = fields[end].name});
        const Line *own = screening_line(model, first);
        size_t screens = leading_screens(&own->stages);
        const char *text = kind == KIND_NUMBER     ? "rescale | clip(-1, 2) | standardize"
                           : kind == KIND_CATEGORY ? onehot
                           : kind == KIND_PROSE    ? "is_missing"
                                                   : "auto";
        line.stages = stages_after(arena, plain, own, screens, text, IN_INPUTS);
        LIST_PUSH(arena, lines, line);
        if (screens > 0) {
            line.stages = stages_after(arena, plain, own, screens, "is_missing", IN_INPUTS);
            LIST_PUSH(arena, lines, line);
        }
    }
    return lines;
}

static bool needs_firm_ridge(const Model *model)
{
    for (int i = 0; i < model->inputs.count; i++)
        if (model->inputs.fields[i].levels.count > FEW_LEVELS)
            return true;
    return bound_has_classes(model->bound);
}

static const BoundProgram *linear_program(Arena *arena, const Model *model, double ridge,
                                          const Preconditioner *preconditioner, Diagnostics *diags)
{
    static const char text[] = "outputs { y }\nnetwork { output(init = zeros) }\n"
                               "train { optimizer = lbfgs(20) }";
    Source *source = source_new(arena, "the linear baseline", text);
    Program *plain =
        ARENA_COPY(arena, Program, program_resolve(arena, source, NULL, NULL, diags), 1);
    plain->network.items[0] = call_with(arena, plain->network.items[0], "l2", ridge);
    plain->settings = settings_with(arena, &plain->settings, "weight",
                                    *setting_value(model_settings(model), "weight"));
    /* With the keys and the time, its columns stand where the model's do. */
    plain->settings = settings_with_series(arena, &plain->settings, model_settings(model));
    plain->settings.train.epochs = ITERATIONS;
    plain->settings.train.optimizer.preconditioner = preconditioner;
    plain->settings.train.optimizer.tolerance = TOLERANCE;

    plain->inputs = plain_inputs(arena, model, plain);
    plain->outputs = (Lines){0};
    for (size_t i = 0; i < model->head_count; i++)
        LIST_PUSH(arena, plain->outputs, plain_output(arena, model, plain, &model->heads[i]));

    BoundProgram *bound = bind_to_schema(arena, plain, &model->columns, diags);
    if (bound)
        bound->weight_column = model->bound->weight_column;
    return bound;
}

static bool reads_only_text(const Model *model)
{
    for (int i = 0; i < model->inputs.count; i++)
        if (model->inputs.fields[i].kind != KIND_PROSE)
            return false;
    return true;
}

void linear_baseline_note(const Model *model, bool exists, Diagnostics *diags)
{
    const Field *text = first_text_field(&model->inputs);
    if (exists && text)
        diag_inform(diags, NO_SPAN, "the linear baseline does not read free text, such as `%s`",
                    text->name);
    else if (!exists && !reads_only_text(model))
        diag_inform(diags, NO_SPAN,
                    "there is no linear baseline: some column's values are too large or too small "
                    "for one");
}

const Model *linear_baseline(Arena *arena, const Model *model, const FitJob *job)
{
    if (reads_only_text(model))
        return NULL;
    Diagnostics *muted = diagnostics_new(arena);
    uint64_t seed = model_settings(model)->train.seed;
    RowSet rows =
        sample_of(arena, rows_joined(arena, job->train, job->validation), MOST_ROWS_PREPARED, seed);
    size_t count = rows_to_fit(model, job, rows.count);
    double ridge = (needs_firm_ridge(model) ? FIRM_RIDGE : SLIGHT_RIDGE) / (100 * (double)count);
    Preconditioner *preconditioner = ARENA_NEW(arena, Preconditioner);
    const BoundProgram *bound = linear_program(arena, model, ridge, preconditioner, muted);
    FitJob plain = {job->data, rows, .engine = engine_for_pass(job->engine), .is_baseline = true};
    Model *linear = bound ? model_prepare(arena, bound, &plain, muted) : NULL;
    if (!linear)
        return NULL;
    *preconditioner = linear_preconditioner(arena, linear, ridge);
    plain.train = sample_of(arena, rows, count, seed);
    return model_train(linear, &plain, &(FitResult){0}, muted) ? linear : NULL;
}
