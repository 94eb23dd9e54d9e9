/* Fits the preprocessing, and creates the first weights. */
#include <math.h>

#include "language/stages/bounds.h"
#include "language/stages/statistics.h"
#include "pipeline/fit/calibration.h"
#include "pipeline/fit/constant.h"
#include "pipeline/fit/ensemble.h"
#include "pipeline/fit/reference.h"
#include "pipeline/fit/relevance.h"
#include "pipeline/model/own_losses.h"
#include "pipeline/model/weight_column.h"

/* Keep the levels that the rows have, and any that a formula names. */
static Levels levels_seen(Arena *arena, const Field *field, const Column *column, RowSet rows)
{
    bool *seen = ARENA_ARRAY(arena, bool, field->levels.count);
    for (size_t i = 0; i < rows.count; i++)
        if (column->codes[rows.items[i]] >= 0)
            seen[column->codes[rows.items[i]]] = true;
    const char **names = ARENA_ARRAY(arena, const char *, field->levels.count);
    int count = 0;
    for (int code = 0; code < field->levels.count; code++)
        if (seen[code] || (field->kept_levels && field->kept_levels[code]))
            names[count++] = field->levels.names[code];
    return (Levels){count, names, field->levels.exact};
}

static Schema fit_levels(Arena *arena, Schema columns, const Table *table, RowSet rows)
{
    Field *fields = ARENA_COPY(arena, Field, columns.fields, columns.count);
    for (int i = 0; i < columns.count; i++)
        if (fields[i].kind == KIND_CATEGORY && fields[i].levels.count > 0)
            fields[i].levels =
                levels_seen(arena, &fields[i], &table->columns[fields[i].column], rows);
    columns.fields = fields;
    return columns;
}

/* What predictions are later held up against: each input column's range, and its gaps. */
static bool fit_ranges(const FitRows *due)
{
    FitRows *sample = ARENA_COPY(due->model->arena, FitRows, due, 1);
    if (due->batch->timeline && due->batch->timeline->rhythm.hop > 1)
        sample->rows = timeline_windows(due->model->arena, due->batch->timeline,
                                        due->batch->row_count, due->rows);
    int count = sample->model->bound->input_count;
    int *fields = ARENA_ARRAY(sample->model->arena, int, count);
    for (int i = 0; i < count; i++)
        fields[i] = i;
    Line all = {.selectors.count = (size_t)count, .fields = fields, .scope = "columns"};
    Fit *fit = line_fit_begin(sample, &all, 0);
    fit->scope = all.scope;
    const Moments *moments = fit_moments(fit);
    Tensor *minima = fit_store(fit, "minimum", count, 1);
    Tensor *maxima = fit_store(fit, "maximum", count, 1);
    Tensor *gaps = fit_store(fit, "missing", count, 1);
    for (int i = 0; i < count; i++) {
        const Field *field = &sample->model->columns.fields[i];
        NumberFacts facts = {moments[i].count, moments[i].minimum, .maximum = moments[i].maximum};
        if (field->screen)
            facts = number_facts(
                table_screened(fit->arena, sample->batch->table, field->column, field->screen), 0,
                &sample->rows);
        if (field->kind == KIND_PROSE)
            facts.minimum = facts.maximum = 0;
        tensor_set(minima, i, 0, facts.count ? facts.minimum : 0);
        tensor_set(maxima, i, 0, facts.count ? facts.maximum : 0);
        tensor_set(gaps, i, 0, (double)(fit->row_count - facts.count));
    }
    return line_fit_end(fit);
}

static bool fit_lines(const FitRows *sample, const Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        for (size_t k = 0; k < line->stages.count; k++) {
            const Call *call = line->stages.items[k];
            if (!stage_of(call)->fit)
                continue;
            Fit *fit = line_fit_begin(sample, line, k);
            if (!fit->failed)
                stage_of(call)->fit(fit, call);
            if (!line_fit_end(fit))
                return false;
        }
    }
    return true;
}

static bool is_supervised(const Lines *lines)
{
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (size_t i = 0; i < line->stages.count; i++)
            if (call_has(line->stages.items[i], TRAIT_SUPERVISED))
                return true;
    return false;
}

/* Needs: the output lines fitted. */
static bool fit_inputs(FitRows sample)
{
    const Lines *lines = &sample.model->bound->program.inputs;
    Arena *arena = arena_new(sample.model->arena);
    bool sound = (!is_supervised(lines) || (sample.relevance = relevance_find(arena, &sample))) &&
                 fit_lines(&sample, lines);
    arena_free(arena);
    return sound;
}

/* Hand a head's actual values on some rows to one of its hooks. */
static bool fit_head(const FitRows *sample, const double *weights, const Head *head, HeadFit *hook)
{
    Fit *fit = line_fit_begin(sample, head->line, head_actual_stages(head));
    fit->scope = head->line->scope;
    fit->weights = weights;
    if (head->exposure >= 0) {
        double *exposures = ARENA_ARRAY(fit->arena, double, sample->rows.count);
        batch_read(sample->batch, head->exposure, sample->rows, exposures, 1);
        fit->exposures = exposures;
    }
    hook(fit, head);
    return line_fit_end(fit);
}

/* The targets as they are, for the baseline and for the precision of predictions. */
static bool fit_heads(const FitRows *sample, RowSet all_rows)
{
    const Model *model = sample->model;
    const double *weights = NULL;
    if (model_settings(model)->weighting == WEIGHTING_COLUMN &&
        !(weights = read_weights(model->arena, model, sample->batch, &model->columns, sample->rows,
                                 sample->diags)))
        return false;
    FitRows whole = *sample;
    whole.rows = all_rows;
    const Head *heads = model->bound->heads;
    for (const Head *head = heads; head < heads + model->bound->program.outputs.count; head++)
        if (!fit_head(sample, weights, head, head->type->fit) ||
            (head->type->survey && !fit_head(&whole, NULL, head, head->type->survey)))
            return false;
    return true;
}

static void check_reach(Fit *fit, const Head *head, Bounds bounds)
{
    const double slack = 1e-3;
    bool is_one_hot = head->coded.kind == KIND_SLOT;
    const Moments *ranges = is_one_hot ? NULL : fit_moments(fit);
    for (int unit = 0; unit < head->coded.width && !fit->failed; unit++) {
        Moments range = ranges ? ranges[unit] : (Moments){.maximum = 1};
        if (range.minimum >= bounds.least - slack && range.maximum <= bounds.most + slack)
            continue;
        Diag *diag = diag_error(fit->diags, bounds.span,
                                "this keeps the output between %.3g and %.3g, but %s is coded from "
                                "%.3g to %.3g",
                                bounds.least, bounds.most, fit_unit_name(fit, unit), range.minimum,
                                range.maximum);
        diag_help(diag, is_one_hot ? "remove it, or use `sigmoid`"
                                   : "remove it, or bring the target within that with `rescale`");
        fit->failed = true;
    }
}

/* An activation after `output` must not put the targets out of reach. */
static bool check_bounds(const FitRows *sample)
{
    const Model *model = sample->model;
    Bounds bounds = bounds_after(model->arena, &model->bound->program.network);
    if (isinf(bounds.least) && isinf(bounds.most))
        return true;
    for (size_t i = 0; i < model->head_count; i++) {
        const Line *line = model->heads[i].line;
        if (loss_has_softmax(model->heads[i].loss)) {
            diag_help(diag_error(sample->diags, bounds.span,
                                 "this bounds the output, but `cross_entropy` needs it free"),
                      "remove it, as `cross_entropy` has its own softmax; or use `loss(sse)`");
            return false;
        }
        if (model->heads[i].type->loss) {
            diag_help(diag_error(sample->diags, bounds.span,
                                 "this bounds the output, but `%s` needs it free",
                                 model->heads[i].call->signature->name),
                      "remove it");
            return false;
        }
        Fit *fit = line_fit_begin(sample, line, line->stages.count);
        check_reach(fit, &model->heads[i], bounds);
        if (!line_fit_end(fit))
            return false;
    }
    return true;
}

static void create_weights(Model *model, const Member *member, const FitJob *job)
{
    for (size_t i = 0; i < model->inventory.weights.count; i++) {
        const Weights *weights = &model->inventory.weights.items[i];
        const char *name = string_format(model->arena, "%s%s", member->prefix, weights->name);
        Tensor *tensor =
            store_add(&model->tensors, name, TYPE_F32, weights->extent[0], weights->extent[1]);
        if (job->shapes_only)
            continue;
        Random random = random_stream(model_settings(model)->train.seed, name);
        if (weights->initialize)
            weights->initialize(tensor, weights->call, &random);
        for (int unit = 0; unit < tensor->extent[0] && weights->start != 0; unit++)
            for (int input = 0; input < tensor->extent[1]; input++)
                tensor_set(tensor, unit, input, weights->start);
    }
}

Model *model_prepare(Arena *arena, const BoundProgram *bound, const FitJob *job, Diagnostics *diags)
{
    const Program *program = &bound->program;
    const Table *table = job->data->table;
    RowSet rows = ensemble_training_rows(arena, &program->settings, job);
    Schema columns =
        job->is_baseline ? bound->columns : fit_levels(arena, bound->columns, table, rows);
    Model *model = model_new(arena, bound, &columns);
    Batch batch = batch_of_table(arena, table, &columns);
    FitRows sample = {model,
                      &model->tensors,
                      &batch,
                      rows,
                      job->engine,
                      diags,
                      .data = job->data,
                      .held_out = &model->held_out,
                      .shapes_only = job->shapes_only};
    model->learnt_table = table;
    if (!fit_ranges(&sample) || !fit_lines(&sample, &program->outputs) || !fit_inputs(sample) ||
        !fit_heads(&sample, job->data->rows) || !model_describe(model, diags) ||
        !check_bounds(&sample))
        return NULL;
    if (model_has_own_loss(model) && !job->is_baseline && !job->shapes_only &&
        !(fit_best_constants(&sample) && model_describe(model, diags)))
        return NULL;
    if (!job->is_baseline)
        fit_reference(&sample);
    for (int i = 0; i < model->member_count; i++)
        create_weights(model, &model->members[i], job);
    temperatures_create(model);
    return model;
}

bool model_score_texts_again(Model *model, const FitJob *job, Diagnostics *diags)
{
    Arena *arena = arena_new(model->arena);
    Lines texts = {0};
    const Lines *lines = &model->bound->program.inputs;
    for (size_t i = 0; i < lines->count; i++)
        if (stage_of(lines->items[i].stages.items[0])->takes == KIND_PROSE)
            LIST_PUSH(arena, texts, lines->items[i]);
    model->learnt_table = job->data->table;
    model->held_out = (TensorStore){.arena = model->arena};
    Batch batch = batch_of_table(arena, job->data->table, &model->columns);
    FitRows sample = {model,
                      &(TensorStore){.arena = arena},
                      &batch,
                      ensemble_training_rows(arena, model_settings(model), job),
                      job->engine,
                      diags,
                      .data = job->data,
                      .held_out = &model->held_out};
    bool sound = fit_lines(&sample, &texts);
    arena_free(arena);
    return sound;
}
