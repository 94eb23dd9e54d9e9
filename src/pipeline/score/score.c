#include "pipeline/score/score.h"

#include <string.h>

#include "pipeline/model/weight_column.h"
#include "pipeline/score/naive.h"
#include "runtime/counts.h"

enum { MOST_ROWS_SAMPLED = 5000, MOST_ANSWERS_SAMPLED = 500000 };

/* One model's meter, and the actual values as that model codes them. */
typedef struct {
    Meter *meter;
    RowGraph *graph;
    double *actuals;
    GroupMeters groups;
    double *losses; /* where the next row's goes, or NULL */
} Scorer;

/* What is known of each row at hand besides its cells.  `groups` may be NULL. */
typedef struct {
    const double *weights;
    const uint32_t *groups;
} RowTraits;

static void scorer_count(Scorer *scorer, const double *answers, const double *actuals,
                         RowTraits traits, size_t row)
{
    double loss = meter_add(scorer->meter, answers, actuals, traits.weights[row]);
    if (scorer->losses)
        *scorer->losses++ = loss;
    if (traits.groups)
        meter_add(group_meter(&scorer->groups, traits.groups[row]), answers, actuals,
                  traits.weights[row]);
}

static bool scorer_start(Arena *arena, Scorer *scorer, const Predictions *predictions,
                         const Model *judge, Diagnostics *diags)
{
    const Predictor *predictor = &predictions->predictor;
    const Model *model = predictor->model;
    *scorer = (Scorer){meter_judged_as(arena, model, judge), actuals_graph(arena, model, diags),
                       ARENA_ARRAY(arena, double, predictions->capacity * model->actual_width),
                       .groups = {.arena = arena, .model = model, .judge = judge}};
    return row_graph_finish(scorer->graph) &&
           row_graph_compile(scorer->graph, engine_for_pass(predictor->engine),
                             predictor->expected_rows);
}

/* The rows at hand have the traits from `first` on. */
static bool scorer_add(Scorer *scorer, const Predictions *predictions, RowTraits traits,
                       size_t first)
{
    const RowSource *source = predictions->source;
    const Model *model = predictions->predictor.model;
    if (!row_graph_run(scorer->graph, &source->batch, source->rows, drain_rows, scorer->actuals))
        return false;
    for (size_t row = 0; row < source->rows.count; row++)
        scorer_count(scorer, predictions->answers + row * model->answers.count,
                     scorer->actuals + row * model->actual_width, traits, first + row);
    return true;
}

/* The linear baseline sees the rows at hand as a source of its own.  If it fails, it is dropped. */
static bool add_linear(Arena *arena, Scorer *scorer, Predictions *linear, const RowSource *source,
                       RowTraits traits)
{
    Arena *scratch = arena_new(arena);
    Diagnostics *muted = scorer->graph->lowering.diags;
    linear->source = source_of_batch(scratch, &source->batch, &source->schema, source->rows, muted);
    for (size_t first = 0; predictions_next(linear); first += linear->source->rows.count)
        linear->source->failed = !scorer_add(scorer, linear, traits, first);
    bool sound = !linear->source->failed;
    arena_free(scratch);
    return sound;
}

/* A naive forecast's scorer, and the batch that has its forecasts. */
typedef struct {
    bool is_on;
    Scorer scorer;
    Batch shifted;
} NaiveScorer;

static NaiveScorer naive_start(Arena *arena, const Predictions *predictions, const Model *judge,
                               int season, Diagnostics *muted)
{
    NaiveScorer it = {0};
    it.is_on = scorer_start(arena, &it.scorer, predictions, judge, muted);
    it.shifted =
        naive_batch(arena, predictions->predictor.model, &predictions->source->batch, season);
    return it;
}

/* For the rows at hand, which have the actual values that `own` has just read. */
static void naive_add(Arena *scratch, NaiveScorer *it, const Scorer *own, RowSet rows,
                      RowTraits traits)
{
    Scorer *naive = &it->scorer;
    it->is_on =
        it->is_on && row_graph_run(naive->graph, &it->shifted, rows, drain_rows, naive->actuals);
    if (!it->is_on)
        return;
    const Model *model = naive->groups.model;
    size_t stride = (size_t)model->actual_width;
    double *answers = ARENA_ARRAY(scratch, double, model->answers.count);
    for (size_t row = 0; row < rows.count; row++) {
        naive_answers(model, naive->actuals + row * stride, answers);
        scorer_count(naive, answers, own->actuals + row * stride, traits, row);
    }
}

static Metrics *naive_read(const Model *model, const NaiveScorer *it)
{
    return it->is_on ? naive_scores(model, meter_read(it->scorer.meter)) : NULL;
}

bool score_source(Arena *arena, const Model *model, RowSource *source, ScoreOptions options,
                  Scores *scores)
{
    source->needs_targets = source->read != NULL;
    bool is_file = source->read || source->is_whole_file;
    Predictions predictions = predictions_open(arena, model, source, options.engine,
                                               is_file ? CAUTIONS_OF_A_FILE : options.noted);
    Predictions linear;
    Scorer own, baseline;
    const Model *judge = options.judge ? options.judge : model;
    if (!scorer_start(arena, &own, &predictions, judge, source->diags))
        return false;
    own.losses = options.losses;
    if (options.linear)
        linear =
            predictions_open(arena, options.linear, source, engine_for_pass(options.engine), 0);
    Diagnostics muted = {.arena = arena};
    bool has_linear = options.linear && scorer_start(arena, &baseline, &linear, judge, &muted);
    NaiveScorer naive = {0}, latest = {0};
    if (model_forecasts(model) && source->batch.timeline)
        naive =
            naive_start(arena, &predictions, judge, model_settings(model)->series.season, &muted);
    if (naive.is_on && naive_is_seasonal(model))
        latest = naive_start(arena, &predictions, judge, 1, &muted);
    if (naive.is_on && options.by_series && !options.by)
        options.by = grouping_by_series(arena, model, source->batch.timeline);
    RowSet waiting = source->waiting;

    size_t width = (size_t)model->answers.count, targets = model->targets.count;
    Reservoir reservoir = {.capacity = SMALLER(MOST_ROWS_SAMPLED, MOST_ANSWERS_SAMPLED / width)};
    ScoredRows sample = {0, ARENA_ARRAY(arena, double, reservoir.capacity *width),
                         ARENA_ARRAY(arena, double, reservoir.capacity *targets)};
    Scorer constant = {meter_judged_as(arena, model, judge),
                       .groups = {.arena = arena, .model = model, .judge = judge}};
    GroupIndex *groups = options.by ? group_index_new(arena, options.by, model) : NULL;
    size_t kept = options.keeps_rows;
    Sampler *sampler =
        kept > 0
            ? sampler_new(source, kept == SIZE_MAX ? kept : rows_to_sample(&source->schema, kept))
            : NULL;
    while (predictions_next(&predictions)) {
        if (sampler)
            sampler_add(sampler, source);
        Arena *scratch = arena_new(arena);
        const double *weights = read_weights(scratch, model, &source->batch, &source->schema,
                                             source->rows, source->diags);
        RowTraits traits = {weights, groups ? group_index_add(groups, scratch, source) : NULL};
        if (!weights || (groups && !traits.groups) || !scorer_add(&own, &predictions, traits, 0) ||
            (options.visit && !options.visit(options.visitor, source)))
            return false;
        has_linear = has_linear && add_linear(arena, &baseline, &linear, source, traits);
        naive_add(scratch, &naive, &own, source->rows, traits);
        naive_add(scratch, &latest, &own, source->rows, (RowTraits){.weights = weights});
        for (size_t row = 0; row < source->rows.count; row++) {
            const double *answers = predictions.answers + row * width;
            const double *actuals = own.actuals + row * model->actual_width;
            scorer_count(&constant, NULL, actuals, traits, row);
            size_t place = reservoir_place(&reservoir);
            if (place < reservoir.capacity) {
                memcpy(sample.answers + place * width, answers, width * sizeof *answers);
                memcpy(sample.actuals + place * targets, actuals, targets * sizeof *actuals);
            }
        }
        arena_free(scratch);
    }
    sample.count = SMALLER(reservoir.seen, reservoir.capacity);
    *scores = (Scores){source->count,
                       meter_read(own.meter),
                       meter_read(constant.meter),
                       has_linear ? meter_read(baseline.meter) : NULL,
                       sample,
                       weight_column_name(model, &source->batch, &source->schema),
                       sampler ? sampler_rows(sampler, source) : (Batch){0},
                       .kept_schema = &source->schema,
                       .naive = naive_read(model, &naive),
                       .latest = naive_read(model, &latest)};
    if (scores->kept.whole)
        scores->series_rows = waiting;
    if (groups)
        scores->by = group_scores(groups, &own.groups, &constant.groups,
                                  has_linear ? &baseline.groups : NULL,
                                  naive.is_on ? &naive.scorer.groups : NULL);
    return predictions_finish(&predictions, is_file ? SEVERITY_WARNING : SEVERITY_NOTE);
}

bool score_rows(Arena *arena, const Model *model, const Table *table, RowSet rows,
                ScoreOptions options, Scores *scores, Diagnostics *diags)
{
    *scores = (Scores){0};
    return rows.count == 0 ||
           score_source(arena, model, source_of_table(arena, table, &model->columns, rows, diags),
                        options, scores);
}
