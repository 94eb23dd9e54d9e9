/* What the library's files share.  Every call that can fail runs through `enter`. */
#ifndef NETC_LIBRARY_ENTRY_H
#define NETC_LIBRARY_ENTRY_H

#include <fenv.h>
#include <locale.h>

#include "core/engine/engine.h"
#include "data/table/array_source.h"
#include "library/netc.h"
#include "pipeline/model/follower.h"
#include "pipeline/model/predictor.h"
#include "pipeline/score/metrics.h"

/* What a thread's results could depend on. */
typedef struct {
    locale_t locale;
    fenv_t floats;
} ThreadEnvironment;

/* One call of the library. */
typedef struct {
    Arena *arena; /* freed when it returns */
    Diagnostics *diags;
    bool cancelled;
    ThreadEnvironment callers;

    /* Of a call that makes a handle */
    Arena *handle_arena; /* freed unless the call succeeds */
    void *handle;
} ApiCall;

/* Returns false after an error. */
typedef bool ApiWork(ApiCall *call, void *arguments);

/* Run `work` in the C locale and the default floating-point mode.  Running out of memory ends it
 * early.  What it reports replaces the text of `log`. */
netc_status enter(ApiWork *work, void *arguments, netc_log *log);

/* The same for work that sets `handle`.  That, or NULL after a failure, goes to the pointer at
 * `place`, which is the caller's argument `name`. */
netc_status enter_to_make(const char *name, void *place, ApiWork *work, void *arguments,
                          netc_log *log);

/* Take on `others`, and leave the thread's own there. */
void environment_swap(ThreadEnvironment *others);

void log_clear(netc_log *log);

/* arguments.c */

/* Reports a NULL argument, and returns whether it is there. */
bool require_argument(ApiCall *call, const void *argument, const char *name);

/* Takes in `options`, which may be NULL. */
bool engine_of_options(ApiCall *call, const netc_options *options, Engine *engine);

/* To the commands `-` is a standard stream; to the library it is a file like any other. */
const char *plain_path(const char *path);

/* Caution bits as netc.h has them. */
unsigned public_cautions(unsigned cautions);

/* The caller's columns, checked for all but their cells.  NULL after an error. */
const ColumnArray *columns_taken(ApiCall *call, const netc_column *columns, size_t count);

struct netc_model {
    Arena *arena;
    const Source *file;
    const Model *model;
    netc_field *inputs, *outputs;
    Schema listed; /* the fields behind `inputs` */
    Coder coder;
    Metrics *scores; /* for each output; NULL if there are none */
};

/* model.c: make the call's handle from a copy of a model.  NULL after an error. */
netc_model *model_handle_of(ApiCall *call, const Model *model);

struct netc_predictor {
    const netc_model *model;
    Predictor predictor;
    Follower *follower; /* NULL until it has had a state */
};

typedef struct {
    double *answers;
    unsigned *cautions; /* may be NULL */
} RowResults;

/* series.c: predict for all the rows of a source of `columns`.  `drift` may be NULL. */
bool predict_series(ApiCall *call, Predictor *predictor, RowSource *source,
                    const ColumnArray *columns, DriftWatch *drift, RowResults results);

#endif
