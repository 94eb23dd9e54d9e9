/* Tells the caller how far training has come. */
#include "tools/report/progress.h"

#include "base/clock.h"
#include "library/entry.h"

typedef struct {
    netc_progress told; /* first, so that `netc_progress_line` can find the rest */
    char line[128];
} ProgressWithLine;

const char *netc_progress_line(const netc_progress *progress)
{
    return ((const ProgressWithLine *)progress)->line;
}

/* The callback is the caller's code, so it runs in the caller's environment. */
static bool pass_progress(void *context, const Progress *progress)
{
    const ProgressRelay *relay = context;
    ApiCall *call = relay->call;
    if (call->cancelled)
        return false;
    Progress overall = *progress;
    overall.share_done = (relay->fits_done + progress->share_done) / relay->fit_count;
    ProgressWithLine it = {.told = {overall.share_done, overall.epoch, overall.latest.train,
                                    overall.latest.validation}};
    Arena *arena = arena_new(NULL);
    snprintf(it.line, sizeof it.line, "%s",
             progress_line(arena, &overall, relay->epochs, clock_seconds() - call->start));
    arena_free(arena);

    environment_swap(&call->callers);
    call->cancelled = relay->options->progress(relay->options->context, &it.told) != 0;
    environment_swap(&call->callers);
    return !call->cancelled;
}

Monitor relay_monitor(ProgressRelay *relay)
{
    return (Monitor){relay->options->progress ? pass_progress : NULL, relay};
}
