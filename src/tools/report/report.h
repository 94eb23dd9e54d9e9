/* A command's results in, an HTML page out. */
#ifndef NETC_REPORT_REPORT_H
#define NETC_REPORT_REPORT_H

#include "pipeline/score/score.h"
#include "tools/explain/explain.h"
#include "tools/study/curve.h"
#include "tools/study/cv.h"
#include "tools/study/tune.h"

/* `title` names the files that the command was given. */
const char *report_run(Arena *arena, const char *title, const Model *model,
                       const TrainResult *training, const Scores *scores);
const char *report_eval(Arena *arena, const char *title, const Model *model, const Scores *scores);
const char *report_explain(Arena *arena, const char *title, const Model *model,
                           const Explanation *explanation);
const char *report_cv(Arena *arena, const char *title, const CvResult *result);
const char *report_curve(Arena *arena, const char *title, const CurveResult *result);
const char *report_tune(Arena *arena, const char *title, const TuneResult *result);

#endif
