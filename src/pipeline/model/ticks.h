/* Single precision and 32-bit integers would lose the steps of a series' time, so code for a device
 * takes it as a 64-bit count of ticks. */
#ifndef NETC_MODEL_TICKS_H
#define NETC_MODEL_TICKS_H

#include "pipeline/model/model.h"

/* The ticks to the unit of its column, which is a day for dates.  For a number, a power of ten.
 * Needs: a model of series with a time. */
double model_ticks(const Model *model);

/* How large its times get, and whether their ticks leave room for the clock's sums. */
double model_time_size(const Model *model);
bool model_ticks_fit(const Model *model);

#endif
