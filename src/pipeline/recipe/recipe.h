/* The default recipe: grammar/recipe.template, with a table's columns and the sizes that suit it.
 *
 * The result is an ordinary program.  A program with no `network` block takes from it all that it
 * leaves unsaid, and `netc init` prints it, so the two cannot differ. */
#ifndef NETC_RECIPE_RECIPE_H
#define NETC_RECIPE_RECIPE_H

#include "pipeline/recipe/profile.h"

const Source *recipe_for(Arena *arena, const Profile *profile, const BoundProgram *own);

/* The recipe while no table is known: it has no inputs, and middling sizes. */
const Source *recipe_outline(Arena *arena);

/* The share of a table's rows that will validate, which the split needs before there is a recipe.
 */
double validation_share(const Program *program, const Dataset *data);

#endif
