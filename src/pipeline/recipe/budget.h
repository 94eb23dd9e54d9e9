/* How large a network the default recipe trains, and for how long, at each effort. */
#ifndef NETC_RECIPE_BUDGET_H
#define NETC_RECIPE_BUDGET_H

#include "language/stages/settings.h"

typedef struct {
    int width, sines; /* the latter at most, for each number */
    int epochs, patience, batch;
    int members; /* at most */
    double min_gain;
} Budget;

/* A task is `rich` if it has pixels or many classes, which a narrow network can't tell apart. */
Budget budget_for(Effort effort, size_t row_count, bool is_rich);

/* For inputs that are all free text, whose scores leave the network little to add. */
Budget budget_for_text(Effort effort, size_t row_count);

/* The same for targets that are mostly chance, as claims are. */
Budget budget_for_noise(Budget budget);

#endif
