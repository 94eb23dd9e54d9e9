/* The module that passes netc's messages through MPI. */
#include <mpi.h>

#include "core/cluster/transport.h"

_Static_assert(sizeof(MPI_Request) <= sizeof(Receipt), "a receipt holds a request");

static void start(int *rank, int *count)
{
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    MPI_Comm_rank(MPI_COMM_WORLD, rank);
    MPI_Comm_size(MPI_COMM_WORLD, count);
}

static void send_words(int to, const uint64_t *words, size_t count, Receipt *receipt)
{
    MPI_Isend(words, (int)count, MPI_UINT64_T, to, 0, MPI_COMM_WORLD, (MPI_Request *)receipt);
}

static bool is_sent(Receipt *receipt)
{
    int is_done;
    MPI_Test((MPI_Request *)receipt, &is_done, MPI_STATUS_IGNORE);
    return is_done;
}

/* Open MPI looks for a match before it takes in what has arrived, so one probe may miss it. */
static bool probe(int *from, size_t *count)
{
    int is_there = false, words;
    MPI_Status status;
    for (int attempt = 0; attempt < 2 && !is_there; attempt++)
        MPI_Iprobe(MPI_ANY_SOURCE, 0, MPI_COMM_WORLD, &is_there, &status);
    if (!is_there)
        return false;
    MPI_Get_count(&status, MPI_UINT64_T, &words);
    *from = status.MPI_SOURCE;
    *count = (size_t)words;
    return true;
}

static void receive(int from, uint64_t *words, size_t count)
{
    MPI_Recv(words, (int)count, MPI_UINT64_T, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
}

static void finish(void)
{
    MPI_Finalize();
}

__attribute__((visibility("default")))
const Transport netc_transport = {start, send_words, is_sent, probe, receive, finish};
