/* The processor that code is generated for. */
#ifndef NETC_JIT_TARGET_H
#define NETC_JIT_TARGET_H

#include <llvm-c/TargetMachine.h>

#include "core/jit/jit.h"

typedef struct {
    const char *triple, *cpu, *features;
    int lanes;     /* floats in a vector */
    int registers; /* vector registers */
    bool runs_here;
    bool has_bfloat16;
} JitTarget;

/* The host, or the instruction set that the environment variable NETC_ISA names.
 * Call once: its strings last as long as the process. */
bool target_choose(JitTarget *target, JitError *error);

/* The caller disposes of it. */
LLVMTargetMachineRef target_machine_new(const JitTarget *target, JitError *error);

/* Keeps a message from LLVM, and frees it.  Returns false. */
bool error_from_llvm(JitError *error, char *message);

#endif
