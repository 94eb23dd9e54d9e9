/* Carries messages between the ranks.  It has a thread of its own, so that a rank answers while it
 * trains, and sleeps while it waits. */
#ifndef NETC_CLUSTER_POST_H
#define NETC_CLUSTER_POST_H

#include "base/arena.h"
#include "core/cluster/transport.h"

/* Called on the post's thread, to end the process: once rank 0 has closed, or with the lines of an
 * error if a message found no room. */
typedef void QuitHandler(const char *failure);

/* Returns when all ranks have done so, with how many they are. */
int post_open(const Transport *transport, QuitHandler *quit);

/* On rank 0, ends every rank's post and returns.  Any other rank leaves its last words with rank 0,
 * and waits for `quit`. */
void post_close(const char *last_words);

/* A rank's parcels arrive in the order in which it sent them. */
void post_send(int to, const void *bytes, size_t size);

/* Waits for that rank's next parcel, which then lasts as long as `arena`.  NULL once one of the
 * ranks from `from` up to `end` has closed without leaving one. */
const void *post_receive(Arena *arena, int from, int end);

/* Of the rank that made `post_receive` fail, or else of the first to close; NULL if none has. */
const char *post_last_words(void);

/* Adds to a counter that the rank `keeper` has, and returns what it was.  Each name starts at 0.
 * Any thread may call it, but all for the same counter. */
uint64_t post_count(int keeper, uint64_t name, uint64_t step);

/* For its keeper, once no rank will use it again. */
void post_forget_counter(uint64_t name);

#endif
