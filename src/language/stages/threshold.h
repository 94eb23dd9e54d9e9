/* The probability above which the positive one of two classes is predicted, and `best(...)`, which
 * chooses it from held-out rows. */
#ifndef NETC_STAGES_THRESHOLD_H
#define NETC_STAGES_THRESHOLD_H

#include "language/stages/head.h"
#include "language/stages/ranking.h"

/* The threshold at which the likelier of two classes is chosen. */
#define EVEN_ODDS 0.5

/* What a `threshold` may be besides a number. */
extern const Choices threshold_choices;

/* The head's `best(...)`, or NULL. */
const Call *threshold_rule(const Head *head);

typedef struct {
    double value;
    size_t rows, positives; /* that it was chosen on; 0 if it was given */
} Threshold;

/* The one that is stored for a head of classes, or else the program's. */
Threshold threshold_of(const Head *head, const TensorStore *tensors);
void threshold_store(const Head *head, TensorStore *tensors, Threshold threshold);

/* Fail unless any that is stored is a probability, and a rule has one. */
void threshold_check(Lowering *lowering, const Head *head);

/* What a false alarm and a miss cost, by the row's actual class.  False unless the rule says. */
bool threshold_costs(const Call *rule, double costs[2]);

/* What the rule asks for, such as "the best F1". */
const char *threshold_goal_words(Arena *arena, const Call *rule);

/* Whether the rule would have a constant always predict the positive class, which has that share.
 */
bool threshold_passes_all(const Call *rule, double share);

typedef struct {
    Threshold threshold;
    double precision; /* to be expected at it */
    bool meets_goal;  /* false if that is less than the rule asks for */
} ThresholdChoice;

/* `sides` are sorted.  `shift` is what training has added to every row's log odds, as balanced
 * classes do. */
ThresholdChoice threshold_choose(const Call *rule, const RankedRows sides[2], double shift);

#endif
