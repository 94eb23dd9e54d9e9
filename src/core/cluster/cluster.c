#include "core/cluster/cluster.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/module.h"
#include "base/random.h"
#include "base/resources.h"
#include "base/threads.h"
#include "runtime/counts.h"

static struct {
    bool has_joined;
    int rank, ranks_on_machine, least_threads;
    RankGroup group;
    const char *failure;
} cluster = {.ranks_on_machine = 1, .group.count = 1};

Launch cluster_launch(void)
{
    /* Open MPI's names; and those of MPICH and of Slurm's PMI-2. */
    static const char *const names[][2] = {{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                           {"PMI_RANK", "PMI_SIZE"}};
    const char *choice = getenv("NETC_MPI");
    for (size_t i = 0; i < COUNT_OF(names) && !(choice && strcmp(choice, "off") == 0); i++) {
        const char *rank = getenv(names[i][0]), *count = getenv(names[i][1]);
        if (rank && count && strtol(count, NULL, 10) > 1)
            return (Launch){(int)strtol(rank, NULL, 10), (int)strtol(count, NULL, 10)};
    }
    return (Launch){0, 1};
}

static _Noreturn void abandon(const char *failure)
{
    cluster.failure = failure;
    arena_out_of_memory();
}

const void *const *cluster_gather(Arena *arena, const Wire *own, uint64_t purpose)
{
    RankGroup *group = &cluster.group;
    uint64_t next_stage = mix_bits(group->stage ^ purpose);
    Wire parcel = wire_writer(arena);
    WIRE_VALUE(&parcel, next_stage);
    wire_bytes(&parcel, own->written->bytes, own->length);
    int end = group->first + group->count;
    for (int rank = group->first; rank < end; rank++)
        post_send(rank, parcel.written->bytes, parcel.length);
    buffer_release(parcel.written);

    const void **all = ARENA_ARRAY(arena, const void *, group->count);
    for (int rank = group->first; rank < end; rank++) {
        const uint64_t *words = post_receive(arena, rank, end);
        if (!words)
            abandon(post_last_words());
        if (*words != next_stage)
            abandon("error: the ranks have come to different work\n"
                    "help: run them with the same build of netc, on the same kind of processor\n");
        all[rank - group->first] = words + 1;
    }
    post_forget_counter(group->stage);
    group->stage = next_stage;
    return all;
}

static const void *const *gather_value(Arena *arena, const void *value, size_t size)
{
    Wire wire = wire_writer(arena);
    wire_bytes(&wire, value, size);
    return cluster_gather(arena, &wire, size);
}

bool cluster_any(Arena *parent, bool condition)
{
    if (cluster.group.count == 1)
        return condition;
    Arena *arena = arena_new(parent);
    const void *const *all = gather_value(arena, &condition, sizeof condition);
    for (int i = 0; i < cluster.group.count; i++)
        condition |= *(const bool *)all[i];
    arena_free(arena);
    return condition;
}

int cluster_find_odd_rank(Arena *arena, uint64_t digest)
{
    const void *const *all = gather_value(arena, &digest, sizeof digest);
    for (int i = 1; i < cluster.group.count; i++)
        if (memcmp(all[i], all[0], sizeof digest) != 0)
            return cluster.group.first + i;
    return 0;
}

uint64_t cluster_take_numbers(RankGroup group, uint64_t count)
{
    return post_count(group.first, group.stage, count);
}

typedef struct {
    char host[_POSIX_HOST_NAME_MAX + 1];
    bool cores[MOST_CORES];
} RankPlace;

/* A launcher may bind each rank to a core, some to each socket, or none at all. */
static void share_machine(Arena *arena)
{
    RankPlace own = {0};
    gethostname(own.host, sizeof own.host - 1);
    threads_allowed_cores(own.cores);
    const void *const *places = gather_value(arena, &own, sizeof own);
    int on_machine = 0, on_own_cores = 0;
    for (int i = 0; i < cluster.group.count; i++) {
        const RankPlace *other = places[i];
        bool is_near = strcmp(other->host, own.host) == 0, overlaps = false;
        for (int core = 0; core < MOST_CORES; core++)
            overlaps |= other->cores[core] && own.cores[core];
        on_machine += is_near;
        on_own_cores += is_near && overlaps;
    }
    resources_share(cluster.ranks_on_machine = on_machine, LARGER(on_own_cores, 1));

    int least = available_threads();
    const void *const *threads = gather_value(arena, &least, sizeof least);
    for (int i = 0; i < cluster.group.count; i++)
        least = SMALLER(least, *(const int *)threads[i]);
    cluster.least_threads = least;
}

static const Transport *load_transport(const char **reason)
{
#ifdef HAVE_MPI
    static char failure[PATH_MAX];
    *reason = failure;
    return module_load((ModuleName){"netc-mpi.so", "NETC_MPI_MODULE", TRANSPORT_SYMBOL}, failure);
#else
    *reason = "netc was built without MPI";
    return NULL;
#endif
}

const char *cluster_join(Arena *arena, QuitHandler *quit)
{
    const char *reason;
    const Transport *transport = load_transport(&reason);
    if (!transport)
        return reason;
    Launch launch = cluster_launch();
    int count = post_open(transport, quit);
    cluster.has_joined = true;
    if (count != launch.count)
        return "netc was built with another MPI than the launcher's";
    cluster.rank = launch.rank;
    cluster.group.count = count;
    share_machine(arena);
    return NULL;
}

void cluster_leave(const char *last_words)
{
    if (cluster.has_joined)
        post_close(last_words);
}

const char *cluster_failure(void)
{
    return cluster.failure;
}

bool cluster_has_lost_rank(void)
{
    return post_last_words();
}

int cluster_rank(void)
{
    return cluster.rank;
}

int cluster_ranks_on_machine(void)
{
    return cluster.ranks_on_machine;
}

int cluster_least_threads(void)
{
    return cluster.least_threads;
}

RankGroup cluster_group(void)
{
    return cluster.group;
}

void cluster_set_group(RankGroup group)
{
    cluster.group = group;
}
