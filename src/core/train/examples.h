/* Moving examples into a plan's input. */
#ifndef NETC_TRAIN_EXAMPLES_H
#define NETC_TRAIN_EXAMPLES_H

#include <string.h>

#include "base/memory.h"
#include "core/train/train.h"
#include "runtime/counts.h"

/* Copies `count` examples from place `first` of `rows` to row `to` of `input` and on.  It also
 * starts to fetch those `ahead` places later, since shuffled rows miss the cache. */
static inline void examples_copy(const Examples *examples, RowSet rows, size_t first, size_t count,
                                 size_t ahead, const Tensor *input, size_t to)
{
    enum { MOST_FLOATS_FETCHED = 128 };
    size_t width = (size_t)examples->width;
    size_t fetched = SMALLER(width, MOST_FLOATS_FETCHED);
    for (size_t i = 0; i < count; i++) {
        if (first + i + ahead < rows.count) {
            const float *later = examples->values + rows.items[first + i + ahead] * width;
            for (size_t j = 0; j < fetched; j += CACHE_LINE_FLOATS)
                __builtin_prefetch(later + j, 0, 2);
            __builtin_prefetch(later + fetched - 1, 0, 2);
        }
        memcpy((float *)input->data + (to + i) * input->stride[1],
               examples->values + rows.items[first + i] * width, width * sizeof(float));
    }
}

/* Asks the disk for some examples, if they are in rising order and lie fairly close together. */
static inline void examples_prefetch(const Examples *examples, RowSet rows)
{
    enum { WIDEST_SPREAD = 64 };
    size_t span = rows.count ? (size_t)rows.items[rows.count - 1] - *rows.items + 1 : 0;
    size_t width = (size_t)examples->width;
    if (span > 0 && span <= WIDEST_SPREAD * rows.count)
        memory_prefetch(examples->values + *rows.items * width, span * width * sizeof(float));
}

#endif
