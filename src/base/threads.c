#include "base/threads.h"

#include <omp.h>
#include <sched.h>
#include <stdatomic.h>

#ifdef __linux__

/* Moves the calling thread to the `steps`th allowed core after `core`. */
static void move_past(int core, int steps)
{
    cpu_set_t allowed;
    if (core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    while (steps > 0) {
        core = (core + 1) % CPU_SETSIZE;
        steps -= CPU_ISSET(core, &allowed) != 0;
    }
    cpu_set_t chosen;
    CPU_ZERO(&chosen);
    CPU_SET(core, &chosen);
    sched_setaffinity(0, sizeof chosen, &chosen);
    sched_setaffinity(0, sizeof allowed, &allowed);
}

int threads_wake(int count)
{
    if (count <= 1 || omp_in_parallel())
        return count;
    int leader = sched_getcpu();
    atomic_int awake = 1;
#pragma omp parallel num_threads(count)
    if (omp_get_thread_num() == 0) {
        while (awake < omp_get_num_threads())
            sched_yield();
    } else {
        awake++;
        if (sched_getcpu() == leader)
            move_past(leader, omp_get_thread_num());
    }
    return count;
}

void threads_allowed_cores(bool allowed[MOST_CORES])
{
    cpu_set_t set = {0};
    sched_getaffinity(0, sizeof set, &set);
    for (int core = 0; core < MOST_CORES; core++)
        allowed[core] = CPU_ISSET(core, &set);
}

#else

int threads_wake(int count)
{
    return count;
}

void threads_allowed_cores(bool allowed[MOST_CORES])
{
    for (int core = 0; core < MOST_CORES; core++)
        allowed[core] = true;
}

#endif
