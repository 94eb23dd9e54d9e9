/* Entropy learning: a penalty that gathers a layer's activity into few of its units. */
#ifndef NETC_STAGES_ENTROPY_H
#define NETC_STAGES_ENTROPY_H

#include "language/stages/lowering.h"

/* Each row's entropy, 1 by ROWS, of the units' shares of their sum.  Needs: none below 0. */
Node *entropy_of(Node *activations);

/* Reports the first `entropy` whose activations can be negative. */
void entropy_check_places(Arena *arena, const Pipeline *network, Diagnostics *diags);

#endif
