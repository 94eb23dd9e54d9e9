/* A race.  In each round, every trial that still runs takes its next fold and new trials fill the
 * spare places.  One that trails the leader is stopped; one that passes it on all folds leads. */
#include "tools/study/tune.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "core/cluster/cluster.h"
#include "tools/study/rewrite.h"
#include "tools/study/trial.h"

/* Rounds have one size at any thread count, so that the search is the same on all. */
enum { ROUND_SIZE = 2 * MOST_TRIAL_FOLDS, MOST_DRAWS = 200 };

/* In standard errors: how far a trial may trail and go on, and the gain that is not noise. */
#define ALLOWANCE 0.25
#define SIGNIFICANCE 1.5

/* The chance that a new trial keeps one of the leader's values. */
#define INHERITANCE 0.5

typedef struct {
    Trial trial;
    Arena *arena; /* of its program; freed once it is out of the race */
    const BoundProgram *bound;
    FoldLosses losses;
    Diagnostics advice; /* from a round on all folds, for if it is chosen */
} Candidate;

/* One fold of one trial. */
typedef struct {
    const BoundProgram *bound;
    FoldLosses *losses;
    int fold;
    Candidate *candidate; /* in the race */
    bool advises, done;
    const char *problem;
} FoldTask;

typedef struct {
    Arena *arena;
    const TuneRequest *request;
    Spaces spaces;
    Folds folds;
    Random random;
    LIST(Candidate *) candidates;
    Candidate *leader;
    int settled; /* trials that have ended */
    double start, deadline;
    bool as_root; /* losses are squared errors, and are shown as their root */
} Search;

typedef struct {
    Search *search;
    const Folds *folds;
    FoldTask tasks[ROUND_SIZE];
    size_t count;
    bool must_finish; /* an error ends the search, and time does not */
} SearchRound;

typedef struct {
    const SearchRound *round;
    Monitor inner;
} Timer;

static bool must_stop(const SearchRound *round)
{
    const Search *search = round->search;
    return *search->request->interrupt ||
           (!round->must_finish && clock_seconds() > search->deadline);
}

static bool keep_time(void *context, const Progress *progress)
{
    const Timer *timer = context;
    return timer->inner.report(timer->inner.context, progress) && !must_stop(timer->round);
}

static bool run_task(void *context, const Job *job)
{
    SearchRound *round = context;
    FoldTask *task = &round->tasks[job->index];
    if (must_stop(round))
        return true;
    Diagnostics own = {.arena = job->arena};
    Job timed = *job;
    timed.monitor = (Monitor){keep_time, &(Timer){round, job->monitor}};
    timed.diags = round->must_finish ? job->diags : &own;
    timed.arena = arena_new(job->arena);
    task->done =
        folds_run(round->folds, task->bound, task->fold, task->advises, &timed, task->losses);
    arena_free(timed.arena);
    task->problem = first_error(&own);
    return task->done || !round->must_finish || must_stop(round);
}

static void transfer_task(void *context, size_t index, Wire *wire)
{
    FoldTask *task = &((SearchRound *)context)->tasks[index];
    WIRE_VALUE(wire, task->done);
    wire_string(wire, &task->problem);
    WIRE_VALUE(wire, task->losses->blocks[task->fold]);
    WIRE_VALUE(wire, task->losses->seconds[task->fold]);
}

/* Each rank has its own clock and signals, and all must come to one decision. */
static bool is_out_of_time(const Search *search)
{
    return isfinite(search->deadline) &&
           cluster_any(search->arena, clock_seconds() > search->deadline);
}

static bool is_interrupted(const Search *search)
{
    return cluster_any(search->arena, *search->request->interrupt);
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
            score_of(search, mean_loss(&search->folds, &search->leader->losses));
    return !request->monitor.report || request->monitor.report(request->monitor.context, &progress);
}

static bool run_round(Arena *arena, SearchRound *round, Diagnostics *diags)
{
    Engine engine = round->search->request->engine;
    engine.jobs = MOST_TRIAL_FOLDS; /* later rounds reuse the code */
    JobList list = {round->count,
                    run_task,
                    round,
                    .keeps_arenas = true,
                    engine,
                    {show_progress, round->search},
                    (size_t)round->folds->fold_count / 2 + 1,
                    transfer_task};
    return jobs_run(arena, &list, diags) == JOBS_DONE;
}

static bool is_complete(const SearchRound *round)
{
    for (size_t i = 0; i < round->count; i++)
        if (!round->tasks[i].done)
            return false;
    return true;
}

static void add_all_folds(SearchRound *round, const BoundProgram *bound, FoldLosses *losses,
                          bool advises)
{
    for (int fold = 0; fold < round->folds->fold_count; fold++)
        round->tasks[round->count++] = (FoldTask){bound, losses, fold, .advises = advises};
    losses->folds_done = round->folds->fold_count;
}

static Candidate *add_candidate(Search *search, const char *const *values)
{
    Candidate *candidate = ARENA_NEW(search->arena, Candidate);
    candidate->trial = (Trial){(int)search->candidates.count, values, .end = TRIAL_UNFINISHED};
    LIST_PUSH(search->arena, search->candidates, candidate);
    return candidate;
}

static void settle(Search *search, Candidate *candidate, TrialEnd end, const char *problem)
{
    candidate->trial.end = end;
    candidate->trial.problem = problem ? string_duplicate(search->arena, problem) : NULL;
    search->settled++;
    if (candidate != search->leader)
        arena_free(candidate->arena);
}

static bool was_tried(const Search *search, const char *const *values)
{
    for (size_t i = 0; i < search->candidates.count; i++) {
        size_t same = 0;
        while (same < search->spaces.count &&
               strcmp(values[same], search->candidates.items[i]->trial.values[same]) == 0)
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

/* Whether a variant holds out the rows that the program does, which a search must not change. */
static bool splits_alike(const Settings *a, const Settings *b)
{
    return a->test == b->test && a->validation == b->validation && a->split == b->split &&
           a->train.seed == b->train.seed;
}

static void bind_candidate(Search *search, Candidate *candidate)
{
    const TuneRequest *request = search->request;
    const Program *own = &request->experiment->bound->program;
    Arena *arena = candidate->arena = arena_new(search->arena);
    Overrides overrides = {{LIST_SLICE(own->overrides.sets, 0, own->overrides.sets.count)},
                           own->overrides.data};
    Diagnostics diags = {.arena = arena};
    for (size_t i = 0; i < search->spaces.count; i++)
        overrides_set(arena, &overrides, search->spaces.items[i].name, candidate->trial.values[i],
                      &diags);

    const Program *program = program_resolve(arena, own->source, &overrides, own->recipe, &diags);
    candidate->bound =
        program ? experiment_bind(arena, request->experiment, program, &diags) : NULL;
    if (!candidate->bound)
        settle(search, candidate, TRIAL_FAILED, first_error(&diags));
    else if (!splits_alike(&candidate->bound->program.settings, &own->settings))
        settle(search, candidate, TRIAL_FAILED,
               "a search can't change `test`, `validation`, `split` or `seed`, which pick the test "
               "rows");
}

static bool start_candidate(Search *search)
{
    if (search->candidates.count >= (size_t)search->request->trials || is_out_of_time(search))
        return false;
    const char *const *values = draw_values(search);
    if (values)
        bind_candidate(search, add_candidate(search, values));
    return values != NULL;
}

static void judge(Search *search, const FoldTask *task)
{
    Candidate *candidate = task->candidate;
    if (candidate->trial.end != TRIAL_UNFINISHED || task->fold != candidate->losses.folds_done)
        return;
    if (task->problem)
        settle(search, candidate, TRIAL_FAILED, task->problem);
    if (!task->done)
        return;
    candidate->losses.folds_done++;
    Gain ahead = gain_over(&search->folds, &candidate->losses, &search->leader->losses);
    if (candidate->losses.folds_done == search->folds.fold_count) {
        if (ahead.gain > 0)
            search->leader = candidate;
        settle(search, candidate, TRIAL_FINISHED, NULL);
    } else if (!(ahead.gain > -ALLOWANCE * ahead.error)) {
        settle(search, candidate, TRIAL_STOPPED, NULL);
    }
}

/* Leave time to run the leader and the program's own values once more. */
static void set_deadline(Search *search)
{
    double seconds = 0;
    for (int fold = 0; fold < search->folds.fold_count; fold++)
        seconds += search->candidates.items[0]->losses.seconds[fold] +
                   search->leader->losses.seconds[fold];
    int threads = (int)fmin(engine_threads(search->request->engine) * cluster_group().count,
                            2 * search->folds.fold_count);
    search->deadline = search->start + search->request->seconds - seconds / threads;
}

/* The running trial that is furthest ahead, or NULL. */
static Candidate *favourite(const Search *search)
{
    Candidate *best = NULL;
    double most = 0;
    for (size_t i = 0; i < search->candidates.count; i++) {
        Candidate *candidate = search->candidates.items[i];
        if (candidate->trial.end != TRIAL_UNFINISHED || candidate->losses.folds_done == 0)
            continue;
        double gain = gain_over(&search->folds, &candidate->losses, &search->leader->losses).gain;
        if (gain > most) {
            most = gain;
            best = candidate;
        }
    }
    return best;
}

static void add_task(SearchRound *round, Candidate *candidate, int fold)
{
    round->tasks[round->count++] =
        (FoldTask){candidate->bound, &candidate->losses, fold, .candidate = candidate};
}

/* The favourite goes first and runs to its end, so that a short search has a finished trial. */
static void fill_round(Search *search, SearchRound *round)
{
    Candidate *first = favourite(search);
    for (int fold = first ? first->losses.folds_done : 0; first && fold < search->folds.fold_count;
         fold++)
        add_task(round, first, fold);
    for (size_t i = 0;
         round->count < ROUND_SIZE && (i < search->candidates.count || start_candidate(search));
         i++) {
        Candidate *candidate = search->candidates.items[i];
        if (candidate != first && candidate->trial.end == TRIAL_UNFINISHED)
            add_task(round, candidate, candidate->losses.folds_done);
    }
}

static bool race(Search *search, Diagnostics *diags)
{
    for (set_deadline(search); !is_interrupted(search) && !is_out_of_time(search);
         set_deadline(search)) {
        SearchRound round = {search, .folds = &search->folds};

        fill_round(search, &round);
        if (round.count == 0)
            break;
        Arena *arena = arena_new(search->arena);
        if (!run_round(arena, &round, diags))
            return false;
        for (size_t i = 0; i < round.count; i++)
            judge(search, &round.tasks[i]);
        arena_free(arena);
    }
    return true;
}

static bool run_own_values(Search *search, Diagnostics *diags)
{
    const char **values = ARENA_ARRAY(search->arena, const char *, search->spaces.count);
    for (size_t i = 0; i < search->spaces.count; i++)
        values[i] = search->spaces.items[i].own;
    Candidate *candidate = add_candidate(search, values);
    candidate->bound = search->request->experiment->bound;
    SearchRound round = {search, &search->folds, .must_finish = true};
    add_all_folds(&round, candidate->bound, &candidate->losses, true);
    candidate->advice = (Diagnostics){.arena = search->arena, .spell = diags->spell};
    if (!run_round(search->arena, &round, &candidate->advice)) {
        diagnostics_add_errors(diags, &candidate->advice);
        return false;
    }
    if (!is_complete(&round)) {
        diag_warning(
            diags, NO_SPAN,
            "the search was interrupted before any trial had finished, so nothing is written");
        return false;
    }
    search->leader = candidate;
    settle(search, candidate, TRIAL_FINISHED, NULL);
    return true;
}

/* The best of many trials is partly the luckiest, so it must win again with other luck. */
static bool confirm_best(Search *search, TuneResult *result, Diagnostics *diags)
{
    const BoundProgram *own = search->request->experiment->bound;
    Folds folds;
    if (!folds_new(search->arena, own, search->folds.data, search->folds.rows,
                   random_bits(&search->random), &folds, diags))
        return false;
    FoldLosses *both = ARENA_ARRAY(search->arena, FoldLosses, 2);
    SearchRound round = {search, &folds, .must_finish = true};
    add_all_folds(&round, search->leader->bound, &both[0], true);
    add_all_folds(&round, own, &both[1], false);
    Diagnostics *advice = &search->leader->advice;
    *advice = (Diagnostics){.arena = search->arena, .spell = diags->spell};
    if (!run_round(search->arena, &round, advice))
        return advice->error_count > 0; /* values that fail now and then are no gain */
    if (!is_complete(&round)) {
        result->was_interrupted = true;
        return true;
    }

    Gain ahead = gain_over(&folds, &both[0], &both[1]);
    double loss = fabs(mean_loss(&folds, &both[1]));
    result->gain = 1 - score_of(search, 1 - ahead.gain / loss);
    result->gain_error = ahead.error / loss / (search->as_root ? 2 : 1);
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
    const Folds *folds = &search->folds;
    const FoldLosses *own = &search->candidates.items[0]->losses;
    for (size_t i = 0; i < search->candidates.count; i++) {
        const Candidate *candidate = search->candidates.items[i];
        Trial trial = candidate->trial;
        FoldLosses own_part = *own;
        trial.folds = own_part.folds_done = candidate->losses.folds_done;
        double scale = trial.folds == folds->fold_count
                           ? 1
                           : mean_loss(folds, own) / mean_loss(folds, &own_part);
        trial.score = trial.end == TRIAL_FAILED
                          ? NAN
                          : score_of(search, mean_loss(folds, &candidate->losses) * scale);
        if (trial.folds > 0 || trial.end == TRIAL_FAILED)
            LIST_PUSH(search->arena, result->trials, trial);
    }
    if (result->trials.count > 1)
        qsort(result->trials.items, result->trials.count, sizeof(Trial), best_first);
}

static const char *metric_of(const BoundProgram *bound)
{
    const Lines *outputs = &bound->program.outputs;
    const Line *first = outputs->items;
    if (outputs->count > 1 || (!first->formula && first->selectors.count > 1))
        return "loss";
    return head_error(bound->heads);
}

bool tune(Arena *arena, const TuneRequest *request, TuneResult *result, Diagnostics *diags)
{
    if (program_searches(&request->experiment->bound->program)) {
        diag_help(diag_error(diags, NO_SPAN,
                             "there is nothing to tune: `netc run` searches for the "
                             "best model that fits this `device`"),
                  "for a longer search, set `effort = thorough`; or tune a `network` block");
        return false;
    }
    const BoundProgram *bound = request->experiment->bound;
    uint64_t seed = bound->program.settings.train.seed;
    *result = (TuneResult){request->experiment->data, .metric = metric_of(bound), .gain = NAN,
                           .gain_error = NAN};
    Search search = {arena, request, .random = random_stream(seed, "tune"),
                     .start = clock_seconds(), .as_root = strcmp(result->metric, "rmse") == 0};
    if (!spaces_find(arena, &bound->program, &search.spaces, diags))
        return false;
    RowSet rows =
        rows_without(arena, request->experiment->data->rows, request->experiment->split.test);
    if (!folds_new(arena, bound, request->experiment->data, rows, seed, &search.folds, diags) ||
        !run_own_values(&search, diags) || !race(&search, diags))
        return false;
    result->was_interrupted = is_interrupted(&search);
    if (search.leader->trial.number > 0 && !confirm_best(&search, result, diags))
        return false;

    result->spaces = search.spaces;
    result->row_count = rows.count;
    result->fold_count = search.folds.fold_count;
    rank_trials(&search, result);
    const Candidate *chosen =
        result->was_interrupted || result->gain > SIGNIFICANCE * result->gain_error
            ? search.leader
            : search.candidates.items[0];
    for (size_t i = 0; i < result->trials.count; i++)
        if (result->trials.items[i].number == chosen->trial.number)
            result->chosen = &result->trials.items[i];
    for (size_t i = 0; i < chosen->advice.list.count && chosen->advice.error_count == 0; i++)
        LIST_PUSH(diags->arena, diags->list, chosen->advice.list.items[i]);
    result->program = bound_source(arena, chosen->bound, request->experiment);
    return true;
}
