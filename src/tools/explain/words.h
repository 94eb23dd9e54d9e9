/* Finds the words of a text that matter most to its row's predictions. */
#ifndef NETC_EXPLAIN_WORDS_H
#define NETC_EXPLAIN_WORDS_H

#include "tools/explain/shapley.h"

enum { MOST_TELLING_WORDS = 5 };

typedef struct {
    CellText word; /* as it is written; it may be several tokens that touch */
    double effect; /* the prediction, less what it would be with that word left out throughout */
} WordEffect;

typedef struct {
    WordEffect items[MOST_TELLING_WORDS]; /* the largest first, of either sign */
    int count;
} TellingWords;

/* For each target.  `reasons` are the row's, and say which answers are explained.  Needs: a row
 * that has a prediction. */
const TellingWords *telling_words(Arena *arena, Permuter *permuter, const Batch *batch,
                                  uint32_t row, uint32_t field, const Attribution *reasons);

#endif
