/* A model in; the width and parameters of each of its lines and layers out. */
#ifndef NETC_CLI_STEPS_H
#define NETC_CLI_STEPS_H

#include "base/json.h"
#include "pipeline/model/model.h"

void add_steps(Text *out, const Model *model);

/* An object with `parameters` and `steps`. */
json_t *steps_json(Arena *arena, const Model *model);

#endif
