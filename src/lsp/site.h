/* Finds the words that can stand at a place in a program.
 *
 * Completion offers them all; hover and go to definition look for the one that is there.  Only the
 * tokens of the place's own statement are read, so mistakes elsewhere, or after it, do no harm. */
#ifndef NETC_LSP_SITE_H
#define NETC_LSP_SITE_H

#include "language/manual/words.h"

typedef struct {
    size_t begin, end; /* of the word there, or an empty stretch */
    Words candidates;  /* none in a comment, a string or a number */
    const Word *word;  /* the candidate that is there, or NULL */

    const Word *callee; /* of the innermost call around it, or NULL */
    int argument;       /* the position of its parameter in hand, or -1 */
} Site;

/* Needs: a source that `scan_source` can take. */
Site site_at(Arena *arena, const Source *source, size_t offset, Words columns);

#endif
