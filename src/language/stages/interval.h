/* The widths of an interval that adapts to the row.
 *
 * Widths come as two blocks of units: each target's below its prediction, and then above. */
#ifndef NETC_STAGES_INTERVAL_H
#define NETC_STAGES_INTERVAL_H

#include "language/stages/head.h"

/* Whether the head has such an interval.  Needs: its stages fitted. */
bool interval_adapts(Lowering *lowering, const Head *head);

/* Their logarithms, from the inputs of the network at hand, the head's units of its last layer, and
 * its exposure, which may be NULL. */
Node *interval_log_widths(Lowering *lowering, const Head *head, Node *units, Node *exposure);

/* The name, among a member's tensors, of what is added to those last. */
const char *interval_bias_name(Arena *arena, const Head *head);

/* The logarithms of the errors that the widths are trained on, in float32. */
Node *interval_log_errors(Lowering *lowering, const Head *head, Node *centre, Node *actual);

/* The radius that would just cover each actual value.  `log_widths` may be NULL. */
Node *interval_errors(Node *centre, Node *actual, Node *log_widths);

#endif
