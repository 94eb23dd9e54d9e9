/* Finds the command that the command line names, runs it, and prints its result. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef __GLIBC__
#include <malloc.h>
#endif

#include "base/clock.h"
#include "base/memory.h"
#include "base/suggest.h"
#include "cli/cli.h"
#include "core/cluster/cluster.h"
#include "language/program/usual_names.h"

extern const Command init_command, run_command, predict_command, eval_command, explain_command,
    emit_command, check_command, cv_command, tune_command, inspect_command, curve_command,
    prune_command, fmt_command, lsp_command, generate_command;

static const Command *const commands[] = {
    &init_command,    &run_command,     &predict_command,  &eval_command,
    &explain_command, &emit_command,    &check_command,    &cv_command,
    &tune_command,    &inspect_command, &curve_command,    &prune_command,
    &fmt_command,     &lsp_command,     &generate_command, NULL,
};

typedef struct {
    int count;
    char **arguments;
    Invocation invocation;
} Process;

static void print_help(FILE *stream)
{
    fputs("netc compiles, trains and runs neural networks on tables.\n\n"
          "usage: netc COMMAND ...\n\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-9s %s\n", commands[i]->name, commands[i]->doc);
    fputs("\nTo start, write `outputs { COLUMN }` in model.net, then: netc run model.net data.csv\n"
          "`netc COMMAND --help` lists a command's options; `netc --version` gives the version.\n",
          stream);
}

static bool run_and_print(Invocation *invocation)
{
    invocation->status = STATUS_FAILED;
    invocation->start = clock_seconds();
    if (!ranks_divide(invocation))
        return false;
    arena_defer(invocation->arena, memory_limit_lift, memory_limit_impose(invocation->memory));
    OutputFile *page = NULL;
    if (invocation->report_path && !(page = open_page(invocation)))
        return false;
    return invocation->command->run(invocation) && report_print(invocation) &&
           (!page || write_page(invocation, page));
}

static bool run_command_named(Invocation *invocation, int count, char **arguments)
{
    Suggestion suggestion = {.wanted = arguments[0]};
    for (size_t i = 0; commands[i]; i++) {
        suggest_consider(&suggestion, commands[i]->name);
        if (strcmp(arguments[0], commands[i]->name) != 0)
            continue;
        invocation->command = commands[i];
        if (!parse_arguments(invocation, count, arguments))
            return false;
        if (!invocation->help)
            return run_and_print(invocation);
        print_command_help(invocation);
        return true;
    }
    Diag *diag = diag_error(invocation->diags, NO_SPAN, "there is no command `%s`", arguments[0]);
    diag_help(diag, "`netc --help` lists them");
    if (!hint_usual_name(diag, invocation->diags, arguments[0], MEANS_COMMAND))
        diag_suggest(diag, suggestion.best);
    return false;
}

static bool dispatch(Invocation *invocation, int count, char **arguments)
{
    if (count < 1) {
        print_help(stderr);
        return false;
    }
    const char *first = arguments[0];
    if (strcmp(first, "help") == 0 && count > 1)
        return run_command_named(invocation, 2, (char *[]){arguments[1], "--help", NULL});
    if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0 || strcmp(first, "help") == 0)
        print_help(stdout);
    else if (strcmp(first, "--version") == 0)
        puts("netc " PACKAGE_VERSION);
    else
        return run_command_named(invocation, count, arguments);
    return true;
}

static const char *spell_option(Arena *arena, const char *name, const char *value)
{
    return string_format(arena, "%s%s%s%s", name[1] ? "--" : "-", name, *value ? " " : "", value);
}

static void work(void *context)
{
    Process *process = context;
    Invocation *invocation = &process->invocation;
    invocation->arena = arena_new(NULL);
    invocation->diags = diagnostics_new(invocation->arena);
    invocation->diags->spell = spell_option;

    if (ranks_begin(invocation, process->arguments + 1) &&
        dispatch(invocation, process->count - 1, process->arguments + 1))
        invocation->status = STATUS_OK;
    if ((fflush(stdout) != 0 || ferror(stdout)) && invocation->status == STATUS_OK) {
        diag_error(invocation->diags, NO_SPAN, "cannot write standard output: %s", strerror(errno));
        invocation->status = STATUS_FAILED;
    }
    show_diagnostics(invocation);
}

/* If a standard stream is closed, the next file to be opened would take its place, and messages
 * would land in a model.  Each filler is opened the wrong way round, so using it still fails. */
static void fill_closed_streams(void)
{
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        if (fcntl(stream, F_GETFD) < 0)
            open("/dev/null", stream == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

/* Each pass takes and frees a few columns' worth of memory.  Keeping that for the next pass spares
 * the kernel from faulting it in again. */
static void keep_freed_memory(void)
{
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 16 << 20);
#endif
}

/* Reserving space does not guard against a disk that fails, or one that copies on writing. */
static void report_lost_page(int number, siginfo_t *info, void *context)
{
    static const char message[] = "error: a mapped file could not be read or written\n"
                                  "help: see that the disk of TMPDIR has room, and that no input "
                                  "changes while netc runs\n";
    (void)context;
    if (info->si_code != BUS_ADRERR || write(STDERR_FILENO, message, sizeof message - 1) < 0)
        die_of(number);
    _exit(STATUS_FAILED);
}

int main(int count, char **arguments)
{
    fill_closed_streams();
    keep_freed_memory();
    /* Arrow takes a few bytes from its default pool, which would reserve 128 MB of `ulimit -d`. */
    setenv("ARROW_DEFAULT_MEMORY_POOL", "system", 0);
    signal(SIGXFSZ, SIG_IGN); /* so that a quota is reported as a full disk is */
    sigaction(
        SIGBUS,
        &(struct sigaction){.sa_sigaction = report_lost_page, .sa_flags = SA_SIGINFO | SA_NODEFER},
        NULL);
    Process process = {count, arguments,
                       .invocation = {.commands = commands, .status = STATUS_WRONG_CALL}};
    char room[MEMORY_FAILURE_ROOM];
    const char *failure = NULL;
    if (!arena_try(work, &process)) {
        failure = cluster_failure() ? cluster_failure() : memory_failure(room);
        if (!process.invocation.is_silent)
            fputs(failure, stderr);
        process.invocation.status = STATUS_FAILED;
    }
    ranks_end(&process.invocation, failure);
    arena_free(process.invocation.arena);
    if (process.invocation.signal)
        die_of(process.invocation.signal);
    return (int)process.invocation.status;
}
