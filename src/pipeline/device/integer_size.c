#include "pipeline/device/integer_size.h"

#include <stdlib.h>

#include "runtime/counts.h"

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
    PIECE_FAR_OPERAND,
    PIECE_SOURCE,     /* a table of operands */
    PIECE_WIDE_TABLE, /* of 32 bits */
    PIECE_WIDE_CONSTANT,
    PIECE_SHIFT, /* by a constant */
    PIECE_FLIP,
    PIECE_BIAS,
    PIECE_RANGE_TEST, /* as opposed to a plain comparison */
    PIECE_WIDE_RESULT,
    PIECE_DIVISION,
    PIECE_PAIR, /* a loop of two items, which is unrolled */
    PIECE_ANSWER,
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
    HELPER_MARKER,
    HELPER_MULTIPLY,
    HELPER_DENSE,
    HELPER_QUICK_DENSE,
    STACK_ENTRY,
    STACK_FLAGS,
    STACK_QUICK_DENSE,
    STACK_DENSE,
    STACK_CURVE,
    STACK_SOFTMAX,
    STACK_HELD,
    STACK_BUSY_LOOP,
    STACK_FULL_LOOP,
    STACK_PADDING,
    PIECE_COUNT
};

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const CodePiece integer_pieces[PIECE_COUNT] = {
    CODE_PIECE(INTEGER_DENSE, 60, 54, 49, 104),
    CODE_PIECE(INTEGER_TOTAL, 33, 93, 159, 0),
    CODE_PIECE(INTEGER_LARGEST, 0, 0, 0, 0),
    CODE_PIECE(INTEGER_ARGMAX, 37, 33, 40, 34),
    CODE_PIECE(INTEGER_SOFTMAX, 0, 0, 0, 0),
    CODE_PIECE(INTEGER_SCALE, 1, 0, 0, 0),
    CODE_PIECE(INTEGER_MATCH, 1, 10, 12, 11),
    CODE_PIECE(INTEGER_LOOKUP, 36, 48, 81, 92),
    CODE_PIECE(INTEGER_TABLE, 29, 41, 47, 77),
    CODE_PIECE(INTEGER_SINE, 39, 30, 28, 11),
    CODE_PIECE(INTEGER_CURVE, 20, 22, 37, 31),
    CODE_PIECE(INTEGER_WRAP, 0, 0, 0, 0),
    CODE_PIECE(INTEGER_ADD, 0, 0, 0, 55),
    CODE_PIECE(INTEGER_PRODUCT, 24, 0, 10, 148),
    CODE_PIECE(INTEGER_QUOTIENT, 0, 0, 0, 0),
    CODE_PIECE(INTEGER_SELECT, 0, 0, 0, 39),
    CODE_PIECE(INTEGER_CHECK, 0, 18, 10, 3),
    CODE_PIECE(PIECE_ENTRY, 0, 0, 0, 0),
    CODE_PIECE(PIECE_PORT, 5, 5, 7, 25),
    CODE_PIECE(PIECE_FAR_PORT, 7, 3, 4, 0),
    CODE_PIECE(PIECE_CATEGORY, 17, 3, 14, 0),
    CODE_PIECE(PIECE_MARKER, 5, 6, 5, 14),
    CODE_PIECE(PIECE_LOOP, 14, 12, 12, 22),
    CODE_PIECE(PIECE_GUARD, 20, 11, 15, 49),
    CODE_PIECE(PIECE_TABLE, 14, 16, 23, 38),
    CODE_PIECE(PIECE_CONSTANT, 7, 7, 7, 0),
    CODE_PIECE(PIECE_WIDE_SCALE, 0, 0, 0, 0),
    CODE_PIECE(PIECE_PADDING, 7, 0, 5, 10),
    CODE_PIECE(PIECE_FAR_OPERAND, 3, 2, 1, 4),
    CODE_PIECE(PIECE_SOURCE, 8, 8, 6, 41),
    CODE_PIECE(PIECE_WIDE_TABLE, 4, 1, 9, 8),
    CODE_PIECE(PIECE_WIDE_CONSTANT, 1, 4, 3, 11),
    CODE_PIECE(PIECE_SHIFT, 17, 22, 19, 80),
    CODE_PIECE(PIECE_FLIP, 47, 19, 64, 52),
    CODE_PIECE(PIECE_BIAS, 9, 4, 0, 22),
    CODE_PIECE(PIECE_RANGE_TEST, 14, 0, 0, 0),
    CODE_PIECE(PIECE_WIDE_RESULT, 0, 0, 0, 0),
    CODE_PIECE(PIECE_DIVISION, 4, 4, 4, 4),
    CODE_PIECE(PIECE_PAIR, 0, 0, 0, 14),
    CODE_PIECE(PIECE_ANSWER, 0, 0, 0, 26),
    CODE_PIECE(HELPER_ARGMAX, 206, 226, 264, 677),
    CODE_PIECE(HELPER_PRODUCT, 22, 0, 48, 118),
    CODE_PIECE(HELPER_QUOTIENT, 0, 0, 0, 61),
    CODE_PIECE(HELPER_LEVEL, 24, 18, 12, 80),
    CODE_PIECE(HELPER_TIMES, 83, 73, 96, 338),
    CODE_PIECE(HELPER_RATIO, 57, 46, 58, 149),
    CODE_PIECE(HELPER_INTERPOLATE, 56, 29, 59, 254),
    CODE_PIECE(HELPER_CURVE, 91, 106, 160, 387),
    CODE_PIECE(HELPER_SOFTMAX, 0, 0, 0, 0),
    CODE_PIECE(HELPER_MODULO, 285, 0, 0, 112),
    CODE_PIECE(HELPER_MARKER, 36, 44, 45, 26),
    CODE_PIECE(HELPER_MULTIPLY, 4, 6, 12, 69),
    CODE_PIECE(HELPER_DENSE, 63, 61, 92, 278),
    CODE_PIECE(HELPER_QUICK_DENSE, 329, 194, 211, 0),
    CODE_PIECE(STACK_ENTRY, 84, 77, 90, 64),
    CODE_PIECE(STACK_FLAGS, 8, 8, 0, 2),
    CODE_PIECE(STACK_QUICK_DENSE, 40, 46, 41, 9),
    CODE_PIECE(STACK_DENSE, 15, 13, 0, 1),
    CODE_PIECE(STACK_CURVE, 0, 8, 17, 14),
    CODE_PIECE(STACK_SOFTMAX, 0, 0, 17, 23),
    CODE_PIECE(STACK_HELD, 0, 0, 0, 0),
    CODE_PIECE(STACK_BUSY_LOOP, 15, 13, 34, 23),
    CODE_PIECE(STACK_FULL_LOOP, 0, 0, 17, 1),
    CODE_PIECE(STACK_PADDING, 1, 1, 1, 1),
};

static bool is_wide_scale(const IntegerStep *step, const StepLayout *own)
{
    return step->op == INTEGER_SCALE && !column_is(&own->args[ARG_SHIFT], FRACTION_BITS);
}

/* What a loop keeps in registers while it calls a helper: its tables, and a few more. */
static size_t held_values(const IntegerStep *step, const StepLayout *own)
{
    IntegerOp op = step->op;
    bool calls = is_wide_scale(step, own) || (op >= INTEGER_TABLE && op <= INTEGER_CURVE) ||
                 op == INTEGER_PRODUCT || op == INTEGER_QUOTIENT;
    if (!calls || step->operands[0].count == 1)
        return calls;
    size_t count = (op == INTEGER_CURVE ? 7 : 3) + step->is_guarded;
    for (int k = 0; k < MAX_INTEGER_OPERANDS; k++)
        count += own->operands[k].form == COLUMN_TABLE;
    for (int k = 0; k < ARG_COUNT; k++)
        count += own->args[k].form == COLUMN_TABLE ? 1 + (op == INTEGER_SCALE) : 0;
    return count;
}

/* The deepest chain of calls ends in a layer's kernel, unless that of a curve, of the softmax or of
 * a busy loop is deeper.  A layer of one unit or one input needs fewer registers. */
static void count_frames(const IntegerLayout *layout, size_t *pieces)
{
    enum { FEW_HELD = 4, MANY_HELD = 8, MOST_HELD = 12 };
    size_t held = FEW_HELD;
    bool has_matrix = false;
    for (size_t i = 0; i < layout->program->steps.count; i++) {
        const StepLayout *own = &layout->steps[i];
        held = LARGER(held, held_values(&layout->program->steps.items[i], own));
        has_matrix |= own->weights && own->unit_count > 1 && own->input_count > 1;
    }
    pieces[STACK_ENTRY] = 1;
    pieces[STACK_PADDING] = stack_padding(layout_scratch_bytes(layout), layout->cpu);
    pieces[STACK_FLAGS] = pieces[INTEGER_CHECK] > 2;

    /* RISC-V has registers enough for any kernel. */
    bool is_quick = pieces[HELPER_QUICK_DENSE] && layout->cpu != CPU_RISCV32;
    pieces[STACK_QUICK_DENSE] = is_quick;
    if (is_quick)
        return;
    pieces[STACK_DENSE] = has_matrix;
    pieces[STACK_CURVE] = pieces[HELPER_CURVE] && held <= MANY_HELD;
    pieces[STACK_SOFTMAX] = pieces[HELPER_SOFTMAX] && held <= MANY_HELD;
    pieces[STACK_HELD] = SMALLER(held, MANY_HELD) - FEW_HELD;
    pieces[STACK_BUSY_LOOP] = held > MANY_HELD;
    pieces[STACK_FULL_LOOP] = held >= MOST_HELD;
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
    pieces[HELPER_MULTIPLY] |= op == INTEGER_SCALE;
    pieces[HELPER_MODULO] |= op == INTEGER_WRAP;
    pieces[own->is_quick ? HELPER_QUICK_DENSE : HELPER_DENSE] |= op == INTEGER_DENSE;
}

/* How many bytes a load or a store reaches by its own offset. */
static const int64_t near_bytes[CPU_COUNT] = {64, 124, 124, 60};

static bool is_far(const IntegerLayout *layout, bool is_narrow, int64_t address)
{
    int64_t offset = is_narrow ? 4 * (int64_t)layout->wide_count + 2 * address : 4 * address;
    return offset >= near_bytes[layout->cpu] * (layout->cpu == CPU_CORTEX_M0 && !is_narrow ? 2 : 1);
}

static void count_args(IntegerOp op, const LoopColumn *args, size_t *pieces)
{
    for (const LoopColumn *arg = args; arg < args + ARG_COUNT; arg++) {
        int64_t constant = arg->form == COLUMN_CONSTANT ? llabs(arg->first) : 0;
        pieces[PIECE_TABLE] += arg->form == COLUMN_TABLE;
        pieces[PIECE_WIDE_TABLE] += arg->form == COLUMN_TABLE && arg->table->size == 4;
        pieces[PIECE_CONSTANT] += constant > UINT8_MAX;
        pieces[PIECE_WIDE_CONSTANT] += constant > UINT16_MAX;
    }
    if (op == INTEGER_SCALE) {
        pieces[PIECE_SHIFT] +=
            (size_t)!column_is(&args[ARG_UP], 0) +
            (!column_is(&args[ARG_SHIFT], 0) && !column_is(&args[ARG_SHIFT], FRACTION_BITS));
        pieces[PIECE_FLIP] += !column_is(&args[ARG_FLIP], 0);
        pieces[PIECE_BIAS] += !column_is(&args[ARG_BIAS], 0);
    }
    pieces[PIECE_RANGE_TEST] += (op == INTEGER_MATCH || op == INTEGER_CHECK) &&
                                !column_is(&args[ARG_SPAN], 0) &&
                                !column_is(&args[ARG_SPAN], UINT32_MAX - 1);
    pieces[PIECE_DIVISION] += op == INTEGER_WRAP && !column_is(&args[ARG_FACTOR], 1);
}

static void count_step(const IntegerLayout *layout, const IntegerStep *step, const StepLayout *own,
                       size_t *pieces)
{
    pieces[step->op]++;
    if (step->op == INTEGER_DENSE)
        pieces[PIECE_PADDING] += own->input_count - own->inputs_set;
    if (integer_takes_array(step->op))
        return;
    pieces[PIECE_LOOP] += step->operands[0].count > 1;
    pieces[PIECE_PAIR] += step->operands[0].count == 2;
    pieces[PIECE_GUARD] += step->is_guarded;
    pieces[PIECE_WIDE_RESULT] += step->op != INTEGER_CHECK && !step->is_narrow;
    pieces[PIECE_FAR_OPERAND] += is_far(layout, step->is_narrow, own->address);
    for (int k = 0; k < integer_ops[step->op].arity; k++) {
        pieces[PIECE_SOURCE] += own->operands[k].form == COLUMN_TABLE;
        pieces[PIECE_FAR_OPERAND] += is_far(layout, own->reads_narrow[k], own->operands[k].first);
    }
    count_args(step->op, own->args, pieces);
}

static size_t far_ports(size_t count, Cpu cpu)
{
    size_t near = cpu == CPU_AVR ? 16 : 32;
    return count > near ? count - near : 0;
}

static void add_code(Arena *arena, const IntegerLayout *layout, RowReading reading,
                     Footprint *footprint)
{
    const IntegerProgram *program = layout->program;
    Cpu cpu = layout->cpu;
    size_t columns = program->inputs.count - reading.recalled;
    size_t pieces[PIECE_COUNT] = {
        [PIECE_ENTRY] = 1,
        [PIECE_PORT] = columns,
        [PIECE_ANSWER] = program->outputs.count,
        [PIECE_FAR_PORT] = far_ports(columns, cpu) + far_ports(program->outputs.count, cpu),
        [PIECE_CATEGORY] = reading.categories,
        [PIECE_MARKER] = reading.markers,
        [HELPER_LEVEL] = reading.categories > 0,
        [HELPER_MARKER] = reading.markers > 0,
    };
    for (size_t at = 0; at <= program->signals.count; at++) {
        const IntegerLayout *part = layout_part(layout, at);
        for (size_t i = 0; i < part->program->steps.count; i++) {
            count_step(part, &part->program->steps.items[i], &part->steps[i], pieces);
            count_helpers(&part->program->steps.items[i], &part->steps[i], pieces);
        }
    }
    count_frames(layout, pieces);
    footprint_add_code(arena, footprint,
                       (CodeTable){"code", integer_pieces, STACK_ENTRY, PIECE_COUNT}, pieces, cpu);
}

static void add_tables(Arena *arena, const IntegerLayout *layout, Footprint *footprint)
{
    for (size_t i = 0; i < layout->tables.count; i++) {
        const ConstantTable *table = layout->tables.items[i];
        bool is_layer = table->step && table->step->op == INTEGER_DENSE;
        footprint_add_array(arena, footprint, is_layer ? table->step->label : "tables",
                            table->values.count * (size_t)table->size);
    }
}

Footprint integer_footprint(Arena *arena, const IntegerLayout *layout, RowReading reading)
{
    Footprint it = {0};
    for (size_t at = 0; at <= layout->program->signals.count; at++)
        add_tables(arena, layout_part(layout, at), &it);
    add_code(arena, layout, reading, &it);
    memory_add(arena, &it.ram, "scratch space", layout_scratch_bytes(layout));
    return it;
}
