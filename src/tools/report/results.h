/* Each of these adds a result to a report, in the forms that are wanted. */
#ifndef NETC_REPORT_RESULTS_H
#define NETC_REPORT_RESULTS_H

#include "tools/explain/explain.h"
#include "tools/export/export.h"
#include "tools/report/report.h"
#include "tools/study/curve.h"
#include "tools/study/cv.h"
#include "tools/study/prune.h"
#include "tools/study/tune.h"

void report_run(const Report *report, const RunResult *run);
/* `importance` is for the page, and may be NULL. */
void report_scores(const Report *report, const Model *model, const Scores *scores,
                   const Explanation *importance);
void report_explanation(const Report *report, const Model *model, const Scores *scores,
                        const Explanation *explanation);
void report_cv(const Report *report, const CvResult *result);
void report_curves(const Report *report, const CurveResult *result);
void report_tune(const Report *report, const TuneResult *result);

/* Which rows are held out, and why, to follow "held out".  Names in it are not escaped. */
const char *split_words(Arena *arena, const Dataset *data);

/* These have no page. */
void report_sizes(const Report *report, const RunResult *run);
void report_saved_model(const Report *report, const Model *model);
void report_table(const Report *report, const Table *table);
void report_prune(const Report *report, const PruneResult *result);

/* False, with an error, if pruning lost more of a score than that, or the loss is unknown. */
bool prune_is_tolerable(const PruneResult *result, double tolerance, Diagnostics *diags);

typedef struct {
    const Model *model;
    const char *table; /* the name of the one that the code was scored on, or NULL */
    CTrial trial;
    Strings paths;
    CFiles files;
    size_t onnx_bytes; /* 0 if the files are C */
} Emitted;

/* Put the model's summary and its scores at the top of the module's header. */
void add_header_remarks(Arena *arena, CModule *module, const Emitted *emitted);

void report_emitted(const Report *report, const Emitted *emitted);

#endif
