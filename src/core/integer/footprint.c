/* Code is counted in pieces, whose sizes were fitted to the linked images of many random programs.
 * bench/devices.py shows how far off the result is. */
#include "core/integer/footprint.h"

#include <stdlib.h>
#include <string.h>

#include "runtime/counts.h"

void memory_add(Arena *arena, MemoryUse *use, const char *what, size_t bytes)
{
    size_t at = 0;
    if (bytes == 0)
        return;
    while (at < use->parts.count && strcmp(use->parts.items[at].what, what) != 0)
        at++;
    if (at == use->parts.count)
        LIST_PUSH(arena, use->parts, (FootprintPart){.what = what});
    FootprintPart *parts = use->parts.items, grown = {what, parts[at].bytes + bytes};
    for (; at > 0 && parts[at - 1].bytes < grown.bytes; at--)
        parts[at] = parts[at - 1];
    parts[at] = grown;
    use->total += bytes;
}

/* The first are the steps themselves, by operation.  Helpers come once, for the first that calls.
 */
enum {
    PIECE_ENTRY = INTEGER_OP_COUNT,
    PIECE_PORT,
    PIECE_FAR_PORT, /* beyond the reach of a load's own offset */
    PIECE_CATEGORY,
    PIECE_MARKER,
    PIECE_LOOP,
    PIECE_GUARD,
    PIECE_TABLE,    /* an argument that is read from one */
    PIECE_CONSTANT, /* or that is too large for an instruction */
    PIECE_WIDE_SCALE,
    PIECE_PADDING,
    HELPER_ARGMAX,
    HELPER_PRODUCT,
    HELPER_QUOTIENT,
    HELPER_LEVEL,
    HELPER_TIMES,
    HELPER_RATIO,
    HELPER_INTERPOLATE,
    HELPER_CURVE,
    HELPER_SOFTMAX,
    HELPER_MODULO,
    HELPER_DENSE,
    HELPER_QUICK_DENSE,
    PIECE_COUNT
};

/* One part in so many is added, for programs unlike those. */
enum { CODE_MARGIN = 32 };

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const unsigned short piece_bytes[PIECE_COUNT][CPU_COUNT] = {
    [INTEGER_DENSE] = {55, 59, 43, 122},
    [INTEGER_TOTAL] = {57, 42, 44, 69},
    [INTEGER_LARGEST] = {34, 34, 34, 77},
    [INTEGER_ARGMAX] = {52, 6, 7, 0},
    [INTEGER_SOFTMAX] = {25, 27, 29, 67},
    [INTEGER_SCALE] = {45, 25, 31, 64},
    [INTEGER_MATCH] = {26, 3, 3, 41},
    [INTEGER_LOOKUP] = {20, 28, 32, 61},
    [INTEGER_TABLE] = {30, 47, 67, 58},
    [INTEGER_SINE] = {89, 81, 97, 225},
    [INTEGER_CURVE] = {49, 60, 71, 52},
    [INTEGER_WRAP] = {22, 13, 8, 19},
    [INTEGER_ADD] = {13, 17, 18, 67},
    [INTEGER_PRODUCT] = {64, 68, 72, 131},
    [INTEGER_QUOTIENT] = {13, 18, 20, 118},
    [INTEGER_SELECT] = {31, 29, 30, 47},
    [INTEGER_CHECK] = {62, 12, 23, 25},
    [PIECE_ENTRY] = {86, 105, 102, 202},
    [PIECE_PORT] = {6, 5, 6, 27},
    [PIECE_FAR_PORT] = {3, 8, 0, 5},
    [PIECE_CATEGORY] = {22, 18, 5, 8},
    [PIECE_MARKER] = {19, 4, 3, 19},
    [PIECE_LOOP] = {16, 7, 8, 33},
    [PIECE_GUARD] = {8, 6, 6, 9},
    [PIECE_TABLE] = {8, 13, 19, 50},
    [PIECE_CONSTANT] = {3, 3, 7, 4},
    [PIECE_WIDE_SCALE] = {1, 17, 21, 42},
    [PIECE_PADDING] = {4, 2, 3, 10},
    [HELPER_ARGMAX] = {27, 30, 32, 74},
    [HELPER_PRODUCT] = {26, 44, 56, 121},
    [HELPER_QUOTIENT] = {14, 22, 26, 158},
    [HELPER_LEVEL] = {18, 18, 16, 82},
    [HELPER_TIMES] = {13, 32, 34, 42},
    [HELPER_RATIO] = {27, 40, 37, 76},
    [HELPER_INTERPOLATE] = {61, 72, 77, 221},
    [HELPER_CURVE] = {42, 116, 179, 388},
    [HELPER_SOFTMAX] = {140, 174, 223, 489},
    [HELPER_MODULO] = {232, 0, 0, 19},
    [HELPER_DENSE] = {31, 16, 28, 279},
    [HELPER_QUICK_DENSE] = {284, 143, 140, 0},
};

static bool is_wide_scale(const IntegerStep *step, const StepLayout *own)
{
    return step->op == INTEGER_SCALE && !column_is(&own->args[ARG_SHIFT], FRACTION_BITS);
}

/* The deepest frames are those of a quick kernel, and of a loop that keeps many tables at hand. */
static size_t stack_bytes(const IntegerLayout *layout)
{
    static const unsigned short usual[CPU_COUNT] = {104, 100, 124, 82};
    static const unsigned short quick[CPU_COUNT] = {128, 128, 124, 82};
    static const unsigned short scaling[CPU_COUNT] = {104, 100, 144, 82};
    size_t bytes = usual[layout->cpu];
    for (size_t i = 0; i < layout->program->steps.count; i++) {
        const IntegerStep *step = &layout->program->steps.items[i];
        if (layout->steps[i].is_quick)
            bytes = LARGER(bytes, quick[layout->cpu]);
        if (is_wide_scale(step, &layout->steps[i]) && step->operands[0].count > 1)
            bytes = LARGER(bytes, scaling[layout->cpu]);
    }
    return bytes;
}

static void count_helpers(const IntegerStep *step, const StepLayout *own, size_t *pieces)
{
    IntegerOp op = step->op;
    bool interpolates = op == INTEGER_CURVE || op == INTEGER_SOFTMAX;
    pieces[PIECE_WIDE_SCALE] += is_wide_scale(step, own);
    pieces[HELPER_TIMES] |= interpolates || is_wide_scale(step, own) || op == INTEGER_PRODUCT;
    pieces[HELPER_RATIO] |= interpolates || op == INTEGER_QUOTIENT;
    pieces[HELPER_INTERPOLATE] |= op == INTEGER_TABLE || op == INTEGER_SINE;
    pieces[HELPER_ARGMAX] |= op == INTEGER_ARGMAX || op == INTEGER_SOFTMAX;
    pieces[HELPER_PRODUCT] |= op == INTEGER_PRODUCT;
    pieces[HELPER_QUOTIENT] |= op == INTEGER_QUOTIENT;
    pieces[HELPER_CURVE] |= op == INTEGER_CURVE;
    pieces[HELPER_SOFTMAX] |= op == INTEGER_SOFTMAX;
    pieces[HELPER_MODULO] |= op == INTEGER_WRAP;
    pieces[own->is_quick ? HELPER_QUICK_DENSE : HELPER_DENSE] |= op == INTEGER_DENSE;
}

static void count_step(const IntegerStep *step, const StepLayout *own, size_t *pieces)
{
    pieces[step->op]++;
    if (step->op == INTEGER_DENSE)
        pieces[PIECE_PADDING] += own->input_count - own->inputs_set;
    if (integer_takes_array(step->op))
        return;
    pieces[PIECE_LOOP] += step->operands[0].count > 1;
    pieces[PIECE_GUARD] += step->is_guarded;
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        pieces[PIECE_TABLE] += own->operands[k].form == COLUMN_TABLE;
    for (const LoopColumn *arg = own->args; arg < own->args + ARG_COUNT; arg++) {
        pieces[PIECE_TABLE] += arg->form == COLUMN_TABLE;
        pieces[PIECE_CONSTANT] += arg->form == COLUMN_CONSTANT && llabs(arg->first) > UINT8_MAX;
    }
}

static size_t far_ports(size_t count, Cpu cpu)
{
    size_t near = cpu == CPU_AVR ? 16 : 32;
    return count > near ? count - near : 0;
}

static size_t code_bytes(const IntegerLayout *layout, RowReading reading)
{
    const IntegerProgram *program = layout->program;
    Cpu cpu = layout->cpu;
    size_t columns = program->inputs.count - reading.recalled;
    size_t pieces[PIECE_COUNT] = {
        [PIECE_ENTRY] = 1,
        [PIECE_PORT] = columns + program->outputs.count,
        [PIECE_FAR_PORT] = far_ports(columns, cpu) + far_ports(program->outputs.count, cpu),
        [PIECE_CATEGORY] = reading.categories,
        [PIECE_MARKER] = reading.markers,
        [HELPER_LEVEL] = reading.categories > 0,
    };
    for (size_t at = 0; at <= program->signals.count; at++) {
        const IntegerLayout *part = layout_part(layout, at);
        for (size_t i = 0; i < part->program->steps.count; i++) {
            count_step(&part->program->steps.items[i], &part->steps[i], pieces);
            count_helpers(&part->program->steps.items[i], &part->steps[i], pieces);
        }
    }
    size_t bytes = 0;
    for (int piece = 0; piece < PIECE_COUNT; piece++)
        bytes += pieces[piece] * piece_bytes[piece][cpu];
    return bytes + bytes / CODE_MARGIN;
}

static void add_tables(Arena *arena, const IntegerLayout *layout, MemoryUse *flash)
{
    for (size_t i = 0; i < layout->tables.count; i++) {
        const ConstantTable *table = layout->tables.items[i];
        bool is_layer = table->step && table->step->op == INTEGER_DENSE;
        memory_add(arena, flash, is_layer ? table->step->label : "tables",
                   table->values.count * (size_t)table->size);
    }
}

Footprint integer_footprint(Arena *arena, const IntegerLayout *layout, RowReading reading)
{
    Footprint it = {0};
    for (size_t at = 0; at <= layout->program->signals.count; at++)
        add_tables(arena, layout_part(layout, at), &it.flash);
    memory_add(arena, &it.flash, "code", code_bytes(layout, reading));
    memory_add(arena, &it.ram, "scratch space", layout_scratch_bytes(layout));
    memory_add(arena, &it.ram, "stack", stack_bytes(layout));
    return it;
}
