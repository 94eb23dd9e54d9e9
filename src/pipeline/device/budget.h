/* Holds a model against the flash and RAM of its device. */
#ifndef NETC_DEVICE_BUDGET_H
#define NETC_DEVICE_BUDGET_H

#include "core/integer/layout.h"
#include "core/series/rings.h"
#include "pipeline/device/footprint.h"
#include "pipeline/device/learning.h"
#include "pipeline/model/row_graph.h"

/* The quickest layout of its integer program that fits the device, or else the smallest.  `plan` is
 * its `integer_ring_plan`, or NULL unless it is of series. */
IntegerLayout model_integer_layout(Arena *arena, const Model *model, const RingPlan *plan);

/* What a finished model takes on its device, in that device's arithmetic.  False after an error. */
bool model_footprint(Arena *arena, const Model *model, Footprint *footprint, Diagnostics *diags);

/* The same for a model that is fitted and has still to be trained.  Unless it is resumed, random
 * weights stand in for its own.  Training can change the tables of integer code by a few hundred
 * bytes.  The batch and the rows are as for `model_convert`. */
bool model_expected_footprint(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                              Footprint *footprint, Diagnostics *diags);

/* False, with an error that says what takes the room, unless that fits the model's device. */
bool check_footprint(const Model *model, const Footprint *footprint, Diagnostics *diags);

/* The same for the model with a step of learning, whatever its `device` says of that.
 * Needs: a model that can learn. */
bool check_room_to_learn(Arena *arena, const Model *model, LearnScope scope, Diagnostics *diags);

/* The largest parts, as in "dense1 4,096, code 1,200 and tables 320". */
const char *memory_parts_text(Arena *arena, const MemoryUse *use);

#endif
