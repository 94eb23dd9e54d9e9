/* What flows from stage to stage: all of a line's columns, or a layer's units, as one node. */
#ifndef NETC_STAGES_SIGNAL_H
#define NETC_STAGES_SIGNAL_H

#include "core/graph/graph.h"
#include "core/graph/layout.h"
#include "data/table/schema.h"

enum { MAX_SIGNAL_WIDTH = 1 << 24 };

typedef struct {
    Node *node; /* `width` by ROWS: float64 in preprocessing, float32 in the network */
    int width;
    Kind kind;
    const char *const *names; /* the column behind each unit, or NULL where there is no one */
    const Levels *levels;     /* for each unit, of categories and slots */
    const Tensor *factors;    /* of slots: what each unit expands to in place of 1; or NULL */

    /* Set beside `node` if it is mostly zeros: the same values, as `node_gather` takes them. */
    Node *sparse_index, *sparse_value;
} Signal;

/* Numbers that stem from no one column. */
Signal signal_of(Node *node);

/* Expand one-hot codes.  A unit of `packed` whose level count is 0 is a number, and stays as
 * it is; any other is a slot, and becomes that many units. */
Signal signal_expand(Node *packed, const Levels *levels);

/* The signal as numbers, with any slots expanded. */
Signal signal_numbers(const Signal *signal);

/* How wide it is once any slots are expanded. */
size_t signal_expanded_width(const Signal *signal);

#endif
