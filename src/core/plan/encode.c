/* A step costs about one store for each vector, whatever it computes.  So the work here is to have
 * fewer steps, and to run each on no more of the tile than its value varies over. */
#include "core/plan/encode.h"

#include "core/plan/patterns.h"
#include "runtime/counts.h"

/* A few tiles fit in the first cache beside the operands.  Four vectors suit a product. */
enum { TILE_BYTES = 4608, TILE_WIDTH = 4 * PLAN_LANES };

/* What an instruction becomes. */
typedef struct {
    StepChoice step;
    int last_use;       /* an instruction, or 0 if nothing needs it */
    bool by_line;       /* whether it varies along the outer axis */
    bool by_lane;       /* and along the inner */
    bool has_step;      /* or else it is read where it lies, or was stored as it was made */
    bool has_place;     /* so far */
    bool has_temporary; /* its place is a tile of the workspace, which others will have later */
    TilePlace place;
} Encoding;

typedef struct {
    const Kernel *kernel;
    Bytecode *bytecode;
    bool trains;
    Encoding *values; /* for each instruction */
    int *last_read;   /* for each buffer, an instruction */
    int *free_tiles;  /* offsets in the workspace */
    int free_count;
} Encoder;

/* With one lane there is nothing to spread over a vector, so every operand counts as varying. */
static TilePlace operand_place(const Kernel *kernel, int k)
{
    const size_t *stride = kernel->operands[k].stride;
    int lanes = kernel_lanes(kernel);
    return (TilePlace){.base = BASE_OPERANDS + k,
                       .line = (int)stride[AXIS_OUTER],
                       .along = stride[AXIS_INNER] || lanes == 1 ? lanes : 0};
}

static void find_shape(const Encoder *encoder, const Instruction *instruction, Encoding *value)
{
    if (instruction->kind == DO_REDUCTION) {
        value->by_line = encoder->kernel->extent[AXIS_OUTER] > 1;
        value->by_lane = true;
    } else if (instruction->kind != DO_MAP && instruction->kind != DO_NUMBER) {
        TilePlace place = operand_place(encoder->kernel, instruction->operand);
        value->by_line = place.line != 0;
        value->by_lane = place.along != 0;
    }
    for (int k = 0; k < value->step.arity; k++) {
        value->by_line |= encoder->values[value->step.args[k]].by_line;
        value->by_lane |= encoder->values[value->step.args[k]].by_lane;
    }
}

static void find_uses(const Encoder *encoder)
{
    for (int i = encoder->kernel->instruction_count; i-- > 0;) {
        Encoding *value = &encoder->values[i];
        value->has_step = value->last_use > 0 || value->step.code == CODE_COPY;
        for (int k = 0; k < value->step.arity && value->has_step; k++) {
            Encoding *arg = &encoder->values[value->step.args[k]];
            arg->last_use = LARGER(arg->last_use, i);
        }
    }
}

static void set_place(Encoding *value, TilePlace place, bool has_step)
{
    value->place = place;
    value->has_place = true;
    value->has_step = has_step;
}

static void place_numbers(Arena *arena, const Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    int count = 0;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (kernel->instructions[i].kind == DO_NUMBER)
            set_place(&encoder->values[i],
                      (TilePlace){.base = BASE_NUMBERS, .offset = PLAN_LANES * count++}, false);

    Tensor numbers = {.type = kernel->type, .stride = {1, 1}};
    numbers.data = arena_alloc(arena, (size_t)count, PLAN_LANES * element_size(kernel->type));
    for (int i = 0; i < kernel->instruction_count; i++)
        for (int lane = 0; lane < PLAN_LANES && kernel->instructions[i].kind == DO_NUMBER; lane++)
            tensor_set(&numbers, encoder->values[i].place.offset, lane,
                       kernel->instructions[i].number);
    encoder->bytecode->numbers = numbers.data;
}

/* A value that is to be stored is loaded all the same, since an earlier store may replace it. */
static void place_loads(const Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    for (int k = 0; k < kernel->operand_count; k++)
        if (kernel->operands[k].is_written)
            encoder->last_read[kernel->operands[k].buffer] = 0;
    for (int i = 0; i < kernel->instruction_count; i++) {
        Encoding *value = &encoder->values[i];
        if (!value->has_step || (value->step.code != CODE_LOAD && value->step.code != CODE_LOOKUP))
            continue;
        int k = kernel->instructions[i].operand;
        if (value->step.code == CODE_LOAD && value->by_lane &&
            kernel->operands[k].type == kernel->type &&
            encoder->values[value->last_use].step.code != CODE_COPY)
            set_place(value, operand_place(kernel, k), false);
        int *last = &encoder->last_read[kernel->operands[k].buffer];
        *last = LARGER(*last, value->has_step ? i : value->last_use);
    }
}

/* A value is made where it is to be stored, unless what lies there is still needed. */
static void place_stores(const Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    for (int i = 0; i < kernel->instruction_count; i++) {
        const Instruction *store = &kernel->instructions[i];
        if (store->kind != DO_STORE)
            continue;
        Encoding *value = &encoder->values[store->args[0]];
        TilePlace place = operand_place(kernel, store->operand);
        bool direct = !value->has_place && value->by_lane && value->by_line == (place.line != 0) &&
                      encoder->last_read[kernel->operands[store->operand].buffer] <= store->args[0];
        if (direct)
            set_place(value, place, true);
        set_place(&encoder->values[i], place, !direct);
    }
}

static int reserve(Bytecode *bytecode, int elements)
{
    int offset = bytecode->workspace;
    bytecode->workspace += round_up(elements, PLAN_LANES);
    return offset;
}

static void place_in_workspace(Encoder *encoder, Encoding *value)
{
    Bytecode *bytecode = encoder->bytecode;
    int lanes = kernel_lanes(encoder->kernel);
    TilePlace place = {.base = BASE_WORKSPACE, .along = value->by_lane ? lanes : 0};
    if (value->by_line)
        place.line = value->by_lane ? bytecode->width : lanes;
    value->has_temporary = value->by_line || value->by_lane;
    place.offset = !value->has_temporary ? reserve(bytecode, lanes)
                   : encoder->free_count ? encoder->free_tiles[--encoder->free_count]
                                         : reserve(bytecode, bytecode->height * bytecode->width);
    set_place(value, place, true);
}

static void add_step(Encoder *encoder, int index)
{
    Encoding *value = &encoder->values[index];
    if (!value->has_place)
        place_in_workspace(encoder, value);
    BytecodeStep *step = &encoder->bytecode->steps[encoder->bytecode->step_count++];
    step->code = value->step.code;
    step->operand = encoder->kernel->instructions[index].operand;
    step->result = value->place;
    for (int k = 0; k < value->step.arity; k++) {
        Encoding *arg = &encoder->values[value->step.args[k]];
        step->args[k] = arg->place;
        if (arg->has_temporary && arg->last_use == index) {
            encoder->free_tiles[encoder->free_count++] = arg->place.offset;
            arg->has_temporary = false;
        }
    }
    /* The interpreter may read arguments that it ignores. */
    for (int k = LARGER(value->step.arity, 1); k < MOST_STEP_ARGS; k++)
        step->args[k] = step->args[0];
}

static void add_steps(Encoder *encoder, bool repeated)
{
    for (int i = 0; i < encoder->kernel->instruction_count; i++) {
        const Encoding *value = &encoder->values[i];
        if (value->has_step && (value->by_line || value->by_lane) == repeated)
            add_step(encoder, i);
    }
}

static void choose_tile(const Kernel *kernel, Bytecode *bytecode)
{
    int size = TILE_BYTES / (int)element_size(kernel->type);
    int widest = kernel->extent[AXIS_OUTER] == 1 ? size : TILE_WIDTH;
    bytecode->width = SMALLER(round_up(kernel->extent[AXIS_INNER], kernel_lanes(kernel)), widest);
    bytecode->height = SMALLER(kernel->extent[AXIS_OUTER], size / bytecode->width);
}

static void encode(Arena *arena, Encoder *encoder)
{
    const Kernel *kernel = encoder->kernel;
    Bytecode *bytecode = encoder->bytecode;
    choose_tile(kernel, bytecode);
    for (int i = 0; i < kernel->instruction_count; i++) {
        encoder->values[i] = (Encoding){.step = choose_step(kernel, i, !encoder->trains)};
        find_shape(encoder, &kernel->instructions[i], &encoder->values[i]);
    }
    find_uses(encoder);
    place_numbers(arena, encoder);
    place_loads(encoder);
    place_stores(encoder);

    int count = 0;
    for (int i = 0; i < kernel->instruction_count; i++)
        count += encoder->values[i].has_step;
    bytecode->steps = ARENA_ARRAY(arena, BytecodeStep, count);
    encoder->free_count = 0;
    add_steps(encoder, false);
    bytecode->first_repeated = bytecode->step_count;
    add_steps(encoder, true);
}

void encode_kernels(Arena *arena, Plan *plan, bool trains)
{
    int longest = 0;
    for (int i = 0; i < plan->kernel_count; i++)
        longest = LARGER(longest, plan->kernels[i].instruction_count);
    Encoder encoder = {.trains = trains,
                       .values = ARENA_ARRAY(arena, Encoding, longest),
                       .last_read = ARENA_ARRAY(arena, int, plan->buffer_count),
                       .free_tiles = ARENA_ARRAY(arena, int, longest)};
    for (int i = 0; i < plan->kernel_count; i++) {
        encoder.kernel = &plan->kernels[i];
        plan->kernels[i].bytecode = encoder.bytecode = ARENA_NEW(arena, Bytecode);
        encode(arena, &encoder);
    }
}
