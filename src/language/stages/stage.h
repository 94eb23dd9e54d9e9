/* The stage table.  A stage is one row in its family's file: all that netc knows about it. */
#ifndef NETC_STAGES_STAGE_H
#define NETC_STAGES_STAGE_H

#include "data/table/table.h"
#include "language/stages/fit.h"
#include "language/stages/lowering.h"

enum { MAX_LAYERS = 10000 };

/* The blocks in which a stage may stand.  Each is a bit. */
typedef enum { IN_INPUTS = 1, IN_OUTPUTS = 2, IN_NETWORK = 4 } Place;

/* How a stage meets missing values. */
typedef enum {
    GAPS_REFUSED,   /* `impute(median)` is put before it */
    GAPS_TOLERATED, /* the same, unless the line has an `impute` further on */
    GAPS_PASSED,    /* missing in, missing out */
    GAPS_MADE,      /* the same, and some values come out missing too */
    GAPS_FILLED,    /* nothing is missing after it */
} Gaps;

/* What a stage is.  Other code asks for these, and never for a stage's name.  Each is a bit. */
typedef enum {
    /* In a line */
    TRAIT_KEEPS_ORDER = 1 << 0, /* at most it shifts, stretches or ranks each column */
    TRAIT_MIXES = 1 << 1,       /* it combines its columns, so their line cannot be split */
    TRAIT_IMPUTES = 1 << 2,     /* it fills gaps, and leaves all else as it is */
    TRAIT_TRAINS = 1 << 3,      /* it ends its line, and its `layer` follows its `prepare` */
    TRAIT_LINEAR = 1 << 4,      /* it adds a linear model of its line to the network's output */
    TRAIT_DROPS = 1 << 5,       /* its line gives nothing */
    TRAIT_INTERVAL = 1 << 6,
    TRAIT_LOSS = 1 << 7,
    TRAIT_SUPERVISED = 1 << 8, /* its fit asks how its columns bear on the targets */
    TRAIT_RECALLS = 1 << 24,   /* it reads earlier rows of its series */
    TRAIT_FORECASTS = 1 << 25, /* its line predicts a later row's values */
    TRAIT_MONOTONE = 1 << 28,  /* its line goes round the network, to the last layer */
    /* In a line or the network */
    TRAIT_FUNCTION = 1 << 9,    /* its one argument is a formula, applied to each value */
    TRAIT_KEEPS_SIGN = 1 << 10, /* what is never negative stays so */
    /* In the network */
    TRAIT_PER_UNIT = 1 << 11, /* each unit's result depends on that unit alone */
    TRAIT_NORMALIZES = 1 << 12,
    TRAIT_HIDDEN = 1 << 13,  /* a fully connected layer of `n` units */
    TRAIT_OUTPUT = 1 << 14,  /* the last fully connected layer */
    TRAIT_REPEATS = 1 << 15, /* it stands for its `layers`, `n` times */
} Trait;

/* Replace `signal` by what the stage makes of it. */
typedef void Lower(Lowering *lowering, const Call *call, Signal *signal);

enum { MAX_EXPANSIONS_OF_STAGE = 4 };

/* A trained model's absolute errors on held-out rows, as `interval_errors` gives them. */
typedef struct {
    double *values;       /* `count` for each unit, NaN where a row lacks it; may be reordered */
    size_t count;         /* 0 for an unfinished model, whose errors are not known */
    size_t distinct_rows; /* since the members of an ensemble may share some */
} Residuals;

typedef struct HeadType HeadType;

/* Any function may be NULL, for nothing to do. */
typedef struct {
    Signature signature;
    unsigned places;
    unsigned traits;
    const char *tensors; /* what it stores in a model file, for docs/model-format.md */

    /* In a line of `inputs` or `outputs` */
    unsigned takes; /* kinds; one that takes numbers but no slots gets slots expanded */
    Kind gives;     /* 0 for the kind that it took */
    Gaps gaps;
    const HeadType *head; /* the kind of output that it makes; little can follow it */
    void (*fit)(Fit *fit, const Call *call);
    Lower *prepare; /* in float64, once for each row */
    Lower *invert;  /* undoes `prepare`, for outputs */

    /* In the network: float32, at each step of training. */
    Lower *layer;

    /* Whether it can take a column of the table.  It may add levels that the field must keep. */
    bool (*check)(Arena *arena, const Call *call, const Table *table, Field *field,
                  Diagnostics *diags);
    /* Adds to a screen the numbers that it turns into gaps. */
    void (*screen)(Arena *arena, const Call *call, Screen *screen);
    /* The stages that it stands for on such a column, as program text.  Its line is repeated for
     * each, and their count is returned. */
    int (*expand)(Place place, const Field *field, bool is_binary,
                  const char *texts[MAX_EXPANSIONS_OF_STAGE]);
    /* The stages of a second line for the same columns, or NULL.  It takes the request out of
     * `*call`. */
    const char *(*second_line)(Arena *arena, const Call **call);
    /* Completes its tensors, which are in `scope`.  It needs so many held-out rows. */
    void (*after_training)(const Call *call, const TensorStore *tensors, const char *scope,
                           Residuals residuals);
    /* Fits them again, from the errors that a model had on some rows and has now that it is
     * changed. */
    void (*after_change)(const Call *call, const TensorStore *tensors, const char *scope,
                         Residuals before, Residuals after);
    size_t (*held_out_rows)(const Call *call);
    bool (*regularizes)(const Call *call);
    bool (*fits_slowly)(const Call *call);
} Stage;

/* The tables of all families. */
extern const Choices basic_stages, scaling_stages, impute_stages, category_stages, calendar_stages,
    layer_stages, class_stages, interval_stages, loss_stages, rank_stages, feature_stages,
    shaping_stages, ordinal_stages, projection_stages, glyph_stages, entropy_stages, screen_stages,
    sign_stages, supervised_stages, lag_stages, window_stages, mean_stages, quantile_stages,
    monotone_stages, text_stages;

/* A stage's weights learn at this many times the optimiser's rate. */
#define RATE_FACTOR_PARAM                                \
    {                                                    \
        "rate_factor", ACCEPTS_POSITIVE, .fallback = "1" \
    }

/* A `fn` used as a stage.  Its one argument is the formula. */
extern const Stage formula_stage;

/* NULL past the last stage, or if there is none of that name. */
const Stage *stage_at(size_t index);
const Stage *stage_find(const char *name);

static inline const Stage *stage_of(const Call *call)
{
    return (const Stage *)call->signature;
}

/* Whether its stage has any of these traits. */
static inline bool call_has(const Call *call, unsigned traits)
{
    return stage_of(call)->traits & traits;
}

/* The layers that it holds, as `repeat` and `residual` do; else none. */
Pipeline call_layers(const Call *call);

/* Lower a pipeline in the network.  Each layer's scope is its stage and a count: "dense2". */
void lower_layers(Lowering *lowering, const Pipeline *layers, Signal *signal);

#endif
