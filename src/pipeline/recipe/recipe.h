/* The default recipe: grammar/recipe.template, with a table's columns and the sizes that suit it.
 *
 * The result is an ordinary program.  A program with no `network` block takes from it all that it
 * leaves unsaid, and `netc init` prints it, so the two cannot differ. */
#ifndef NETC_RECIPE_RECIPE_H
#define NETC_RECIPE_RECIPE_H

#include "language/program/program.h"
#include "pipeline/recipe/survey.h"

typedef struct {
    int small_width; /* if not 0: one network of this width, with inputs in proportion */
    bool forecasts;  /* the rows to predict are not a random share, so their days may be new */
} Wishes;

/* `outputs` are completed lines. */
const Source *recipe_for(Arena *arena, const Survey *survey, const Lines *outputs, Wishes wishes);

/* The recipe while no table is known: it has no inputs, and middling sizes. */
const Source *recipe_outline(Arena *arena);

#endif
