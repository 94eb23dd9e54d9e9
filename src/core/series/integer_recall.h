/* The primitives of series in a device's integer arithmetic.
 *
 * netc runs the very code of runtime/series that generated C has.  The history and the results are
 * doubles all the same: each is an integer over its scale.  They are as recall.h says, except that:
 *
 *   statistics  are in their channel's unit and from its 0, with the standard deviation, the
 *               skewness and the kurtosis in place of the three moments
 *   a spectrum  has the logarithm of each power */
#ifndef NETC_SERIES_INTEGER_RECALL_H
#define NETC_SERIES_INTEGER_RECALL_H

#include "core/integer/program.h"
#include "core/series/recall.h"

/* A ring's values have 16 bits or 32, and are no larger in size than one of these. */
#define SHORT_RING_LIMIT INT16_MAX
#define LONG_RING_LIMIT ((1 << 29) - 1)

enum { MOST_INTEGER_WINDOW = 8192 };

/* The constants of a recall, as runtime/series/integer_*.inc take them. */
typedef struct IntegerRecall {
    size_t signal;      /* its position among the program's */
    IntegerPorts ports; /* of that signal */
    double *scales;     /* of the results */
    int32_t gain, bits, rate;
    int16_t *taper, *cosines;
    int32_t *thresholds;
    int32_t *by_channel; /* a spectrum's offsets, or the filters' scales */
} IntegerRecall;

/* Whether its precision rests on the finest scale of a long ring. */
static inline bool recall_needs_long_ring(const Recall *recall)
{
    return recall->rate > 0 || recall->kind == RECALL_LEVEL;
}

static inline bool recall_is_of_window(const Recall *recall)
{
    return recall->kind != RECALL_LAGS && recall->kind != RECALL_LEVEL;
}

/* Set its `integer`, for the signal that the program gives a reader of that name.  Returns NULL, or
 * else what stands in the way, as a phrase that follows "it". */
const char *recall_in_integers(Arena *arena, Recall *recall, const IntegerProgram *program,
                               const char *name);

/* The numbers of 32 and of 16 bits that it works in. */
typedef struct {
    size_t wide, narrow;
} RecallRoom;

RecallRoom integer_recall_room(const Recall *recall);

/* The bytes of each value in a model's rings. */
static inline size_t ring_value_size(const IntegerProgram *program)
{
    bool is_short =
        program->signals.count > 0 && program->signals.items[0]->limit == SHORT_RING_LIMIT;
    return is_short ? sizeof(int16_t) : sizeof(int32_t);
}

typedef struct {
    const char *role;
    Integers values;
    size_t size; /* of an element, which is signed */
} RecallTable;

typedef LIST(RecallTable) RecallTables;

/* Its constant arrays, in the order in which its function takes them.  Steps and channels have that
 * size. */
RecallTables recall_tables(Arena *arena, const Recall *recall, size_t index_size);

/* These serve the functions of recall.h. */
size_t integer_recall_host_bytes(const Recall *recall);
void integer_recall_run(const Recall *recall, const Trail *trail, double *values, size_t stride,
                        void *workspace);
double integer_smoothed(const Recall *recall, int channel, double mean, double value);

#endif
