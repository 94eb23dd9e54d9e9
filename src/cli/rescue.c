#include "cli/rescue.h"

#include <math.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/render.h"
#include "pipeline/fit/checkpoint.h"
#include "pipeline/model/model_file.h"

enum { USUAL_SECONDS = 60 };

struct Rescue {
    Invocation *invocation;
    const char *stem;
    Checkpoint *checkpoint;
    const char *path; /* NULL until a checkpoint is written */
    bool has_warned;
};

static atomic_int caught_signal;
static atomic_llong caught_milliseconds;

static void die_of(int number)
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

static void catch_signals(void)
{
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART}, hangup;
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) /* as by nohup */
        sigaction(SIGHUP, &action, NULL);
}

static const char *unused_path(Arena *arena, const char *stem)
{
    const char *path = string_format(arena, "%s.unfinished.netm", stem);
    struct stat status;
    for (int number = 2; lstat(path, &status) == 0; number++)
        path = string_format(arena, "%s.unfinished-%d.netm", stem, number);
    return path;
}

/* Uses no arena but the model's, since other threads may be training. */
static bool save(Rescue *rescue, const Model *model, Diagnostics *diags)
{
    const char *path = rescue->path ? rescue->path : unused_path(model->arena, rescue->stem);
    Arena *scratch = arena_new(model->arena);
    OutputFile *file = output_open(scratch, path, diags);
    bool saved = file && model_save(model, file, diags);
    arena_free(scratch);
    rescue->path = saved ? path : rescue->path;
    return saved;
}

/* A failure is worth one warning, and not the run. */
static void save_checkpoint(void *context, const Model *model)
{
    Rescue *rescue = context;
    Diagnostics failures = {.arena = model->arena}, news = {.arena = model->arena};
    bool first = !rescue->path;
    if (save(rescue, model, &failures)) {
        if (first && !rescue->invocation->quiet)
            diag_inform(&news, NO_SPAN, "keeping a checkpoint in %s", rescue->path);
    } else if (!rescue->has_warned) {
        diag_warning(&news, NO_SPAN, "no checkpoint: %s", failures.list.items[0]->message.text);
        rescue->has_warned = true;
    }
    if (news.list.count == 0)
        return;
    Text text = {.arena = model->arena};
    render_diagnostic(&text, news.list.items[0], false);
    fprintf(stderr, "%s%s", is_terminal(stderr) ? "\n" : "", text_string(&text));
}

/* A pipe or a device has no place beside it, so the current folder serves. */
static const char *stem_of(Invocation *invocation, const char *output)
{
    struct stat status;
    if (strcmp(output, "-") == 0 || strncmp(output, "/dev/", strlen("/dev/")) == 0 ||
        (stat(output, &status) == 0 && !S_ISREG(status.st_mode)))
        return default_output(invocation, "");
    const char *suffix = strrchr(output, '.');
    return suffix && strcmp(suffix, ".netm") == 0
               ? string_copy(invocation->arena, output, (size_t)(suffix - output))
               : output;
}

Rescue *rescue_begin(Invocation *invocation, const Model *model, const char *output)
{
    Rescue *rescue = ARENA_NEW(invocation->arena, Rescue);
    CheckpointPlan plan = {&caught_signal,
                           invocation->seconds > 0 ? invocation->seconds : USUAL_SECONDS,
                           save_checkpoint, rescue};
    *rescue = (Rescue){invocation, stem_of(invocation, output),
                       .checkpoint = checkpoint_new(invocation->arena, model, plan)};
    catch_signals();
    return rescue;
}

Checkpoint *rescue_checkpoint(const Rescue *rescue)
{
    return rescue->checkpoint;
}

Checkpoint *rescue_stopper(const Rescue *rescue, const Model *model)
{
    return checkpoint_new(rescue->invocation->arena, model,
                          (CheckpointPlan){&caught_signal, .seconds = INFINITY});
}

static void point_to_file(const Rescue *rescue, const char *what)
{
    diag_help(diag_warning(rescue->invocation->diags, NO_SPAN, "%s %s", what, rescue->path),
              "to go on, run the same command with `--from %s`", rescue->path);
}

void rescue_and_exit(Rescue *rescue)
{
    Invocation *invocation = rescue->invocation;
    if (save(rescue, checkpoint_model(rescue->checkpoint), invocation->diags))
        point_to_file(rescue, "training was interrupted; the best weights so far are in");
    else
        rescue_end(rescue, false);
    show_diagnostics(invocation);
    int number = caught_signal;
    arena_free(invocation->arena);
    die_of(number);
    _exit(STATUS_FAILED);
}

void rescue_end(const Rescue *rescue, bool saved)
{
    if (rescue->path && saved)
        unlink(rescue->path);
    else if (rescue->path)
        point_to_file(rescue, "the last checkpoint is");
}
