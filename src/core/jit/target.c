#include "core/jit/target.h"

#include <llvm-c/Core.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arena.h"

typedef struct {
    const char *name;
    const char *architecture;
    const char *sign; /* the feature by which a host is known to have it */
    JitTarget target;
} InstructionSet;

/* The widest of each architecture comes first. */
static const InstructionSet instruction_sets[] = {
    {"avx512",
     "x86_64",
     "+avx512vl",
     {"x86_64-linux-gnu", "skylake-avx512", "", 16, 32, false, false}},
    {"avx2", "x86_64", "+avx2", {"x86_64-linux-gnu", "haswell", "", 8, 16, false, false}},
    {"sse2", "x86_64", "", {"x86_64-linux-gnu", "x86-64", "", 4, 16, false, false}},
    {"neon", "aarch64", "", {"aarch64-linux-gnu", "generic", "+neon", 4, 32, false, false}},
};

bool error_from_llvm(JitError *error, char *message)
{
    snprintf(error->text, sizeof error->text, "%s", message);
    LLVMDisposeMessage(message);
    return false;
}

static bool host_has(const JitTarget *host, const InstructionSet *set)
{
    return strncmp(host->triple, set->architecture, strlen(set->architecture)) == 0 &&
           strstr(host->features, set->sign);
}

bool target_choose(JitTarget *target, JitError *error)
{
    /* LLVM splits vectors up for a processor that has none, so these widths suit any other. */
    static JitTarget host = {.lanes = 4, .registers = 16, .runs_here = true};
    host.triple = LLVMGetDefaultTargetTriple();
    host.cpu = LLVMGetHostCPUName();
    host.features = LLVMGetHostCPUFeatures();
    *target = host;

    const char *wanted = getenv("NETC_ISA");
    for (size_t i = 0; i < COUNT_OF(instruction_sets); i++) {
        const InstructionSet *set = &instruction_sets[i];
        if (wanted && strcmp(wanted, set->name) == 0) {
            *target = set->target;
            target->runs_here = host_has(&host, set);
            return true;
        }
        if (!wanted && host_has(&host, set)) {
            target->lanes = set->target.lanes;
            target->registers = set->target.registers;
            target->has_bfloat16 = strstr(host.features, "+avx512bf16") != NULL;
            return true;
        }
    }
    snprintf(error->text, sizeof error->text, "NETC_ISA must be avx512, avx2, sse2 or neon");
    return !wanted;
}

LLVMTargetMachineRef target_machine_new(const JitTarget *target, JitError *error)
{
    LLVMTargetRef architecture;
    char *message;
    if (LLVMGetTargetFromTriple(target->triple, &architecture, &message)) {
        error_from_llvm(error, message);
        return NULL;
    }
    /* The linker may put code and its constants any distance apart.  So this takes LLVM's model for
     * a JIT, which on x86-64 and AArch64 is the large one, with 64-bit absolute addresses. */
    return LLVMCreateTargetMachine(architecture, target->triple, target->cpu, target->features,
                                   LLVMCodeGenLevelLess, LLVMRelocDefault, LLVMCodeModelJITDefault);
}
