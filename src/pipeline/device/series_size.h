/* What following a series adds to a model's flash and RAM, beside its graphs or integer programs.
 */
#ifndef NETC_DEVICE_SERIES_SIZE_H
#define NETC_DEVICE_SERIES_SIZE_H

#include "core/integer/layout.h"
#include "core/series/rings.h"
#include "pipeline/device/footprint.h"
#include "pipeline/model/model.h"

/* Enlarge the scratch space of integer code for what its signals and recalls work in. */
void make_room_for_rings(const RingPlan *plan, IntegerLayout *layout);

/* The same for floating point: the floats that recalls work in, and those that have places of their
 * own, for their results and for a signal. */
size_t float_recall_room(const RingPlan *plan);
size_t float_ring_ports(const RingPlan *plan);

/* Whether they need the library's division, which the graphs may share. */
bool float_recalls_divide(const RingPlan *plan);

/* Add the state, the recalls' constants, the code of runtime/series and its stack. */
void add_series_footprint(Arena *arena, const Model *model, const RingPlan *plan,
                          Footprint *footprint);

#endif
