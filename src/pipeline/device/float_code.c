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
    LIBRARY_FROM_INTEGER,       /* and the reverse */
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
    FLOAT_STRIDE,      /* an operand that a loop steps through */
    FLOAT_LAYER,       /* the call of a product with constant weights */
    FLOAT_PANEL_LAYER, /* with four units or more */
    FLOAT_PRODUCT,     /* any other */
    FLOAT_GATHER,      /* or a scatter */
    FLOAT_REDUCTION,
    FLOAT_TOTAL,        /* one that a map takes as it goes */
    FLOAT_SHARED,       /* the frame of a function that several steps call */
    FLOAT_SHARED_LAYER, /* one that calls a product */
    FLOAT_CALL,         /* of such a function */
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
    STACK_DEEP_LEARNING, /* with the gradients of several hidden layers */
    STACK_ERRORS,        /* not stack, but the library's `errno` and its like */
    STACK_SPILLS,        /* inlined steps share a frame, which grows with their count */
    STACK_LOOPS,
    STACK_SHARED,
    STACK_SHARED_LAYER,
    STACK_PADDING,
    STACK_GATHER, /* which may call memset */
    STACK_WAVES,  /* only the deepest of the rest counts */
    STACK_LAYERS,
    STACK_MORE_LAYERS,
    STACK_PANELS,
    STACK_CALLED_PANELS, /* of several layers, and so not inlined */
    STACK_FUNCTION,
    STACK_NESTED_FUNCTION, /* one of the library that calls another */
    FLOAT_PIECE_COUNT
};

/* For the Cortex-M0, the Cortex-M4, RISC-V and AVR. */
static const CodePiece float_pieces[FLOAT_PIECE_COUNT] = {
    CODE_PIECE(OP_DIV, 792, 0, 906, 296),
    CODE_PIECE(OP_SQRT, 272, 105, 231, 93),
    CODE_PIECE(OP_FLOOR, 157, 147, 106, 147),
    CODE_PIECE(OP_EXP, 786, 633, 653, 655),
    CODE_PIECE(OP_EXPM1, 1046, 903, 946, 163),
    CODE_PIECE(OP_LOG, 952, 768, 1235, 159),
    CODE_PIECE(OP_LOG1P, 954, 715, 1256, 222),
    CODE_PIECE(OP_POW, 2237, 1607, 2345, 50),
    CODE_PIECE(OP_TANH, 136, 122, 317, 201),
    CODE_PIECE(OP_SIN, 0, 0, 0, 0),
    CODE_PIECE(OP_COS, 140, 0, 55, 27),
    CODE_PIECE(OP_ATAN, 727, 413, 653, 87),
    CODE_PIECE(OP_ERF, 2630, 2009, 1740, 397),
    CODE_PIECE(LIBRARY_WAVES, 4597, 3713, 4453, 137),
    CODE_PIECE(LIBRARY_ERRORS, 120, 117, 74, 0),
    CODE_PIECE(LIBRARY_SCALING, 388, 792, 265, 9),
    CODE_PIECE(LIBRARY_CONVERSION, 104, 95, 102, 76),
    CODE_PIECE(LIBRARY_FROM_INTEGER, 65, 0, 0, 14),
    CODE_PIECE(LIBRARY_PANELS, 229, 101, 120, 692),
    CODE_PIECE(LIBRARY_UNITS, 31, 69, 62, 163),
    CODE_PIECE(LIBRARY_LEVEL, 102, 0, 0, 0),
    CODE_PIECE(FLOAT_ENTRY, 3082, 48, 3459, 1149),
    CODE_PIECE(FLOAT_LEARNING, 371, 397, 159, 886),
    CODE_PIECE(FLOAT_INPUT, 5, 15, 5, 19),
    CODE_PIECE(FLOAT_FAR_INPUT, 0, 9, 9, 22),
    CODE_PIECE(FLOAT_ANSWER, 45, 18, 0, 0),
    CODE_PIECE(FLOAT_CLASSES, 0, 183, 143, 0),
    CODE_PIECE(FLOAT_CATEGORY, 0, 47, 0, 0),
    CODE_PIECE(FLOAT_MARKER, 12, 16, 26, 30),
    CODE_PIECE(FLOAT_KERNEL, 0, 0, 0, 4),
    CODE_PIECE(FLOAT_LOOP, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_STRIDE, 13, 0, 10, 36),
    CODE_PIECE(FLOAT_LAYER, 0, 0, 22, 0),
    CODE_PIECE(FLOAT_PANEL_LAYER, 28, 121, 93, 88),
    CODE_PIECE(FLOAT_PRODUCT, 82, 93, 7, 67),
    CODE_PIECE(FLOAT_GATHER, 161, 188, 173, 289),
    CODE_PIECE(FLOAT_REDUCTION, 0, 0, 0, 33),
    CODE_PIECE(FLOAT_TOTAL, 2, 0, 0, 0),
    CODE_PIECE(FLOAT_SHARED, 51, 32, 38, 61),
    CODE_PIECE(FLOAT_SHARED_LAYER, 60, 142, 78, 0),
    CODE_PIECE(FLOAT_CALL, 0, 0, 0, 16),
    CODE_PIECE(FLOAT_ARGUMENT, 1, 3, 5, 2),
    CODE_PIECE(FLOAT_LOAD, 0, 1, 0, 0),
    CODE_PIECE(FLOAT_TABLE_LOAD, 0, 1, 0, 4),
    CODE_PIECE(FLOAT_INTEGER_LOAD, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_STORE, 1, 5, 9, 1),
    CODE_PIECE(FLOAT_INTEGER_STORE, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_FAR_OPERAND, 1, 0, 9, 0),
    CODE_PIECE(FLOAT_LOOKUP, 0, 0, 3, 2),
    CODE_PIECE(FLOAT_CLAMP, 5, 0, 0, 23),
    CODE_PIECE(FLOAT_NUMBER, 5, 4, 7, 1),
    CODE_PIECE(FLOAT_CONVERSION, 0, 0, 4, 0),
    CODE_PIECE(FLOAT_ARITHMETIC, 4, 3, 7, 17),
    CODE_PIECE(FLOAT_SIGN, 12, 0, 0, 0),
    CODE_PIECE(FLOAT_FUNCTION, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_SIGMOID, 59, 61, 102, 28),
    CODE_PIECE(FLOAT_COMPARISON, 0, 0, 0, 0),
    CODE_PIECE(FLOAT_GAP_TEST, 24, 9, 21, 9),
    CODE_PIECE(FLOAT_CHOICE, 11, 17, 10, 49),
    CODE_PIECE(FLOAT_INTEGER_MAP, 0, 1, 0, 0),
    CODE_PIECE(FLOAT_INTEGER_CHOICE, 21, 21, 20, 50),
    CODE_PIECE(FLOAT_LOOP_MAP, 3, 6, 3, 0),
    CODE_PIECE(STACK_ENTRY, 140, 79, 111, 90),
    CODE_PIECE(STACK_LEARNING, 57, 53, 24, 38),
    CODE_PIECE(STACK_DEEP_LEARNING, 5, 76, 6, 0),
    CODE_PIECE(STACK_ERRORS, 105, 124, 9, 4),
    CODE_PIECE(STACK_SPILLS, 0, 5, 0, 1),
    CODE_PIECE(STACK_LOOPS, 6, 5, 16, 6),
    CODE_PIECE(STACK_SHARED, 0, 4, 0, 0),
    CODE_PIECE(STACK_SHARED_LAYER, 40, 3, 33, 5),
    CODE_PIECE(STACK_PADDING, 0, 1, 2, 0),
    CODE_PIECE(STACK_GATHER, 0, 0, 5, 0),
    CODE_PIECE(STACK_WAVES, 592, 565, 526, 56),
    CODE_PIECE(STACK_LAYERS, 13, 16, 12, 10),
    CODE_PIECE(STACK_MORE_LAYERS, 0, 0, 0, 0),
    CODE_PIECE(STACK_PANELS, 64, 21, 76, 31),
    CODE_PIECE(STACK_CALLED_PANELS, 37, 33, 46, 17),
    CODE_PIECE(STACK_FUNCTION, 47, 13, 55, 0),
    CODE_PIECE(STACK_NESTED_FUNCTION, 22, 80, 37, 20),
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
        pieces[FLOAT_PANEL_LAYER] += kernel->extent[AXIS_INNER] >= 4;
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
    it->pieces[FLOAT_SHARED_LAYER] += uses == 2 && c_is_layer(it->plan, kernel);
    it->pieces[FLOAT_CALL] += calls;
    it->pieces[FLOAT_ARGUMENT] += calls * (size_t)kernel->operand_count;
}

static void count_frames(const FloatCode *code, size_t *pieces)
{
    bool has_waves = pieces[LIBRARY_WAVES], has_panels = pieces[LIBRARY_PANELS] && !has_waves;
    pieces[STACK_ENTRY] = 1;
    pieces[STACK_LEARNING] = pieces[FLOAT_LEARNING];
    pieces[STACK_ERRORS] = pieces[LIBRARY_ERRORS];
    pieces[STACK_SPILLS] = (size_t)sqrt((double)pieces[FLOAT_KERNEL]);
    pieces[STACK_DEEP_LEARNING] = pieces[FLOAT_LEARNING] && pieces[FLOAT_PRODUCT] > 3;
    pieces[STACK_LOOPS] = (size_t)sqrt((double)pieces[FLOAT_LOOP_MAP]);
    pieces[STACK_SHARED] = pieces[FLOAT_SHARED] > 0;
    pieces[STACK_SHARED_LAYER] = pieces[FLOAT_SHARED_LAYER] > 0 && !has_waves;
    pieces[STACK_PADDING] = stack_padding(code->scratch_bytes, code->cpu);
    pieces[STACK_GATHER] = pieces[FLOAT_GATHER] > 0;
    pieces[STACK_WAVES] = has_waves;
    pieces[STACK_LAYERS] = !has_waves && pieces[FLOAT_LAYER] > 1;
    pieces[STACK_MORE_LAYERS] = has_panels && pieces[FLOAT_LAYER] > 2;
    pieces[STACK_PANELS] = has_panels;
    pieces[STACK_CALLED_PANELS] = has_panels && pieces[FLOAT_PANEL_LAYER] > 1;
    pieces[STACK_FUNCTION] =
        pieces[FLOAT_FUNCTION] + pieces[FLOAT_SIGMOID] > 0 && !has_waves && !has_panels;
    pieces[STACK_NESTED_FUNCTION] =
        pieces[OP_TANH] + pieces[OP_ERF] + pieces[OP_POW] > 0 && !has_waves;
}

void footprint_add_float_code(Arena *arena, Footprint *footprint, const FloatCode *code)
{
    size_t near = near_floats[code->cpu];
    PieceCounter it = {code,
                       {[OP_DIV] = code->divides,
                        [FLOAT_ENTRY] = 1,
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
    it.pieces[LIBRARY_FROM_INTEGER] = it.pieces[FLOAT_CONVERSION] + code->reading.categories > 0;
    count_frames(code, it.pieces);
    footprint_add_code(arena, footprint,
                       (CodeTable){"code", float_pieces, STACK_ENTRY, FLOAT_PIECE_COUNT}, it.pieces,
                       code->cpu);
}
