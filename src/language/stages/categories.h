/* Codes levels as slots, for the stages that build on one-hot coding. */
#ifndef NETC_STAGES_CATEGORIES_H
#define NETC_STAGES_CATEGORIES_H

#include "language/stages/stage.h"
#include "language/stages/statistics.h"

#define CODES_LEVELS .takes = KIND_NUMBER | KIND_CATEGORY, .gives = KIND_SLOT, .gaps = GAPS_FILLED
#define SLOT_TENSORS                                                                              \
    "`slots`: for each column, the unit that is 1, or -1 for none, for an unseen value, a "       \
    "missing one, and then each level.  Where numbers serve as levels, `values` lists them, and " \
    "`counts` says how many each column has"

/* What earns a level a slot of its own. */
typedef struct {
    int most_slots;
    size_t least_rows;
} Quota;

void store_slots(Fit *fit, const Call *call, const Tally *tallies, Quota quota);

/* The same, with the quota in the parameters `max` and `min_rows`. */
void fit_slots(Fit *fit, const Call *call);

void code_slots(Lowering *lowering, const Call *call, Signal *signal);

/* The same for one column, whose slots get names: the labels of predictions. */
void code_labels(Lowering *lowering, const Call *call, Signal *signal);

#endif
