/* What following a series adds to a model's flash and RAM, beside its graphs or integer programs.
 */
#ifndef NETC_DEVICE_SERIES_SIZE_H
#define NETC_DEVICE_SERIES_SIZE_H

#include "core/integer/footprint.h"
#include "core/series/rings.h"
#include "pipeline/model/model.h"

/* Enlarge the scratch space of integer code for what its signals and recalls work in. */
void make_room_for_rings(const RingPlan *plan, IntegerLayout *layout);

/* Add the state, the recalls' constants, the code of runtime/series and its stack. */
void add_series_footprint(Arena *arena, const Model *model, const RingPlan *plan,
                          Footprint *footprint);

#endif
