/* A design, fitted: what was learnt from the training rows, as named tensors.
 *
 * Fitting touches nothing but its own arena, so many fits of one design and one table can run at
 * once.  Choosing rows is split.h's job, and judging the result is score.h's. */
#ifndef NETC_MODEL_MODEL_H
#define NETC_MODEL_MODEL_H

#include "pipeline/bind/design.h"

/* One column to predict.  A row's answers are, target after target, a number in the user's units,
 * followed by its low and high bounds if it has an interval, or else the position of the chosen
 * class followed by each class's probability. */
typedef struct {
    const char *name;
    Levels classes;    /* none for a number */
    int answer;        /* the position of its first answer */
    double spread;     /* of a number: its standard deviation in training */
    const Field *date; /* set if the number is this column's days since 1970 */
    double coverage;   /* that a number's interval aims at; 0 if it has none */
    int negative;      /* of two classes, the position of the one that is not positive */
} Target;

/* How many answers follow a target's first, and what each is called after "NAME:". */
Levels target_extras(const Target *target);

/* The `threshold` at which the likelier of two classes is chosen. */
#define EVEN_ODDS 0.5

/* An output line's share of the network's last layer. */
typedef struct {
    const Line *line;
    Signal coded; /* what its stages give, without the node */
    int first_unit, unit_count;
    int in_example; /* where its coded target starts */
    int first_answer;
    int negative; /* as in a Target */
} OutputHead;

typedef struct Model {
    Arena *arena;
    const Design *design;
    const Field *fields; /* the design's, with the levels that training saw */
    TensorStore tensors;

    /* The rest follows from those, by `model_describe`.  An example is a row as training keeps it:
     * the input lines' results, then the output lines', with each slot still one float, and last
     * the row's weight if rows have any. */
    const Signal *inputs;    /* what each input line gives, without the node */
    const OutputHead *heads; /* for each output line */
    int input_width, example_width;
    int network_input_width, network_output_width;
    Inventory inventory; /* of each member, without its prefix */
    LIST(Target) targets;
    int answer_count;
    double *baseline; /* the answers of a model that ignores its inputs */

    const double *epochs_done;  /* each member's, if training was cut short; else NULL */
    const int *kept_epochs;     /* each member's, once `model_train` has run */
    const struct Model *linear; /* a baseline to score beside it, or NULL; never saved */
    const char *test_scores;    /* a line for each target, for people; NULL if it was not tested */
    const char *rows_seen;      /* a trace of the rows that it learnt from, or NULL */
} Model;

typedef struct Checkpoint Checkpoint;

typedef struct {
    const Table *table;       /* the one that the design was bound to */
    RowSet train, validation; /* rows that have their targets; fastest in rising order */
    TrainSettings settings;
    Engine engine;
    Monitor monitor;
    bool keeps_levels;      /* the design's, even those that the rows lack */
    Checkpoint *checkpoint; /* kept up to date during training; may be NULL */
    bool shapes_only;       /* it will not be trained, so the weights may stay 0 */
} FitJob;

/* `model_prepare`, then `model_train`.  NULL after an error. */
Model *model_fit(Arena *arena, const Design *design, const FitJob *job, TrainResult *result,
                 Diagnostics *diags);

/* Fit the preprocessing to the training rows, and give the network its first weights. */
Model *model_prepare(Arena *arena, const Design *design, const FitJob *job, Diagnostics *diags);

/* Train the network, from the weights that it has.  The members of an ensemble share the job's
 * training and validation rows out afresh, as ensemble.h says. */
bool model_train(Model *model, const FitJob *job, TrainResult *result, Diagnostics *diags);

/* Whether preprocessing takes these rows of the design's table; the first fault is reported. */
bool model_check_rows(const Model *model, const Table *table, RowSet rows, Engine engine,
                      Diagnostics *diags);

/* The code of one step of that training. */
const char *model_listing(const Model *model, const FitJob *job, Listing listing,
                          Diagnostics *diags);

/* Work out the shapes of a model whose preprocessing is fitted or loaded. */
bool model_describe(Model *model, Diagnostics *diags);

/* What starts the names of a member's own tensors: "member1." for member 0, or "" if it is alone.
 */
const char *member_prefix(Arena *arena, const Model *model, int member);

/* Of all members together. */
size_t model_parameter_count(const Model *model);

#endif
