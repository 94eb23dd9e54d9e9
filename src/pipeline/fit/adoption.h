/* Carries what was set on held-out rows over to a model that is trained again on all rows. */
#ifndef NETC_FIT_ADOPTION_H
#define NETC_FIT_ADOPTION_H

#include "pipeline/model/model.h"

/* Copy the intervals, the shifts of quantiles and the temperatures of the model that was scored. */
void adopt_held_out_tensors(Model *model, const Model *scored);

#endif
