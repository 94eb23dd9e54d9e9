/* The order in which each epoch takes the training examples.
 *
 * Examples that may be on disk can't be read in a wholly random order.  So many are cut into
 * blocks, and an epoch goes through windows of a thousand blocks, shuffling the rows within each.
 * A window has one block from each thousandth of the examples, so it is a fair sample even of a
 * sorted table.  Only their size decides this, so the model is the same wherever they are. */
#ifndef NETC_TRAIN_SHUFFLE_H
#define NETC_TRAIN_SHUFFLE_H

#include "core/train/train.h"

enum {
    SHUFFLE_BLOCK_BYTES = 32 << 10,
    WINDOW_BLOCKS = 1024,
    MOST_BYTES_SHUFFLED_WHOLE = 128 << 20
};

typedef struct Shuffler Shuffler;

Shuffler *shuffler_new(Arena *arena, const Examples *examples, uint64_t seed);

/* As they are given, until the first shuffle. */
RowSet shuffler_order(const Shuffler *shuffler);

void shuffler_shuffle(Shuffler *it);

/* Once so many examples of the order are done, ask the disk for the next window. */
void shuffler_read_ahead(Shuffler *it, size_t done);

#endif
