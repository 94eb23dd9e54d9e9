#include "data/gather/tasks.h"

#include <stdatomic.h>

#include "base/arena.h"
#include "base/bytes.h"
#include "base/clock.h"
#include "base/resources.h"
#include "base/threads.h"
#include "runtime/counts.h"

/* Past this many, reading waits on memory and on the kernel. */
enum { MOST_THREADS = 16, SHARES_A_THREAD = 16 };

typedef struct {
    Task *task;
    void *context;
    size_t begin, end;
} TaskRange;

static void run_share(void *context)
{
    const TaskRange *share = context;
    for (size_t i = share->begin; i < share->end; i++)
        share->task(share->context, i);
}

static double busy_seconds(void)
{
    return seconds_by(CLOCK_THREAD_CPUTIME_ID);
}

/* Tasks differ in size, so a step is a second of processor time, which one thread does in a second.
 */
Throttle tasks_throttle(int threads)
{
    threads = threads ? threads : available_threads();
    return throttle_new(SMALLER(threads, MOST_THREADS), 1);
}

void run_tasks(Throttle *throttle, Task *task, void *context, size_t count)
{
    if (!throttle || count < 2) {
        run_share(&(TaskRange){task, context, 0, count});
        return;
    }
    int threads = threads_wake(throttle_next(throttle, 1).threads);
    size_t shares = threads > 1 ? SMALLER((size_t)threads * SHARES_A_THREAD, count) : 1;
    atomic_size_t failures = 0;
    double start = clock_seconds(), busy = 0;
#pragma omp parallel for schedule(dynamic) num_threads(threads) reduction(+ : busy)
    for (size_t i = 0; i < shares; i++) {
        TaskRange share = {task, context, size_share(count, i, shares),
                           size_share(count, i + 1, shares)};
        busy -= busy_seconds();
        failures += !arena_try(run_share, &share);
        busy += busy_seconds();
    }
    if (failures)
        arena_out_of_memory();
    if (busy > 0)
        throttle_record(throttle, busy, clock_seconds() - start);
}
