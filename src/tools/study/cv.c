#include "tools/study/cv.h"

#include <math.h>

#include "data/table/dictionary.h"
#include "language/stages/threshold.h"
#include "pipeline/score/linear.h"
#include "pipeline/score/naive.h"
#include "pipeline/score/score.h"
#include "pipeline/split/split.h"
#include "tools/study/holdout.h"

/* What is kept of a fold once its model is gone. */
typedef struct {
    LIST(CvTarget) targets; /* with no scores yet */
    Scores scores;
    double *thresholds; /* of each target; NaN unless the fold chose it */
} Fold;

typedef struct {
    const CvRequest *request;
    const RowSet *held;
    Fold *folds[KEY_KINDS];
    double *shortfalls;   /* of each fold; 0 unless it has both kinds */
    FoldAnswers *answers; /* NULL unless they are kept */
} CvStudy;

/* Those of each target, without the confusion matrices. */
static void transfer_metrics(Metrics *const *all, size_t targets, Wire *wire)
{
    if (!WIRE_ROOM(wire, *all, targets))
        return;
    for (Metrics *it = *all; it < *all + targets; it++) {
        WIRE_VALUE(wire, it->row_count);
        WIRE_LIST(wire, it->metrics);
        for (size_t i = 0; i < it->metrics.count; i++) {
            wire_string(wire, &it->metrics.items[i].name);
            WIRE_VALUE(wire, it->metrics.items[i].value);
        }
    }
}

static void transfer_scores(Scores *scores, size_t targets, Wire *wire)
{
    WIRE_VALUE(wire, scores->row_count);
    wire_string(wire, &scores->weight);
    Metrics *const *all[] = {&scores->model, &scores->constant, &scores->linear, &scores->naive,
                             &scores->latest};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        transfer_metrics(all[i], targets, wire);
    wire_string(wire, &scores->by.name);
    WIRE_LIST(wire, scores->by.groups);
    for (size_t i = 0; i < scores->by.groups.count; i++) {
        GroupScore *group = &scores->by.groups.items[i];
        wire_string(wire, &group->label);
        WIRE_VALUE(wire, group->row_count);
        transfer_metrics(&group->model, targets, wire);
        transfer_metrics(&group->naive, targets, wire);
    }
}

static void transfer_fold(Fold *fold, Wire *wire)
{
    WIRE_LIST(wire, fold->targets);
    for (size_t i = 0; i < fold->targets.count; i++) {
        wire_string(wire, &fold->targets.items[i].name);
        wire_string(wire, &fold->targets.items[i].positive);
        wire_string(wire, &fold->targets.items[i].error);
        wire_string(wire, &fold->targets.items[i].naive_measure);
    }
    WIRE_ARRAY(wire, fold->thresholds, fold->targets.count);
    transfer_scores(&fold->scores, fold->targets.count, wire);
}

/* An answer's field points to nothing but its name and levels. */
static void transfer_answers(FoldAnswers *answers, RowSet rows, Wire *wire)
{
    Schema *schema = &answers->schema;
    answers->rows = rows;
    WIRE_VALUE(wire, schema->count);
    WIRE_ARRAY(wire, schema->fields, schema->count);
    for (const Field *it = schema->fields; it < schema->fields + schema->count; it++) {
        wire_string(wire, &it->name);
        WIRE_ROOM(wire, it->levels.names, it->levels.count);
        for (int i = 0; i < it->levels.count; i++)
            wire_string(wire, &it->levels.names[i]);
    }
    WIRE_ARRAY(wire, answers->values, rows.count * (size_t)schema->count);
}

static void transfer_result(void *context, size_t index, Wire *wire)
{
    const CvStudy *study = context;
    for (KeyKind kind = 0; kind < KEY_KINDS; kind++)
        transfer_fold(&study->folds[kind][index], wire);
    WIRE_VALUE(wire, study->shortfalls[index]);
    if (study->answers)
        transfer_answers(&study->answers[index], study->held[index], wire);
}

/* The result points into the fold's model, which is to be freed.  So it is copied, by the way that
 * it would take to another rank. */
static void keep_result(void *study, const Job *job, Arena *scratch)
{
    Wire out = wire_writer(scratch);
    transfer_result(study, job->index, &out);
    Wire in = wire_reader(job->arena, out.written->bytes);
    transfer_result(study, job->index, &in);
}

static Fold fold_of(Arena *arena, const Model *model, Scores scores)
{
    size_t count = model->targets.count;
    CvTarget *targets = ARENA_ARRAY(arena, CvTarget, count);
    double *thresholds = ARENA_ARRAY(arena, double, count);
    for (size_t i = 0; i < count; i++) {
        const Target *target = &model->targets.items[i];
        targets[i].name = target->name;
        targets[i].error = head_error(target->head);
        targets[i].naive_measure = naive_measure(target);
        targets[i].positive = positive_class(target);
        thresholds[i] =
            threshold_rule(target->head) ? threshold_of(target->head, &model->tensors).value : NAN;
    }
    return (Fold){{targets, .count = count}, scores, thresholds};
}

static bool find_answers(const Job *job, const Holdout *fit, RowSet held, FoldAnswers *answers)
{
    const Model *model = fit->model;
    double *values = ARENA_ARRAY(job->arena, double, held.count *(size_t)model->answers.count);
    *answers = (FoldAnswers){held, {model->answers.fields, .count = model->answers.count}, values};
    Batch batch = batch_of_table(model->arena, fit->job.data->table, &model->columns);
    Predictor predictor = {model->arena, model, job->engine, .expected_rows = held.count};
    return predictor_run(&predictor, &batch, held, values, NULL, job->diags);
}

static bool run_fold(void *context, const Job *job)
{
    const CvStudy *study = context;
    const Experiment *it = study->request->experiment;
    RowSet held = study->held[job->index];
    Job own = *job;
    own.arena = arena_new(job->arena);
    Holdout fit = {.is_trial = false};
    Scores scores[KEY_KINDS];
    bool sound =
        holdout_fit_fold(it->bound, it->data, it->data->rows, held,
                         it->bound->program.settings.train.seed, &own, &fit) &&
        score_held_out(own.arena, fit.model, &fit.job, held,
                       (ScoreOptions){job->engine,
                                      model_forecasts(fit.model)
                                          ? NULL
                                          : linear_baseline(own.arena, fit.model, &fit.job),
                                      .by_series = true},
                       scores, job->diags) &&
        (!study->answers || find_answers(&own, &fit, held, &study->answers[job->index]));
    for (KeyKind kind = 0; sound && kind < KEY_KINDS; kind++)
        study->folds[kind][job->index] = fold_of(own.arena, fit.model, scores[kind]);
    if (sound && scores[KEYS_NEW].row_count > 0 && scores[KEYS_KNOWN].row_count > 0)
        study->shortfalls[job->index] = shortfall(fit.model, scores);
    if (sound) {
        holdout_advise(&fit, &scores[worse_kind(fit.model, scores)], &own);
        keep_result(context, job, own.arena);
    }
    arena_free(own.arena);
    return sound;
}

static void sum_up(Spread *spread, int count)
{
    double sum = 0;
    int known = 0;
    for (int i = 0; i < count; i++) {
        sum += isnan(spread->folds[i]) ? 0 : spread->folds[i];
        known += !isnan(spread->folds[i]);
    }
    spread->mean = known > 0 ? sum / known : NAN;
    double squares = 0;
    for (int i = 0; i < count; i++)
        squares += isnan(spread->folds[i]) ? 0 : pow(spread->folds[i] - spread->mean, 2);
    spread->sd = known > 1 ? sqrt(squares / (known - 1)) : NAN;
}

static CvScore gather_score(Arena *arena, const Fold *folds, int count, size_t target,
                            const char *name)
{
    CvScore score = {.name = name};
    Spread *spreads[] = {&score.model, &score.constant, &score.linear, &score.naive, &score.latest};
    for (size_t which = 0; which < COUNT_OF(spreads); which++) {
        spreads[which]->folds = ARENA_ARRAY(arena, double, count);
        for (int i = 0; i < count; i++) {
            const Metrics *all[] = {folds[i].scores.model, folds[i].scores.constant,
                                    folds[i].scores.linear, folds[i].scores.naive,
                                    folds[i].scores.latest};
            spreads[which]->folds[i] = all[which] ? metrics_find(&all[which][target], name) : NAN;
        }
        sum_up(spreads[which], count);
    }
    return score;
}

/* A fold that lacks one of three classes has the scores of two, which the whole must not show. */
static CvTarget gather_target(Arena *arena, const Fold *folds, int count, size_t position)
{
    const Fold *plainest = folds;
    for (int i = 1; i < count; i++)
        if (folds[i].scores.row_count > 0 &&
            (plainest->scores.row_count == 0 || !folds[i].targets.items[position].positive))
            plainest = &folds[i];
    CvTarget target = plainest->targets.items[position];
    for (int i = 0; i < count; i++)
        target.row_count += folds[i].scores.model ? folds[i].scores.model[position].row_count : 0;
    const Metrics *metrics = &plainest->scores.model[position];
    for (size_t k = 0; k < metrics->metrics.count; k++)
        LIST_PUSH(arena, target.scores,
                  gather_score(arena, folds, count, position, metrics->metrics.items[k].name));
    if (!isnan(plainest->thresholds[position])) {
        target.threshold.folds = ARENA_ARRAY(arena, double, count);
        for (int i = 0; i < count; i++)
            target.threshold.folds[i] = folds[i].thresholds[position];
        sum_up(&target.threshold, count);
    }
    return target;
}

/* Each series is gathered as if its scores were all that the folds had. */
static void gather_series(Arena *arena, const Fold *folds, int count, CvTargets *targets)
{
    Dictionary *labels = dictionary_new(arena);
    LIST(Fold *) own = {0};
    for (int fold = 0; fold < count; fold++) {
        for (size_t i = 0; i < folds[fold].scores.by.groups.count; i++) {
            const GroupScore *group = &folds[fold].scores.by.groups.items[i];
            size_t series = dictionary_add(labels, cell_text(group->label));
            if (series >= own.count) {
                LIST_PUSH(arena, own, ARENA_COPY(arena, Fold, folds, count));
                for (int k = 0; k < count; k++)
                    own.items[series][k].scores = (Scores){0};
            }
            own.items[series][fold].scores =
                (Scores){group->row_count, group->model, .naive = group->naive};
        }
    }
    for (size_t i = 0; i < targets->count; i++) {
        for (size_t series = 0; series < own.count; series++) {
            CvTarget target = gather_target(arena, own.items[series], count, i);
            target.name = dictionary_text(labels, series).bytes;
            LIST_PUSH(arena, targets->items[i].series, target);
        }
    }
}

static CvTargets gather_targets(Arena *arena, const Fold *folds, int count)
{
    size_t rows = 0;
    for (int i = 0; i < count; i++)
        rows += folds[i].scores.row_count;
    CvTargets targets = {0};
    for (size_t i = 0; rows > 0 && i < folds->targets.count; i++)
        LIST_PUSH(arena, targets, gather_target(arena, folds, count, i));
    gather_series(arena, folds, count, &targets);
    return targets;
}

bool cross_validate(Arena *arena, const CvRequest *request, CvResult *result, Diagnostics *diags)
{
    int count = request->fold_count;
    const Experiment *it = request->experiment;
    CvStudy study = {request,
                     split_folds(arena, it->data, it->data->rows, count,
                                 it->bound->program.settings.train.seed, diags),
                     {ARENA_ARRAY(arena, Fold, count), ARENA_ARRAY(arena, Fold, count)},
                     ARENA_ARRAY(arena, double, count),
                     request->keeps_answers ? ARENA_ARRAY(arena, FoldAnswers, count) : NULL};
    JobList list = {(size_t)count,         run_fold,        &study,
                    .keeps_arenas = true,  request->engine, request->monitor,
                    (size_t)count / 2 + 1, transfer_result};
    if (!study.held || jobs_run(arena, &list, diags) != JOBS_DONE)
        return false;

    size_t *rows = ARENA_ARRAY(arena, size_t, count);
    double gap = 0;
    for (int i = 0; i < count; i++) {
        rows[i] = study.held[i].count;
        gap += study.shortfalls[i];
    }
    *result = (CvResult){it->data,
                         count,
                         .fold_rows = rows,
                         .answers = study.answers,
                         .has_naive = it->bound->series && it->bound->series->horizon > 0,
                         .has_latest = study.folds[KEYS_NEW]->scores.latest != NULL,
                         .series_name = study.folds[KEYS_NEW]->scores.by.name,
                         .counts_windows = answers_for_windows(it->bound)};
    for (KeyKind kind = 0; kind < KEY_KINDS; kind++) {
        result->targets[kind] = gather_targets(arena, study.folds[kind], count);
        if (study.folds[kind]->scores.weight)
            result->weight = study.folds[kind]->scores.weight;
    }
    result->leading_kind = gap < 0 || result->targets[KEYS_NEW].count == 0 ? KEYS_KNOWN : KEYS_NEW;
    return true;
}
