/* Code is counted in pieces, whose sizes were fitted to the linked images of many random programs.
 */
#include "pipeline/device/series_size.h"

#include "core/series/integer_recall.h"
#include "runtime/counts.h"

/* The first are the recalls' own functions, by kind.  Each comes once, but for those marked. */
enum {
    SERIES_FILL = RECALL_FILTERS + 1,
    SERIES_FILLED_LAGS,
    SERIES_WINDOW,
    SERIES_STRETCH,
    SERIES_SMOOTHING,
    SERIES_PUSH,
    SERIES_CLOCK,
    SERIES_STEP,
    SERIES_WORKING_DAYS,
    SERIES_CLOCK_CHANGES,
    SERIES_TIME_INPUT,
    SERIES_LONG_DIVISION,
    SERIES_RINGS,
    SERIES_RING,    /* each */
    SERIES_CHANNEL, /* each that is computed */
    SERIES_CALL,    /* each */
    SERIES_PIECE_COUNT
};

/* In floating point and in integers; for the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const unsigned short piece_bytes[SERIES_PIECE_COUNT][2][CPU_COUNT] = {
    [RECALL_LAGS] = {{120, 105, 144, 1193}, {0, 0, 0, 312}},
    [RECALL_LEVEL] = {{300, 184, 322, 1826}, {380, 236, 283, 2151}},
    [RECALL_STATISTICS] = {{750, 750, 900, 2487}, {1373, 1053, 900, 3049}},
    [RECALL_SPECTRUM] = {{770, 341, 1048, 3397}, {989, 798, 555, 3563}},
    [RECALL_FILTERS] = {{1284, 789, 840, 5770}, {1016, 934, 771, 5752}},
    [SERIES_FILL] = {{62, 0, 144, 0}, {0, 153, 26, 312}},
    [SERIES_FILLED_LAGS] = {{210, 137, 217, 525}, {373, 109, 118, 382}},
    [SERIES_WINDOW] = {{170, 0, 204, 0}, {396, 170, 204, 155}},
    [SERIES_STRETCH] = {{150, 0, 52, 0}, {150, 90, 61, 390}},
    [SERIES_SMOOTHING] = {{323, 47, 101, 0}, {250, 0, 0, 1237}},
    [SERIES_PUSH] = {{560, 162, 200, 54}, {0, 0, 0, 0}},
    [SERIES_CLOCK] = {{250, 250, 300, 0}, {250, 250, 300, 246}},
    [SERIES_STEP] = {{210, 498, 347, 208}, {100, 414, 182, 260}},
    [SERIES_WORKING_DAYS] = {{171, 302, 376, 0}, {427, 289, 72, 500}},
    [SERIES_CLOCK_CHANGES] = {{11, 49, 426, 2159}, {233, 144, 1310, 1994}},
    [SERIES_TIME_INPUT] = {{4308, 776, 1422, 1869}, {141, 360, 817, 888}},
    [SERIES_LONG_DIVISION] = {{850, 850, 1020, 0}, {1014, 771, 1136, 0}},
    [SERIES_RINGS] = {{0, 0, 144, 0}, {0, 0, 0, 61}},
    [SERIES_RING] = {{30, 36, 20, 497}, {0, 0, 0, 300}},
    [SERIES_CHANNEL] = {{14, 14, 16, 36}, {0, 0, 0, 0}},
    [SERIES_CALL] = {{54, 58, 38, 0}, {40, 40, 142, 0}},
};

/* Likewise what they add to the stack, where inlined functions share a frame. */
static const unsigned short stack_bytes[SERIES_PIECE_COUNT][2][CPU_COUNT] = {
    [RECALL_LEVEL] = {{0, 8, 0, 37}, {29, 13, 40, 17}},
    [RECALL_STATISTICS] = {{79, 59, 155, 102}, {200, 151, 136, 90}},
    [RECALL_SPECTRUM] = {{0, 0, 0, 65}, {20, 15, 20, 33}},
    [RECALL_FILTERS] = {{70, 94, 79, 74}, {0, 0, 27, 53}},
    [SERIES_PUSH] = {{20, 20, 20, 20}, {45, 20, 20, 20}},
    [SERIES_CLOCK] = {{10, 7, 5, 0}, {70, 36, 3, 11}},
    [SERIES_CLOCK_CHANGES] = {{36, 19, 18, 0}, {53, 15, 21, 7}},
    [SERIES_RING] = {{27, 21, 17, 17}, {23, 35, 32, 44}},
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

static void count_recall(const Recall *recall, size_t *pieces)
{
    pieces[recall->kind == RECALL_LAGS && recall->season ? SERIES_FILLED_LAGS : recall->kind] = 1;
    pieces[SERIES_FILL] |= recall->season > 0;
    pieces[SERIES_WINDOW] |= recall_is_of_window(recall);
    pieces[SERIES_STRETCH] |= recall->kind == RECALL_STATISTICS || recall->kind == RECALL_SPECTRUM;
    pieces[SERIES_SMOOTHING] |= recall->rate > 0;
    pieces[SERIES_LONG_DIVISION] |= recall->integer && recall->kind == RECALL_LEVEL;
    pieces[SERIES_CALL]++;
}

static void count_clock(const Model *model, size_t *pieces)
{
    const Series *series = model->bound->series;
    const Field *time = &model->columns.fields[series->time];
    pieces[SERIES_CLOCK] = 1;
    pieces[SERIES_STEP] = series->rhythm.step > 0;
    pieces[SERIES_WORKING_DAYS] = series->rhythm.skips_weekends;
    pieces[SERIES_CLOCK_CHANGES] = time->kind == KIND_DATE && time->has_date;
    pieces[SERIES_TIME_INPUT] = series->time < model->inputs.count;
    pieces[SERIES_LONG_DIVISION] |=
        pieces[SERIES_STEP] | pieces[SERIES_CLOCK_CHANGES] | pieces[SERIES_TIME_INPUT];
}

void add_series_footprint(Arena *arena, const Model *model, const RingPlan *plan,
                          Footprint *footprint)
{
    Cpu cpu = model_settings(model)->device.cpu;
    bool is_integer = model->integer, has_clock = model->bound->series->time != NO_FIELD;
    size_t pieces[SERIES_PIECE_COUNT] = {[SERIES_PUSH] = 1,
                                         [SERIES_RINGS] = plan->rings.count > 0,
                                         [SERIES_RING] = plan->rings.count};
    if (has_clock)
        count_clock(model, pieces);
    for (size_t i = 0; i < plan->rings.count; i++)
        pieces[SERIES_CHANNEL] += is_integer ? (size_t)plan->rings.items[i].channels : 0;
    for (size_t at = 0; at <= plan->rings.count; at++) {
        for (size_t i = 0; i < reads_at(plan, at).count; i++) {
            const Recall *recall = &reads_at(plan, at).items[i].recall;
            count_recall(recall, pieces);
            footprint_add_array(arena, footprint, "series tables",
                                constant_bytes(arena, recall, ring_index_size(plan)));
        }
    }
    for (int piece = 0; piece < SERIES_PIECE_COUNT; piece++)
        memory_add(arena, &footprint->flash, "series code",
                   pieces[piece] * piece_bytes[piece][is_integer][cpu]);
    memory_add(arena, &footprint->ram, "series state",
               ring_state_bytes(plan, has_clock,
                                is_integer ? ring_value_size(model->integer) : sizeof(float)));
    for (int piece = 0; piece < SERIES_PIECE_COUNT; piece++)
        memory_add(arena, &footprint->ram, "stack",
                   pieces[piece] * stack_bytes[piece][is_integer][cpu]);
}
