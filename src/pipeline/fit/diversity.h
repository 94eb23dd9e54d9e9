/* Sizes an ensemble by how far its first two members disagree. */
#ifndef NETC_FIT_DIVERSITY_H
#define NETC_FIT_DIVERSITY_H

#include "pipeline/model/member.h"

enum { PILOT_MEMBERS = 2 };

/* How many members each gain the program's `min_gain`, from the pilots up to all; 0 after an error.
 * Needs: the pilots trained, and the job that trained the first. */
int members_worth_training(Arena *arena, const Model *model, TrainJob training,
                           bool skips_missing_targets, Diagnostics *diags);

#endif
