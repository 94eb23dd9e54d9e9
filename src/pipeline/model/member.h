/* Lowers a member's network in float32: from an example to its last layer, and on to its loss. */
#ifndef NETC_MODEL_MEMBER_H
#define NETC_MODEL_MEMBER_H

#include "pipeline/model/model.h"

/* The first `monotone` among the inputs, or NULL. */
const Call *model_monotone(const Model *model);

/* What the first layer takes, from the first `input_width` units of `examples`.  That is a constant
 * if every line is monotone. */
Signal network_inputs(Lowering *lowering, const Model *model, Node *examples);

/* The member's last layer, from the same. */
Node *member_outputs(Lowering *lowering, const Member *member, Node *examples);

/* The mean of that layer over the members from `first` up to `end`. */
Node *mean_outputs(Lowering *lowering, const Model *model, int first, int end, Node *examples);

/* A member's last layer, just lowered, followed by the logarithms of the widths of the intervals
 * that adapt.  `exposure_in` finds a head's exposure in `rows`. */
Node *with_log_widths(Lowering *lowering, const Model *model, Node *outputs, Node *rows,
                      ExposureReader *exposure_in);

/* A head's part of those, or NULL. */
static inline Node *head_log_widths(const Head *head, Node *outputs)
{
    return head->first_width ? node_slice(outputs, head->first_width, 2 * head->unit_count) : NULL;
}

/* A head's units of the last layer, with logits divided by their temperature. */
Node *member_calibrated(Lowering *lowering, const Member *member, const Head *head, Node *outputs);

/* The loss of a last layer on each row, from whole examples. */
Node *outputs_loss(Lowering *lowering, const Model *model, Node *outputs, Node *examples);

/* That of the member's own, with its layers' penalties. */
Node *member_loss(Lowering *lowering, const Member *member, Node *examples);

/* `losses`, 1 by ROWS, times the weights in whole examples, if the model has any. */
Node *weighted_losses(const Model *model, Node *examples, Node *losses);

/* Its own tensor of that name in the inventory, or NULL. */
Tensor *member_tensor(const Member *member, const char *name);

/* Its tensor at that place in the inventory, and how training treats it. */
Parameter member_parameter(const Member *member, size_t index);

/* The whole name of its temperature for a calibrated head. */
const char *temperature_name(Arena *arena, const Member *member, const Head *head);

/* An interrupted ensemble uses the members that got at least half as far as the furthest. */
bool member_predicts(const Member *member);

#endif
