/* The coding of levels as slots, for the stages that build on it. */
#ifndef NETC_STAGES_CATEGORIES_H
#define NETC_STAGES_CATEGORIES_H

#include "language/stages/stage.h"

/* Needs: parameters `max`, the most slots for a column, and `min_rows`, the fewest rows that earn
 * a level a slot of its own. */
void fit_slots(Fit *fit, const Call *call);

void code_slots(Lowering *lowering, const Call *call, Signal *signal);

#endif
