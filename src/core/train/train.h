/* Fits an objective's parameters, in place, to a matrix of examples. */
#ifndef NETC_TRAIN_TRAIN_H
#define NETC_TRAIN_TRAIN_H

#include <stdint.h>

#include "base/rows.h"
#include "core/engine/engine.h"
#include "core/graph/graph.h"

typedef struct {
    Tensor *tensor;     /* float32 */
    bool decays;        /* the optimiser's `decay` applies */
    double l1, l2;      /* add l1 * sign(w) + l2 * w to the gradient */
    double max_norm;    /* the longest that a unit's weights may be; 0 for no limit */
    double rate_factor; /* multiplies the learning rate */
    Tensor *average;    /* for the trainer to set: the tensor's running average */
} Parameter;

/* What a loss is being built for. */
typedef struct {
    bool training; /* or else validation, with no dropout, noise or penalty */
    Node *epoch;   /* 1 by 1: the epoch under way, counted from 0 */
    size_t rows;   /* in one step of training */
} Pass;

typedef struct {
    /* Each row's loss, 1 by ROWS, from its example, `Examples.width` by ROWS.  Training lowers the
     * mean.  Called once for each graph that the trainer builds. */
    Node *(*loss)(void *context, Node *examples, Pass pass);
    void *context;
    const Parameter *parameters;
    size_t parameter_count;
} Objective;

/* Prepared rows, one after another: inputs, targets, and whatever else the loss reads. */
typedef struct {
    const float *values;
    int width;
    RowSet train, validation;
} Examples;

typedef enum { SCHEDULE_CONSTANT, SCHEDULE_COSINE, SCHEDULE_STEP } ScheduleKind;

typedef struct {
    ScheduleKind kind;
    double rate;   /* the constant, peak or first rate */
    double warmup; /* cosine: the share of the steps spent rising to the peak */
    int every;     /* step: after each `every` epochs, multiply by `by` */
    double by;
} Schedule;

typedef enum { OPTIMIZER_SGD, OPTIMIZER_ADAM, OPTIMIZER_LBFGS } OptimizerKind;

/* A guess at the loss's Hessian, for L-BFGS to start from.  `prepare` is called once.  `apply`
 * multiplies a vector by the inverse: the parameters end to end, each in the order of its memory.
 */
typedef struct {
    void (*prepare)(void *context, const Examples *examples);
    void (*apply)(void *context, double *vector);
    void *context;
} Preconditioner;

/* The formulas are PyTorch's.  AdamW is Adam with a `decay`. */
typedef struct {
    OptimizerKind kind;
    Schedule schedule;
    double momentum;
    bool nesterov;
    double betas[2];
    double decay;

    /* L-BFGS heeds these alone. */
    int history;                          /* the iterations that it remembers */
    const Preconditioner *preconditioner; /* may be NULL */
    double tolerance; /* it stops once steps promise to gain less than this share of the cost */
} Optimizer;

typedef struct {
    Optimizer optimizer;
    int epochs;
    /* Run before an interruption, and left unrun.  Schedules span these and `epochs`. */
    int earlier_epochs, later_epochs;
    size_t batch;     /* at least 1; more than there are rows means all of them */
    int patience;     /* 0 for none */
    double tolerance; /* an epoch within this share of the best loss is kept in its place */
    double goal;      /* a training loss to stop at; -INFINITY for none */
    double clip;      /* the largest gradient norm; 0 for none */
    double average;   /* the share of the steps that weights are averaged over; 0 for none */
    int first_eligible_epoch; /* earlier ones, counted from 0, cannot be kept as the best */
    bool bfloat16;
    uint64_t seed;
} TrainSettings;

typedef struct {
    double train;      /* the mean loss over the epoch's batches */
    double validation; /* NAN if no rows validate */
} EpochLoss;

typedef struct {
    double share_done; /* of all the steps */
    int epoch;         /* counted from 1 */
    EpochLoss latest;  /* of the last whole epoch; NANs before there is one */

    /* What stopping now would keep: a tensor for each parameter, valid during the report. */
    const Tensor *const *weights;
    int kept_epoch;
} Progress;

/* `report`, which may be NULL, is called some ten times a second, on the caller's thread.
 * Returning false stops training, with the best weights so far. */
typedef struct {
    bool (*report)(void *context, const Progress *progress);
    void *context;
} Monitor;

typedef enum { STOP_FINISHED, STOP_PATIENCE, STOP_GOAL, STOP_CONVERGED, STOP_CANCELLED } StopReason;

typedef struct {
    LIST(EpochLoss) history;
    int kept_epoch; /* whose weights the parameters hold, counted from 1; 0 for the initial ones */
    StopReason stop;
    EngineKind engine; /* the one that ran: never `auto` */
    int threads;
    double compile_seconds, train_seconds;
} TrainResult;

/* Some numbers for each validation row, one row after another. */
typedef struct {
    const float *values;
    int width;
    size_t row_count;
} Evidence;

/* The sum of each row's first number. */
double evidence_sum(const Evidence *evidence);

/* A validation loss that is not just the mean of the objective's.  `evidence` is called as an
 * objective's `loss` is, but may give any number of units.  `loss` is called once an epoch. */
typedef struct {
    Node *(*evidence)(void *context, Node *examples, Pass pass);
    double (*loss)(void *context, const Evidence *evidence);
    void *context;
} Validator;

typedef struct {
    Objective objective;
    Examples examples;
    TrainSettings settings;
    Engine engine;
    Monitor monitor;
    Validator validator; /* all zeros for the usual one */
} TrainJob;

/* Fails if training diverges, or if the JIT is asked for and cannot be had. */
bool train(Arena *arena, const TrainJob *job, TrainResult *result, Diagnostics *diags);

/* The graph or the code of one training step.  Of the examples, it reads only the width and the
 * counts. */
const char *train_listing(Arena *arena, const TrainJob *job, Listing listing, Diagnostics *diags);

#endif
