/* Trains a student on what the teacher answers. */
#ifndef NETC_SEARCH_TEACHING_H
#define NETC_SEARCH_TEACHING_H

#include "pipeline/search/sizing.h"

/* Train it on so many rows of the transfer set.  False after an error, or if it is cancelled. */
bool teach_student(SearchState *it, const Prototype *made, FitJob job, size_t rows, FitResult *fit,
                   Distillation **distillation, Diagnostics *diags);

#endif
