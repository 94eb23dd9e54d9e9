/* A model and its scores, as text for people and as JSON. */
#ifndef NETC_CLI_SUMMARY_H
#define NETC_CLI_SUMMARY_H

#include "base/json.h"
#include "pipeline/score/score.h"
#include "tools/report/score_words.h"

/* Two lines: what is predicted from what, and by which network. */
void summarize_model(Text *out, const Model *model);

/* The same for a loaded model, whose program has the recipe written into it. */
void summarize_saved_model(Text *out, const Model *model);

/* A table for each target.  `rows` says which were scored, such as "test row". */
void summarize_scores(Text *out, const Model *model, const Scores *scores, const char *rows);

/* The pieces of such a table.  A score goes by its name in a Metric, and `positive` is the class
 * that precision and recall are of. */
void add_score_headings(Text *out, const char *const *headings, size_t count);
void add_score_row(Text *out, const char *name, const double *values, size_t count,
                   const char *positive);

/* An object with a key for each target; empty if `metrics` is NULL. */
json_t *metrics_json(const Model *model, const Metrics *metrics);

/* null if it is not finite. */
json_t *number_json(double value);

/* Print `json` on one line, and release it. */
void print_json(Text *out, json_t *json);

#endif
