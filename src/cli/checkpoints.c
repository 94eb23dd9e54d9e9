/* Trains with checkpoints on the way, and saves the best weights so far after an interrupt.
 *
 * Both go to a file of a new name beside the output, so neither replaces anything. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "cli/cli.h"
#include "pipeline/fit/checkpoint.h"
#include "pipeline/model/model_file.h"

typedef struct {
    Invocation *invocation;
    const char *stem;
    const atomic_int *signal;
    Checkpoint *checkpoint;
    const char *path; /* NULL until a checkpoint is written */
    bool has_warned;
} CheckpointFile;

/* Uses no arena but the model's, since other threads may be training. */
static bool save(CheckpointFile *it, const Model *model, Diagnostics *diags)
{
    const char *path = it->path ? it->path : unfinished_path(model->arena, it->stem, "netm");
    Arena *scratch = arena_new(model->arena);
    OutputFile *file = output_open(scratch, path, diags);
    bool saved = file && model_save(model, file, diags);
    arena_free(scratch);
    it->path = saved ? path : it->path;
    return saved;
}

/* A failure is worth one warning, and not the run. */
static void save_checkpoint(void *context, const Model *model)
{
    CheckpointFile *it = context;
    Diagnostics failures = {.arena = model->arena}, messages = {.arena = model->arena};
    bool first = !it->path;
    if (save(it, model, &failures)) {
        if (first && !it->invocation->quiet)
            diag_inform(&messages, NO_SPAN, "keeping a checkpoint in %s", it->path);
    } else if (!it->has_warned) {
        diag_warning(&messages, NO_SPAN, "no checkpoint: %s", failures.list.items[0]->message.text);
        it->has_warned = true;
    }
    if (messages.list.count == 0)
        return;
    Text text = {.arena = model->arena};
    render_diagnostic(&text, messages.list.items[0], false);
    fprintf(stderr, "%s%s", is_terminal(stderr) ? "\n" : "", text_string(&text));
}

/* A pipe or a device has no place beside it, so the current folder serves. */
static const char *stem_of(const Invocation *invocation)
{
    const char *output = invocation->written;
    struct stat status;
    if (is_standard_stream(output) || starts_with(output, "/dev/") ||
        (stat(output, &status) == 0 && !S_ISREG(status.st_mode)))
        return default_output(invocation, "");
    return without_extension(invocation->arena, output, "netm");
}

static void point_to_file(const CheckpointFile *it, bool was_interrupted)
{
    const char *what = was_interrupted ? "training was interrupted; the best weights so far are in"
                                       : "the last checkpoint is";
    if (it->path)
        diag_help(diag_warning(it->invocation->diags, NO_SPAN, "%s %s", what, it->path),
                  "to go on, run the same command with `--from %s`", it->path);
}

/* It dies of the signal, as a shell expects. */
static _Noreturn void exit_interrupted(CheckpointFile *it)
{
    Invocation *invocation = it->invocation;
    if (!invocation->is_silent)
        point_to_file(it, save(it, checkpoint_model(it->checkpoint), invocation->diags));
    show_diagnostics(invocation);
    ranks_end(invocation, NULL);
    int number = *it->signal;
    arena_free(invocation->arena);
    die_of(number);
    _exit(EXIT_FAILURE);
}

static bool train_with_progress(CheckpointFile *it, RunResult *run)
{
    Invocation *invocation = it->invocation;
    Monitor monitor = show_progress(invocation, model_settings(run->model)->train.epochs);
    bool sound = run_finish(invocation->arena, run, monitor, invocation->diags);
    if (sound && run->fit.overall.stop == STOP_CANCELLED)
        exit_interrupted(it);
    return sound;
}

bool train_and_save(Invocation *invocation, RunResult *run, OutputFile *file, double seconds)
{
    Arena *arena = invocation->arena;
    RunResult *refit = run->refit;
    CheckpointFile it = {invocation, .stem = stem_of(invocation), .signal = catch_signals()};
    CheckpointPlan plan = {it.signal, invocation->is_silent ? INFINITY : seconds, save_checkpoint,
                           &it};
    run->job.checkpoint = it.checkpoint = checkpoint_new(arena, run->model, plan);
    /* A refit has seen the test rows, so only the first model is fit to go on from. */
    if (refit)
        refit->job.checkpoint =
            checkpoint_new(arena, refit->model, (CheckpointPlan){it.signal, .seconds = INFINITY});

    bool saved = train_with_progress(&it, run) && (!refit || train_with_progress(&it, refit)) &&
                 model_save(run_final_model(run), file, invocation->diags);
    if (!saved)
        point_to_file(&it, false);
    else if (it.path)
        unlink(it.path);
    return saved;
}
