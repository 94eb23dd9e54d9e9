/* A head is one line of `outputs` as the network sees it: its transform, loss, score and interval.
 *
 * Each column that it predicts is a target.  A row's answers are those of every target in turn, and
 * a model's schema of answers names them.  A new kind of output is a HeadType and a stage that
 * names it. */
#ifndef NETC_STAGES_HEAD_H
#define NETC_STAGES_HEAD_H

#include "language/stages/screens.h"

typedef struct {
    const HeadType *type;
    const Line *line;
    size_t transform_count; /* the line's first stages, which make what the network is to predict */
    const Call *call;       /* the stage that named the type, or NULL for plain numbers */
    const Call *interval;   /* the stage after the transform, or NULL */
    const Call *loss;
    int exposure; /* once bound, the field that its predictions are in proportion to, or -1 */

    /* Once its stages are fitted */
    Signal coded;               /* what they give, without the node */
    int first_unit, unit_count; /* in the network's last layer */
    int in_example;             /* where its coded targets start in a row as training keeps it */
    int first_target;
    int exposure_in_example, exposure_in_actuals;
    int first_width; /* of an interval that adapts: where its widths follow the last layer; else 0
                      */
} Head;

/* One column to predict.  The ints are positions among a row's answers. */
typedef struct {
    const Head *head;
    const char *name;
    Kind kind;     /* of its value: a number, a date, or a category for classes */
    int answer;    /* its value, or the position of the chosen class */
    int end;       /* just past its last */
    int explained; /* the one that stands for it: its value, or the probability of `positive` */

    /* Of classes */
    Levels classes;
    int probabilities; /* the first class's; the others follow */
    int positive;      /* of two classes, the position of the positive one */

    /* Of a number or a date */
    double spread;   /* its standard deviation in training */
    double coverage; /* that its interval aims at; 0 if it has none */
    int low, high;
    int quantiles; /* the first one's, or 0; the others follow */
} Target;

typedef LIST(Target) Targets;

/* A model's targets and answers, as its heads add them. */
typedef struct {
    Arena *arena;
    Targets targets;
    LIST(Field) fields;
    LIST(double) constant; /* the answers of a model that ignores its inputs */
} Outputs;

typedef void HeadFit(Fit *fit, const Head *head);

struct HeadType {
    const char *error; /* the metric by which models are compared, lower being better */
    /* Its actual values are what its transform gives; else they are the columns as they come. */
    bool has_labels;
    /* Store what `describe` needs of the actual values, which are the fit's input. */
    HeadFit *fit;
    /* Add its targets and their answers.  `fields` are those that its line is bound to. */
    void (*describe)(Lowering *lowering, const Head *head, const Field *fields, Outputs *outputs);
    /* Its answers in float64, from what `head_centre` gives and then its interval's widths. */
    Node *(*answers)(Lowering *lowering, const Head *head, const Target *targets, Node *units);
    /* Like `fit`, but on all of the table's rows, for what no split may change.  May be NULL. */
    HeadFit *survey;

    /* The rest may be NULL. */
    const char *loss; /* the one loss that it can have */
    /* That loss for each target, from its units and its coded targets. */
    Node *(*losses)(Lowering *lowering, const Head *head, Node *units, Node *coded, Node *exposure);
    /* Its predictions as its targets are coded, if its units are not that already. */
    Node *(*link)(Lowering *lowering, const Head *head, Node *units, Node *exposure);
    int (*units_for_target)(const Head *head);
};

extern const HeadType number_head, class_head, mean_head, quantile_head;

/* Needs: a line that ends with its loss. */
Head head_of_line(const Line *line);

/* How many of the line's stages give the values that predictions are scored against. */
static inline size_t head_actual_stages(const Head *head)
{
    return head->type->has_labels ? head->transform_count : leading_screens(&head->line->stages);
}

/* The argument that names its exposure, or NULL. */
const Value *head_exposure_name(const Head *head);

/* Whether it predicts numbers under a `fn` other than the squared error, which then judges it. */
bool head_has_own_loss(const Head *head);

/* The metric by which its models are compared, lower being better. */
static inline const char *head_error(const Head *head)
{
    return head_has_own_loss(head) ? "loss" : head->type->error;
}

/* Its units, through its link if it has one.  `exposure` is NULL if it has none. */
static inline Node *head_centre(Lowering *lowering, const Head *head, Node *units, Node *exposure)
{
    return head->type->link ? head->type->link(lowering, head, units, exposure) : units;
}

/* Its exposure in whole examples, or NULL. */
static inline Node *head_exposure(const Head *head, Node *examples)
{
    return head->exposure < 0 ? NULL : node_slice(examples, head->exposure_in_example, 1);
}

/* The same in the model's columns. */
static inline Node *head_exposure_column(const Head *head, Node *columns)
{
    return head->exposure < 0 ? NULL : node_slice(columns, head->exposure, 1);
}

/* Either of those two. */
typedef Node *ExposureReader(const Head *head, Node *rows);

/* What its units should be, from whole examples.  Classes are expanded. */
Node *head_actual(const Head *head, Node *examples);

/* Its loss on each row, from the whole last layer and whole examples. */
Node *head_loss(Lowering *lowering, const Head *head, Node *outputs, Node *examples);

/* Let a unit's predictions fall below 0, once a model goes on to learn from such values. */
void head_allow_negative(const Head *head, int unit, const TensorStore *tensors, Arena *arena);

/* Its units of the last layer. */
static inline Node *head_units(const Head *head, Node *outputs)
{
    return node_slice(outputs, head->first_unit, head->unit_count);
}

/* Add an answer and return its position.  With a `part`, it is named "NAME:PART". */
int outputs_add_answer(Outputs *outputs, Field field, const char *part, double constant);

static inline bool has_classes(const Target *target)
{
    return target->kind == KIND_CATEGORY;
}

/* The name of the positive class, or NULL unless there are two. */
static inline const char *positive_class(const Target *target)
{
    return target->classes.count == 2 ? target->classes.names[target->positive] : NULL;
}

#endif
