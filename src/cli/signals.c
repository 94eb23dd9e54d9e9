/* Turns Ctrl-C and its like into a request to stop, so that a command can save its work. */
#include <signal.h>

#include "base/clock.h"
#include "cli/cli.h"

static atomic_int caught_signal;
static atomic_llong caught_milliseconds;

void die_of(int number)
{
    signal(number, SIG_DFL);
    raise(number);
}

/* Some tools send a signal twice at once.  A later one is a person who will not wait. */
static void ask_to_stop(int number)
{
    enum { PATIENCE = 500 };
    long long now = (long long)(1000 * clock_seconds());
    if (!caught_signal) {
        caught_milliseconds = now;
        caught_signal = number;
    } else if (now - caught_milliseconds > PATIENCE) {
        die_of(number);
    }
}

const atomic_int *catch_signals(void)
{
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaction(SIGHUP, &action, NULL);
    return &caught_signal;
}
