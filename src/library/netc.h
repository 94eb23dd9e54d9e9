/* libnetc: compile a program, train it on a table, and predict.
 *
 * No call prints, exits or depends on the caller's locale or floating-point mode.  A program or a
 * model never changes, so any number of threads may use it at once.  A predictor or a log serves
 * one thread at a time.  A call that fails sets the handle that it would have made to NULL. */
#ifndef NETC_H
#define NETC_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifdef __GNUC__
#pragma GCC visibility push(default)
#endif

/* Such as "0.1.0". */
const char *netc_version(void);

/* ---- Errors ---- */

typedef enum {
    NETC_PENDING = -1, /* from `netc_push` alone: no answer is due */
    NETC_OK,
    NETC_ERROR, /* a wrong program, table, file or argument; the log says which */
    NETC_NO_MEMORY,
    NETC_CANCELLED
} netc_status;

/* What the latest call that was given it had to say: errors, warnings and notes, worded as the
 * command words them.  Every call takes NULL for no log. */
typedef struct netc_log netc_log;

/* NULL if memory runs out. */
netc_log *netc_log_new(void);
void netc_log_free(netc_log *log);

/* Lines of UTF-8, or "".  Valid until the log is used again. */
const char *netc_log_text(const netc_log *log);

typedef enum { NETC_SEVERITY_ERROR, NETC_SEVERITY_WARNING, NETC_SEVERITY_NOTE } netc_severity;

/* That text a message at a time, counted from 0; NULL past the last.  `severity` may be NULL. */
const char *netc_log_message(const netc_log *log, size_t position, netc_severity *severity);

/* How a binding's users give one of the command's options. */
typedef struct {
    const char *option;     /* as the command has it, such as "engine" or "o" */
    const char *alone;      /* its name in a message */
    const char *with_value; /* the same with a value, for which %s stands; NULL if it takes none */
} netc_spelling;

/* From now on, messages name options so, and leave out advice to give any others.  The list ends
 * with a NULL `option`, and must outlast the log.  NULL restores the library's own. */
void netc_log_set_spellings(netc_log *log, const netc_spelling *spellings);

/* ---- Programs ---- */

typedef struct netc_program netc_program;

/* `settings` is NULL, or a list of "NAME=EXPR" that ends with NULL, each as `--set` takes it. */
netc_status netc_compile(const char *source, const char *const *settings, netc_program **program,
                         netc_log *log);
netc_status netc_compile_file(const char *path, const char *const *settings, netc_program **program,
                              netc_log *log);
void netc_program_free(netc_program *program);

/* ---- Tables ---- */

typedef enum { NETC_NUMBER, NETC_DATE, NETC_CATEGORY, NETC_TEXT } netc_type;

typedef struct {
    const char *name;
    netc_type type;
    const double
        *numbers; /* of numbers, or of dates as wall-clock days since 1970; NaN is missing */
    const char *const *texts; /* of a category or of free text, in UTF-8; NULL or "" is missing */
    size_t stride;            /* the elements from one row to the next; 0 stands for 1 */
} netc_column;

/* Rows from any source.  It never changes, so any number of calls and threads may read it. */
typedef struct netc_table netc_table;

/* Files or folders, in any format that the command reads.  Each call reads them afresh. */
netc_status netc_table_of_files(const char *const *paths, size_t count, netc_table **table,
                                netc_log *log);

/* A copy of the arrays.  Messages call it `name`.  Strings of NETC_TEXT are read as a file's cells
 * are, so a program may need to declare them in `data`. */
netc_status netc_table_of_columns(const char *name, const netc_column *columns, size_t column_count,
                                  size_t row_count, netc_table **table, netc_log *log);

/* Arrow's C data and stream interfaces define these. */
struct ArrowArrayStream;
struct ArrowSchema;
struct ArrowArray;

/* Neither part is copied or released, so both must outlast the table. */
typedef struct {
    const char *name;
    const struct ArrowSchema *type;
    const struct ArrowArray *cells;
} netc_arrow_column;

/* The columns of a stream of record batches, unless it is NULL, and then any others, which must
 * have as many rows.  It takes the stream over, even if it fails, reads it to its end, and keeps
 * its batches without copying them. */
netc_status netc_table_of_arrow(const char *name, struct ArrowArrayStream *stream,
                                const netc_arrow_column *columns, size_t column_count,
                                netc_table **table, netc_log *log);
void netc_table_free(netc_table *table);

/* ---- Options ---- */

typedef enum { NETC_ENGINE_AUTO, NETC_ENGINE_INTERP, NETC_ENGINE_JIT } netc_engine;

typedef struct {
    double share_done; /* from 0 to 1 */
    int epoch;         /* counted from 1; 0 for an ensemble, whose members train side by side */
    double train_loss, validation_loss; /* of the last whole epoch, or NaN */
} netc_progress;

/* Within the callback: a bar with the losses and the time left, as the command draws it. */
const char *netc_progress_line(const netc_progress *progress);

/* All zeros, or NULL in its place, gives the defaults. */
typedef struct {
    netc_engine engine;
    int threads; /* the most to use; 0 for one on each core */

    /* Called some ten times a second in training, on the caller's thread.  It returns 0 to go on,
     * and anything else to cancel.  It must not throw or jump out. */
    int (*progress)(void *context, const netc_progress *progress);
    void *context;
} netc_options;

/* ---- Models ---- */

/* It keeps nothing of the program or the table that it came from. */
typedef struct netc_model netc_model;

/* What `netc run` does: split the rows, train, and score on the test rows. */
netc_status netc_train(const netc_program *program, const netc_column *columns, size_t column_count,
                       size_t row_count, const netc_options *options, netc_model **model,
                       netc_log *log);
netc_status netc_train_file(const netc_program *program, const char *path,
                            const netc_options *options, netc_model **model, netc_log *log);

/* A test score such as "rmse" or "accuracy".  NaN if there is none, as for a loaded model. */
double netc_score(const netc_model *model, size_t output, const char *metric);

/* The probability above which an output of two classes is predicted to be the positive one.  NaN
 * for any other output. */
double netc_threshold(const netc_model *model, size_t output);

/* A copy of the model in which that is `threshold`, from 0 to below 1.  It has no scores. */
netc_status netc_with_threshold(const netc_model *model, size_t output, double threshold,
                                netc_model **copy, netc_log *log);

/* A .netm file, which appears whole or not at all. */
netc_status netc_save(const netc_model *model, const char *path, netc_log *log);
netc_status netc_load(const char *path, netc_model **model, netc_log *log);

/* The same in memory.  A model's bytes last as long as it does; loading copies them. */
const void *netc_model_bytes(const netc_model *model, size_t *size);
netc_status netc_load_bytes(const void *bytes, size_t size, netc_model **model, netc_log *log);

/* Its predictors must be freed first. */
void netc_model_free(netc_model *model);

/* A column that a model reads or predicts. */
typedef struct {
    const char *name;
    netc_type type;
    const char *const *levels; /* of a category */
    size_t level_count;
    size_t position; /* of an input in a row; of an output's first answer among a row's answers */
    double coverage; /* that an output's interval aims at, such as 0.9; 0 if it has none */
} netc_field;

/* Each sets `count`, and returns that many fields, which last as long as the model.  The inputs of
 * a model of series include its time and the keys that tell its series apart. */
const netc_field *netc_inputs(const netc_model *model, size_t *count);
const netc_field *netc_outputs(const netc_model *model, size_t *count);

/* How many answers a row gets.  They come output after output: a number or a date, followed by
 * its interval's low and high bounds or by its quantiles, or else the position of the chosen level
 * followed by each level's probability. */
size_t netc_answer_count(const netc_model *model);

/* An answer's heading in `netc predict`, such as "delay:0.9"; NULL past the last.  It lasts as long
 * as the model. */
const char *netc_answer_name(const netc_model *model, size_t answer);

/* ---- Predictions ---- */

typedef struct netc_predictor netc_predictor;

/* A predictor plans and compiles at its first call for a few rows, and at its first for many. */
netc_status netc_predictor_new(const netc_model *model, const netc_options *options,
                               netc_predictor **predictor, netc_log *log);
void netc_predictor_free(netc_predictor *predictor);

/* Reasons to take a row's prediction with care.  Each is a bit. */
enum {
    NETC_IMPUTED = 1,       /* a cell is missing */
    NETC_NEWLY_MISSING = 2, /* the same, in a column that had no gaps in training */
    NETC_UNSEEN_LEVEL = 4,
    NETC_OUT_OF_RANGE = 8 /* a value is far outside the training range, or not `valid` */
};

/* Predict for `row_count` rows, one after another, each with a value for every input.  A category
 * is a position in its `levels`, or -1 if it is none of them; NaN is missing.
 *
 * `answers` gets `netc_answer_count` values for each row, and `cautions`, unless it is NULL, one.
 * An invalid row, such as one that takes `log` of 0, fails the call.  A model with an input of
 * NETC_TEXT needs `netc_predict_columns`. */
netc_status netc_predict(netc_predictor *predictor, const double *rows, size_t row_count,
                         double *answers, unsigned *cautions, netc_log *log);

/* What stands for `text` in such a row, matched as the table reader matches it. */
netc_status netc_code(const netc_model *model, size_t input, const char *text, double *code,
                      netc_log *log);

/* The same among the levels of an output of classes. */
netc_status netc_output_code(const netc_model *model, size_t output, const char *text, double *code,
                             netc_log *log);

/* The same as `netc_predict` for columns, which are matched by name.  Others are passed over.
 *
 * For a model of series, the rows are taken as `netc predict` takes a file, and nothing is kept for
 * the next call.  A row's answers are NaN before the first of its series, and between hops they
 * repeat, with no cautions. */
netc_status netc_predict_columns(netc_predictor *predictor, const netc_column *columns,
                                 size_t column_count, size_t row_count, double *answers,
                                 unsigned *cautions, netc_log *log);

/* What `netc predict` does: a file or a folder in, and CSV out, or Parquet if its name ends so. */
netc_status netc_predict_file(const netc_model *model, const char *table_path,
                              const char *output_path, const netc_options *options, netc_log *log);

/* ---- The work of the commands ---- */

typedef enum { NETC_LEARN_NOTHING, NETC_LEARN_OUTPUT, NETC_LEARN_ALL } netc_learn;

/* The commands' options.  Each call reads those that it has a use for, and 0 or NULL is the default
 * of each, as NULL is of them all.  Start one as `netc_request request = {sizeof request};`.
 *
 * Later releases add fields at the end, and tell by `size` which the caller has. */
typedef struct {
    size_t size;
    netc_options options;
    const char *memory; /* as `--memory` takes it, such as "2G".  It bounds all calls while this one
                           lasts */
    int html;           /* draw the page of `--report` too, where the command has one */

    /* netc_run */
    const netc_table *test;  /* to score on in place of a share of the rows */
    const netc_model *start; /* to go on from, as with `--from` */
    int refit;

    /* netc_cv, and netc_tune */
    int folds, trials;
    double seconds;

    const char *by;            /* netc_eval */
    const netc_table *against; /* netc_explain_rows */

    /* netc_emit */
    const char *format; /* "c" or "onnx"; by default C, unless the path ends in .onnx */
    int with_main, float32, int8;
    netc_learn learn;
    const char *package; /* "arduino", "cmake" or "zephyr" */
    const netc_table *check;
} netc_request;

/* What a command would print or write.  It keeps nothing of what it came from. */
typedef struct netc_result netc_result;

/* Each is UTF-8 that lasts as long as the result, or NULL if it has no such form. */
const char *netc_result_text(const netc_result *result);
const char *netc_result_json(const netc_result *result);
const char *netc_result_html(const netc_result *result);
const char *netc_result_program(const netc_result *result); /* the one that `netc_tune` chose */
void netc_result_free(netc_result *result);

/* As `netc_train`.  The model keeps the result. */
netc_status netc_run(const netc_program *program, const netc_table *table,
                     const netc_request *request, netc_model **model, netc_log *log);

/* NULL unless `netc_run` made the model.  It is freed with the model. */
const netc_result *netc_model_result(const netc_model *model);

/* Each does what the command of its name does; `netc_explain_rows` is `explain --rows`.  The first
 * two report their progress, and can be cancelled. */
netc_status netc_cv(const netc_program *program, const netc_table *table,
                    const netc_request *request, netc_result **result, netc_log *log);
netc_status netc_tune(const netc_program *program, const netc_table *table,
                      const netc_request *request, netc_result **result, netc_log *log);
netc_status netc_eval(const netc_model *model, const netc_table *table, const netc_request *request,
                      netc_result **result, netc_log *log);
netc_status netc_explain(const netc_model *model, const netc_table *table,
                         const netc_request *request, netc_result **result, netc_log *log);
netc_status netc_explain_rows(const netc_model *model, const netc_table *table,
                              const netc_request *request, netc_result **result, netc_log *log);
netc_status netc_inspect(const netc_model *model, const netc_request *request, netc_result **result,
                         netc_log *log);

/* `path` is as `-o` takes it.  If it names only a folder, the files are called `model`. */
netc_status netc_emit(const netc_model *model, const char *path, const netc_request *request,
                      netc_result **result, netc_log *log);

/* What `netc predict` does, with all its warnings.  The result has only its answers. */
netc_status netc_predict_table(netc_predictor *predictor, const netc_table *table,
                               netc_result **result, netc_log *log);

/* `netc_answer_count` values for each of the table's rows, which it counts. */
const double *netc_result_answers(const netc_result *result, size_t *row_count);

/* ---- Series, a row at a time ---- */

/* What one series remembers of its rows.  A predictor may have any number of states, which serve
 * the thread that it does, and must be freed first. */
typedef struct netc_state netc_state;

netc_status netc_state_new(netc_predictor *predictor, netc_state **state, netc_log *log);
void netc_state_free(netc_state *state);

/* Start the series afresh. */
void netc_reset(netc_state *state);

/* Take the series' next row, laid out as for `netc_predict`, which refuses a model of series.  A
 * time of NaN is the next step.  A key counts only if the network reads it.
 *
 * It returns NETC_OK and sets `answers` and `cautions` if an answer is due, and else NETC_PENDING.
 * Neither allocates.  A time that is no later than the last, or a value that its input cannot have,
 * is an error that leaves the state as it was.  An invalid row is an error too, but it counts as a
 * step, with a gap where the stage failed. */
netc_status netc_push(netc_state *state, const double *row, double *answers, unsigned *cautions,
                      netc_log *log);

#ifdef __GNUC__
#pragma GCC visibility pop
#endif

#ifdef __cplusplus
}
#endif

#endif
