/* What the heads that predict numbers share. */
#ifndef NETC_STAGES_NUMBERS_H
#define NETC_STAGES_NUMBERS_H

#include "language/stages/head.h"

/* Store each target's `sd`, and as `mean` the constant baseline's answer. */
void fit_target_moments(Fit *fit, const Head *head);

/* Add the target behind a coded unit, with its value and any bounds, and return it. */
Target *describe_number(Lowering *lowering, const Head *head, const Field *fields, int unit,
                        Outputs *outputs);

/* The `describe` and `answers` of a head that has no more to add. */
void describe_numbers(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs);
Node *number_answers(Lowering *lowering, const Head *head, const Target *targets, Node *units);

/* From the coded targets' units to the user's. */
Node *decoded(Lowering *lowering, const Head *head, Node *units);

/* Answers in their order, from `count` nodes that each have one answer of every target. */
Node *by_target(Node *const *answers, int count);

#endif
