/* How a model follows one series a row at a time: it records some signals in rings, and its graphs
 * recall from those.  The library and generated code both work from this plan.
 *
 * Each graph's first input is the raw row.  Its later inputs that are live each have a RingRead, in
 * their order, and `specialize_for_one_step` joins them into one. */
#ifndef NETC_SERIES_RINGS_H
#define NETC_SERIES_RINGS_H

#include "core/graph/graph.h"
#include "core/series/recall.h"
#include "data/table/timeline.h"

typedef struct {
    Recall recall;
    size_t ring;
    const char *name; /* of the stage that asked, such as "input2.spectrum" */
    const char *scope;
} RingRead;

typedef LIST(RingRead) RingReads;

typedef struct {
    const char *name;
    int channels, length;
    Recall first; /* of those that read it, which all have one rate and one arithmetic */

    /* The signal is those units of the raw row, or else the first output of a graph, whose second
     * is 0 unless the row is at fault. */
    const int *fields;
    const Graph *graph;
    RingReads reads; /* of earlier rings */
} RingSpec;

typedef struct {
    Rhythm rhythm;
    LIST(RingSpec) rings;
    RingReads reads; /* of the model's own graph */
} RingPlan;

/* Whether the ring's values lie in the raw row as they are recorded. */
bool ring_lies_in_row(const RingSpec *ring);

/* How many values they give. */
size_t ring_reads_width(RingReads reads);

/* In generated code: the bytes of a number that holds any step or channel of any ring; the channels
 * of the widest ring, made even; and the bytes of one series' state, with values of that size. */
size_t ring_index_size(const RingPlan *plan);
size_t ring_signal_count(const RingPlan *plan);
size_t ring_state_bytes(const RingPlan *plan, bool has_clock, size_t value_size);

/* One series' ring.  It starts as zeros. */
typedef struct {
    double *values; /* room for its channels times its length */
    int32_t newest;
} RingState;

/* Record a row's values, which may be changed. */
void ring_take(const RingSpec *spec, RingState *state, const Tick *tick, double *values);

Trail ring_trail(const RingSpec *spec, const RingState *state, const Tick *tick);

#endif
