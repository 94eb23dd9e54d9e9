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

/* ---- Programs ---- */

typedef struct netc_program netc_program;

/* `settings` is NULL, or a list of "NAME=EXPR" that ends with NULL, each as `--set` takes it. */
netc_status netc_compile(const char *source, const char *const *settings, netc_program **program,
                         netc_log *log);
netc_status netc_compile_file(const char *path, const char *const *settings, netc_program **program,
                              netc_log *log);
void netc_program_free(netc_program *program);

/* ---- Tables in memory ---- */

typedef enum { NETC_NUMBER, NETC_DATE, NETC_CATEGORY, NETC_TEXT } netc_type;

typedef struct {
    const char *name;
    netc_type type;
    const double
        *numbers; /* of numbers, or of dates as wall-clock days since 1970; NaN is missing */
    const char *const *texts; /* of a category or of free text, in UTF-8; NULL or "" is missing */
    size_t stride;            /* the elements from one row to the next; 0 stands for 1 */
} netc_column;

/* ---- Options ---- */

typedef enum { NETC_ENGINE_AUTO, NETC_ENGINE_INTERP, NETC_ENGINE_JIT } netc_engine;

typedef struct {
    double share_done; /* from 0 to 1 */
    int epoch;         /* counted from 1; 0 for an ensemble, whose members train side by side */
    double train_loss, validation_loss; /* of the last whole epoch, or NaN */
} netc_progress;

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

/* The same as `netc_predict` for columns, which are matched by name.  Others are passed over.
 *
 * For a model of series, the rows are taken as `netc predict` takes a file, and nothing is kept for
 * the next call.  A row's answers are NaN before the first of its series, and between hops they
 * repeat, with no cautions. */
netc_status netc_predict_columns(netc_predictor *predictor, const netc_column *columns,
                                 size_t column_count, size_t row_count, double *answers,
                                 unsigned *cautions, netc_log *log);

/* What `netc predict` does: a table in, CSV out. */
netc_status netc_predict_file(const netc_model *model, const char *table_path,
                              const char *output_path, const netc_options *options, netc_log *log);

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
