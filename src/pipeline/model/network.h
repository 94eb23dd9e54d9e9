/* The float32 side of a model: from an example to the last layer's units, and on to the loss. */
#ifndef NETC_MODEL_NETWORK_H
#define NETC_MODEL_NETWORK_H

#include "pipeline/model/model.h"

/* What the first layer takes, from the first `input_width` units of `examples`. */
Signal network_inputs(Lowering *lowering, const Model *model, Node *examples);

/* A member's last units, from the same. */
Node *member_outputs(Lowering *lowering, const Model *model, int member, Node *examples);

/* What a head's units should be, from whole examples.  Classes are spelt out. */
Node *head_actual(const OutputHead *head, Node *examples);

/* A member's loss on each row, from whole examples. */
Node *member_loss(Lowering *lowering, const Model *model, int member, Node *examples);

#endif
