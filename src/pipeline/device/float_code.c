#include "pipeline/device/float_code.h"

#include <math.h>

#include "base/text.h"
#include "data/table/dictionary.h"
#include "runtime/counts.h"

/* The first are the library's functions, by operation.  Those and its helpers come once. */
enum {
    LIBRARY_WAVES = OP_ERF + 1, /* reducing an angle, for a sine or a cosine */
    LIBRARY_ERRORS,             /* what any function needs to report one */
    LIBRARY_SCALING,            /* by a power of two */
    LIBRARY_CONVERSION,         /* of a float to an integer */
    LIBRARY_PANELS,             /* a layer, four units at a time */
    LIBRARY_UNITS,              /* and its units that are left over */
    LIBRARY_LEVEL,
    FLOAT_ENTRY,    /* with the helpers for sums and comparisons */
    FLOAT_LEARNING, /* its entry points */
    FLOAT_INPUT,
    FLOAT_FAR_INPUT, /* beyond the reach of a load's own offset */
    FLOAT_ANSWER,
    FLOAT_CLASSES,
    FLOAT_CATEGORY,
    FLOAT_MARKER,
    FLOAT_KERNEL,
    FLOAT_LOOP,
    FLOAT_STRIDE,  /* an operand that a loop steps through */
    FLOAT_LAYER,   /* the call of a product with constant weights */
    FLOAT_PRODUCT, /* any other */
    FLOAT_GATHER,  /* or a scatter */
    FLOAT_REDUCTION,
    FLOAT_TOTAL,  /* one that a map takes as it goes */
    FLOAT_SHARED, /* the frame of a function that several steps call */
    FLOAT_CALL,   /* of such a function */
    FLOAT_ARGUMENT,
    FLOAT_LOAD,
    FLOAT_TABLE_LOAD,
    FLOAT_INTEGER_LOAD,
    FLOAT_STORE,
    FLOAT_INTEGER_STORE,
    FLOAT_FAR_OPERAND,
    FLOAT_LOOKUP,
    FLOAT_CLAMP, /* of an index */
    FLOAT_NUMBER,
    FLOAT_CONVERSION,
    FLOAT_ARITHMETIC,
    FLOAT_SIGN,
    FLOAT_FUNCTION,
    FLOAT_SIGMOID,
    FLOAT_COMPARISON,
    FLOAT_GAP_TEST,
    FLOAT_CHOICE,
    FLOAT_INTEGER_MAP,
    FLOAT_INTEGER_CHOICE,
    FLOAT_LOOP_MAP, /* what any operation takes more in a loop, where registers are short */
    STACK_ENTRY,
    STACK_LEARNING,
    STACK_ERRORS, /* not stack, but the library's `errno` and its like */
    STACK_SPILLS, /* inlined steps share a frame, which grows with their count */
    STACK_LOOPS,
    STACK_SHARED,
    STACK_WAVES, /* only the deepest of the rest counts */
    STACK_LAYERS,
    STACK_MORE_LAYERS,
    STACK_PANELS,
    STACK_FUNCTION,
    FLOAT_PIECE_COUNT
};

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const CodePiece float_pieces[FLOAT_PIECE_COUNT] = {
    CODE_PIECE(OP_DIV, 967, 0, 1259, 232),
    CODE_PIECE(OP_SQRT, 289, 82, 240, 118),
    CODE_PIECE(OP_FLOOR, 166, 158, 65, 145),
    CODE_PIECE(OP_EXP, 809, 676, 796, 583),
    CODE_PIECE(OP_EXPM1, 953, 789, 1042, 109),
    CODE_PIECE(OP_LOG, 908, 674, 1176, 287),
    CODE_PIECE(OP_LOG1P, 956, 702, 983, 114),
    CODE_PIECE(OP_POW, 9, 9, 9, 9),
    CODE_PIECE(OP_TANH, 139, 125, 278, 235),
    CODE_PIECE(OP_SIN, 0, 0, 0, 0),
    CODE_PIECE(OP_COS, 15, 0, 0, 90),
    CODE_PIECE(OP_ATAN, 558, 515, 736, 85),
    CODE_PIECE(OP_ERF, 2748, 2035, 1766, 430),
    CODE_PIECE(LIBRARY_WAVES, 0, 0, 0, 133),
    CODE_PIECE(LIBRARY_ERRORS, 125, 149, 111, 0),
    CODE_PIECE(LIBRARY_SCALING, 5007, 4404, 4771, 9),
    CODE_PIECE(LIBRARY_CONVERSION, 51, 63, 123, 129),
    CODE_PIECE(LIBRARY_PANELS, 215, 204, 213, 713),
    CODE_PIECE(LIBRARY_UNITS, 27, 0, 38, 118),
    CODE_PIECE(LIBRARY_LEVEL, 0, 0, 9, 0),
    CODE_PIECE(FLOAT_ENTRY, 2914, 0, 2910, 1010),
    CODE_PIECE(FLOAT_LEARNING, 539, 645, 271, 1018),
    CODE_PIECE(FLOAT_INPUT, 3, 18, 5, 17),
    CODE_PIECE(FLOAT_FAR_INPUT, 18, 9, 9, 20),
    CODE_PIECE(FLOAT_ANSWER, 54, 36, 0, 0),
    CODE_PIECE(FLOAT_CLASSES, 66, 83, 69, 0),
    CODE_PIECE(FLOAT_CATEGORY, 103, 80, 0, 0),
    CODE_PIECE(FLOAT_MARKER, 15, 13, 25, 37),
    CODE_PIECE(FLOAT_KERNEL, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_LOOP, 0, 0, 0, 57),
    CODE_PIECE(FLOAT_STRIDE, 8, 0, 3, 12),
    CODE_PIECE(FLOAT_LAYER, 56, 54, 61, 65),
    CODE_PIECE(FLOAT_PRODUCT, 97, 89, 104, 139),
    CODE_PIECE(FLOAT_GATHER, 128, 165, 146, 206),
    CODE_PIECE(FLOAT_REDUCTION, 0, 0, 21, 38),
    CODE_PIECE(FLOAT_TOTAL, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_SHARED, 17, 23, 68, 76),
    CODE_PIECE(FLOAT_CALL, 11, 6, 0, 0),
    CODE_PIECE(FLOAT_ARGUMENT, 1, 3, 2, 2),
    CODE_PIECE(FLOAT_LOAD, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_TABLE_LOAD, 1, 3, 15, 11),
    CODE_PIECE(FLOAT_INTEGER_LOAD, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_STORE, 0, 4, 13, 10),
    CODE_PIECE(FLOAT_INTEGER_STORE, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_FAR_OPERAND, 1, 0, 9, 0),
    CODE_PIECE(FLOAT_LOOKUP, 0, 0, 9, 1),
    CODE_PIECE(FLOAT_CLAMP, 0, 0, 0, 48),
    CODE_PIECE(FLOAT_NUMBER, 7, 10, 13, 0),
    CODE_PIECE(FLOAT_CONVERSION, 0, 0, 0, 5),
    CODE_PIECE(FLOAT_ARITHMETIC, 6, 0, 1, 15),
    CODE_PIECE(FLOAT_SIGN, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_FUNCTION, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_SIGMOID, 63, 76, 32, 44),
    CODE_PIECE(FLOAT_COMPARISON, 3, 0, 0, 0),
    CODE_PIECE(FLOAT_GAP_TEST, 12, 2, 17, 2),
    CODE_PIECE(FLOAT_CHOICE, 13, 17, 7, 48),
    CODE_PIECE(FLOAT_INTEGER_MAP, 1, 1, 0, 5),
    CODE_PIECE(FLOAT_INTEGER_CHOICE, 18, 17, 13, 51),
    CODE_PIECE(FLOAT_LOOP_MAP, 4, 6, 4, 1),
    CODE_PIECE(STACK_ENTRY, 86, 41, 132, 50),
    CODE_PIECE(STACK_LEARNING, 28, 41, 54, 40),
    CODE_PIECE(STACK_ERRORS, 78, 108, 28, 11),
    CODE_PIECE(STACK_SPILLS, 7, 17, 0, 3),
    CODE_PIECE(STACK_LOOPS, 5, 0, 13, 4),
    CODE_PIECE(STACK_SHARED, 30, 19, 1, 6),
    CODE_PIECE(STACK_WAVES, 574, 541, 503, 51),
    CODE_PIECE(STACK_LAYERS, 27, 0, 0, 14),
    CODE_PIECE(STACK_MORE_LAYERS, 52, 22, 42, 25),
    CODE_PIECE(STACK_PANELS, 62, 57, 63, 28),
    CODE_PIECE(STACK_FUNCTION, 82, 54, 35, 0),
};

/* How many floats a load or a store reaches by its own offset. */
static const size_t near_floats[CPU_COUNT] = {32, 256, 512, 16};

typedef struct {
    const FloatCode *code;
    size_t pieces[FLOAT_PIECE_COUNT];
    Dictionary *bodies;
    LIST(size_t) uses; /* of each body */
    const CPlan *plan;
    int index; /* of the kernel at hand */
} PieceCounter;

/* A function brings those that it calls. */
static void link_function(Op op, Cpu cpu, size_t *pieces)
{
    bool is_avr = cpu == CPU_AVR, is_wave = op == OP_SIN || op == OP_COS;
    pieces[op] = op != OP_SIGMOID;
    pieces[LIBRARY_ERRORS] |= op == OP_SQRT || (op >= OP_EXP && op <= OP_TANH);
    pieces[LIBRARY_WAVES] |= is_wave;
    pieces[LIBRARY_SCALING] |= !is_avr && (is_wave || op == OP_POW);
    pieces[OP_DIV] |= op_is_elementary(op) && !(is_avr && (is_wave || op == OP_LOG));
    pieces[OP_EXP] |= op == OP_SIGMOID || op == OP_ERF ||
                      (is_avr && (op == OP_EXPM1 || op == OP_TANH || op == OP_POW));
    pieces[OP_LOG] |= is_avr && (op == OP_EXPM1 || op == OP_LOG1P || op == OP_POW);
    pieces[OP_EXPM1] |= !is_avr && op == OP_TANH;
    pieces[OP_SQRT] |= !is_avr && op == OP_POW;
    pieces[OP_FLOOR] |= !is_avr && is_wave;
}

static int piece_of_map(const Instruction *map, const CRange *ranges, CRange result)
{
    Op op = map->op;
    if (op == OP_SELECT)
        return result.is_integer ? FLOAT_INTEGER_CHOICE : FLOAT_CHOICE;
    if (ranges[map->args[0]].is_integer && result.is_integer &&
        (op_info[op].arity < 2 || ranges[map->args[1]].is_integer))
        return FLOAT_INTEGER_MAP;
    if (op >= OP_LESS && op <= OP_EQUAL)
        return map->args[0] == map->args[1] ? FLOAT_GAP_TEST : FLOAT_COMPARISON;
    return op <= OP_DIV                   ? FLOAT_ARITHMETIC
           : op == OP_NEG || op == OP_ABS ? FLOAT_SIGN
           : op == OP_SIGMOID             ? FLOAT_SIGMOID
                                          : FLOAT_FUNCTION;
}

static void count_map(PieceCounter *it, const Kernel *kernel, int at)
{
    const Instruction *map = &kernel->instructions[at];
    const CRange *ranges = it->plan->ranges.of_instruction[it->index];
    int piece = piece_of_map(map, ranges, ranges[at]);
    it->pieces[piece]++;
    it->pieces[FLOAT_LOOP_MAP] += kernel_points(kernel) > 1;
    if (piece == FLOAT_INTEGER_MAP || piece == FLOAT_INTEGER_CHOICE)
        return;
    const Instruction *divisor = &kernel->instructions[map->args[1]];
    bool multiplies =
        map->op == OP_DIV && divisor->kind == DO_NUMBER && frexp(divisor->number, &(int){0}) == 0.5;
    if ((!op_is_cheap(map->op) && !multiplies) || map->op == OP_FLOOR)
        link_function(map->op, it->code->cpu, it->pieces);
    for (int k = map->op == OP_SELECT; k < op_info[map->op].arity; k++) {
        bool is_number = kernel->instructions[map->args[k]].kind == DO_NUMBER;
        it->pieces[FLOAT_NUMBER] += is_number;
        it->pieces[FLOAT_CONVERSION] += !is_number && ranges[map->args[k]].is_integer;
    }
}

static void count_instruction(PieceCounter *it, const Kernel *kernel, int at)
{
    const Instruction *instruction = &kernel->instructions[at];
    const CRange *ranges = it->plan->ranges.of_instruction[it->index];
    if (instruction->kind == DO_MAP)
        count_map(it, kernel, at);
    if (instruction->kind == DO_LOOKUP) {
        bool is_real = !ranges[instruction->args[0]].is_integer;
        it->pieces[FLOAT_LOOKUP]++;
        it->pieces[FLOAT_CLAMP] += is_real;
        it->pieces[LIBRARY_CONVERSION] |= is_real;
    }
    if (instruction->kind != DO_LOAD && instruction->kind != DO_STORE)
        return;
    int buffer = kernel->operands[instruction->operand].buffer;
    bool is_integer = it->plan->ranges.of_buffer[buffer].is_integer;
    if (instruction->kind == DO_STORE) {
        it->pieces[is_integer ? FLOAT_INTEGER_STORE : FLOAT_STORE]++;
        it->pieces[FLOAT_TOTAL] +=
            it->plan->reductions[it->index][instruction->operand] != KERNEL_MAP;
        it->pieces[FLOAT_CONVERSION] += is_integer != ranges[instruction->args[0]].is_integer;
    } else {
        it->pieces[it->plan->locations[buffer].space == C_IN_TABLE ? FLOAT_TABLE_LOAD
                   : is_integer                                    ? FLOAT_INTEGER_LOAD
                                                                   : FLOAT_LOAD]++;
    }
}

static void count_body(PieceCounter *it, const Kernel *kernel)
{
    size_t *pieces = it->pieces;
    pieces[FLOAT_KERNEL]++;
    pieces[FLOAT_LOOP] +=
        (size_t)(kernel->extent[AXIS_OUTER] > 1) + (kernel->extent[AXIS_INNER] > 1);
    if (c_is_layer(it->plan, kernel)) {
        pieces[FLOAT_LAYER]++;
        pieces[LIBRARY_PANELS] |= kernel->extent[AXIS_INNER] >= 4;
        pieces[LIBRARY_UNITS] |= kernel->extent[AXIS_INNER] % 4 > 0;
    } else if (kernel->kind != KERNEL_MAP) {
        pieces[kernel->kind == KERNEL_PRODUCT  ? FLOAT_PRODUCT
               : kernel->kind >= KERNEL_GATHER ? FLOAT_GATHER
                                               : FLOAT_REDUCTION]++;
    }
    for (const Operand *own = kernel->operands; own < kernel->operands + kernel->operand_count;
         own++) {
        CLocation location = it->plan->locations[own->buffer];
        size_t before = location.space == C_IN_PARAMETER ? 0 : it->code->inputs + it->code->answers;
        before +=
            location.space == C_IN_INTEGERS ? it->plan->scratch_count[C_IN_FLOATS] : location.place;
        pieces[FLOAT_STRIDE] += kernel_points(kernel) > 1 && own->stride[AXIS_INNER] > 0;
        pieces[FLOAT_FAR_OPERAND] +=
            location.space != C_IN_TABLE && before + own->offset >= near_floats[it->code->cpu];
    }
    for (int at = 0; at < kernel->instruction_count; at++)
        count_instruction(it, kernel, at);
}

/* Equal for kernels that differ only in where their operands lie. */
static CellText body_of(Arena *arena, const CPlan *plan, const Kernel *kernel)
{
    Text text = {.arena = arena};
    text_addf(&text, "%d %d %d %d", kernel->kind, kernel->extent[0], kernel->extent[1],
              kernel->extent[2]);
    for (const Operand *own = kernel->operands; own < kernel->operands + kernel->operand_count;
         own++)
        text_addf(&text, ",%d %d %d", own->entries,
                  plan->locations[own->buffer].space == C_IN_TABLE,
                  plan->ranges.of_buffer[own->buffer].is_integer);
    for (int at = 0; at < kernel->instruction_count; at++) {
        const Instruction *own = &kernel->instructions[at];
        text_addf(&text, ";%d %d %d %d %a", own->kind, own->op, own->args[0], own->args[1],
                  own->number);
    }
    return cell_text(text_string(&text));
}

/* Steps that are alike share a function.  The compiler inlines one that is short, or used once. */
static void count_kernel(Arena *arena, PieceCounter *it, const Kernel *kernel)
{
    enum { MOST_INLINED = 7 };
    size_t body = dictionary_add(it->bodies, body_of(arena, it->plan, kernel));
    while (body >= it->uses.count)
        LIST_PUSH(arena, it->uses, 0);
    size_t uses = ++it->uses.items[body];
    if (uses == 1 || (kernel->kind == KERNEL_MAP && kernel_points(kernel) == 1 &&
                      kernel->instruction_count <= MOST_INLINED)) {
        count_body(it, kernel);
        return;
    }
    size_t calls = uses == 2 ? 2 : 1;
    it->pieces[FLOAT_SHARED] += uses == 2;
    it->pieces[FLOAT_CALL] += calls;
    it->pieces[FLOAT_ARGUMENT] += calls * (size_t)kernel->operand_count;
}

static void count_frames(size_t *pieces)
{
    bool has_waves = pieces[LIBRARY_WAVES], has_panels = pieces[LIBRARY_PANELS] && !has_waves;
    pieces[STACK_ENTRY] = 1;
    pieces[STACK_LEARNING] = pieces[FLOAT_LEARNING];
    pieces[STACK_ERRORS] = pieces[LIBRARY_ERRORS];
    pieces[STACK_SPILLS] = (size_t)sqrt((double)pieces[FLOAT_KERNEL]);
    pieces[STACK_LOOPS] = (size_t)sqrt((double)pieces[FLOAT_LOOP_MAP]);
    pieces[STACK_SHARED] = pieces[FLOAT_SHARED] > 0;
    pieces[STACK_WAVES] = has_waves;
    pieces[STACK_LAYERS] = !has_waves && pieces[FLOAT_LAYER] > 1;
    pieces[STACK_MORE_LAYERS] = has_panels && pieces[FLOAT_LAYER] > 2;
    pieces[STACK_PANELS] = has_panels;
    pieces[STACK_FUNCTION] =
        pieces[FLOAT_FUNCTION] + pieces[FLOAT_SIGMOID] > 0 && !has_waves && !has_panels;
}

void footprint_add_float_code(Arena *arena, Footprint *footprint, const FloatCode *code)
{
    size_t near = near_floats[code->cpu];
    PieceCounter it = {code,
                       {[FLOAT_ENTRY] = 1,
                        [FLOAT_LEARNING] = code->learns,
                        [FLOAT_INPUT] = code->inputs,
                        [FLOAT_FAR_INPUT] = LARGER(code->inputs, near) - near,
                        [FLOAT_ANSWER] = code->answers,
                        [FLOAT_CLASSES] = code->class_outputs,
                        [FLOAT_CATEGORY] = code->reading.categories,
                        [FLOAT_MARKER] = code->reading.markers,
                        [LIBRARY_LEVEL] = code->reading.categories > 0,
                        [LIBRARY_CONVERSION] = code->class_outputs > 0},
                       .bodies = dictionary_new(arena)};
    for (it.plan = code->plans.items; it.plan < code->plans.items + code->plans.count; it.plan++)
        for (it.index = 0; it.index < it.plan->plan->kernel_count; it.index++)
            if (it.plan->plan->kernels[it.index].operand_count > 0)
                count_kernel(arena, &it, &it.plan->plan->kernels[it.index]);
    count_frames(it.pieces);
    footprint_add_code(arena, footprint, float_pieces, it.pieces, STACK_ENTRY, FLOAT_PIECE_COUNT,
                       code->cpu);
}
