/* The work has a budget, counted in operations and not by the clock.  It sets how many rows are
 * sampled and, in a very wide table, how many columns are ranked. */
#include "tools/explain/explain.h"

#include <math.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "pipeline/driver/evaluate.h"
#include "pipeline/model/weight_column.h"
#include "pipeline/score/naive.h"
#include "runtime/counts.h"
#include "tools/explain/dependence.h"
#include "tools/explain/screen.h"

enum { SHUFFLES = 5, LEAST_ROWS = 200, LEAST_RANKED = 50 };
enum {
    LEAST_DEPENDENCES = 8,
    MOST_DEPENDENCES = 32,
    LEAST_DEPENDENCE_ROWS = 32,
    MOST_DEPENDENCE_ROWS = 1000
};
enum { LEAST_BRIEF_ROWS = 50, MOST_BRIEF_ROWS = 1000 };

/* In multiply-adds: each is a second or so on one core. */
static const double ranking_budget = 1e11;
static const double dependence_budget = 3e10;

typedef struct {
    Arena *arena;
    const Model *model;
    const Batch *batch;
    const Schema *schema; /* the batch's */
    RowSet rows;          /* in a random order */
    Permuter *permuter;
    const double *answers;
    const double *actuals, *weights;
} ImportanceJob;

static size_t within(double count, size_t least, size_t most)
{
    return (size_t)clamp(count, (double)least, (double)most);
}

/* `passes` over the rows are to come. */
static bool start_job(ImportanceJob *job, Engine engine, size_t passes, Diagnostics *diags)
{
    Arena *arena = job->arena;
    const Model *model = job->model;
    RowSet rows = job->rows;
    job->permuter = permuter_new(arena, model, engine, passes * rows.count, diags);
    if (job->permuter)
        job->answers = permuter_answer(job->permuter, arena, job->batch, rows);
    if (job->answers)
        job->actuals = read_actuals(arena, model, job->batch, rows, diags);
    if (job->actuals)
        job->weights = read_weights(arena, model, job->batch, job->schema, rows, diags);
    return job->weights != NULL;
}

/* Fill in each target's error, `stride` apart. */
static void measure_errors(const ImportanceJob *job, const double *answers, double *errors,
                           size_t stride)
{
    const Model *model = job->model;
    Arena *scratch = arena_new(job->arena);
    Meter *meter = meter_new(scratch, model);
    for (size_t row = 0; row < job->rows.count; row++)
        meter_add(meter, answers + row * model->answers.count,
                  job->actuals + row * model->actual_width, job->weights[row]);
    const Metrics *metrics = meter_read(meter);
    for (size_t i = 0; i < model->targets.count; i++)
        errors[i * stride] = target_error(&model->targets.items[i], &metrics[i]);
    arena_free(scratch);
}

static int by_falling_mean(const void *left, const void *right)
{
    const Importance *a = left;
    const Importance *b = right;
    if (a->mean != b->mean)
        return a->mean < b->mean ? 1 : -1;
    return (a->field > b->field) - (a->field < b->field);
}

static Importance importance_from(const Field *field, const double *errors, double unshuffled,
                                  int count)
{
    Importance importance = {.field = field};
    for (int i = 0; i < count; i++)
        importance.mean += (errors[i] - unshuffled) / count;
    for (int i = 0; i < count && count > 1; i++)
        importance.spread =
            hypot(importance.spread, (errors[i] - unshuffled - importance.mean) / sqrt(count - 1));
    return importance;
}

static Ranking *rankings_new(const ImportanceJob *job)
{
    const Targets *targets = &job->model->targets;
    Ranking *rankings = ARENA_ARRAY(job->arena, Ranking, targets->count);
    double *errors = ARENA_ARRAY(job->arena, double, targets->count);
    measure_errors(job, job->answers, errors, 1);
    for (size_t i = 0; i < targets->count; i++)
        rankings[i] = (Ranking){head_error(targets->items[i].head), .error = errors[i]};
    return rankings;
}

/* Add to each ranking what some fields are worth, under the name of `field`. */
static void add_importance(const ImportanceJob *job, Ranking *rankings, const Field *field,
                           FieldSet fields, const RowSet *donors, int shuffles)
{
    size_t count = job->model->targets.count;
    double *errors = ARENA_ARRAY(job->arena, double, SHUFFLES *count);
    for (int shuffle = 0; shuffle < shuffles; shuffle++) {
        Arena *scratch = arena_new(job->arena);
        const double *mixed = permuter_shuffle(job->permuter, scratch, job->batch, job->rows,
                                               donors[shuffle], fields, job->answers);
        measure_errors(job, mixed, errors + shuffle, SHUFFLES);
        arena_free(scratch);
    }
    for (size_t i = 0; i < count; i++) {
        Importance it = importance_from(field, errors + i * SHUFFLES, rankings[i].error, shuffles);
        it.lags = job->permuter->lags;
        LIST_PUSH(job->arena, rankings[i].columns, it);
    }
}

/* Every column meets the same shuffles, so that chance does not reorder columns that are alike. */
static const Ranking *rank_fields(const ImportanceJob *job, FieldSet fields, int shuffles)
{
    Ranking *rankings = rankings_new(job);
    RowSet donors[SHUFFLES];
    Random random = random_stream(0, "importance");
    for (int shuffle = 0; shuffle < shuffles; shuffle++)
        donors[shuffle] = rows_shuffled(job->arena, job->rows, &random);

    for (const uint32_t *field = fields.items; field < fields.items + fields.count; field++)
        add_importance(job, rankings, &job->model->columns.fields[*field], (FieldSet){field, 1},
                       donors, shuffles);
    for (size_t i = 0; i < job->model->targets.count; i++)
        if (rankings[i].columns.items)
            qsort(rankings[i].columns.items, fields.count, sizeof(Importance), by_falling_mean);
    return rankings;
}

/* Needs: rows 0, 1, 2 and so on of a sample of series. */
static RowSet shuffled_within_series(const ImportanceJob *job, Random *random)
{
    Arena *arena = job->arena;
    const Timeline *timeline = job->batch->whole->timeline;
    uint32_t *series = ARENA_ARRAY(arena, uint32_t, job->rows.count);
    for (size_t row = 0; row < job->rows.count; row++)
        series[row] = timeline->ticks[job->batch->origins[row]].series;
    const uint32_t *takers = rows_grouped(arena, job->rows, series, timeline->series_count);
    const uint32_t *givers = rows_grouped(arena, rows_shuffled(arena, job->rows, random), series,
                                          timeline->series_count);
    uint32_t *donors = ARENA_ARRAY(arena, uint32_t, job->rows.count);
    for (size_t i = 0; i < job->rows.count; i++)
        donors[takers[i]] = givers[i];
    return (RowSet){donors, job->rows.count};
}

static const Field *lags_field(Arena *arena, LagRange lags)
{
    Field field = {.name = lags.end > lags.first + 1
                               ? string_format(arena, "lags %d to %d", lags.first, lags.end - 1)
                               : string_format(arena, "lag %d", lags.first)};
    return ARENA_COPY(arena, Field, &field, 1);
}

/* The row's own step, the three before, the rest of that season, and then ever longer stretches.
 * Steps from another series would differ mostly in their level, so they come from the same one. */
static const Ranking *rank_lags(const ImportanceJob *job)
{
    enum { NEAR_LAGS = 4 };
    Permuter *permuter = job->permuter;
    LIST(uint32_t) fields = {0};
    for (uint32_t field = 0; field < (uint32_t)job->model->inputs.count; field++)
        if (permuter_recalls(permuter, field))
            LIST_PUSH(job->arena, fields, field);
    RowSet donors[SHUFFLES];
    Random random = random_stream(0, "lags");
    for (int shuffle = 0; shuffle < SHUFFLES; shuffle++)
        donors[shuffle] = shuffled_within_series(job, &random);

    Ranking *rankings = rankings_new(job);
    int season = model_settings(job->model)->series.season, depth = permuter->episodes->depth;
    for (int first = 0; first < depth; first = permuter->lags.end) {
        int end = first == 0 ? 1 : first == 1 ? NEAR_LAGS : first < season ? season : 2 * first;
        permuter->lags = (LagRange){first, end + end / 2 > depth ? depth : end};
        add_importance(job, rankings, lags_field(job->arena, permuter->lags),
                       (FieldSet){fields.items, fields.count}, donors, SHUFFLES);
    }
    permuter->lags = ALL_LAGS;
    return rankings;
}

/* Each target's first column, then each one's second, and so on. */
static void add_dependences(const ImportanceJob *job, Explanation *explanation)
{
    const Model *model = job->model;
    double cells = dependence_budget / permuter_row_cost(model) / MOST_DEPENDENCE_POINTS;
    size_t count = within(fmin(cells / LEAST_DEPENDENCE_ROWS, MOST_DEPENDENCES), LEAST_DEPENDENCES,
                          explanation->rankings->columns.count);
    RowSet rows = rows_part(
        job->rows, 0, within(cells / (double)count, LEAST_DEPENDENCE_ROWS, MOST_DEPENDENCE_ROWS));
    explanation->dependence_rows = rows.count;
    explanation->mean = mean_answers(job->arena, model, job->answers, rows.count);

    bool *done = ARENA_ARRAY(job->arena, bool, model->inputs.count);
    for (size_t i = 0; count > 0; i++) {
        const Ranking *ranking = &explanation->rankings[i % model->targets.count];
        uint32_t field = (uint32_t)(ranking->columns.items[i / model->targets.count].field -
                                    model->columns.fields);
        if (done[field])
            continue;
        /* One value says little of a history, so that has no curve. */
        if (!permuter_recalls(job->permuter, field) &&
            model->inputs.fields[field].kind != KIND_PROSE)
            add_dependence_on(job->arena, &explanation->dependences, job->permuter, job->batch,
                              rows, field);
        done[field] = true;
        count--;
    }
}

/* The rankings, on the rows that were kept. */
static bool rank_sample(ImportanceJob *job, const Scores *scores, Engine engine,
                        Explanation *explanation, Diagnostics *diags)
{
    FieldSet features = feature_fields(job->arena, job->model);
    size_t total = features.count;
    double cells = ranking_budget / permuter_row_cost(job->model) / SHUFFLES;
    size_t wanted = within(cells / LEAST_ROWS, LEAST_RANKED, total);
    job->batch = &scores->kept;
    job->schema = scores->kept_schema;
    job->rows = rows_part(rows_in_order(job->arena, scores->kept.row_count), 0,
                          within(cells / (double)wanted, LEAST_ROWS, ROWS_TO_EXPLAIN));
    if (!start_job(job, engine, wanted * SHUFFLES, diags))
        return false;
    FieldSet fields = screen_fields(job->arena, job->permuter, job->batch, job->rows, job->answers,
                                    features, wanted);
    *explanation = (Explanation){scores->row_count,
                                 job->rows.count,
                                 SHUFFLES,
                                 (int)(total - fields.count),
                                 .rankings = rank_fields(job, fields, SHUFFLES),
                                 .has_histories = job->permuter->episodes != NULL,
                                 answers_for_windows(job->model->bound)};
    return true;
}

bool explain_source(Arena *arena, const Model *model, RowSource *source, Engine engine,
                    Scores *scores, Explanation *explanation, Diagnostics *diags)
{
    if (!evaluate_model(arena, model, source, (ScoreOptions){engine, .keeps_rows = ROWS_TO_EXPLAIN},
                        scores))
        return false;
    if (source->count < 2) {
        diag_help(diag_error(diags, NO_SPAN, "%s has one row, so there is nothing to shuffle",
                             scores->kept.name),
                  "use a table of many rows%s",
                  option_advice(diags, ", or `{rows} {against FILE}` to explain this row"));
        return false;
    }
    ImportanceJob job = {.arena = arena, .model = model};
    if (!rank_sample(&job, scores, engine, explanation, diags))
        return false;
    add_dependences(&job, explanation);
    if (model_forecasts(model) && explanation->has_histories)
        explanation->by_lag = rank_lags(&job);
    permuter_report(job.permuter, diags);
    return true;
}

const Explanation *importance_on_sample(Arena *arena, const Model *model, const Scores *scores,
                                        Engine engine)
{
    Explanation *explanation = ARENA_NEW(arena, Explanation);
    return scores->kept.row_count > 1 &&
                   rank_sample(&(ImportanceJob){.arena = arena, .model = model}, scores, engine,
                               explanation, diagnostics_new(arena))
               ? explanation
               : NULL;
}

bool explain_briefly(Arena *arena, const Model *model, const Table *table, RowSet rows,
                     Engine engine, double budget, Explanation *explanation, Diagnostics *diags)
{
    FieldSet features = feature_fields(arena, model);
    size_t total = features.count;
    size_t count = within(budget / permuter_row_cost(model) / (double)total, 0, MOST_BRIEF_ROWS);
    *explanation = (Explanation){rows.count, SMALLER(count, rows.count), .shuffles = 1};
    if (explanation->sample_count < LEAST_BRIEF_ROWS)
        return true;

    Batch batch = batch_of_table(arena, table, &model->columns);
    ImportanceJob job = {arena, model, &batch, &model->columns,
                         .rows = rows_sample(arena, rows, count)};
    if (!start_job(&job, engine_for_pass(engine), total, diags))
        return false;
    explanation->rankings = rank_fields(&job, features, 1);
    return true;
}
