/* The code of series is counted in pieces, as footprint.h describes. */
#include "pipeline/device/series_size.h"

#include <math.h>

#include "core/series/integer_recall.h"
#include "data/table/pace.h"
#include "data/table/time_units.h"
#include "runtime/counts.h"

/* The first are the recalls' own functions, by kind.  Each comes once, but for those marked. */
enum {
    SERIES_FILLED_LAGS = RECALL_FILTERS + 1,
    SERIES_FILL,
    SERIES_PAST, /* reading one earlier step */
    SERIES_WINDOW,
    SERIES_STRETCH,
    SERIES_SMOOTHING,
    SERIES_PUSH,
    SERIES_CLOCK,
    SERIES_STEP,
    SERIES_WORKING_DAYS,
    SERIES_CLOCK_CHANGES,
    SERIES_MIDNIGHTS,
    SERIES_TIME_INPUT,
    SERIES_DATE_INPUT,
    SERIES_DIVISION, /* the library's, of signed integers */
    SERIES_LONG_DIVISION,
    SERIES_LONG_REMAINDER,
    SERIES_RINGS,
    SERIES_MORE_RINGS,
    SERIES_WIDE_RINGS,    /* some ring has several channels */
    SERIES_RING,          /* each */
    SERIES_SIGNAL,        /* each ring that is not recorded straight from the row */
    SERIES_CHANNEL,       /* each that a statement of its own copies */
    SERIES_CALL,          /* each */
    SERIES_WINDOW_CALL,   /* each */
    SERIES_SHARED,        /* each function with several calls, which is then not inlined */
    SERIES_SHARED_WINDOW, /* likewise */
    SERIES_CHANNEL_LOOP,  /* each function that some call gives several channels */
    STACK_PUSH,           /* inlined functions share a frame */
    STACK_CLOCK,
    STACK_LONG_DIVISION,
    STACK_CLOCK_CHANGES,
    STACK_TIME_INPUT,
    STACK_RING, /* each */
    STACK_WIDE_RINGS,
    STACK_CALLS, /* grows with their count */
    STACK_PAST,
    STACK_LEVEL,
    STACK_WINDOW,
    STACK_STATISTICS,
    STACK_SPECTRUM,
    STACK_FILTERS,
    STACK_SHARED_WINDOW,
    SERIES_PIECE_COUNT
};

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const CodePiece integer_pieces[SERIES_PIECE_COUNT] = {
    CODE_PIECE(RECALL_LAGS, 0, 0, 0, 130),
    CODE_PIECE(RECALL_LEVEL, 170, 460, 518, 1074),
    CODE_PIECE(RECALL_STATISTICS, 1184, 706, 743, 4120),
    CODE_PIECE(RECALL_SPECTRUM, 1008, 567, 785, 3928),
    CODE_PIECE(RECALL_FILTERS, 1603, 826, 1192, 4677),
    CODE_PIECE(SERIES_FILLED_LAGS, 122, 270, 128, 365),
    CODE_PIECE(SERIES_FILL, 64, 0, 0, 0),
    CODE_PIECE(SERIES_PAST, 0, 0, 103, 530),
    CODE_PIECE(SERIES_WINDOW, 92, 351, 0, 0),
    CODE_PIECE(SERIES_STRETCH, 0, 48, 252, 0),
    CODE_PIECE(SERIES_SMOOTHING, 100, 52, 9, 564),
    CODE_PIECE(SERIES_PUSH, 457, 243, 174, 0),
    CODE_PIECE(SERIES_CLOCK, 212, 377, 262, 320),
    CODE_PIECE(SERIES_STEP, 159, 64, 219, 354),
    CODE_PIECE(SERIES_WORKING_DAYS, 285, 204, 725, 2264),
    CODE_PIECE(SERIES_CLOCK_CHANGES, 462, 254, 1019, 3171),
    CODE_PIECE(SERIES_MIDNIGHTS, 90, 0, 1102, 645),
    CODE_PIECE(SERIES_TIME_INPUT, 146, 0, 523, 485),
    CODE_PIECE(SERIES_DATE_INPUT, 60, 384, 0, 170),
    CODE_PIECE(SERIES_DIVISION, 466, 0, 0, 0),
    CODE_PIECE(SERIES_LONG_DIVISION, 869, 1054, 1305, 614),
    CODE_PIECE(SERIES_RINGS, 0, 0, 0, 0),
    CODE_PIECE(SERIES_LONG_REMAINDER, 0, 0, 617, 0),
    CODE_PIECE(SERIES_MORE_RINGS, 16, 0, 0, 503),
    CODE_PIECE(SERIES_RING, 0, 0, 0, 202),
    CODE_PIECE(SERIES_WIDE_RINGS, 20, 0, 0, 0),
    CODE_PIECE(SERIES_SIGNAL, 0, 0, 0, 0),
    CODE_PIECE(SERIES_CHANNEL, 19, 19, 16, 38),
    CODE_PIECE(SERIES_CALL, 55, 0, 88, 199),
    CODE_PIECE(SERIES_WINDOW_CALL, 0, 0, 0, 0),
    CODE_PIECE(SERIES_SHARED, 59, 194, 60, 0),
    CODE_PIECE(SERIES_SHARED_WINDOW, 36, 81, 204, 212),
    CODE_PIECE(SERIES_CHANNEL_LOOP, 0, 43, 45, 0),
    CODE_PIECE(STACK_PUSH, 52, 37, 43, 52),
    CODE_PIECE(STACK_CLOCK, 0, 0, 23, 0),
    CODE_PIECE(STACK_LONG_DIVISION, 50, 26, 0, 24),
    CODE_PIECE(STACK_CLOCK_CHANGES, 0, 0, 9, 0),
    CODE_PIECE(STACK_TIME_INPUT, 53, 0, 0, 7),
    CODE_PIECE(STACK_RING, 53, 54, 42, 40),
    CODE_PIECE(STACK_WIDE_RINGS, 0, 0, 0, 4),
    CODE_PIECE(STACK_CALLS, 0, 3, 0, 0),
    CODE_PIECE(STACK_PAST, 0, 0, 0, 0),
    CODE_PIECE(STACK_LEVEL, 62, 32, 84, 32),
    CODE_PIECE(STACK_WINDOW, 16, 36, 35, 10),
    CODE_PIECE(STACK_STATISTICS, 54, 43, 51, 65),
    CODE_PIECE(STACK_SPECTRUM, 28, 11, 10, 41),
    CODE_PIECE(STACK_FILTERS, 90, 50, 64, 89),
    CODE_PIECE(STACK_SHARED_WINDOW, 48, 58, 18, 82),
};

static const CodePiece float_pieces[SERIES_PIECE_COUNT] = {
    CODE_PIECE(RECALL_LAGS, 0, 0, 0, 195),
    CODE_PIECE(RECALL_LEVEL, 69, 213, 207, 997),
    CODE_PIECE(RECALL_STATISTICS, 545, 271, 297, 2616),
    CODE_PIECE(RECALL_SPECTRUM, 210, 345, 571, 3018),
    CODE_PIECE(RECALL_FILTERS, 1052, 958, 1028, 5277),
    CODE_PIECE(SERIES_FILLED_LAGS, 86, 34, 134, 288),
    CODE_PIECE(SERIES_FILL, 310, 115, 91, 61),
    CODE_PIECE(SERIES_PAST, 0, 133, 0, 174),
    CODE_PIECE(SERIES_WINDOW, 607, 178, 21, 0),
    CODE_PIECE(SERIES_STRETCH, 0, 0, 125, 0),
    CODE_PIECE(SERIES_SMOOTHING, 212, 145, 17, 212),
    CODE_PIECE(SERIES_PUSH, 0, 0, 0, 0),
    CODE_PIECE(SERIES_CLOCK, 233, 363, 107, 27),
    CODE_PIECE(SERIES_STEP, 0, 0, 0, 0),
    CODE_PIECE(SERIES_WORKING_DAYS, 0, 144, 444, 2376),
    CODE_PIECE(SERIES_CLOCK_CHANGES, 67, 416, 756, 3311),
    CODE_PIECE(SERIES_MIDNIGHTS, 112, 61, 1117, 621),
    CODE_PIECE(SERIES_TIME_INPUT, 4060, 827, 601, 764),
    CODE_PIECE(SERIES_DATE_INPUT, 0, 0, 0, 355),
    CODE_PIECE(SERIES_DIVISION, 447, 72, 0, 0),
    CODE_PIECE(SERIES_LONG_DIVISION, 884, 1140, 1194, 1173),
    CODE_PIECE(SERIES_RINGS, 0, 0, 0, 0),
    CODE_PIECE(SERIES_LONG_REMAINDER, 276, 0, 999, 0),
    CODE_PIECE(SERIES_MORE_RINGS, 44, 0, 10, 0),
    CODE_PIECE(SERIES_RING, 61, 53, 110, 751),
    CODE_PIECE(SERIES_WIDE_RINGS, 89, 70, 0, 44),
    CODE_PIECE(SERIES_SIGNAL, 0, 0, 0, 0),
    CODE_PIECE(SERIES_CHANNEL, 13, 0, 31, 11),
    CODE_PIECE(SERIES_CALL, 0, 0, 0, 11),
    CODE_PIECE(SERIES_WINDOW_CALL, 0, 89, 142, 0),
    CODE_PIECE(SERIES_SHARED, 0, 41, 0, 0),
    CODE_PIECE(SERIES_SHARED_WINDOW, 125, 32, 0, 0),
    CODE_PIECE(SERIES_CHANNEL_LOOP, 0, 82, 25, 0),
    CODE_PIECE(STACK_PUSH, 0, 0, 0, 0),
    CODE_PIECE(STACK_CLOCK, 0, 0, 0, 0),
    CODE_PIECE(STACK_LONG_DIVISION, 25, 0, 0, 5),
    CODE_PIECE(STACK_CLOCK_CHANGES, 0, 0, 1, 7),
    CODE_PIECE(STACK_TIME_INPUT, 12, 23, 0, 15),
    CODE_PIECE(STACK_RING, 26, 24, 4, 18),
    CODE_PIECE(STACK_WIDE_RINGS, 13, 0, 0, 15),
    CODE_PIECE(STACK_CALLS, 0, 0, 0, 0),
    CODE_PIECE(STACK_PAST, 0, 0, 0, 0),
    CODE_PIECE(STACK_LEVEL, 85, 73, 171, 84),
    CODE_PIECE(STACK_WINDOW, 43, 18, 88, 78),
    CODE_PIECE(STACK_STATISTICS, 0, 0, 6, 0),
    CODE_PIECE(STACK_SPECTRUM, 21, 86, 15, 14),
    CODE_PIECE(STACK_FILTERS, 133, 139, 114, 73),
    CODE_PIECE(STACK_SHARED_WINDOW, 95, 45, 322, 59),
};

/* Those of the model, and then each ring's. */
static RingReads reads_at(const RingPlan *plan, size_t at)
{
    return at == 0 ? plan->reads : plan->rings.items[at - 1].reads;
}

void make_room_for_rings(const RingPlan *plan, IntegerLayout *layout)
{
    layout->signal_bytes = ring_signal_count(plan) * ring_value_size(layout->program);
    for (size_t at = 0; at <= plan->rings.count; at++) {
        size_t part = at == 0 ? 0 : 1 + plan->rings.items[at - 1].first.integer->signal;
        size_t inputs = layout_part(layout, part)->program->inputs.count;
        for (size_t i = 0; i < reads_at(plan, at).count; i++) {
            RecallRoom room = integer_recall_room(&reads_at(plan, at).items[i].recall);
            layout->wide_count = LARGER(layout->wide_count, inputs + room.wide);
            layout->narrow_count = LARGER(layout->narrow_count, room.narrow + room.narrow % 2);
        }
    }
}

size_t float_recall_room(const RingPlan *plan)
{
    size_t most = 0;
    for (size_t at = 0; at <= plan->rings.count; at++)
        for (size_t i = 0; i < reads_at(plan, at).count; i++)
            most = LARGER(most, recall_workspace_size(&reads_at(plan, at).items[i].recall));
    return most / (TRAILS_AT_ONCE * sizeof(float));
}

bool float_recalls_divide(const RingPlan *plan)
{
    for (size_t at = 0; at <= plan->rings.count; at++)
        for (size_t i = 0; i < reads_at(plan, at).count; i++)
            if (reads_at(plan, at).items[i].recall.kind != RECALL_LAGS)
                return true;
    return false;
}

size_t float_ring_ports(const RingPlan *plan)
{
    size_t most = 0;
    for (size_t at = 0; at <= plan->rings.count; at++)
        most = LARGER(most, ring_reads_width(reads_at(plan, at)));
    return most + ring_signal_count(plan);
}

static size_t constant_bytes(Arena *arena, const Recall *recall, size_t index_size)
{
    size_t bytes = 0, count = (size_t)recall->count;
    if (recall->integer) {
        RecallTables tables = recall_tables(arena, recall, index_size);
        for (size_t i = 0; i < tables.count; i++)
            bytes += tables.items[i].values.count * tables.items[i].size;
        return bytes;
    }
    if (recall->kind == RECALL_LAGS)
        return count * index_size;
    if (recall->kind == RECALL_SPECTRUM)
        bytes = (size_t)(recall->length + transform_size(recall->length) / 2 + 1) * sizeof(float);
    if (recall->kind == RECALL_FILTERS)
        bytes = count * (FIELDS_IN_FILTER * index_size + THRESHOLDS_IN_FILTER * sizeof(float));
    return bytes + (recall->scales ? (size_t)recall->channels * sizeof(float) : 0);
}

/* The calls so far of one of the recalls' functions. */
typedef struct {
    size_t all, with_channels;
} CallCount;

static void count_recall(const Recall *recall, CallCount *calls, size_t *pieces)
{
    int function =
        recall->kind == RECALL_LAGS && recall->season ? SERIES_FILLED_LAGS : (int)recall->kind;
    bool is_window = recall_is_of_window(recall);
    pieces[function] = 1;
    pieces[is_window ? SERIES_WINDOW_CALL : SERIES_CALL]++;
    pieces[is_window ? SERIES_SHARED_WINDOW : SERIES_SHARED] += ++calls[function].all == 2;
    pieces[SERIES_CHANNEL_LOOP] += recall->channels > 1 && ++calls[function].with_channels == 1;
    pieces[is_window ? SERIES_WINDOW : SERIES_PAST] = 1;
    pieces[SERIES_FILL] |= recall->season > 0;
    pieces[SERIES_STRETCH] |= recall->kind == RECALL_STATISTICS || recall->kind == RECALL_SPECTRUM;
    pieces[SERIES_SMOOTHING] |= recall->rate > 0;
    pieces[SERIES_DIVISION] |=
        recall->kind == RECALL_SPECTRUM || (recall->integer && recall->kind == RECALL_STATISTICS);
    pieces[SERIES_LONG_DIVISION] |= recall->integer && recall->kind == RECALL_LEVEL;
}

static void count_clock(const Model *model, size_t *pieces)
{
    const Series *series = model->bound->series;
    const Field *time = &model->columns.fields[series->time];
    pieces[SERIES_CLOCK] = 1;
    pieces[SERIES_STEP] = series->rhythm.step > 0;
    pieces[SERIES_WORKING_DAYS] = series->rhythm.skips_weekends;
    /* With steps of over an hour, the compiler drops the test for a clock change. */
    pieces[SERIES_CLOCK_CHANGES] = is_local_time(time) && series->rhythm.step * HOURS_IN_DAY < 1.01;
    pieces[SERIES_MIDNIGHTS] = time->kind == KIND_DATE && !time->has_date;
    pieces[SERIES_TIME_INPUT] = series->time < model->inputs.count;
    pieces[SERIES_DATE_INPUT] = pieces[SERIES_TIME_INPUT] && time->has_date;
    pieces[SERIES_LONG_REMAINDER] =
        pieces[SERIES_WORKING_DAYS] | pieces[SERIES_CLOCK_CHANGES] | pieces[SERIES_TIME_INPUT];
    pieces[SERIES_LONG_DIVISION] |= pieces[SERIES_STEP] | pieces[SERIES_LONG_REMAINDER];
}

static void count_rings(const RingPlan *plan, size_t *pieces)
{
    pieces[SERIES_RINGS] = plan->rings.count > 0;
    pieces[SERIES_MORE_RINGS] = plan->rings.count > 1;
    pieces[SERIES_RING] = plan->rings.count;
    for (const RingSpec *it = plan->rings.items; it < plan->rings.items + plan->rings.count; it++) {
        bool is_copied = it->first.integer || !ring_lies_in_row(it);
        pieces[SERIES_WIDE_RINGS] |= it->channels > 1;
        pieces[SERIES_SIGNAL] += is_copied;
        if (is_copied && (it->first.integer || it->fields))
            pieces[SERIES_CHANNEL] += (size_t)it->channels;
    }
}

static void count_frames(size_t *pieces)
{
    pieces[STACK_PUSH] = 1;
    pieces[STACK_CLOCK] = pieces[SERIES_CLOCK];
    pieces[STACK_LONG_DIVISION] = pieces[SERIES_LONG_DIVISION];
    pieces[STACK_CLOCK_CHANGES] = pieces[SERIES_CLOCK_CHANGES];
    pieces[STACK_TIME_INPUT] = pieces[SERIES_TIME_INPUT];
    pieces[STACK_RING] = pieces[SERIES_RING];
    pieces[STACK_CALLS] = (size_t)sqrt((double)(pieces[SERIES_CALL] + pieces[SERIES_WINDOW_CALL]));
    pieces[STACK_WIDE_RINGS] = pieces[SERIES_WIDE_RINGS];
    pieces[STACK_PAST] = pieces[SERIES_PAST];
    pieces[STACK_LEVEL] = pieces[RECALL_LEVEL];
    pieces[STACK_WINDOW] = pieces[SERIES_WINDOW];
    pieces[STACK_STATISTICS] = pieces[RECALL_STATISTICS];
    pieces[STACK_SPECTRUM] = pieces[RECALL_SPECTRUM];
    pieces[STACK_FILTERS] = pieces[RECALL_FILTERS];
    pieces[STACK_SHARED_WINDOW] = pieces[SERIES_SHARED_WINDOW] > 0;
}

void add_series_footprint(Arena *arena, const Model *model, const RingPlan *plan,
                          Footprint *footprint)
{
    bool is_integer = model->integer, has_clock = model->bound->series->time != NO_FIELD;
    int hop = plan->rhythm.hop;
    CallCount calls[SERIES_FILLED_LAGS + 1] = {0};
    size_t pieces[SERIES_PIECE_COUNT] = {
        [SERIES_PUSH] = 1, [SERIES_DIVISION] = (hop & (hop - 1)) != 0};
    if (has_clock)
        count_clock(model, pieces);
    count_rings(plan, pieces);
    for (size_t at = 0; at <= plan->rings.count; at++) {
        for (size_t i = 0; i < reads_at(plan, at).count; i++) {
            const Recall *recall = &reads_at(plan, at).items[i].recall;
            count_recall(recall, calls, pieces);
            footprint_add_array(arena, footprint, "series tables",
                                constant_bytes(arena, recall, ring_index_size(plan)));
        }
    }
    count_frames(pieces);
    memory_add(arena, &footprint->ram, "series state",
               ring_state_bytes(plan, has_clock,
                                is_integer ? ring_value_size(model->integer) : sizeof(float)));
    CodeTable table = {"series code", is_integer ? integer_pieces : float_pieces, STACK_PUSH,
                       SERIES_PIECE_COUNT};
    footprint_add_code(arena, footprint, table, pieces, model_settings(model)->device.cpu);
}
