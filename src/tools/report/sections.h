/* Parts that the reports of several results have.  A function adds to the text if it takes `out`,
 * and to the page if it takes `page`. */
#ifndef NETC_REPORT_SECTIONS_H
#define NETC_REPORT_SECTIONS_H

#include "pipeline/device/footprint.h"
#include "pipeline/score/held_out.h"
#include "pipeline/score/naive.h"
#include "tools/explain/explain.h"
#include "tools/report/chart.h"

/* scores.c */

enum { MOST_SCORE_COLUMNS = 5 };

typedef struct {
    const MetricInfo *metric;
    double values[MOST_SCORE_COLUMNS];
} ScoreRow;

/* One target's scores, with a row for each metric. */
typedef struct {
    const char *positive; /* the class that precision and recall are of, or NULL */
    const char *const *headings;
    size_t column_count;
    LIST(ScoreRow) rows;
} ScoreTable;

void add_score_table(Text *out, const ScoreTable *table);
void draw_score_table(Text *page, const ScoreTable *table, FigureWidth width, const char *note);

/* What ends a heading of scores that are weighted by that column; "" if it is NULL. */
const char *weighting_text(Arena *arena, const char *weight);

/* A section for each target.  `rows` says which were scored, such as "test row", and `kind`, unless
 * it is NULL, which of those. */
void add_scores(const Report *report, const Model *model, const Scores *scores, const char *rows,
                const char *kind);

/* The same on a page, with the columns' importance unless that is NULL. */
void draw_scores(const Report *report, const Model *model, const Scores *scores, const char *rows,
                 const char *kind, const Explanation *importance);

/* A target's heading, its table of scores and its columns' importance, which start such a section.
 */
void draw_overview(Text *page, const Model *model, const Scores *scores, size_t target,
                   const char *heading, const Explanation *importance);
const char *scores_heading(Arena *arena, const Model *model, const Scores *scores, size_t target,
                           const char *rows, const char *kind);

/* An object with a key for each target; empty if `metrics` is NULL. */
json_t *metrics_json(const Model *model, const Metrics *metrics);

/* The same for the model's own scores, with its thresholds and any groups. */
json_t *scores_json(const Model *model, const Scores *scores);

/* groups.c.  Needs: scores by group. */

void add_group_scores(const Report *report, const Model *model, const Scores *scores,
                      size_t target);
void draw_group_scores(const Report *report, const Model *model, const Scores *scores,
                       size_t target);

/* forecasts.c */

typedef struct {
    const char *label;
    size_t row_count;
    double own, naive;
} SeriesRow;

/* One score of a forecast and of the naive one, in each series.  With no rows, nothing is shown. */
typedef struct {
    const char *name; /* of the keys */
    const MetricInfo *metric;
    LIST(SeriesRow) rows;
} SeriesTable;

SeriesTable series_table(Arena *arena, const Model *model, const GroupScores *by, size_t target);
void add_series_table(const Report *report, const SeriesTable *table);
void draw_series_table(const Report *report, const SeriesTable *table);

/* time_plots.c.  Needs: scores of series, with kept rows. */

void draw_time_plots(Text *page, const Model *model, const Scores *scores, size_t position);

/* series.c */

/* Words that end in "row", such as "test row", with "window" for it if that is what is counted. */
const char *row_noun(Arena *arena, const Model *model, const char *rows);

/* Which series there are and their step; and the steps that an answer takes.  Neither is escaped.
 * Needs: a model of series. */
const char *series_sentence(Arena *arena, const Model *model);
const char *rhythm_sentence(Arena *arena, const Model *model);

/* Adds the key "series" to a result's object if the model has any, and returns that. */
json_t *with_series(Arena *arena, json_t *result, const Model *model);

/* classes.c */

/* The text has no matrix of many classes.  The page also has the curves. */
void add_confusion(Text *out, const Metrics *metrics);
void put_confusion(json_t *object, const Metrics *metrics);
void draw_class_figures(Text *page, const Model *model, const Scores *scores, size_t target);

/* number_figures.c */

void draw_number_figures(Text *page, const Model *model, const Scores *scores, size_t target);

/* class_curves.c */

void draw_class_curves(Text *page, const Model *model, const Scores *scores, size_t target);

/* device.c */

/* Nothing, if the footprint is empty. */
void add_footprint(Text *out, const Model *model, const Footprint *footprint);
void draw_footprint(Text *page, const Model *model, const Footprint *footprint);
json_t *with_footprint(json_t *json, const Model *model, const Footprint *footprint);

/* model.c */

/* A few lines: what is predicted from what, in which series, and by which network.  A loaded model
 * has the recipe written into its program, so it can't say where the network came from. */
void add_model_summary(Text *out, const Model *model, bool says_origin);

/* Of its inputs, hidden layers and outputs, as in "18-16-16-1". */
const char *widths_text(Arena *arena, const Model *model);

/* What a target's threshold is and why, not escaped; NULL if it has none but the usual one. */
const char *threshold_sentence(Arena *arena, const Model *model, const Target *target);
void add_thresholds(Text *out, const Model *model);

/* A folded section with the pipeline, the network and, unless it is NULL, a chart of training. */
void draw_model(Text *page, const Model *model, const Chart *training);

/* split.c */

void add_split(const Report *report, const Dataset *data);
void draw_split(const Report *report, const Dataset *data);

/* Adds the key "split" to a result's object, and returns that. */
json_t *with_split(Arena *arena, json_t *result, const Dataset *data);

/* "new" or "known"; and the same as in "with a new `patient`", not escaped. */
const char *key_kind_name(KeyKind kind);
const char *key_kind_words(Arena *arena, const Dataset *data, KeyKind kind);

/* table.c */

/* The name, type, gaps and values of each field. */
void add_schema(Text *out, const Schema *schema);
json_t *schema_json(Arena *arena, const Schema *schema);

typedef struct {
    const char *name;
    size_t rows;
} LevelCount;

/* A colon and the first few, if there are any: of `counts`, unless that is NULL. */
void add_levels(Text *out, const Levels *levels, const LevelCount *counts);

/* importance.c */

/* A bar for each of a ranking's first `most` columns, with its spread if it has one. */
void add_importance_bars(Text *out, const Ranking *ranking, size_t most, bool colour);
void draw_importance(Text *page, const Explanation *explanation, size_t target);

/* Needs: rankings by lag. */
void draw_lag_importance(Text *page, const Explanation *explanation, size_t target);

/* Add a user's text in `width` cells, cut short with a ~ if need be; and a width that would do for
 * `name` too, unless that is very long. */
void add_fitted(Text *out, const char *text, size_t width, bool align_right);
size_t widened(size_t width, const char *name);

#endif
