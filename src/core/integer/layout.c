#include "core/integer/layout.h"

#include <string.h>

#include "runtime/counts.h"

/* Fewer weights than this take less time than the rest of a prediction. */
enum { LEAST_QUICK_WEIGHTS = 256, CHEAP_PADDING = 128 };

static size_t padded(size_t count)
{
    return DIVIDE_UP(count, DENSE_GROUP) * DENSE_GROUP;
}

static void choose_kernels(IntegerLayout *it, bool favours_size)
{
    size_t total = 0;
    for (size_t i = 0; i < it->program->steps.count; i++)
        total += it->program->steps.items[i].weights.count;
    bool has_quick = !favours_size && it->cpu != CPU_AVR && total >= LEAST_QUICK_WEIGHTS;
    for (size_t i = 0; i < it->program->steps.count; i++) {
        const IntegerStep *step = &it->program->steps.items[i];
        StepLayout *own = &it->steps[i];
        size_t units = step_result_count(step), inputs = step->operands[0].count;
        size_t padding = padded(units) * padded(inputs) - step->weights.count;
        own->is_quick = has_quick && step->op == INTEGER_DENSE &&
                        padding <= LARGER(CHEAP_PADDING, step->weights.count);
        own->unit_count = own->is_quick ? padded(units) : units;
        own->input_count = own->is_quick ? padded(inputs) : inputs;
    }
}

/* Consecutive slots that must be neighbours in memory, and the steps during which they are used. */
typedef struct {
    size_t first_slot, size;
    size_t first_step, last_step;
    bool is_narrow;
    size_t address;
} SlotRegion;

typedef LIST(SlotRegion) SlotRegions;

/* The results of a step are a region, or join the one before if some step takes both as an array.
 */
static SlotRegions find_regions(Arena *arena, const IntegerLayout *it, size_t *region_of)
{
    const IntegerProgram *program = it->program;
    const size_t *first = integer_first_slots(arena, program), count = program->steps.count;
    bool *follows = ARENA_ARRAY(arena, bool, first[count] + 1);
    for (const IntegerStep *step = program->steps.items; step < program->steps.items + count;
         step++)
        for (size_t i = 1; i < step->operands[0].count && integer_takes_array(step->op); i++)
            follows[step->operands[0].items[i]] = true;

    SlotRegions regions = {0};
    LIST_PUSH(arena, regions, (SlotRegion){.size = program->inputs.count});
    for (size_t at = 0; at < count; at++) {
        const IntegerStep *step = &program->steps.items[at];
        for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
            for (size_t i = 0; i < step->operands[k].count; i++)
                regions.items[region_of[step->operands[k].items[i]]].last_step = at;
        if (step->op == INTEGER_DENSE) {
            size_t slot = (size_t)*step->operands[0].items;
            SlotRegion *read = &regions.items[region_of[slot]];
            size_t end = slot - read->first_slot + it->steps[at].input_count;
            it->steps[at].inputs_set = SMALLER(read->size, end) - (slot - read->first_slot);
            read->size = LARGER(read->size, end);
        }
        if (first[at] == first[at + 1])
            continue;
        if (!follows[first[at]])
            LIST_PUSH(arena, regions, (SlotRegion){first[at], 0, at, .is_narrow = step->is_narrow});
        SlotRegion *own = &regions.items[regions.count - 1];
        own->size = LARGER(own->size, first[at] - own->first_slot + it->steps[at].unit_count);
        own->last_step = at;
        for (size_t slot = first[at]; slot < first[at + 1]; slot++)
            region_of[slot] = regions.count - 1;
    }
    for (size_t i = 0; i < program->outputs.count; i++)
        regions.items[region_of[program->outputs.items[i].slot]].last_step = count;
    return regions;
}

/* Each takes the first room that is free for its time.  Narrow ones start on a whole word. */
static void allocate(Arena *arena, IntegerLayout *it)
{
    size_t slot_count = integer_first_slots(arena, it->program)[it->program->steps.count];
    size_t *region_of = ARENA_ARRAY(arena, size_t, slot_count);
    SlotRegions regions = find_regions(arena, it, region_of);
    for (SlotRegion *own = regions.items; own < regions.items + regions.count; own++) {
        own->size += own->is_narrow && own->size % 2;
        for (size_t i = 0; regions.items + i < own;) {
            const SlotRegion *other = &regions.items[i++];
            if (other->is_narrow == own->is_narrow && other->last_step >= own->first_step &&
                own->address < other->address + other->size &&
                other->address < own->address + own->size) {
                own->address = other->address + other->size;
                i = 0;
            }
        }
        size_t *total = own->is_narrow ? &it->narrow_count : &it->wide_count;
        *total = LARGER(*total, own->address + own->size);
    }
    it->addresses = ARENA_ARRAY(arena, int64_t, slot_count);
    for (size_t slot = 0; slot < slot_count; slot++) {
        const SlotRegion *region = &regions.items[region_of[slot]];
        it->addresses[slot] = (int64_t)(region->address + slot - region->first_slot);
    }
}

static ConstantTable narrowest(Integers values)
{
    int64_t least = 0, most = 0;
    for (size_t i = 0; i < values.count; i++) {
        least = SMALLER(least, values.items[i]);
        most = LARGER(most, values.items[i]);
    }
    int64_t reach = least < 0 ? 2 * LARGER(most, -least - 1) : most;
    return (ConstantTable){values,
                           reach <= UINT8_MAX    ? 1
                           : reach <= UINT16_MAX ? 2
                                                 : 4,
                           .is_signed = least < 0};
}

/* Equal tables are one. */
static const ConstantTable *add_table(Arena *arena, IntegerLayout *it, ConstantTable table,
                                      const IntegerStep *step, const char *role)
{
    if (table.values.count == 0)
        return NULL;
    for (size_t i = 0; i < it->tables.count; i++) {
        const ConstantTable *other = it->tables.items[i];
        if (other->values.count == table.values.count && other->size == table.size &&
            other->is_signed == table.is_signed && strcmp(other->role, role) == 0 &&
            memcmp(other->values.items, table.values.items, table.values.count * sizeof(int64_t)) ==
                0)
            return other;
    }
    table.step = step;
    table.role = role;
    LIST_PUSH(arena, it->tables, ARENA_COPY(arena, ConstantTable, &table, 1));
    return it->tables.items[it->tables.count - 1];
}

static LoopColumn column_of(Arena *arena, IntegerLayout *it, Integers values,
                            const IntegerStep *step, const char *role, bool may_count)
{
    if (values.count == 0)
        return (LoopColumn){0};
    bool is_constant = true, counts = may_count;
    for (size_t i = 0; i < values.count; i++) {
        is_constant &= values.items[i] == *values.items;
        counts &= values.items[i] == *values.items + (int64_t)i;
    }
    if (is_constant || counts)
        return (LoopColumn){is_constant ? COLUMN_CONSTANT : COLUMN_COUNTING,
                            .first = *values.items};
    return (LoopColumn){COLUMN_TABLE, .table = add_table(arena, it, narrowest(values), step, role)};
}

/* A quick kernel takes a square of weights at a time.  The Cortex-M4 unpacks the even bytes of a
 * word together, and then the odd ones. */
static size_t weight_position(Cpu cpu, const StepLayout *own, size_t unit, size_t input)
{
    static const size_t byte_of_input[DENSE_GROUP] = {0, 2, 1, 3};
    if (!own->is_quick)
        return unit * own->input_count + input;
    size_t row = unit % DENSE_GROUP, column = input % DENSE_GROUP;
    size_t square = (unit - row) * own->input_count + (input - column) * DENSE_GROUP;
    return square + (cpu == CPU_CORTEX_M4 ? row * DENSE_GROUP + byte_of_input[column]
                                          : column * DENSE_GROUP + row);
}

/* The Cortex-M0 loads unsigned bytes quickest, so its weights are 128 too large. */
static void lay_out_dense(Arena *arena, IntegerLayout *it, const IntegerStep *step, StepLayout *own)
{
    size_t units = step_result_count(step), inputs = step->operands[0].count;
    size_t count = own->unit_count * own->input_count;
    int excess = own->is_quick && it->cpu == CPU_CORTEX_M0 ? WEIGHT_MAX + 1 : 0;
    Integers weights = {ARENA_ARRAY(arena, int64_t, count), .count = count};
    Integers biases = {ARENA_ARRAY(arena, int64_t, own->unit_count), .count = own->unit_count};
    for (size_t unit = 0; unit < own->unit_count; unit++) {
        biases.items[unit] = unit < units ? step->args[ARG_BIAS].items[unit] : 0;
        for (size_t i = 0; i < own->input_count; i++)
            weights.items[weight_position(it->cpu, own, unit, i)] =
                excess + (unit < units && i < inputs ? step->weights.items[unit * inputs + i] : 0);
    }
    own->weights =
        add_table(arena, it, (ConstantTable){weights, 1, .is_signed = !excess}, step, "weight");
    own->args[ARG_BIAS] = (LoopColumn){
        COLUMN_TABLE,
        .table = add_table(arena, it, (ConstantTable){biases, 4, .is_signed = true}, step, "bias")};
}

static void lay_out_step(Arena *arena, IntegerLayout *it, size_t at, const size_t *first_slots)
{
    const IntegerStep *step = &it->program->steps.items[at];
    StepLayout *own = &it->steps[at];
    own->address = step_result_count(step) ? it->addresses[first_slots[at]] : 0;
    for (int k = 0; k < integer_ops[step->op].arity; k++) {
        Integers addresses = {0};
        for (size_t i = 0; i < step->operands[k].count; i++)
            LIST_PUSH(arena, addresses, it->addresses[step->operands[k].items[i]]);
        own->operands[k] = column_of(arena, it, addresses, step, "source", true);
        const IntegerStep *maker =
            integer_maker(it->program, *step->operands[k].items, &(size_t){0});
        own->reads_narrow[k] = maker && maker->is_narrow;
    }
    for (int k = 0; k < ARG_COUNT; k++)
        if (step->op != INTEGER_DENSE || k != ARG_BIAS)
            own->args[k] = column_of(arena, it, step->args[k], step, integer_arg_names[k], false);
    if (step->op == INTEGER_DENSE)
        lay_out_dense(arena, it, step, own);
}

static IntegerLayout lay_out(Arena *arena, const IntegerProgram *program, Cpu cpu,
                             bool favours_size)
{
    IntegerLayout it = {program, cpu,
                        .steps = ARENA_ARRAY(arena, StepLayout, program->steps.count)};
    choose_kernels(&it, favours_size);
    allocate(arena, &it);
    it.entries = add_table(arena, &it, narrowest(program->entries), NULL, "entries");
    it.knot_x = add_table(arena, &it, narrowest(program->knot_x), NULL, "knot_x");
    it.knot_y = add_table(arena, &it, narrowest(program->knot_y), NULL, "knot_y");
    const size_t *first_slots = integer_first_slots(arena, program);
    for (size_t at = 0; at < program->steps.count; at++)
        lay_out_step(arena, &it, at, first_slots);
    return it;
}

static void move_values(Arena *arena, Integers *from, Integers *to)
{
    for (size_t i = 0; i < from->count; i++)
        LIST_PUSH(arena, *to, from->items[i]);
    from->count = 0;
}

/* Helpers know one table of entries and one of knots, so a signal's join the program's. */
static void pool_tables(Arena *arena, IntegerProgram *signal, IntegerProgram *program)
{
    for (size_t at = 0; at < signal->steps.count; at++) {
        IntegerStep *step = &signal->steps.items[at];
        size_t start = step->op == INTEGER_CURVE ? program->knot_x.count : program->entries.count;
        for (size_t i = 0; i < step->args[ARG_START].count; i++)
            step->args[ARG_START].items[i] += (int64_t)start;
    }
    move_values(arena, &signal->entries, &program->entries);
    move_values(arena, &signal->knot_x, &program->knot_x);
    move_values(arena, &signal->knot_y, &program->knot_y);
}

IntegerLayout integer_layout(Arena *arena, const IntegerProgram *program, Cpu cpu,
                             bool favours_size)
{
    IntegerProgram *pooled = integer_program_copy(arena, program);
    IntegerLayout *signals = ARENA_ARRAY(arena, IntegerLayout, pooled->signals.count);
    for (size_t i = 0; i < pooled->signals.count; i++) {
        pool_tables(arena, pooled->signals.items[i], pooled);
        signals[i] = lay_out(arena, pooled->signals.items[i], cpu, true);
    }
    IntegerLayout it = lay_out(arena, pooled, cpu, favours_size);
    it.signals = signals;
    for (size_t i = 0; i < pooled->signals.count; i++) {
        it.wide_count = LARGER(it.wide_count, signals[i].wide_count);
        it.narrow_count = LARGER(it.narrow_count, signals[i].narrow_count);
    }
    return it;
}
