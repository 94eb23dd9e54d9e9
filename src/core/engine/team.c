#include "core/engine/team.h"

#include <omp.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>

#include "runtime/counts.h"
#include "runtime/float_bits.h"

enum { SPINS_BEFORE_YIELDING = 2000 };

/* OpenMP's barrier either sleeps, which takes longer than a small step, or spins on a core that
 * the awaited thread may need.  This one spins briefly and then yields. */
typedef struct {
    alignas(CACHE_LINE) atomic_uint arrivals; /* of the followers, at all barriers so far */
    alignas(CACHE_LINE) atomic_uint releases;
    PlanRun run;
} Barrier;

static void wait_for(const atomic_uint *counter, unsigned value)
{
    for (unsigned spins = 0; atomic_load_explicit(counter, memory_order_acquire) != value; spins++)
        if (spins > SPINS_BEFORE_YIELDING)
            sched_yield();
}

static void work(const Machine *machine, int phase, PlanRun run, Share share,
                 const StepCallbacks *steps)
{
    if (phase == 0)
        steps->feed(steps->context, machine_rows(machine, run, share));
    machine_run_phase(machine, &machine->plan->phases[phase], run, share);
}

static void lead(const Machine *machine, Share share, size_t count, const StepCallbacks *steps,
                 Barrier *barrier)
{
    unsigned passed = 0;
    for (size_t step = 0; step < count; step++) {
        barrier->run = steps->begin(steps->context);
        for (int phase = 0; phase < machine->plan->phase_count; phase++) {
            atomic_store_explicit(&barrier->releases, ++passed, memory_order_release);
            work(machine, phase, barrier->run, share, steps);
            wait_for(&barrier->arrivals, passed * (unsigned)(share.count - 1));
        }
        steps->end(steps->context);
    }
}

static void follow(const Machine *machine, Share share, size_t count, const StepCallbacks *steps,
                   Barrier *barrier)
{
    unsigned passed = 0;
    for (size_t step = 0; step < count; step++) {
        for (int phase = 0; phase < machine->plan->phase_count; phase++) {
            wait_for(&barrier->releases, ++passed);
            work(machine, phase, barrier->run, share, steps);
            atomic_fetch_add_explicit(&barrier->arrivals, 1, memory_order_release);
        }
    }
}

static void run_alone(const Machine *machine, size_t count, const StepCallbacks *steps)
{
    FloatMode mode = float_mode_flush_denormals();
    for (size_t step = 0; step < count; step++) {
        PlanRun run = steps->begin(steps->context);
        steps->feed(steps->context, (Range){0, run.rows});
        machine_run(machine, run);
        steps->end(steps->context);
    }
    float_mode_set(mode);
}

void team_run(const Machine *machine, int threads, size_t count, const StepCallbacks *steps)
{
    if (threads == 1) {
        run_alone(machine, count, steps);
        return;
    }
    Barrier barrier = {0};
#pragma omp parallel num_threads(threads)
    {
        Share share = {omp_get_thread_num(), omp_get_num_threads()};
        FloatMode mode = float_mode_flush_denormals();
        (share.index == 0 ? lead : follow)(machine, share, count, steps, &barrier);
        float_mode_set(mode);
    }
}
