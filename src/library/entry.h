/* What the library's files share.  Every call that can fail runs through `enter`. */
#ifndef NETC_LIBRARY_ENTRY_H
#define NETC_LIBRARY_ENTRY_H

#include <fenv.h>
#include <locale.h>
#include <stdio.h>

#include "core/engine/engine.h"
#include "core/train/train.h"
#include "data/table/array_source.h"
#include "library/netc.h"
#include "pipeline/model/follower.h"
#include "pipeline/model/predictor.h"
#include "pipeline/score/metrics.h"
#include "tools/report/report.h"

/* What a thread's results could depend on. */
typedef struct {
    locale_t locale;
    fenv_t floats;
} ThreadEnvironment;

/* One call of the library. */
typedef struct {
    Arena *arena; /* freed when it returns */
    Diagnostics *diags;
    double start; /* by `clock_seconds`, once it has taken a request */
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

/* log.c */

void log_clear(netc_log *log);
void log_write(netc_log *log, const Diagnostics *diags);
void log_out_of_memory(netc_log *log);

/* Make it the log by which this thread spells options, and return the one that was. */
const netc_log *log_swap_current(const netc_log *log);
OptionSpeller spell_for_caller;

/* arguments.c */

/* Reports a NULL argument, and returns whether it is there. */
bool require_argument(ApiCall *call, const void *argument, const char *name);

/* Takes in `options`, which may be NULL. */
bool engine_of_options(ApiCall *call, const netc_options *options, Engine *engine);

/* The same for a request, of whatever release.  `own` gets all of this one's fields. */
bool request_taken(ApiCall *call, const netc_request *given, netc_request *own, Engine *engine);

/* To the commands `-` is a standard stream; to the library it is a file like any other. */
const char *plain_path(const char *path);

/* Caution bits as netc.h has them. */
unsigned public_cautions(unsigned cautions);

/* The caller's columns, checked for all but their cells.  NULL after an error. */
const ColumnArray *columns_taken(ApiCall *call, const netc_column *columns, size_t count);

/* progress.c: passes progress on to the caller, who may cancel the call. */
typedef struct {
    ApiCall *call;
    const netc_options *options;
    int epochs;
    int fits_done, fit_count; /* a refit is a second */
} ProgressRelay;

Monitor relay_monitor(ProgressRelay *relay);

/* table.c */

struct netc_table {
    Arena *arena;
    const Strings *paths;
    const char *name;
    const struct HeldTable *held; /* NULL unless it is in memory */
};

/* With these, data/open.h opens either table by its `paths`.  Each may be NULL. */
const TableOptions *options_for_tables(ApiCall *call, Engine engine, const netc_table *first,
                                       const netc_table *second);

/* result.c */

struct netc_result {
    Arena *arena; /* NULL if a model owns it */
    const char *text, *json, *html, *program;
    const double *answers;
    size_t row_count;
};

/* A report for the call's result.  It has a page, of that command on that table, if the request
 * wants one and `table_name` is not NULL. */
Report result_begin(const ApiCall *call, const netc_request *request, const char *command,
                    const char *table_name);

/* A copy of the report's forms in the call's `handle_arena`.  It becomes the handle, unless the
 * call has one. */
netc_result *result_end(ApiCall *call, const Report *report);

/* train.c: the program, resolved in the call's own memory.  NULL after an error. */
const Program *program_taken(ApiCall *call, const netc_program *program);

struct netc_model {
    Arena *arena;
    const Source *file;
    const Model *model;
    netc_field *inputs, *outputs;
    Schema listed; /* the fields behind `inputs` */
    Coder coder, answer_coder;
    Metrics *scores; /* for each output; NULL if there are none */
    const netc_result *result;
};

/* model.c: make the call's handle from a copy of a model.  NULL after an error. */
netc_model *model_handle_of(ApiCall *call, const Model *model);

/* A stream that writes to memory, which the call owns. */
typedef struct {
    FILE *stream;
    char *bytes; /* terminated.  This and `size` are set by `memory_file_end` */
    size_t size;
} MemoryFile;

MemoryFile *memory_file_new(ApiCall *call);
void memory_file_end(MemoryFile *file);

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
