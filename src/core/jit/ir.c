#include "core/jit/ir.h"

#include <string.h>

#include "core/jit/tiling.h"

static LLVMContextRef context_of(const Ir *ir)
{
    return LLVMGetModuleContext(ir->module);
}

static void add_flag(const Ir *ir, IrValue function, const char *name)
{
    unsigned kind = LLVMGetEnumAttributeKindForName(name, strlen(name));
    LLVMAddAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                            LLVMCreateEnumAttribute(context_of(ir), kind, 0));
}

static IrValue start_function(const Ir *ir, const char *name, LLVMTypeRef *parameters,
                              unsigned count)
{
    LLVMTypeRef type =
        LLVMFunctionType(LLVMVoidTypeInContext(context_of(ir)), parameters, count, 0);
    IrValue function = LLVMAddFunction(ir->module, name, type);
    add_flag(ir, function, "nounwind");
    /* Or x86 splits 512-bit vectors in two on the processors that prefer that. */
    LLVMAddTargetDependentFunctionAttr(function, "min-legal-vector-width", "512");
    LLVMPositionBuilderAtEnd(ir->builder,
                             LLVMAppendBasicBlockInContext(context_of(ir), function, ""));
    return function;
}

IrHelper ir_start_helper(const Ir *ir, const char *name, const IrValue *args, unsigned count)
{
    LLVMTypeRef *parameters = ARENA_ARRAY(ir->arena, LLVMTypeRef, count);
    for (unsigned k = 0; k < count; k++)
        parameters[k] = LLVMTypeOf(args[k]);
    IrHelper helper = {.caller = LLVMGetInsertBlock(ir->builder)};
    helper.function = start_function(ir, name, parameters, count);
    LLVMSetLinkage(helper.function, LLVMInternalLinkage);
    return helper;
}

void ir_end_helper(const Ir *ir, IrHelper helper)
{
    LLVMBuildRetVoid(ir->builder);
    LLVMPositionBuilderAtEnd(ir->builder, helper.caller);
}

void ir_call(const Ir *ir, IrValue function, IrValue *args, unsigned count)
{
    LLVMBuildCall2(ir->builder, LLVMGlobalGetValueType(function), function, args, count, "");
}

/* Bounds are constants wherever the kernel's shape settles them. */
static void read_bounds(Ir *ir, IrValue function)
{
    const Kernel *kernel = ir->kernel;
    IrValue given[3];
    for (unsigned k = 0; k < 3; k++)
        given[k] = LLVMBuildZExt(ir->builder, LLVMGetParam(function, k + 1), ir->index, "");
    ir->rows = given[2];
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++) {
        bool divided = kernel_is_divided(kernel, axis);
        bool short_batch_helps = axis == kernel->rows_axis &&
                                 (axis != AXIS_INNER || kernel->extent[axis] > 4 * PLAN_LANES);
        ir->begin[axis] = divided ? given[0] : ir_index(ir, 0);
        ir->end[axis] = divided             ? given[1]
                        : short_batch_helps ? given[2]
                                            : ir_index(ir, kernel->extent[axis]);
    }
}

Ir ir_start_kernel(Arena *arena, LLVMModuleRef module, LLVMBuilderRef builder, const Kernel *kernel,
                   int lanes, const char *name)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    Ir ir = {.arena = arena,
             .module = module,
             .builder = builder,
             .kernel = kernel,
             .lanes = lanes,
             .index = LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module)),
             .word = LLVMInt32TypeInContext(context),
             .real = LLVMFloatTypeInContext(context),
             .operands = ARENA_ARRAY(arena, IrValue, kernel->operand_count)};
    ir.words = LLVMVectorType(ir.word, lanes);
    ir.reals = LLVMVectorType(ir.real, lanes);

    LLVMTypeRef pointer = LLVMPointerType(ir.real, 0);
    LLVMTypeRef parameters[] = {LLVMPointerType(pointer, 0), ir.word, ir.word, ir.word, ir.word};
    IrValue function = start_function(&ir, name, parameters, COUNT_OF(parameters));
    for (int k = 0; k < kernel->operand_count; k++) {
        IrValue slot = LLVMBuildGEP2(builder, pointer, LLVMGetParam(function, 0),
                                     (IrValue[]){ir_index(&ir, k)}, 1, "");
        ir.operands[k] = LLVMBuildLoad2(builder, pointer, slot, "");
    }
    ir.key = LLVMGetParam(function, 4);
    read_bounds(&ir, function);
    return ir;
}

IrValue ir_index(const Ir *ir, long long value)
{
    return LLVMConstInt(ir->index, (unsigned long long)value, true);
}

IrValue ir_add(const Ir *ir, IrValue index, long long term)
{
    return term ? LLVMBuildNSWAdd(ir->builder, index, ir_index(ir, term), "") : index;
}

IrValue ir_multiply(const Ir *ir, IrValue index, size_t factor)
{
    if (factor == 1)
        return index;
    return LLVMBuildNSWMul(ir->builder, index, ir_index(ir, (long long)factor), "");
}

IrValue ir_smaller(const Ir *ir, IrValue a, IrValue b)
{
    return LLVMBuildSelect(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntSLT, a, b, ""), a, b, "");
}

IrValue ir_splat(const Ir *ir, IrValue scalar)
{
    IrValue none = LLVMGetUndef(LLVMVectorType(LLVMTypeOf(scalar), ir->lanes));
    IrValue first = LLVMBuildInsertElement(ir->builder, none, scalar, ir_index(ir, 0), "");
    return LLVMBuildShuffleVector(ir->builder, first, none, LLVMConstNull(ir->words), "");
}

IrValue ir_reals(const Ir *ir, double value)
{
    return ir_splat(ir, LLVMConstReal(ir->real, value));
}

IrValue ir_words(const Ir *ir, uint32_t value)
{
    return ir_splat(ir, LLVMConstInt(ir->word, value, false));
}

IrValue ir_intrinsic(const Ir *ir, const char *name, IrValue *args, unsigned count)
{
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    LLVMTypeRef type = LLVMTypeOf(args[0]);
    return LLVMBuildCall2(ir->builder, LLVMIntrinsicGetType(context_of(ir), id, &type, 1),
                          LLVMGetIntrinsicDeclaration(ir->module, id, &type, 1), args, count, "");
}

IrValue ir_multiply_add(const Ir *ir, IrValue a, IrValue b, IrValue c)
{
    return ir_intrinsic(ir, "llvm.fmuladd", (IrValue[]){a, b, c}, 3);
}

IrValue ir_multiply_pairs(const Ir *ir, IrValue a, IrValue b, IrValue sum)
{
    static const char name[] = "llvm.x86.avx512bf16.dpbf16ps.512";
    unsigned id = LLVMLookupIntrinsicID(name, sizeof name - 1);
    /* The pairs' type changed in LLVM 16, so ask for it. */
    LLVMTypeRef type = LLVMIntrinsicGetType(context_of(ir), id, NULL, 0);
    LLVMTypeRef parameters[3];
    LLVMGetParamTypes(type, parameters);
    IrValue args[] = {sum, b, a};
    for (int k = 1; k < 3; k++)
        args[k] = LLVMBuildBitCast(ir->builder, args[k], parameters[k], "");
    return LLVMBuildCall2(ir->builder, type, LLVMGetIntrinsicDeclaration(ir->module, id, NULL, 0),
                          args, 3, "");
}

IrValue ir_element(const Ir *ir, int operand, LoopPoint point)
{
    const size_t *stride = ir->kernel->operands[operand].stride;
    IrValue element = NULL;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++) {
        if (!point.at[axis] || !stride[axis])
            continue;
        IrValue term = ir_multiply(ir, point.at[axis], stride[axis]);
        element = element ? LLVMBuildNSWAdd(ir->builder, element, term, "") : term;
    }
    return element ? element : ir_index(ir, 0);
}

IrValue ir_offset(const Ir *ir, IrValue pointer, IrValue elements)
{
    if (LLVMIsConstant(elements) && LLVMIsNull(elements))
        return pointer;
    return LLVMBuildGEP2(ir->builder, ir->real, pointer, &elements, 1, "");
}

IrValue ir_address(const Ir *ir, int operand, LoopPoint point)
{
    long long displacement = 0;
    for (Axis axis = AXIS_OUTER; axis <= AXIS_DEPTH; axis++)
        displacement += point.plus[axis] * (long long)ir->kernel->operands[operand].stride[axis];
    IrValue base = ir_offset(ir, ir->operands[operand], ir_element(ir, operand, point));
    return ir_offset(ir, base, ir_index(ir, displacement));
}

IrValue ir_entry(const Ir *ir, int operand, IrValue index)
{
    const Operand *table = &ir->kernel->operands[operand];
    LLVMBuilderRef builder = ir->builder;
    IrValue zero = LLVMConstNull(ir->real);
    IrValue last = LLVMConstReal(ir->real, table->entries - 1);
    index = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOGT, index, zero, ""), index,
                            zero, "");
    index = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealOLT, index, last, ""), index,
                            last, "");
    return ir_multiply(ir, LLVMBuildFPToSI(builder, index, ir->index, ""),
                       table->stride[AXIS_DEPTH]);
}

IrValue ir_load_scalar(const Ir *ir, IrValue pointer)
{
    return LLVMBuildLoad2(ir->builder, ir->real, pointer, "");
}

static IrValue pointer_to(const Ir *ir, LLVMTypeRef type, IrValue pointer)
{
    return LLVMBuildBitCast(ir->builder, pointer, LLVMPointerType(type, 0), "");
}

IrValue ir_load_vector(const Ir *ir, IrValue pointer)
{
    IrValue vector = LLVMBuildLoad2(ir->builder, ir->reals, pointer_to(ir, ir->reals, pointer), "");
    LLVMSetAlignment(vector, sizeof(float));
    return vector;
}

void ir_store_vector(const Ir *ir, IrValue value, IrValue pointer)
{
    LLVMSetAlignment(LLVMBuildStore(ir->builder, value, pointer_to(ir, LLVMTypeOf(value), pointer)),
                     sizeof(float));
}

void ir_prefetch(const Ir *ir, IrValue pointer, bool to_write)
{
    enum { SECOND_CACHE = 2, DATA = 1 };
    IrValue args[] = {pointer_to(ir, LLVMInt8TypeInContext(context_of(ir)), pointer),
                      LLVMConstInt(ir->word, to_write, false),
                      LLVMConstInt(ir->word, SECOND_CACHE, false),
                      LLVMConstInt(ir->word, DATA, false)};
    ir_intrinsic(ir, "llvm.prefetch", args, COUNT_OF(args));
}

IrValue ir_load(const Ir *ir, int operand, LoopPoint point)
{
    IrValue address = ir_address(ir, operand, point);
    if (ir->kernel->operands[operand].stride[AXIS_INNER] == 0)
        return ir_splat(ir, ir_load_scalar(ir, address));
    return ir_load_vector(ir, address);
}

LLVMBasicBlockRef ir_new_block(const Ir *ir)
{
    IrValue function = LLVMGetBasicBlockParent(LLVMGetInsertBlock(ir->builder));
    return LLVMAppendBasicBlockInContext(context_of(ir), function, "");
}

static IrValue phi_from(const Ir *ir, IrValue first, LLVMBasicBlockRef before)
{
    IrValue phi = LLVMBuildPhi(ir->builder, LLVMTypeOf(first), "");
    LLVMAddIncoming(phi, &first, &before, 1);
    return phi;
}

Loop loop_open(const Ir *ir, IrValue begin, IrValue end, int step, IrValue *carried,
               int carried_count)
{
    Loop loop = {.index = begin,
                 .end = end,
                 .step = step,
                 .carried = carried,
                 .carried_count = carried_count};
    if (LLVMIsAConstantInt(begin) && LLVMIsAConstantInt(end) &&
        LLVMConstIntGetSExtValue(begin) + step >= LLVMConstIntGetSExtValue(end))
        return loop;

    LLVMBasicBlockRef before = LLVMGetInsertBlock(ir->builder);
    loop.body = ir_new_block(ir);
    LLVMBuildBr(ir->builder, loop.body);
    LLVMPositionBuilderAtEnd(ir->builder, loop.body);
    loop.index = phi_from(ir, begin, before);
    loop.phis = ARENA_ARRAY(ir->arena, IrValue, carried_count);
    for (int i = 0; i < carried_count; i++)
        carried[i] = loop.phis[i] = phi_from(ir, carried[i], before);
    return loop;
}

void loop_close(const Ir *ir, const Loop *loop)
{
    if (!loop->body)
        return;
    LLVMBasicBlockRef last = LLVMGetInsertBlock(ir->builder);
    IrValue next = ir_add(ir, loop->index, loop->step);
    LLVMAddIncoming(loop->index, &next, &last, 1);
    for (int i = 0; i < loop->carried_count; i++)
        LLVMAddIncoming(loop->phis[i], &loop->carried[i], &last, 1);
    LLVMBasicBlockRef after = ir_new_block(ir);
    LLVMBuildCondBr(ir->builder, LLVMBuildICmp(ir->builder, LLVMIntSLT, next, loop->end, ""),
                    loop->body, after);
    LLVMPositionBuilderAtEnd(ir->builder, after);
}
