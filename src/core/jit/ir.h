/* A few idioms of LLVM IR: vectors of floats, addresses within operands, and counted loops. */
#ifndef NETC_JIT_IR_H
#define NETC_JIT_IR_H

#include <llvm-c/Core.h>

#include "base/arena.h"
#include "runtime/plan.h"

typedef LLVMValueRef Value;

/* One kernel's function, as it is being written.  Indices are 64 bits wide. */
typedef struct {
    Arena *arena;
    LLVMModuleRef module;
    LLVMBuilderRef builder;
    const Kernel *kernel;
    int lanes;
    LLVMTypeRef index, word, real; /* i64, i32 and float */
    LLVMTypeRef words, reals;      /* vectors of `lanes` */
    Value *operands;               /* pointers to float */
    Value begin[3], end[3];        /* of each axis, in this call */
    Value rows, key;
} Ir;

/* A point in a kernel's loops: a variable, which may be NULL, and a constant for each axis.  The
 * constants end up as displacements from one pointer. */
typedef struct {
    Value at[3];
    int plus[3];
} Point;

/* Starts a function, private to the module, that takes arguments like these.  `ir_end_helper`
 * moves back to the block that was being written. */
typedef struct {
    Value function;
    LLVMBasicBlockRef caller;
} Helper;

Helper ir_start_helper(const Ir *ir, const char *name, const Value *args, unsigned count);
void ir_end_helper(const Ir *ir, Helper helper);
void ir_call(const Ir *ir, Value function, Value *args, unsigned count);

/* Starts a `KernelCode`. */
Ir ir_start_kernel(Arena *arena, LLVMModuleRef module, LLVMBuilderRef builder, const Kernel *kernel,
                   int lanes, const char *name);

Value ir_index(const Ir *ir, long long value);
Value ir_add(const Ir *ir, Value index, long long term);
Value ir_multiply(const Ir *ir, Value index, size_t factor);
Value ir_smaller(const Ir *ir, Value a, Value b);
Value ir_splat(const Ir *ir, Value scalar);
Value ir_reals(const Ir *ir, double value);
Value ir_words(const Ir *ir, uint32_t value);

/* An intrinsic such as "llvm.sqrt", for the type of its first argument. */
Value ir_intrinsic(const Ir *ir, const char *name, Value *args, unsigned count);
Value ir_multiply_add(const Ir *ir, Value a, Value b, Value c);

/* `sum` plus the products of both bfloat16 halves of `a` and `b`. */
Value ir_multiply_pairs(const Ir *ir, Value a, Value b, Value sum);

/* The index of an operand's element, less the point's constants. */
Value ir_element(const Ir *ir, int operand, Point point);
Value ir_offset(const Ir *ir, Value pointer, Value elements);
Value ir_address(const Ir *ir, int operand, Point point);

/* How many elements into a table an index, a scalar float, points. */
Value ir_entry(const Ir *ir, int operand, Value index);

Value ir_load_scalar(const Ir *ir, Value pointer);
Value ir_load_vector(const Ir *ir, Value pointer);
void ir_store_vector(const Ir *ir, Value value, Value pointer);

/* Asks for a cache line to be brought as near as the second cache.  Any address is safe. */
void ir_prefetch(const Ir *ir, Value pointer, bool to_write);

/* A vector of an operand, which repeats one element if it is constant along the inner axis. */
Value ir_load(const Ir *ir, int operand, Point point);

typedef struct {
    Value index, end;
    int step;
    LLVMBasicBlockRef body; /* NULL if it is known to run once */
    Value *carried, *phis;
    int carried_count;
} Loop;

/* Opens a loop that runs at least once.  The caller updates `carried` in its body, and finds the
 * last values there after `loop_close`. */
Loop loop_open(const Ir *ir, Value begin, Value end, int step, Value *carried, int carried_count);
void loop_close(const Ir *ir, const Loop *loop);

LLVMBasicBlockRef ir_new_block(const Ir *ir);

#endif
