/* What a stage has to hand while it adds itself to a graph.
 *
 * A lowering asks for fitted and trained tensors by name, so the same code runs after a fit and
 * after a load.  A request that fails reports why, sets `failed` and returns a placeholder of the
 * right shape: stages carry on, and whoever drives them checks `failed`. */
#ifndef NETC_STAGES_LOWERING_H
#define NETC_STAGES_LOWERING_H

#include "base/random.h"
#include "core/series/recall.h"
#include "core/train/train.h"
#include "data/table/dictionary.h"
#include "language/stages/call.h"
#include "language/stages/signal.h"
#include "language/stages/store.h"

enum { ANY_EXTENT = 0 };

/* A place where a row can turn out invalid.  Its fault codes are `first_code` plus the unit. */
typedef struct {
    Span span;
    const char *problem, *help;
    const char *const *names; /* as in a Signal */
    int width;
    int first_code;
} FaultSite;

/* Reasons to take a row's prediction with care.  Each is a bit. */
typedef enum {
    CAUTION_IMPUTED = 1,
    CAUTION_OUT_OF_RANGE = 2,
    CAUTION_UNSEEN_LEVEL = 4,
    CAUTION_UNSEEN_NUMBER = 8,  /* where numbers serve as categories */
    CAUTION_NEWLY_MISSING = 16, /* in a column that had no gaps in training */
    CAUTION_NOT_VALID = 32,     /* outside the range that the program states */
    CAUTION_LAST = CAUTION_NOT_VALID,
} Caution;

enum { RANGE_CAUTIONS = CAUTION_OUT_OF_RANGE | CAUTION_NOT_VALID };

typedef struct {
    Caution caution;
    Node *mask; /* units by ROWS; 1 where it applies, else 0 */
    const char *const *names;
} CautionSite;

/* A trained tensor, before it exists. */
typedef struct {
    const char *name;
    int extent[2];
    Parameter treatment; /* all but `tensor`; a `rate_factor` of 0 stands for 1 */

    /* It starts as `initialize` fills it, or else with `start` throughout. */
    void (*initialize)(const Tensor *tensor, const Call *call, Random *random);
    const Call *call;
    double start;
} Weights;

typedef struct {
    const Call *call;
    const char *scope;
    int width;
    size_t parameter_count;
    size_t first_weights; /* where its own start in the inventory */
} LayerShape;

/* What a network is made of. */
typedef struct {
    LIST(Weights) weights;
    LIST(LayerShape) layers;
    size_t parameter_count;
    double settling_share; /* of the epochs: none of these first ones may be kept as the best */
} Inventory;

typedef struct {
    const char *stage;
    int count;
} LayerCount;

/* What preprocessing has found that can be wrong with a row. */
typedef struct {
    Node *fault; /* 1 by ROWS: 0, or the code of the row's first fault; NULL if there can be none */
    bool as_flag; /* every fault has the code 1, for code that need not say which */
    LIST(FaultSite) fault_sites;
    LIST(CautionSite) caution_sites;
} RowChecks;

typedef struct {
    Node *weights, *inputs;
} Shortcut;

/* One member's network, as far as it has been lowered. */
typedef struct {
    const char *member; /* "member2." or the like, before trained tensors' names; may be NULL */
    int output_width;
    int gate_count;            /* the last of those units, which serve the monotone lines */
    Signal inputs;             /* what the first layer took */
    Node *ramps;               /* those of the monotone lines, which it did not; or NULL */
    Inventory *inventory;      /* if set, weights are listed here instead of being looked up */
    Node *penalty;             /* 1 by ROWS: what layers add to the loss, or NULL */
    Node *shortcut;            /* what input lines add straight to the last layer, or NULL */
    LIST(Shortcut) shortcuts;  /* the terms of that sum */
    const Tensor *output_bias; /* NULL if it has none */
    LIST(Node *) dense_inputs; /* what each `dense` took, and then `output` */
    LIST(LayerCount) layer_counts;
    int layer_total;
} NetworkState;

/* An input of the graph that is recalled from what a line's first stages gave on earlier rows. */
typedef struct {
    const struct Line *line;
    size_t stage_count;
    const char *scope; /* of the stage that asked */
    Recall recall;
    Node *values;
} Tap;

typedef LIST(Tap) Taps;

/* Where a stage's nodes start in the graph. */
typedef struct {
    size_t first_node;
    const char *label, *name; /* such as "input2.log" and "log" */
    Span span;
} StageMark;

typedef LIST(StageMark) StageMarks;

/* Where the scores of a field's text enter the graph: a port, or for generated code part of one. */
typedef struct {
    const struct NgramModel *model;
    const char *scope; /* of its stage */
    int field;
    Node *scores;
} TextPort;

typedef LIST(TextPort) TextPorts;

/* Tensors renamed for the readers of generated code, as in "input2.standardize.mean". */
typedef struct {
    Dictionary *names;     /* as in the store */
    LIST(Tensor *) copies; /* they share the elements */
} TensorLabels;

typedef struct {
    Graph *graph;
    const TensorStore *tensors;
    Diagnostics *diags;
    Pass pass;
    int epoch_count;            /* of the training under way */
    bool skips_missing_targets; /* some examples lack a target, which must add no loss */
    bool weights_are_final;     /* so a stage may use a copy of them in another form */
    bool for_integers;          /* it will become integer code, which saturates and has no gather */
    bool failed;
    size_t term_total; /* of the network's formulas so far */

    const char *scope;    /* the stage at hand, such as "dense2"; its tensors' names start so */
    const char *label;    /* the same for people */
    TensorLabels *labels; /* if set, the graph gets those copies */

    const struct Line *line; /* of the stage at hand, and its place there; not for a layer */
    size_t stage;
    Taps taps;
    const struct IntegerProgram *integer; /* if set, taps read the rings of its signals */
    StageMarks marks;                     /* kept only for integers */

    RowChecks checks;
    TextPorts text_ports;
    NetworkState network;
} Lowering;

static inline void lowering_enter(Lowering *lowering, const char *scope)
{
    lowering->scope = lowering->label = scope;
}

/* The nodes that follow are this call's. */
void lowering_mark(Lowering *lowering, const char *label, const char *name, Span span);

/* Report an error, unless the lowering has failed already. */
void lowering_fail(Lowering *lowering, Span span, const char *format, ...) PRINTF_LIKE(3, 4);

/* The float64 tensor that this stage's fit stored as `name`. */
const Tensor *fitted_tensor(Lowering *lowering, const char *name, int extent0, int extent1);

/* One that it stored with `fit_store_floats`. */
const Tensor *fitted_floats(Lowering *lowering, const char *name, int count);

/* The former as a node, `count` by 1. */
Node *fitted(Lowering *lowering, const char *name, int count);

/* The same in either type.  A float64 operand would keep a network's kernel from being compiled. */
Node *fitted_as(Lowering *lowering, const char *name, int count, ElementType type);

/* `count` fitted whole numbers from `least` to `most`, for sizes and positions. */
const int *fitted_wholes(Lowering *lowering, const char *name, int count, int least, int most);

/* This stage's trained float32 tensor. */
Node *trained(Lowering *lowering, Weights weights);

/* In training, `x` with a share of its values zeroed and the rest scaled up; otherwise `x`. */
Node *dropped_out(Lowering *lowering, Node *x, double share);

/* Register a site, whose `first_code` is returned, and raise faults there: `codes` is units by
 * ROWS, and holds 0 or a site's first code.  A row keeps its first fault. */
int fault_site_add(Lowering *lowering, FaultSite site);
void fault_raise(Lowering *lowering, Node *codes);

/* Both in one: a row is at fault where `invalid`, shaped like `signal`, is true. */
void fault_if(Lowering *lowering, Node *invalid, const Signal *signal, FaultSite site);

void caution_if(Lowering *lowering, Node *mask, const Signal *signal, Caution caution);

/* 1 by ROWS: whether any of these cautions applies.  NULL if none ever can. */
Node *any_caution(const Lowering *lowering, unsigned cautions);

#endif
