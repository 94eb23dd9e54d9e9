#include "data/csv/tasks.h"

#ifdef _OPENMP
#include <omp.h>
#endif

#include "base/arena.h"
#include "base/clock.h"
#include "base/threads.h"

/* Past this many, reading waits on memory and on the kernel. */
enum { MOST_THREADS = 16, SHARES_A_THREAD = 16 };
enum { FIRST_REST = 4, MOST_SETBACKS = 5 };

typedef struct {
    Task *task;
    void *context;
    size_t begin, end;
} Share;

static void run_share(void *context)
{
    const Share *share = context;
    for (size_t i = share->begin; i < share->end; i++)
        share->task(share->context, i);
}

static double busy_seconds(void)
{
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (double)used.tv_sec + 1e-9 * (double)used.tv_nsec;
}

static int size_of(const Team *team)
{
#ifdef _OPENMP
    int threads = team->threads ? team->threads : omp_get_max_threads();
    return threads < MOST_THREADS ? threads : MOST_THREADS;
#else
    (void)team;
    return 1;
#endif
}

/* OpenMP's threads spin while they wait for one that another process has pushed off its core, which
 * makes a team slower than one thread.  It then rests, for longer each time. */
static void review(Team *team, double elapsed, double busy)
{
    if (elapsed > 1.2 * busy + 200e-6) {
        team->rest = FIRST_REST << team->setbacks;
        team->setbacks += team->setbacks < MOST_SETBACKS;
    } else if (elapsed < 0.7 * busy && team->setbacks) {
        team->setbacks--;
    }
}

void run_tasks(Team *team, Task *task, void *context, size_t count)
{
    int threads = team && count > 1 && !team->rest ? size_of(team) : 1;
    if (threads <= 1) {
        if (team && team->rest)
            team->rest--;
        run_share(&(Share){task, context, 0, count});
        return;
    }
    size_t shares = (size_t)threads * SHARES_A_THREAD;
    shares = shares < count ? shares : count;
    size_t failures = 0;
    threads_wake(threads);
    double start = clock_seconds(), busy = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(+ : failures, busy)
    for (size_t i = 0; i < shares; i++) {
        Share share = {task, context, i * count / shares, (i + 1) * count / shares};
        busy -= busy_seconds();
        failures += !arena_try(run_share, &share);
        busy += busy_seconds();
    }
    if (failures)
        arena_out_of_memory();
    review(team, clock_seconds() - start, busy);
}
