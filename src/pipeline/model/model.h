/* A model is a bound program and the tensors that were learnt for it from the training rows.
 *
 * It holds only what is saved, and what follows from that. */
#ifndef NETC_MODEL_MODEL_H
#define NETC_MODEL_MODEL_H

#include "language/stages/losses.h"
#include "pipeline/bind/bind.h"

typedef struct Model Model;

/* One network of an ensemble.  A single network is an ensemble of one. */
typedef struct {
    const Model *model;
    const char *prefix; /* of its tensors' names: "member1." for the first, or "" if it is alone */
    double epochs_done; /* if the model is unfinished */
} Member;

struct Model {
    Arena *arena;
    const BoundProgram *bound;
    Schema columns; /* the bound program's, with the levels and ranges that training saw */
    TensorStore tensors;
    Member *members;
    int member_count;
    bool is_unfinished;      /* its training was cut short */
    bool is_resumed;         /* it has the weights of a saved model to go on from */
    const char *test_scores; /* a line for each target, for people; NULL if it was not tested */
    /* A hash of the one set of rows that it has learnt from; NULL if there were several. */
    const char *training_digest;
    const char *periods; /* JSON, for periods.h; NULL unless it has learnt from series with dates */
    /* What it predicts with, once it is trained for a device with integer arithmetic; else NULL. */
    const struct IntegerProgram *integer;

    /* Not saved.  By scope, what each text stage gives for the rows of the table that it has learnt
     * from: the scores of one row after another, with NaN first for any other row. */
    const Table *learnt_table;
    TensorStore held_out;

    /* The rest is set by `model_describe`. */
    Schema inputs; /* the first of `columns` */
    Schema answers;
    Targets targets;
    const double *constant;    /* the answers of a model that ignores its inputs */
    const Signal *input_lines; /* what each gives, without the node */
    const Head *heads;
    size_t head_count;
    Inventory inventory;        /* of each member, without its prefix */
    size_t first_width_weights; /* in that: the rest are the intervals', which are trained apart */
    size_t text_weight_count;   /* which the members share */

    /* An example is a row as training keeps it: the input lines' results, then the output lines',
     * with each slot still one float, then any exposures, and last the row's weight if rows have
     * any.  A target that the row lacks is NaN. */
    int input_width, example_width;
    int network_input_width, network_output_width;
    int actual_width; /* of a row's actual values: each target's, and then any exposures */
};

/* A model with no tensors yet.  Its columns are the bound program's, unless it is given any. */
Model *model_new(Arena *arena, const BoundProgram *bound, const Schema *columns);

/* A copy with its own tensors and members, and no `integer`.  Given another `bound`, it must be
 * described again. */
Model *model_clone(Arena *arena, const Model *model, const BoundProgram *bound);

/* Drop all but the first `count` members, which are at least two, and have the program say so. */
void model_keep_members(Model *model, int count);

/* Work out the shapes of a model whose preprocessing is fitted or loaded. */
bool model_describe(Model *model, Diagnostics *diags);

/* Whether one of its `inputs` is an exposure that the network is not given. */
bool is_only_exposure(const Model *model, int field);

/* Of all members together, without the weights for text. */
static inline size_t model_parameter_count(const Model *model)
{
    return model->inventory.parameter_count * (size_t)model->member_count;
}

static inline const Settings *model_settings(const Model *model)
{
    return &model->bound->program.settings;
}

/* Whether the members divide this head's logits by a temperature. */
static inline bool head_is_calibrated(const Model *model, const Head *head)
{
    return model_settings(model)->calibrate && loss_has_softmax(head->loss);
}

/* What a row of that class counts for under `weight = balanced`. */
static inline double balancing_weight(const Model *model, const Target *target, int which)
{
    return 1 / (model->constant[target->probabilities + which] * target->classes.count);
}

#endif
