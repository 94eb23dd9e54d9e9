/* Finds the name that was probably meant by a misspelt one.
 *
 *     Suggestion suggestion = {.wanted = name};
 *     for (each candidate)
 *         suggest_consider(&suggestion, candidate);
 *     diag_suggest(diag, suggestion.best);
 */
#ifndef NETC_BASE_SUGGEST_H
#define NETC_BASE_SUGGEST_H

#include <stddef.h>

typedef struct {
    const char *wanted;
    const char *best; /* NULL while no candidate is near enough */
    size_t distance;
} Suggestion;

/* Letter case and the choice of word separator count for little.  The first of equals wins. */
void suggest_consider(Suggestion *suggestion, const char *candidate);

/* The nearest of an array of candidates, or NULL. */
const char *suggest_nearest(const char *wanted, const char *const *candidates, size_t count);

#endif
