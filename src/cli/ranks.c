/* Runs a command as one of the ranks that `mpirun` starts.  Only rank 0 prints and writes. */
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/render.h"
#include "cli/cli.h"
#include "core/cluster/cluster.h"
#include "core/graph/layout.h"
#include "data/open.h"

static void quit(const char *failure)
{
    if (failure)
        fputs(failure, stderr);
    _exit(failure ? STATUS_FAILED : STATUS_OK);
}

static uint64_t digest_of(uint64_t digest, const void *bytes, size_t size)
{
    return size > 0 ? crc32_z((uLong)digest, bytes, size) : digest;
}

static uint64_t digest_of_text(uint64_t digest, const char *text)
{
    return digest_of(digest, text, strlen(text) + 1);
}

static bool refuse_launch(Invocation *invocation, Launch launch, const char *reason)
{
    /* If rank 0 fails too, the launcher ends the others in this time, and it alone has spoken. */
    enum { SECONDS_FOR_RANK_0 = 10 };
    if (launch.rank > 0)
        sleep(SECONDS_FOR_RANK_0);
    diag_help(diag_error(invocation->diags, NO_SPAN,
                         "netc was started as %d ranks, but can't share work among them: %s",
                         launch.count, reason),
              "it needs its module netc-mpi.so, built with Open MPI (libopenmpi-dev in Debian) or "
              "MPICH; or start it without `mpirun`");
    invocation->status = STATUS_FAILED;
    return false;
}

bool ranks_begin(Invocation *invocation, char **arguments)
{
    Launch launch = cluster_launch();
    if (launch.count == 1)
        return true;
    const char *reason = cluster_join(invocation->arena, quit);
    if (reason)
        return refuse_launch(invocation, launch, reason);
    if ((invocation->is_silent = launch.rank > 0))
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDOUT_FILENO);

    uint64_t digest = digest_of_text(0, PACKAGE_VERSION);
    for (char **argument = arguments; *argument; argument++)
        digest = digest_of_text(digest, *argument);
    int odd = cluster_find_odd_rank(invocation->arena, digest);
    if (odd)
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "rank %d has another command or version of netc than rank 0", odd),
                  "for each rank to do a job of its own, set NETC_MPI=off");
    return !odd;
}

bool ranks_divide(Invocation *invocation)
{
    if (cluster_group().count == 1)
        return true;
    if (!(invocation->command->shared & WITH_RANKS)) {
        if (invocation->is_silent)
            ranks_end(invocation, NULL);
        cluster_set_group(cluster_alone());
        return true;
    }
    invocation->memory /= (size_t)cluster_ranks_on_machine();
    for (size_t i = 0; i < invocation->inputs.count; i++)
        if (!table_can_be_read_twice(one_path(invocation->arena, invocation->inputs.items[i])))
            return wrong_call(invocation, "each rank reads `%s` for itself, so it can't be a pipe",
                              invocation->inputs.items[i]);
    return true;
}

bool ranks_agree(Invocation *invocation, const Experiment *experiment, const Model *start)
{
    if (cluster_group().count == 1)
        return true;
    Text program = {.arena = invocation->arena};
    program_print(&program, &experiment->bound->program);
    const Table *table = experiment->table;
    uint64_t digest = digest_of_text(0, text_string(&program));
    for (const Column *it = table->columns; it < table->columns + table->column_count; it++) {
        if (it->problem)
            continue;
        digest = it->field.kind == KIND_CATEGORY
                     ? digest_of(digest, it->codes, table->row_count * sizeof *it->codes)
                     : digest_of(digest, it->numbers, table->row_count * sizeof *it->numbers);
        digest = digest_of_text(digest, it->field.name);
        for (int level = 0; level < it->field.levels.count; level++)
            digest = digest_of_text(digest, it->field.levels.names[level]);
    }
    for (size_t i = 0; start && i < start->tensors.tensors.count; i++) {
        const Tensor *tensor = start->tensors.tensors.items[i];
        digest = digest_of(digest, tensor->data, tensor_span(tensor));
    }
    int odd = cluster_find_odd_rank(invocation->arena, digest);
    if (odd)
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "rank %d has read another program, table or model than rank 0", odd),
                  "each rank reads the files for itself, so every machine needs the same ones");
    return !odd;
}

typedef struct {
    const Diagnostics *diags;
    char *room;
    size_t size;
} LastWords;

static void render_errors(void *context)
{
    const LastWords *words = context;
    Text text = {.arena = words->diags->arena};
    for (size_t i = 0; i < words->diags->list.count; i++)
        if (words->diags->list.items[i]->severity == SEVERITY_ERROR)
            render_diagnostic(&text, words->diags->list.items[i], false);
    snprintf(words->room, words->size, "%s", text_string(&text));
}

/* Rank 0 shows another's last words only if it still needs that rank. */
void ranks_end(const Invocation *invocation, const char *failure)
{
    enum { ERROR_ROOM = 8192, NOTE_ROOM = 128 + HOST_NAME_MAX };
    char errors[ERROR_ROOM] = "error: the work was cut short\n";
    char words[ERROR_ROOM + NOTE_ROOM] = "", host[HOST_NAME_MAX + 1] = "";
    if (invocation->is_silent) {
        if (!failure && invocation->diags->error_count > 0)
            arena_try(render_errors, &(LastWords){invocation->diags, errors, sizeof errors});
        gethostname(host, sizeof host - 1);
        snprintf(words, sizeof words, "%snote: that was rank %d, on %s\n",
                 failure ? failure : errors, cluster_rank(), host);
    }
    cluster_leave(words);
}
