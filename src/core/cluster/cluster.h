/* The processes, or ranks, that `mpirun` starts for one command.
 *
 * Each runs the whole command.  They part only for a list of jobs, and then gather the results, so
 * they all go on alike.  A process that has not joined is a group of one, and pays nothing.
 *
 * If a rank fails, rank 0 leaves its next gathering as if memory had run out, which no caller can
 * take for the failure of one trial.  `cluster_failure` then says why. */
#ifndef NETC_CLUSTER_CLUSTER_H
#define NETC_CLUSTER_CLUSTER_H

#include "base/wire.h"
#include "core/cluster/post.h"

/* Ranks that are at the same work. */
typedef struct {
    int first, count;
    uint64_t stage; /* the same on all of them, and new after each gathering */
} RankGroup;

typedef struct {
    int rank, count;
} Launch;

/* What the launcher says of this process: a count of 1 if there is none, or if NETC_MPI is "off".
 */
Launch cluster_launch(void);

/* Join the launcher's other ranks, and take only a share of the machine from then on.  Returns
 * NULL, or why it can't be done. */
const char *cluster_join(Arena *arena, QuitHandler *quit);

/* As `post_close`, if it has joined. */
void cluster_leave(const char *last_words);

/* The lines of the error that ended a gathering, or NULL. */
const char *cluster_failure(void);

/* Whether a rank has closed, so that work for the next gathering is in vain.  Only rank 0 knows. */
bool cluster_has_lost_rank(void);

int cluster_rank(void);
int cluster_ranks_on_machine(void);

/* The fewest `available_threads` of any rank. */
int cluster_least_threads(void);

/* This rank's.  It may be changed only while no other thread is at work. */
RankGroup cluster_group(void);
void cluster_set_group(RankGroup group);

static inline RankGroup cluster_alone(void)
{
    return (RankGroup){cluster_rank(), 1, 0};
}

/* Every rank of the group calls these in the same order. */

/* The bytes that each wrote, in the order of the ranks.  `purpose` is anything that they must agree
 * on. */
const void *const *cluster_gather(Arena *arena, const Wire *own, uint64_t purpose);

/* Whether it holds on any of them. */
bool cluster_any(Arena *parent, bool condition);

/* The first rank whose digest is not the first rank's, or 0. */
int cluster_find_odd_rank(Arena *arena, uint64_t digest);

/* Any thread may take the next of the numbers 0, 1, 2 that the group has until its next gathering,
 * or so many of them. */
uint64_t cluster_take_numbers(RankGroup group, uint64_t count);

#endif
