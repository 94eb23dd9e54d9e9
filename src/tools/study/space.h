/* Reads the search spaces of a program's `let ... in`, and draws values from them. */
#ifndef NETC_STUDY_SPACE_H
#define NETC_STUDY_SPACE_H

#include "base/random.h"
#include "language/program/program.h"

/* Values are program text. */
typedef struct {
    const char *name;
    const char *own;            /* the value that the program gives it */
    LIST(const char *) choices; /* or else a range: */
    double low, high;
    bool whole, logarithmic;
} Space;

typedef LIST(Space) Spaces;

/* The program's own, or failing those its recipe's.  One that an override fixes is left out.
 * Having none is an error. */
bool spaces_find(Arena *arena, const Program *program, Spaces *spaces, Diagnostics *diags);

const char *space_draw(Arena *arena, const Space *space, Random *random);

#endif
