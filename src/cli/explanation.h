/* An explanation, as text for people and as JSON. */
#ifndef NETC_CLI_EXPLANATION_H
#define NETC_CLI_EXPLANATION_H

#include "base/json.h"
#include "tools/explain/explain.h"

/* A bar for each of a ranking's first `most` columns, with its spread if it has one. */
void add_importance_bars(Text *out, const Ranking *ranking, size_t most, bool colour);

void summarize_explanation(Text *out, const Model *model, const Explanation *explanation,
                           bool colour);

json_t *explanation_json(const Model *model, const Explanation *explanation);

#endif
