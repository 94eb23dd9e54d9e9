/* The stage table.  A stage is one row in its family's file: all that netc knows about it. */
#ifndef NETC_STAGES_STAGE_H
#define NETC_STAGES_STAGE_H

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
    GAPS_FILLED,    /* nothing is missing after it */
} Gaps;

/* Replace `signal` by what the stage makes of it. */
typedef void Lower(Lowering *lowering, const Call *call, Signal *signal);

typedef struct {
    Signature signature;
    unsigned places;

    /* In a line of `inputs` or `outputs`.  Any function may be NULL, for nothing to do. */
    unsigned takes; /* kinds; one that takes numbers but no slots gets slots spelt out */
    Kind gives;     /* 0 for the kind that it took */
    Gaps gaps;
    void (*fit)(Fit *fit, const Call *call);
    Lower *prepare; /* in float64, once for each row */
    Lower *invert;  /* undoes `prepare`, for outputs */
    bool mixes;     /* it combines its units, so their line cannot be split */
    bool trains;    /* it ends its line, and its `layer` follows its `prepare` */

    /* In the network: float32, at each step of training. */
    Lower *layer;
} Stage;

/* The tables of all families. */
extern const Choices *const stage_families[];
extern const size_t stage_family_count;

extern const Choices basic_stages, scaling_stages, impute_stages, category_stages, calendar_stages,
    layer_stages, interval_stages, loss_stages, rank_stages, feature_stages, shaping_stages,
    ordinal_stages, projection_stages, glyph_stages, entropy_stages;

/* A stage's weights learn at this many times the optimiser's rate. */
#define RATE_FACTOR_PARAM                                \
    {                                                    \
        "rate_factor", ACCEPTS_POSITIVE, .fallback = "1" \
    }

/* A `fn` used as a stage.  Its one argument is the formula. */
extern const Stage formula_stage;

/* NULL if there is none of that name. */
const Stage *stage_find(const char *name);

static inline const Stage *stage_of(const Call *call)
{
    return (const Stage *)call->signature;
}

/* Lower a pipeline in the network.  Each layer's scope is its stage and a count: "dense2". */
void lower_layers(Lowering *lowering, const Pipeline *layers, Signal *signal);

#endif
