/* The kernels that move elements about rather than compute them. */
#include "core/jit/generate.h"

#define TRANSPOSER "transpose_block"

/* Exchanges the squares of side `size` that lie off the diagonal, between two lines that are
 * `size` apart.  Each half is one shuffle on x86 and on Arm. */
static void exchange(const Ir *ir, IrValue *upper, IrValue *lower, int size)
{
    IrValue masks[2][PLAN_LANES];
    for (int lane = 0; lane < ir->lanes; lane++) {
        int from = lane & size ? ir->lanes + lane - size : lane;
        masks[0][lane] = LLVMConstInt(ir->word, from, false);
        masks[1][lane] = LLVMConstInt(ir->word, from + size, false);
    }
    IrValue a = *upper;
    IrValue b = *lower;
    *upper = LLVMBuildShuffleVector(ir->builder, a, b, LLVMConstVector(masks[0], ir->lanes), "");
    *lower = LLVMBuildShuffleVector(ir->builder, a, b, LLVMConstVector(masks[1], ir->lanes), "");
}

/* (from, its stride, to, its stride).  Shuffles are slow to compile, so a module has it once. */
static IrValue transposer(const Ir *ir, const IrValue args[4])
{
    IrValue function = LLVMGetNamedFunction(ir->module, TRANSPOSER);
    if (function)
        return function;
    IrHelper helper = ir_start_helper(ir, TRANSPOSER, args, 4);
    function = helper.function;

    IrValue lines[PLAN_LANES] = {0};
    IrValue from = LLVMGetParam(function, 0);
    for (int i = 0; i < ir->lanes; i++, from = ir_offset(ir, from, LLVMGetParam(function, 1)))
        lines[i] = ir_load_vector(ir, from);
    for (int size = ir->lanes / 2; size > 0; size /= 2)
        for (int i = 0; i < ir->lanes; i++)
            if (!(i & size))
                exchange(ir, &lines[i], &lines[i + size], size);
    IrValue to = LLVMGetParam(function, 2);
    for (int i = 0; i < ir->lanes; i++, to = ir_offset(ir, to, LLVMGetParam(function, 3)))
        ir_store_vector(ir, lines[i], to);
    ir_end_helper(ir, helper);
    return function;
}

void generate_transpose(const Ir *ir)
{
    const Operand *operands = ir->kernel->operands;
    Loop columns = loop_open(ir, ir->begin[AXIS_INNER], ir->end[AXIS_INNER], ir->lanes, NULL, 0);
    Loop lines = loop_open(ir, ir->begin[AXIS_OUTER], ir->end[AXIS_OUTER], ir->lanes, NULL, 0);
    LoopPoint corner = {.at = {lines.index, columns.index}};
    IrValue args[4];
    args[0] = ir_address(ir, OPERAND_SOURCE, corner);
    args[1] = ir_index(ir, (long long)operands[OPERAND_SOURCE].stride[AXIS_INNER]);
    args[2] = ir_address(ir, OPERAND_COPY, corner);
    args[3] = ir_index(ir, (long long)operands[OPERAND_COPY].stride[AXIS_OUTER]);
    ir_call(ir, transposer(ir, args), args, 4);
    loop_close(ir, &lines);
    loop_close(ir, &columns);
}

static Loop open_axis(const Ir *ir, Axis axis, LoopPoint *point)
{
    Loop loop =
        loop_open(ir, ir->begin[axis], ir->end[axis], axis == AXIS_INNER ? ir->lanes : 1, NULL, 0);
    point->at[axis] = loop.index;
    return loop;
}

static void zero_target(const Ir *ir)
{
    IrValue count = ir_index(ir, ir->kernel->operands[OPERAND_TARGET].entries);
    Loop entries = loop_open(ir, ir_index(ir, 0), count, 1, NULL, 0);
    LoopPoint point = {.at[AXIS_DEPTH] = entries.index};
    Loop columns = open_axis(ir, AXIS_INNER, &point);
    ir_store_vector(ir, ir_reals(ir, 0), ir_address(ir, OPERAND_TARGET, point));
    loop_close(ir, &columns);
    loop_close(ir, &entries);
}

void generate_scatter(const Ir *ir)
{
    zero_target(ir);
    LoopPoint point = {0};
    Loop rows = open_axis(ir, AXIS_DEPTH, &point);
    Loop terms = open_axis(ir, AXIS_OUTER, &point);
    IrValue factor = ir_load(ir, OPERAND_FACTOR, point);
    IrValue index = ir_load_scalar(ir, ir_address(ir, OPERAND_INDEX, point));
    IrValue line = ir_offset(ir, ir->operands[OPERAND_TARGET], ir_entry(ir, OPERAND_TARGET, index));
    Loop columns = open_axis(ir, AXIS_INNER, &point);
    IrValue sum = ir_offset(ir, line, columns.index);
    IrValue vector = ir_load(ir, OPERAND_VECTOR, point);
    ir_store_vector(ir, ir_multiply_add(ir, factor, vector, ir_load_vector(ir, sum)), sum);
    loop_close(ir, &columns);
    loop_close(ir, &terms);
    loop_close(ir, &rows);
}

/* A vector of the source's bits, rounded so that the upper 16 are the nearest bfloat16. */
static IrValue rounded_bits(const Ir *ir, LoopPoint point)
{
    IrValue bits = LLVMBuildBitCast(ir->builder, ir_load(ir, OPERAND_SOURCE, point), ir->words, "");
    return LLVMBuildAdd(ir->builder, bits, ir_words(ir, 0x8000), "");
}

static IrValue half_of(const Ir *ir, IrValue index)
{
    return LLVMBuildLShr(ir->builder, index, ir_index(ir, 1), "");
}

void generate_line_pairs(const Ir *ir)
{
    LLVMBuilderRef builder = ir->builder;
    IrValue last = ir_add(ir, ir->end[AXIS_OUTER], -1);
    Loop lines = loop_open(ir, ir->begin[AXIS_OUTER], ir->end[AXIS_OUTER], 2, NULL, 0);
    IrValue mate = ir_smaller(ir, ir_add(ir, lines.index, 1), last);
    IrValue is_odd = LLVMBuildICmp(builder, LLVMIntEQ, lines.index, last, "");
    IrValue mask = LLVMBuildSelect(builder, is_odd, ir_words(ir, 0), ir_words(ir, 0xffff0000), "");

    LoopPoint point = {.at[AXIS_OUTER] = lines.index};
    Loop columns = open_axis(ir, AXIS_INNER, &point);
    IrValue low = LLVMBuildLShr(builder, rounded_bits(ir, point), ir_words(ir, 16), "");
    point.at[AXIS_OUTER] = mate;
    IrValue high = LLVMBuildAnd(builder, rounded_bits(ir, point), mask, "");
    point.at[AXIS_OUTER] = half_of(ir, lines.index);
    ir_store_vector(ir, LLVMBuildOr(builder, low, high, ""), ir_address(ir, OPERAND_COPY, point));
    loop_close(ir, &columns);
    loop_close(ir, &lines);
}

void generate_lane_pairs(const Ir *ir)
{
    LLVMBuilderRef builder = ir->builder;
    LLVMTypeRef half = LLVMInt16TypeInContext(LLVMGetModuleContext(ir->module));
    IrValue end = ir->kernel->rows_axis == AXIS_INNER
                      ? ir->rows
                      : ir_index(ir, ir->kernel->extent[AXIS_INNER]);
    IrValue lanes[PLAN_LANES];
    for (int lane = 0; lane < ir->lanes; lane++)
        lanes[lane] = LLVMConstInt(ir->word, lane, false);

    LoopPoint point = {0};
    Loop lines = open_axis(ir, AXIS_OUTER, &point);
    Loop columns = open_axis(ir, AXIS_INNER, &point);
    IrValue left =
        LLVMBuildTrunc(builder, LLVMBuildSub(builder, end, columns.index, ""), ir->word, "");
    IrValue inside = LLVMBuildICmp(builder, LLVMIntSLT, LLVMConstVector(lanes, ir->lanes),
                                   ir_splat(ir, left), "");
    IrValue bits = LLVMBuildLShr(builder, rounded_bits(ir, point), ir_words(ir, 16), "");
    bits = LLVMBuildSelect(builder, inside, bits, ir_words(ir, 0), "");
    point.at[AXIS_INNER] = half_of(ir, columns.index);
    ir_store_vector(ir, LLVMBuildTrunc(builder, bits, LLVMVectorType(half, ir->lanes), ""),
                    ir_address(ir, OPERAND_COPY, point));
    loop_close(ir, &columns);
    loop_close(ir, &lines);
}
