/* All that netc asks of MPI, which is in a module of its own so that other runs never load it.
 *
 * One thread makes every call.  If one fails, MPI ends all the processes. */
#ifndef NETC_CLUSTER_TRANSPORT_H
#define NETC_CLUSTER_TRANSPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* MPI's record of a message that is on its way. */
typedef union {
    void *pointer;
    int64_t number;
} Receipt;

/* Messages are counted in words, since MPI's counts end at two billion. */
typedef struct {
    void (*start)(int *rank, int *count);
    void (*send)(int to, const uint64_t *words, size_t count, Receipt *receipt);
    bool (*is_sent)(Receipt *receipt);       /* until then, the words must stay */
    bool (*probe)(int *from, size_t *count); /* whether a message waits */
    void (*receive)(int from, uint64_t *words, size_t count);
    void (*finish)(void);
} Transport;

#define TRANSPORT_SYMBOL "netc_transport"

#endif
