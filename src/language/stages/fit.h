/* What a stage has to hand while it is fitted: its input on the training rows, and a place for
 * what it finds.
 *
 *     for (FitBlock block = {0}; fit_next_rows(fit, &block);)
 *         ... block_unit(&block, unit) ...
 *
 * A read that meets a fault reports it, sets `failed` and ends such a loop early. */
#ifndef NETC_STAGES_FIT_H
#define NETC_STAGES_FIT_H

#include <stdint.h>

#include "core/engine/engine.h"
#include "language/stages/call.h"
#include "language/stages/signal.h"
#include "language/stages/store.h"

/* Some units of the input on some training rows.  The values may be overwritten. */
typedef struct {
    size_t first_row, row_count;
    int first_unit, unit_count;
    double *values;
} FitBlock;

/* A place among a column's values where the targets change. */
typedef struct {
    size_t row_below, row_above; /* of the fit's rows, two with the values on either side */
    double gain;
} Cut;

/* How a column bears on the targets. */
typedef struct {
    double strength; /* of the evidence for it, where 1 is more than chance gives */
    double gain;     /* what it explains that no other column explains better */
    LIST(Cut) cuts;
} Relevance;

static inline bool is_relevant(const Relevance *column)
{
    return column->strength > 1;
}

typedef struct {
    int classes;    /* 0 for a number */
    bool is_direct; /* the network's units for it are logits, or the number as it is coded */
} LessonTarget;

typedef LIST(LessonTarget) LessonTargets;

/* What a stage needs to learn the targets from a column of text.  Arrays go by the fit's rows. */
typedef struct {
    const CellText *texts;
    LessonTargets targets;
    const float *values; /* of each target as its line codes it, row after row; NaN if unknown */
    const double *weights;
    const uint8_t *folds; /* rows that are too alike to test one another share one */
    int fold_count;
    bool is_wanted; /* if not, only the shapes of its tensors matter */

    /* The stage sets these: each row's scores from a model that has not learnt from its fold. */
    const float *held_out;
    int score_count;
} Lesson;

typedef struct {
    Arena *arena; /* freed after this fit */
    Diagnostics *diags;
    bool failed;
    TensorStore *tensors;
    const char *scope; /* as in a Lowering */
    Engine engine;
    uint64_t seed;

    Signal input; /* for its width, kind, names and levels */
    int window;   /* for a stage that takes one, its steps; the input has them all, oldest first */
    size_t row_count;
    const double *weights;   /* of the rows, for a head; NULL if they count alike */
    const double *exposures; /* the same */
    size_t budget;           /* bytes, for whole columns */

    /* Fill in a window's values. */
    bool (*read)(void *context, const FitBlock *window);
    /* For an input line, that of each unit's column; NULL if some unit has no one column. */
    const Relevance *const *(*relevance)(void *context);
    /* For a line of text.  NULL, and the fit has failed, after an error. */
    Lesson *(*lesson)(void *context);
    void *context;
} Fit;

/* The window's rows of a unit, which is counted from the start of the line. */
static inline double *block_unit(const FitBlock *window, int unit)
{
    return window->values + (size_t)(unit - window->first_unit) * window->row_count;
}

/* All units, some rows at a time.  Blocks come in order, and depend on the width alone. */
bool fit_next_rows(Fit *fit, FitBlock *block);

/* All rows, some units at a time. */
bool fit_next_units(Fit *fit, FitBlock *group);

/* How many threads are worth using on a window's units. */
int fit_threads(const Fit *fit, const FitBlock *window);

/* A new zeroed float64 tensor, which a lowering of this stage finds under `name`. */
Tensor *fit_store(Fit *fit, const char *name, int extent0, int extent1);

/* The same in float32, `count` by 1. */
Tensor *fit_store_floats(Fit *fit, const char *name, int count);

/* "`age`", or "a unit" if it stems from no one column; for messages. */
const char *fit_unit_name(const Fit *fit, int unit);

/* Fail with an error, which is dropped if the fit has failed already. */
Diag *fit_fail(Fit *fit, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The same because a statistic of `what` overflowed. */
void fit_reject_large(Fit *fit, const Call *call, const char *what);

#endif
