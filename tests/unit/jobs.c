/* A list of jobs gives the same results and messages on any number of threads. */
#include "core/train/jobs.h"

#include "unit.h"

enum { JOB_COUNT = 200, FIRST_FAULTY = 70 };

static bool name_the_job(void *context, const Job *job)
{
    ((const char **)context)[job->index] = string_format(job->arena, "job %zu", job->index);
    diag_warning(job->diags, NO_SPAN, "one of %d", job->engine.jobs);
    return true;
}

static void every_job_runs_and_a_message_is_passed_on_once(void **state)
{
    const char *names[JOB_COUNT] = {0};
    Diagnostics diags = {.arena = *state};
    JobList list = {JOB_COUNT, name_the_job, names, .keeps_arenas = true, .engine.threads = 3};
    assert_int_equal(jobs_run(*state, &list, &diags), JOBS_DONE);
    for (size_t i = 0; i < JOB_COUNT; i++)
        assert_string_equal(names[i], string_format(*state, "job %zu", i));
    assert_int_equal(diags.list.count, 1);
    assert_string_equal(diags.list.items[0]->message.text, "one of 200");
}

static bool fail_late(void *context, const Job *job)
{
    (void)context;
    if (job->index >= FIRST_FAULTY)
        diag_help(diag_error(job->diags, NO_SPAN, "job %zu", job->index), "mend it");
    return job->index < FIRST_FAULTY;
}

static void the_first_failure_alone_is_reported(void **state)
{
    for (int threads = 1; threads <= 4; threads++) {
        Diagnostics diags = {.arena = *state};
        JobList list = {JOB_COUNT, fail_late, .engine.threads = threads};
        assert_int_equal(jobs_run(*state, &list, &diags), JOBS_FAILED);
        assert_int_equal(diags.error_count, 1);
        assert_string_equal(diags.list.items[0]->message.text, "job 70");
        assert_string_equal(diags.list.items[0]->help, "mend it");
    }
}

static bool work_until_stopped(void *context, const Job *job)
{
    (void)context;
    while (job->monitor.report(job->monitor.context, &(Progress){.share_done = 0.5}))
        ;
    return true;
}

static bool cancel(void *context, const Progress *progress)
{
    *(double *)context = progress->share_done;
    return false;
}

static void the_monitor_cancels_running_jobs(void **state)
{
    double share = 0;
    JobList list = {4, work_until_stopped, .engine.threads = 1, .monitor = {cancel, &share}};
    assert_int_equal(jobs_run(*state, &list, &(Diagnostics){.arena = *state}), JOBS_CANCELLED);
    assert_true(share == 0.125);
}

static bool exhaust_memory(void *context, const Job *job)
{
    (void)context;
    return arena_alloc(job->arena, SIZE_MAX, 2);
}

static void run_greedy_jobs(void *arena)
{
    JobList list = {4, exhaust_memory, .engine.threads = 2};
    jobs_run(arena, &list, &(Diagnostics){.arena = arena});
}

static void a_lack_of_memory_reaches_the_caller(void **state)
{
    assert_false(arena_try(run_greedy_jobs, *state));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_job_runs_and_a_message_is_passed_on_once),
        ARENA_TEST(the_first_failure_alone_is_reported),
        ARENA_TEST(the_monitor_cancels_running_jobs),
        ARENA_TEST(a_lack_of_memory_reaches_the_caller),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
