/* A few idioms of LLVM IR: vectors of floats, addresses within operands, and counted loops. */
#ifndef NETC_JIT_IR_H
#define NETC_JIT_IR_H

#include <llvm-c/Core.h>

#include "base/arena.h"
#include "runtime/plan.h"

typedef LLVMValueRef IrValue;

/* One kernel's function, as it is being written.  Indices are 64 bits wide. */
typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    const Kernel *kernel;
    int lanes;
    LLVMTypeRef index, word, real; /* an integer as wide as a pointer, i32 and float */
    LLVMTypeRef words, reals;      /* vectors of `lanes` */
    IrValue *operands;             /* pointers to float */
    IrValue begin[3], end[3];      /* of each axis, in this call */
    IrValue rows, key;
} Ir;

/* A point in a kernel's loops: a variable, which may be NULL, and a constant for each axis.  The
 * constants end up as displacements from one pointer. */
typedef struct {
    IrValue at[3];
    int plus[3];
} LoopPoint;

/* Starts a function, private to the module, that takes arguments like these.  `ir_end_helper`
 * moves back to the block that was being written. */
typedef struct {
    IrValue function;
    LLVMBasicBlockRef caller;
} IrHelper;

IrHelper ir_start_helper(const Ir *ir, const char *name, const IrValue *args, unsigned count);
void ir_end_helper(const Ir *ir, IrHelper helper);
void ir_call(const Ir *ir, IrValue function, IrValue *args, unsigned count);

/* Starts a `KernelCode`. */
Ir ir_start_kernel(Arena *arena, LLVMModuleRef module, LLVMBuilderRef builder, const Kernel *kernel,
                   int lanes, const char *name);

IrValue ir_index(const Ir *ir, long long value);
IrValue ir_add(const Ir *ir, IrValue index, long long term);
IrValue ir_multiply(const Ir *ir, IrValue index, size_t factor);
IrValue ir_smaller(const Ir *ir, IrValue a, IrValue b);
IrValue ir_splat(const Ir *ir, IrValue scalar);
IrValue ir_reals(const Ir *ir, double value);
IrValue ir_words(const Ir *ir, uint32_t value);

/* An intrinsic such as "llvm.sqrt", for the type of its first argument. */
IrValue ir_intrinsic(const Ir *ir, const char *name, IrValue *args, unsigned count);
IrValue ir_multiply_add(const Ir *ir, IrValue a, IrValue b, IrValue c);

/* `sum` plus the products of both bfloat16 halves of `a` and `b`. */
IrValue ir_multiply_pairs(const Ir *ir, IrValue a, IrValue b, IrValue sum);

/* The index of an operand's element, less the point's constants. */
IrValue ir_element(const Ir *ir, int operand, LoopPoint point);
IrValue ir_offset(const Ir *ir, IrValue pointer, IrValue elements);
IrValue ir_address(const Ir *ir, int operand, LoopPoint point);

/* How many elements into a table an index, a scalar float, points. */
IrValue ir_entry(const Ir *ir, int operand, IrValue index);

IrValue ir_load_scalar(const Ir *ir, IrValue pointer);
IrValue ir_load_vector(const Ir *ir, IrValue pointer);
void ir_store_vector(const Ir *ir, IrValue value, IrValue pointer);

/* Asks for a cache line to be brought as near as the second cache.  Any address is safe. */
void ir_prefetch(const Ir *ir, IrValue pointer, bool to_write);

/* A vector of an operand, which repeats one element if it is constant along the inner axis. */
IrValue ir_load(const Ir *ir, int operand, LoopPoint point);

typedef struct {
    IrValue index, end;
    int step;
    LLVMBasicBlockRef body; /* NULL if it is known to run once */
    IrValue *carried, *phis;
    int carried_count;
} Loop;

/* Opens a loop that runs at least once.  The caller updates `carried` in its body, and finds the
 * last values there after `loop_close`. */
Loop loop_open(const Ir *ir, IrValue begin, IrValue end, int step, IrValue *carried,
               int carried_count);
void loop_close(const Ir *ir, const Loop *loop);

LLVMBasicBlockRef ir_new_block(const Ir *ir);

#endif
