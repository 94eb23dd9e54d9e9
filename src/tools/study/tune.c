/* A race.  In each round, every trial that still runs takes its next fold and new trials fill the
 * spare places.  One that trails the leader is stopped; one that passes it on all folds leads. */
#include "tools/study/tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "pipeline/model/frame.h"
#include "pipeline/split/split.h"
#include "tools/study/rewrite.h"
#include "tools/study/trial.h"

/* Rounds have one size at any thread count, so that the search takes one course. */
enum { ROUND_SIZE = 2 * MOST_TRIAL_FOLDS, MOST_DRAWS = 200 };

/* In standard errors: how far a trial may trail and go on, and the gain that is not noise. */
#define ALLOWANCE 0.25
#define SIGNIFICANCE 1.5

/* The chance that a new trial keeps one of the leader's values. */
#define INHERITANCE 0.5

typedef struct {
    Trial trial;
    Arena *arena; /* of its design; freed once it is out of the race */
    const Design *design;
    Record record;
} Runner;

/* One fold of one trial. */
typedef struct {
    const Design *design;
    Record *record;
    int fold;
    Runner *runner; /* in the race */
    bool done;
    const char *problem;
} Heat;

typedef struct {
    Arena *arena;
    const TuneRequest *request;
    Spaces spaces;
    Course course;
    Random random;
    LIST(Runner *) runners;
    Runner *leader;
    int settled; /* trials that have ended */
    double start, deadline;
    bool as_root; /* losses are squared errors, and are shown as their root */
} Search;

typedef struct {
    Search *search;
    const Course *course;
    Heat heats[ROUND_SIZE];
    size_t count;
    bool must_finish; /* an error ends the search, and time does not */
} Round;

typedef struct {
    const Round *round;
    Monitor inner;
} Timer;

static bool out_of_time(const Round *round)
{
    return !round->must_finish && clock_seconds() > round->search->deadline;
}

static bool keep_time(void *context, const Progress *progress)
{
    const Timer *timer = context;
    return timer->inner.report(timer->inner.context, progress) && !out_of_time(timer->round);
}

static const char *first_error(const Diagnostics *diags)
{
    for (size_t i = 0; i < diags->list.count; i++)
        if (diags->list.items[i]->severity == SEVERITY_ERROR)
            return diags->list.items[i]->message.text;
    return NULL;
}

static bool run_heat(void *context, const Job *job)
{
    Round *round = context;
    Heat *heat = &round->heats[job->index];
    if (out_of_time(round))
        return true;
    Diagnostics own = {.arena = job->arena};
    Job timed = *job;
    timed.monitor = (Monitor){keep_time, &(Timer){round, job->monitor}};
    timed.diags = round->must_finish ? job->diags : &own;
    timed.arena = arena_new(job->arena);
    heat->done = course_run(round->course, heat->design, heat->fold, &timed, heat->record);
    arena_free(timed.arena);
    heat->problem = first_error(&own);
    return heat->done || !round->must_finish;
}

static double score_of(const Search *search, double loss)
{
    return search->as_root ? sqrt(loss) : loss;
}

static bool show_progress(void *context, const Progress *round)
{
    const Search *search = context;
    const TuneRequest *request = search->request;
    double by_trials = (search->settled + round->share_done) / (request->trials + 1);
    double by_time = (clock_seconds() - search->start) / request->seconds;
    Progress progress = {fmin(fmax(by_trials, by_time), 1), .latest = {NAN, NAN}};
    if (search->leader)
        progress.latest.validation =
            score_of(search, record_loss(&search->course, &search->leader->record));
    return !request->monitor.report || request->monitor.report(request->monitor.context, &progress);
}

static bool run_round(Arena *arena, Round *round, Diagnostics *diags)
{
    Engine engine = round->search->request->engine;
    engine.jobs = MOST_TRIAL_FOLDS; /* later rounds reuse the code */
    JobList list = {round->count,         run_heat, round,
                    .keeps_arenas = true, engine,   {show_progress, round->search}};
    return jobs_run(arena, &list, diags) == JOBS_DONE;
}

static void add_all_folds(Round *round, const Design *design, Record *record)
{
    for (int fold = 0; fold < round->course->fold_count; fold++)
        round->heats[round->count++] = (Heat){design, record, .fold = fold};
    record->folds_done = round->course->fold_count;
}

static Runner *add_runner(Search *search, const char *const *values)
{
    Runner *runner = ARENA_NEW(search->arena, Runner);
    runner->trial = (Trial){(int)search->runners.count, values, .end = TRIAL_UNFINISHED};
    LIST_PUSH(search->arena, search->runners, runner);
    return runner;
}

static void settle(Search *search, Runner *runner, TrialEnd end, const char *problem)
{
    runner->trial.end = end;
    runner->trial.problem = problem ? string_format(search->arena, "%s", problem) : NULL;
    search->settled++;
    if (runner != search->leader)
        arena_free(runner->arena);
}

static bool was_tried(const Search *search, const char *const *values)
{
    for (size_t i = 0; i < search->runners.count; i++) {
        size_t same = 0;
        while (same < search->spaces.count &&
               strcmp(values[same], search->runners.items[i]->trial.values[same]) == 0)
            same++;
        if (same == search->spaces.count)
            return true;
    }
    return false;
}

/* NULL once the spaces seem to hold nothing new. */
static const char *const *draw_values(Search *search)
{
    const char **values = ARENA_ARRAY(search->arena, const char *, search->spaces.count);
    for (int draw = 0; draw < MOST_DRAWS; draw++) {
        for (size_t i = 0; i < search->spaces.count; i++)
            values[i] = draw < MOST_DRAWS / 2 && random_uniform(&search->random) < INHERITANCE
                            ? search->leader->trial.values[i]
                            : space_draw(search->arena, &search->spaces.items[i], &search->random);
        if (!was_tried(search, values))
            return values;
    }
    return NULL;
}

/* Whether a design holds out the rows that the program does, which a search must not change. */
static bool splits_alike(const Design *a, const Design *b)
{
    return a->settings.test == b->settings.test &&
           a->settings.validation == b->settings.validation &&
           a->settings.split == b->settings.split &&
           a->settings.train.seed == b->settings.train.seed;
}

static void bind_runner(Search *search, Runner *runner)
{
    const TuneRequest *request = search->request;
    const Program *own = &request->design->program;
    Arena *arena = runner->arena = arena_new(search->arena);
    Overrides overrides = {.data = own->overrides.data};
    for (size_t i = 0; i < own->overrides.sets.count; i++)
        LIST_PUSH(arena, overrides.sets, own->overrides.sets.items[i]);
    for (size_t i = 0; i < search->spaces.count; i++)
        LIST_PUSH(
            arena, overrides.sets,
            string_format(arena, "%s=%s", search->spaces.items[i].name, runner->trial.values[i]));

    Diagnostics diags = {.arena = arena};
    Program changed = *own;
    changed.overrides = overrides;
    const Program *program = program_with_recipe(arena, &changed, own->recipe, &diags);
    runner->design = program ? design_bind(arena, program, request->table, &diags) : NULL;
    if (!runner->design)
        settle(search, runner, TRIAL_FAILED, first_error(&diags));
    else if (!splits_alike(runner->design, request->design))
        settle(search, runner, TRIAL_FAILED,
               "a search can't change `test`, `validation`, `split` or `seed`, which pick the test "
               "rows");
}

static bool start_runner(Search *search)
{
    if (search->runners.count >= (size_t)search->request->trials ||
        clock_seconds() > search->deadline)
        return false;
    const char *const *values = draw_values(search);
    if (values)
        bind_runner(search, add_runner(search, values));
    return values != NULL;
}

static void judge(Search *search, const Heat *heat)
{
    Runner *runner = heat->runner;
    if (runner->trial.end != TRIAL_UNFINISHED || heat->fold != runner->record.folds_done)
        return;
    if (heat->problem)
        settle(search, runner, TRIAL_FAILED, heat->problem);
    if (!heat->done)
        return;
    runner->record.folds_done++;
    Lead lead = record_lead(&search->course, &runner->record, &search->leader->record);
    if (runner->record.folds_done == search->course.fold_count) {
        if (lead.gain > 0)
            search->leader = runner;
        settle(search, runner, TRIAL_FINISHED, NULL);
    } else if (!(lead.gain > -ALLOWANCE * lead.error)) {
        settle(search, runner, TRIAL_STOPPED, NULL);
    }
}

/* Leave time to run the leader and the program's own values once more. */
static void set_deadline(Search *search)
{
    double seconds = 0;
    for (int fold = 0; fold < search->course.fold_count; fold++)
        seconds +=
            search->runners.items[0]->record.seconds[fold] + search->leader->record.seconds[fold];
    int threads = (int)fmin(engine_threads(search->request->engine), 2 * search->course.fold_count);
    search->deadline = search->start + search->request->seconds - seconds / threads;
}

/* The running trial that is furthest ahead, or NULL. */
static Runner *favourite(const Search *search)
{
    Runner *best = NULL;
    double most = 0;
    for (size_t i = 0; i < search->runners.count; i++) {
        Runner *runner = search->runners.items[i];
        if (runner->trial.end != TRIAL_UNFINISHED || runner->record.folds_done == 0)
            continue;
        double gain = record_lead(&search->course, &runner->record, &search->leader->record).gain;
        if (gain > most) {
            most = gain;
            best = runner;
        }
    }
    return best;
}

static void add_heat(Round *round, Runner *runner, int fold)
{
    round->heats[round->count++] = (Heat){runner->design, &runner->record, fold, .runner = runner};
}

/* The favourite goes first and runs to its end, so that a short search has a finished trial. */
static void fill_round(Search *search, Round *round)
{
    Runner *first = favourite(search);
    for (int fold = first ? first->record.folds_done : 0; first && fold < search->course.fold_count;
         fold++)
        add_heat(round, first, fold);
    for (size_t i = 0;
         round->count < ROUND_SIZE && (i < search->runners.count || start_runner(search)); i++) {
        Runner *runner = search->runners.items[i];
        if (runner != first && runner->trial.end == TRIAL_UNFINISHED)
            add_heat(round, runner, runner->record.folds_done);
    }
}

static bool race(Search *search, Diagnostics *diags)
{
    for (set_deadline(search); clock_seconds() < search->deadline; set_deadline(search)) {
        Round round = {search, .course = &search->course};

        fill_round(search, &round);
        if (round.count == 0)
            break;
        Arena *arena = arena_new(search->arena);
        if (!run_round(arena, &round, diags))
            return false;
        for (size_t i = 0; i < round.count; i++)
            judge(search, &round.heats[i]);
        arena_free(arena);
    }
    return true;
}

static bool run_own_values(Search *search, Diagnostics *diags)
{
    const char **values = ARENA_ARRAY(search->arena, const char *, search->spaces.count);
    for (size_t i = 0; i < search->spaces.count; i++)
        values[i] = search->spaces.items[i].own;
    Runner *runner = add_runner(search, values);
    runner->design = search->request->design;
    Round round = {search, &search->course, .must_finish = true};
    add_all_folds(&round, runner->design, &runner->record);
    if (!run_round(search->arena, &round, diags))
        return false;
    search->leader = runner;
    settle(search, runner, TRIAL_FINISHED, NULL);
    return true;
}

/* The best of many trials is partly the luckiest, so it must win again with other luck. */
static bool rematch(Search *search, TuneResult *result, Diagnostics *diags)
{
    const Design *own = search->request->design;
    Course course;
    if (!course_new(search->arena, own, search->course.table, search->course.rows,
                    random_bits(&search->random), &course, diags))
        return false;
    Record *records = ARENA_ARRAY(search->arena, Record, 2);
    Round round = {search, &course, .must_finish = true};
    add_all_folds(&round, search->leader->design, &records[0]);
    add_all_folds(&round, own, &records[1]);
    Diagnostics unheard = {.arena = search->arena};
    if (!run_round(search->arena, &round, &unheard))
        return unheard.error_count > 0; /* values that fail now and then are no gain */

    Lead lead = record_lead(&course, &records[0], &records[1]);
    double loss = record_loss(&course, &records[1]);
    result->gain = 1 - score_of(search, 1 - lead.gain / loss);
    result->gain_error = lead.error / loss / (search->as_root ? 2 : 1);
    return true;
}

static int best_first(const void *left, const void *right)
{
    const Trial *a = left;
    const Trial *b = right;
    if ((a->end == TRIAL_FINISHED) != (b->end == TRIAL_FINISHED))
        return a->end == TRIAL_FINISHED ? -1 : 1;
    if (isnan(a->score) != isnan(b->score))
        return isnan(a->score) ? 1 : -1;
    return a->score < b->score ? -1 : a->score > b->score ? 1 : a->number - b->number;
}

static void rank_trials(const Search *search, TuneResult *result)
{
    const Course *course = &search->course;
    const Record *own = &search->runners.items[0]->record;
    for (size_t i = 0; i < search->runners.count; i++) {
        const Runner *runner = search->runners.items[i];
        Trial trial = runner->trial;
        Record own_part = *own;
        trial.folds = own_part.folds_done = runner->record.folds_done;
        double scale = trial.folds == course->fold_count
                           ? 1
                           : record_loss(course, own) / record_loss(course, &own_part);
        trial.score = trial.end == TRIAL_FAILED
                          ? NAN
                          : score_of(search, record_loss(course, &runner->record) * scale);
        if (trial.folds > 0 || trial.end == TRIAL_FAILED)
            LIST_PUSH(search->arena, result->trials, trial);
    }
    if (result->trials.count > 1)
        qsort(result->trials.items, result->trials.count, sizeof(Trial), best_first);
}

static const char *metric_of(const Design *design)
{
    const Lines *outputs = &design->program.outputs;
    const Line *first = outputs->items;
    if (outputs->count > 1 || (!first->formula && first->selectors.count > 1))
        return "loss";
    return line_has_classes(first) ? "log_loss" : "rmse";
}

bool tune(Arena *arena, const TuneRequest *request, TuneResult *result, Diagnostics *diags)
{
    const Design *design = request->design;
    uint64_t seed = design->settings.train.seed;
    *result = (TuneResult){.metric = metric_of(design), .gain = NAN, .gain_error = NAN};
    Search search = {arena, request, .random = random_stream(seed, "tune"),
                     .start = clock_seconds(), .as_root = strcmp(result->metric, "rmse") == 0};
    Split split;
    if (!spaces_find(arena, &design->program, &search.spaces, diags) ||
        !split_rows(arena, design, request->table, request->rows, &design->settings, &split, diags))
        return false;
    RowSet rows = rows_without(arena, request->rows, split.test);
    if (!course_new(arena, design, request->table, rows, seed, &search.course, diags) ||
        !run_own_values(&search, diags) || !race(&search, diags) ||
        (search.leader->trial.number > 0 && !rematch(&search, result, diags)))
        return false;

    result->spaces = search.spaces;
    result->row_count = rows.count;
    result->fold_count = search.course.fold_count;
    rank_trials(&search, result);
    const Runner *chosen =
        result->gain > SIGNIFICANCE * result->gain_error ? search.leader : search.runners.items[0];
    for (size_t i = 0; i < result->trials.count; i++)
        if (result->trials.items[i].number == chosen->trial.number)
            result->chosen = &result->trials.items[i];
    result->program = design_source(arena, chosen->design, request->table);
    return true;
}
