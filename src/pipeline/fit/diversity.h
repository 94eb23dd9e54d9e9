/* Plans the rest of an ensemble by how far its first two members disagree. */
#ifndef NETC_FIT_DIVERSITY_H
#define NETC_FIT_DIVERSITY_H

#include "pipeline/model/member.h"

enum { PILOT_MEMBERS = 2 };

typedef struct {
    int members;      /* that each gain the program's `min_gain`, from the pilots up to all */
    double tolerance; /* for the others: a mean of unlike members bears some overfitting */
} EnsemblePlan;

/* Needs: the pilots trained, and the job that trained the first.  No members after an error. */
EnsemblePlan plan_ensemble(Arena *arena, const Model *model, TrainJob training,
                           bool skips_missing_targets, Diagnostics *diags);

#endif
