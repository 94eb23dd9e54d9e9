#include "core/jit/body.h"

#include <assert.h>

#include "runtime/float_bits.h"

/* A comparison stays a vector of bits until something wants a number. */
static bool is_truth(IrValue value)
{
    return LLVMGetTypeKind(LLVMGetElementType(LLVMTypeOf(value))) == LLVMIntegerTypeKind;
}

static IrValue number(const LoopBody *body, int index)
{
    const Ir *ir = body->ir;
    IrValue value = body->values[index];
    if (!is_truth(value))
        return value;
    return LLVMBuildSelect(ir->builder, value, ir_reals(ir, 1), ir_reals(ir, 0), "");
}

static IrValue truth(const LoopBody *body, int index)
{
    IrValue value = body->values[index];
    if (is_truth(value))
        return value;
    return LLVMBuildFCmp(body->ir->builder, LLVMRealUNE, value, ir_reals(body->ir, 0), "");
}

/* A sum or difference, fused with a product on either side. */
static IrValue add(const LoopBody *body, const Instruction *sum)
{
    const Ir *ir = body->ir;
    bool subtracts = sum->op == OP_SUB;
    for (int k = 1; k >= 0; k--) {
        const Instruction *product = &ir->kernel->instructions[sum->args[k]];
        if (product->kind != DO_MAP || product->op != OP_MUL)
            continue;
        IrValue args[] = {number(body, product->args[0]), number(body, product->args[1]),
                          number(body, sum->args[!k])};
        IrValue *negated = k == 1 ? &args[0] : &args[2];
        *negated = subtracts ? LLVMBuildFNeg(ir->builder, *negated, "") : *negated;
        return ir_multiply_add(ir, args[0], args[1], args[2]);
    }
    IrValue a = number(body, sum->args[0]);
    IrValue b = number(body, sum->args[1]);
    return (subtracts ? LLVMBuildFSub : LLVMBuildFAdd)(ir->builder, a, b, "");
}

static IrValue power_of_two(const Ir *ir, IrValue exponent)
{
    IrValue shifted =
        LLVMBuildFAdd(ir->builder, exponent, ir_reals(ir, FLOAT_EXPONENT_SHIFTER), "");
    IrValue bits = LLVMBuildBitCast(ir->builder, shifted, ir->words, "");
    bits = LLVMBuildShl(ir->builder, bits, ir_words(ir, FLOAT_FRACTION_BITS), "");
    return LLVMBuildBitCast(ir->builder, bits, ir->reals, "");
}

static IrValue exponent_of(const Ir *ir, IrValue x)
{
    IrValue bits = LLVMBuildBitCast(ir->builder, x, ir->words, "");
    bits = LLVMBuildLShr(ir->builder, bits, ir_words(ir, FLOAT_FRACTION_BITS), "");
    bits = LLVMBuildSub(ir->builder, bits, ir_words(ir, FLOAT_EXPONENT_BIAS), "");
    return LLVMBuildSIToFP(ir->builder, bits, ir->reals, "");
}

static IrValue map(const LoopBody *body, const Instruction *instruction)
{
    const Ir *ir = body->ir;
    LLVMBuilderRef builder = ir->builder;
    const int *args = instruction->args;
    IrValue a = instruction->op == OP_SELECT ? truth(body, args[0]) : number(body, args[0]);
    IrValue b = instruction_arity(instruction) > 1 ? number(body, args[1]) : NULL;
    switch (instruction->op) {
    case OP_ADD:
    case OP_SUB:
        return add(body, instruction);
    case OP_MUL:
        return LLVMBuildFMul(builder, a, b, "");
    case OP_DIV:
        return LLVMBuildFDiv(builder, a, b, "");
    case OP_NEG:
        return LLVMBuildFNeg(builder, a, "");
    case OP_ABS:
        return ir_intrinsic(ir, "llvm.fabs", &a, 1);
    case OP_SQRT:
        return ir_intrinsic(ir, "llvm.sqrt", &a, 1);
    case OP_FLOOR:
        return ir_intrinsic(ir, "llvm.floor", &a, 1);
    case OP_LESS:
        return LLVMBuildFCmp(builder, LLVMRealOLT, a, b, "");
    case OP_AT_MOST:
        return LLVMBuildFCmp(builder, LLVMRealOLE, a, b, "");
    case OP_EQUAL:
        return LLVMBuildFCmp(builder, LLVMRealOEQ, a, b, "");
    case OP_SELECT:
        return LLVMBuildSelect(builder, a, b, number(body, args[2]), "");
    case OP_POWER_OF_TWO:
        return power_of_two(ir, a);
    case OP_EXPONENT:
        return exponent_of(ir, a);
    case OP_EXP:
    case OP_EXPM1:
    case OP_LOG:
    case OP_LOG1P:
    case OP_POW:
    case OP_SIGMOID:
    case OP_TANH:
    case OP_SIN:
    case OP_COS:
    case OP_ATAN:
    case OP_ERF:
        break;
    }
    assert(!"the planner expands these");
    return NULL;
}

static IrValue mix(const Ir *ir, IrValue counter, unsigned shift, uint32_t factor)
{
    IrValue high = LLVMBuildLShr(ir->builder, counter, ir_words(ir, shift), "");
    return LLVMBuildMul(ir->builder, LLVMBuildXor(ir->builder, counter, high, ""),
                        ir_words(ir, factor), "");
}

/* `plan_random`, on a vector. */
static IrValue draw(const Ir *ir, int operand, LoopPoint point)
{
    LLVMBuilderRef builder = ir->builder;
    const size_t *stride = ir->kernel->operands[operand].stride;
    IrValue steps[PLAN_LANES];
    for (int lane = 0; lane < ir->lanes; lane++) {
        size_t step = point.plus[AXIS_OUTER] * stride[AXIS_OUTER] +
                      (point.plus[AXIS_INNER] + lane) * stride[AXIS_INNER];
        steps[lane] = LLVMConstInt(ir->word, (uint32_t)step, false);
    }
    IrValue first = LLVMBuildAdd(
        builder, ir->key, LLVMBuildPtrToInt(builder, ir->operands[operand], ir->word, ""), "");
    first = LLVMBuildAdd(builder, first,
                         LLVMBuildTrunc(builder, ir_element(ir, operand, point), ir->word, ""), "");
    IrValue counter =
        LLVMBuildAdd(builder, ir_splat(ir, first), LLVMConstVector(steps, ir->lanes), "");
    counter = mix(ir, mix(ir, counter, 16, RANDOM_MIX_1), 15, RANDOM_MIX_2);
    IrValue whole = LLVMBuildSIToFP(builder, LLVMBuildLShr(builder, counter, ir_words(ir, 8), ""),
                                    ir->reals, "");
    return LLVMBuildFMul(builder, whole, ir_reals(ir, 0x1p-24), "");
}

static IrValue look_up(const LoopBody *body, const Instruction *instruction, LoopPoint point)
{
    const Ir *ir = body->ir;
    IrValue indices = number(body, instruction->args[0]);
    size_t step = ir->kernel->operands[instruction->operand].stride[AXIS_INNER];
    bool whole_vector = body->levels[instruction->args[0]] != ONCE_A_VECTOR && step == 1;

    IrValue result = LLVMGetUndef(ir->reals);
    for (int lane = 0; lane < ir->lanes; lane++, point.plus[AXIS_INNER]++) {
        IrValue index = LLVMBuildExtractElement(ir->builder, indices, ir_index(ir, lane), "");
        IrValue address = ir_offset(ir, ir_address(ir, instruction->operand, point),
                                    ir_entry(ir, instruction->operand, index));
        if (whole_vector)
            return ir_load_vector(ir, address);
        result = LLVMBuildInsertElement(ir->builder, result, ir_load_scalar(ir, address),
                                        ir_index(ir, lane), "");
    }
    return result;
}

static IrValue emit(const LoopBody *body, const Instruction *instruction, LoopPoint point,
                    IrValue sum)
{
    const Ir *ir = body->ir;
    switch (instruction->kind) {
    case DO_NUMBER:
        return ir_reals(ir, instruction->number);
    case DO_REDUCTION:
        return sum;
    case DO_LOAD:
        return ir_load(ir, instruction->operand, point);
    case DO_LOOKUP:
        return look_up(body, instruction, point);
    case DO_RANDOM:
        return draw(ir, instruction->operand, point);
    case DO_MAP:
        return map(body, instruction);
    case DO_STORE:
        ir_store_vector(ir, number(body, instruction->args[0]),
                        ir_address(ir, instruction->operand, point));
        break;
    }
    return NULL;
}

void body_emit(const LoopBody *body, LoopLevel level, LoopPoint point, IrValue sum)
{
    const Kernel *kernel = body->ir->kernel;
    for (int i = 0; i < kernel->instruction_count; i++)
        if (body->levels[i] == level)
            body->values[i] = emit(body, &kernel->instructions[i], point, sum);
}

static LoopLevel level_of(const LoopBody *body, const Instruction *instruction)
{
    if (instruction->kind == DO_REDUCTION || instruction->kind == DO_STORE)
        return ONCE_A_VECTOR;
    LoopLevel level = ONCE_A_CALL;
    if (instruction->kind != DO_NUMBER && instruction->kind != DO_MAP) {
        const size_t *stride = body->ir->kernel->operands[instruction->operand].stride;
        level = stride[AXIS_INNER] ? ONCE_A_VECTOR : stride[AXIS_OUTER] ? ONCE_A_LINE : ONCE_A_CALL;
    }
    for (int k = 0; k < instruction_arity(instruction); k++)
        if (body->levels[instruction->args[k]] > level)
            level = body->levels[instruction->args[k]];
    return level;
}

LoopBody body_start(const Ir *ir)
{
    int count = ir->kernel->instruction_count;
    LoopBody body = {.ir = ir,
                     .levels = ARENA_ARRAY(ir->arena, LoopLevel, count),
                     .values = ARENA_ARRAY(ir->arena, IrValue, count)};
    for (int i = 0; i < count; i++) {
        body.levels[i] = level_of(&body, &ir->kernel->instructions[i]);
        body.vector_size += body.levels[i] == ONCE_A_VECTOR;
        body.constant_count += body.levels[i] == ONCE_A_CALL;
    }
    body_emit(&body, ONCE_A_CALL, (LoopPoint){0}, NULL);
    return body;
}
