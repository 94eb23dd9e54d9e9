/* Parts that several pages have. */
#ifndef NETC_REPORT_SECTIONS_H
#define NETC_REPORT_SECTIONS_H

#include "pipeline/score/score.h"
#include "tools/report/page.h"

/* A page says so when it leaves the rest out. */
enum { TARGETS_REPORTED = 10 };

/* How many of `count` targets to show. */
size_t targets_reported(Text *page, size_t count);

/* Starts a row of a table with a score's name and meaning. */
void add_score_name(Text *page, const char *name, const char *positive);

/* The confusion matrix, ROC and calibration of a target with classes. */
void add_class_figures(Text *page, const Model *model, const Scores *scores, size_t target);

/* A section that draws the pipeline and the network. */
void add_model(Text *page, const Model *model);

#endif
