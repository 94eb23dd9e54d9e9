#include "core/train/jobs.h"

#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <string.h>

#include "base/clock.h"
#include "base/threads.h"
#include "core/cluster/cluster.h"
#include "runtime/counts.h"

enum { WHOLE_JOB = 1 << 16 }; /* the unit in which progress is added up */
static const double seconds_between_reports = 0.1;

typedef struct {
    const JobList *list;
    atomic_size_t next, first_failed, progress;
    atomic_bool cancelled, out_of_memory;
    double next_report; /* the caller's thread alone touches this */
    bool is_shared;     /* with other ranks */
} JobQueue;

typedef struct {
    JobQueue *queue;
    Job job;
    Diagnostics diags; /* with no arena once it is known to stay empty */
    size_t progress;
    bool succeeded;
    bool is_own; /* this rank has the result that all are to get */
} JobState;

static void advance(JobState *task, double share_done)
{
    JobQueue *queue = task->queue;
    size_t progress = (size_t)(share_done * WHOLE_JOB);
    queue->progress += progress - task->progress;
    task->progress = progress;

    Monitor monitor = queue->list->monitor;
    if (!monitor.report || omp_get_thread_num() != 0 || clock_seconds() < queue->next_report)
        return;
    queue->next_report = clock_seconds() + seconds_between_reports;
    Progress whole = {(double)queue->progress / WHOLE_JOB / (double)queue->list->count,
                      .latest = {NAN, NAN}};
    if (!monitor.report(monitor.context, &whole))
        queue->cancelled = true;
}

/* Jobs before one that failed go on, since the failure to report is the first in the list. */
static bool is_wanted(const JobQueue *queue, size_t index)
{
    return index < queue->first_failed && !queue->cancelled && !queue->out_of_memory;
}

static bool follow_training(void *context, const Progress *progress)
{
    JobState *task = context;
    advance(task, progress->share_done);
    if (task->queue->is_shared && cluster_has_lost_rank())
        task->queue->cancelled = true;
    return is_wanted(task->queue, task->job.index);
}

static void perform(void *context)
{
    JobState *task = context;
    const JobList *list = task->queue->list;
    task->diags.arena = arena_new(NULL);
    if (!list->keeps_arenas)
        task->job.arena = arena_new(NULL);
    task->succeeded = list->run(list->context, &task->job);
}

static void run_task(JobState *task)
{
    JobQueue *queue = task->queue;
    if (!arena_try(perform, task))
        queue->out_of_memory = true;
    size_t first = queue->first_failed;
    while (!task->succeeded && task->job.index < first)
        atomic_compare_exchange_weak(&queue->first_failed, &first, task->job.index);
    if (!queue->list->keeps_arenas)
        arena_free(task->job.arena);
    if (task->diags.list.count == 0) {
        arena_free(task->diags.arena);
        task->diags.arena = NULL;
    }
    advance(task, 1);
}

static bool was_said(const Diagnostics *diags, const Diag *diag)
{
    for (size_t i = 0; i < diags->list.count && diag->severity != SEVERITY_ERROR; i++)
        if (strcmp(diags->list.items[i]->message.text, diag->message.text) == 0)
            return true;
    return false;
}

static bool has_quorum(const JobList *list, const JobState *tasks, const Diag *diag)
{
    if (diag->severity != SEVERITY_WARNING)
        return true;
    size_t count = 0;
    for (size_t i = 0; i < list->count && count < list->quorum; i++)
        count += was_said(&tasks[i].diags, diag);
    return count == list->quorum;
}

static void release_diagnostics(void *task)
{
    arena_free(((JobState *)task)->diags.arena);
}

static JobState *new_tasks(Arena *arena, Arena *scratch, JobQueue *queue, OptionSpeller *spell)
{
    const JobList *list = queue->list;
    Engine engine = list->engine;
    engine.jobs = (int)fmin(INT32_MAX, (double)list->count * fmax(1, engine.jobs));
    JobState *tasks = ARENA_ARRAY(arena, JobState, list->count);
    for (size_t i = 0; i < list->count; i++) {
        JobState *task = &tasks[i];
        task->queue = queue;
        task->diags.spell = spell;
        task->job = (Job){i, list->keeps_arenas ? arena_new(arena) : NULL, &task->diags, engine,
                          (Monitor){follow_training, task}};
        arena_defer(scratch, release_diagnostics, task);
    }
    return tasks;
}

int jobs_threads(const JobList *list)
{
    return (int)fmax(1, fmin((double)list->count, engine_threads(list->engine)));
}

static void run_alone(JobQueue *queue, JobState *tasks)
{
    const JobList *list = queue->list;
    int threads = jobs_threads(list);
    size_t shared = list->count - (list->count % (size_t)threads == 1);
#pragma omp parallel num_threads(threads_wake(threads))
    for (size_t i = queue->next++; i < shared && is_wanted(queue, i); i = queue->next++)
        run_task(&tasks[i]);
    if (shared < list->count && is_wanted(queue, shared))
        run_task(&tasks[shared]);
}

/* How many of the last jobs can have two ranks or more each. */
static size_t count_joint_jobs(const JobList *list, size_t ranks)
{
    size_t threads =
        (size_t)(list->engine.threads ? list->engine.threads : cluster_least_threads());
    size_t left = list->count % (ranks * threads);
    return 2 * left <= ranks ? left : 0;
}

/* A rank's first job is given.  For each of the others it asks the group's first rank. */
static size_t next_job(JobQueue *queue, RankGroup group)
{
    return queue->next++ == 0 ? (size_t)(cluster_rank() - group.first)
                              : (size_t)group.count + cluster_take_numbers(group, 1);
}

static int threads_for_share(const JobQueue *queue, size_t count, RankGroup group)
{
    return jobs_threads(
        &(JobList){DIVIDE_UP(count, (size_t)group.count), .engine = queue->list->engine});
}

static void run_single_jobs(JobQueue *queue, JobState *tasks, size_t count, RankGroup group)
{
#pragma omp parallel num_threads(threads_wake(threads_for_share(queue, count, group)))
    for (size_t i; (i = next_job(queue, group)) < count && is_wanted(queue, i);) {
        run_task(&tasks[i]);
        tasks[i].is_own = true;
        if (!tasks[i].succeeded)
            cluster_take_numbers(group, count);
    }
}

/* It runs even if it is no longer wanted, since the other ranks of its part count on this one. */
static void run_joint_job(JobState *tasks, int count, RankGroup group)
{
    int part = ((cluster_rank() - group.first + 1) * count - 1) / group.count;
    int first = group.first + part * group.count / count;
    int end = group.first + (part + 1) * group.count / count;
    cluster_set_group(
        (RankGroup){first, end - first, random_stream(group.stage + (uint64_t)part, "part").state});
    run_task(&tasks[part]);
    tasks[part].is_own = cluster_rank() == first;
}

static void transfer_task(JobState *task, Wire *wire)
{
    JobQueue *queue = task->queue;
    if (!wire->written) {
        release_diagnostics(task);
        task->diags = (Diagnostics){0};
        task->diags.arena = arena_new(NULL);
    }
    WIRE_VALUE(wire, task->succeeded);
    wire_diagnostics(wire, &task->diags);
    if (task->succeeded)
        queue->list->transfer(queue->list->context, task->job.index, wire);
    else
        queue->first_failed = SMALLER((size_t)queue->first_failed, task->job.index);
}

static void transfer_tasks(JobQueue *queue, JobState *tasks, Wire *wire)
{
    bool was_cancelled = queue->cancelled;
    WIRE_VALUE(wire, was_cancelled);
    queue->cancelled = queue->cancelled || was_cancelled;
    for (size_t i = 0; i < queue->list->count; i++) {
        bool is_there = tasks[i].is_own;
        WIRE_VALUE(wire, is_there);
        if (is_there)
            transfer_task(&tasks[i], wire);
    }
}

static void gather_results(Arena *arena, JobQueue *queue, JobState *tasks, RankGroup group)
{
    Arena *scratch = arena_new(arena);
    queue->first_failed = queue->list->count;
    Wire own = wire_writer(scratch);
    transfer_tasks(queue, tasks, &own);
    const void *const *all = cluster_gather(scratch, &own, queue->list->count);
    for (int i = 0; i < group.count; i++) {
        Wire theirs = wire_reader(arena, all[i]);
        if (group.first + i != cluster_rank())
            transfer_tasks(queue, tasks, &theirs);
    }
    arena_free(scratch);
}

static void run_in_group(Arena *arena, JobQueue *queue, JobState *tasks, RankGroup group)
{
    const JobList *list = queue->list;
    size_t joint = count_joint_jobs(list, (size_t)group.count);
    queue->is_shared = true;
    cluster_set_group(cluster_alone());
    if (joint < list->count)
        run_single_jobs(queue, tasks, list->count - joint, group);
    if (joint > 0 && !queue->out_of_memory)
        run_joint_job(tasks + list->count - joint, (int)joint, group);
    cluster_set_group(group);
    if (!queue->out_of_memory)
        gather_results(arena, queue, tasks, group);
}

JobsOutcome jobs_run(Arena *arena, const JobList *list, Diagnostics *diags)
{
    JobQueue queue = {list, .first_failed = list->count,
                      .next_report = clock_seconds() + seconds_between_reports};
    Arena *scratch = arena_new(arena);
    JobState *tasks = new_tasks(arena, scratch, &queue, diags->spell);
    RankGroup group = cluster_group();
    if (group.count > 1 && list->transfer)
        run_in_group(arena, &queue, tasks, group);
    else
        run_alone(&queue, tasks);
    if (queue.out_of_memory)
        arena_out_of_memory();

    for (size_t i = 0; i < list->count && i <= queue.first_failed; i++)
        for (size_t k = 0; k < tasks[i].diags.list.count; k++)
            if (!was_said(diags, tasks[i].diags.list.items[k]) &&
                has_quorum(list, tasks, tasks[i].diags.list.items[k]))
                diag_copy(diags, tasks[i].diags.list.items[k]);
    arena_free(scratch);
    if (queue.first_failed < list->count)
        return JOBS_FAILED;
    return queue.cancelled ? JOBS_CANCELLED : JOBS_DONE;
}
