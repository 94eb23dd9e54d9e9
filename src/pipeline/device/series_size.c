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
    [RECALL_LAGS] = {{120, 120, 144, 312}, {120, 120, 144, 312}},
    [RECALL_LEVEL] = {{300, 300, 360, 780}, {300, 300, 360, 780}},
    [RECALL_STATISTICS] = {{750, 750, 900, 1950}, {750, 750, 900, 1950}},
    [RECALL_SPECTRUM] = {{800, 800, 960, 2080}, {800, 800, 960, 2080}},
    [RECALL_FILTERS] = {{700, 700, 840, 1820}, {700, 700, 840, 1820}},
    [SERIES_FILL] = {{120, 120, 144, 312}, {120, 120, 144, 312}},
    [SERIES_FILLED_LAGS] = {{100, 100, 120, 260}, {100, 100, 120, 260}},
    [SERIES_WINDOW] = {{170, 170, 204, 442}, {170, 170, 204, 442}},
    [SERIES_STRETCH] = {{150, 150, 180, 390}, {150, 150, 180, 390}},
    [SERIES_SMOOTHING] = {{250, 250, 300, 650}, {250, 250, 300, 650}},
    [SERIES_PUSH] = {{900, 200, 200, 600}, {900, 200, 200, 600}},
    [SERIES_CLOCK] = {{250, 250, 300, 650}, {250, 250, 300, 650}},
    [SERIES_STEP] = {{100, 100, 120, 260}, {100, 100, 120, 260}},
    [SERIES_WORKING_DAYS] = {{150, 150, 180, 390}, {150, 150, 180, 390}},
    [SERIES_CLOCK_CHANGES] = {{450, 450, 540, 1170}, {450, 450, 540, 1170}},
    [SERIES_TIME_INPUT] = {{120, 120, 144, 312}, {120, 120, 144, 312}},
    [SERIES_LONG_DIVISION] = {{850, 850, 1020, 600}, {850, 850, 1020, 600}},
    [SERIES_RINGS] = {{120, 120, 144, 312}, {120, 120, 144, 312}},
    [SERIES_RING] = {{30, 30, 36, 78}, {30, 30, 36, 78}},
    [SERIES_CHANNEL] = {{14, 14, 16, 36}, {14, 14, 16, 36}},
    [SERIES_CALL] = {{40, 40, 48, 104}, {40, 40, 48, 104}},
};

/* What the stack needs beyond that of a model with no series. */
static const unsigned short stack_bytes[2][CPU_COUNT] = {{240, 240, 240, 200},
                                                         {240, 240, 240, 200}};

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
            memory_add(arena, &footprint->flash, "series tables",
                       constant_bytes(arena, recall, ring_index_size(plan)));
        }
    }
    for (int piece = 0; piece < SERIES_PIECE_COUNT; piece++)
        memory_add(arena, &footprint->flash, "series code",
                   pieces[piece] * piece_bytes[piece][is_integer][cpu]);
    memory_add(arena, &footprint->ram, "series state",
               ring_state_bytes(plan, has_clock,
                                is_integer ? ring_value_size(model->integer) : sizeof(float)));
    memory_add(arena, &footprint->ram, "stack", stack_bytes[is_integer][cpu]);
}
