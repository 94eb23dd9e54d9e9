/* Gets code for a plan's kernels: from the cache, or by generating IR, compiling it to object
 * files on as many threads as help, and having ORC link those into the process. */
#include "core/jit/jit.h"

#include <llvm-c/LLJIT.h>
#include <llvm-c/Target.h>
#include <stdio.h>
#include <string.h>

#include "base/threads.h"
#include "core/jit/cache.h"
#include "core/jit/generate.h"
#include "runtime/counts.h"

enum { MOST_MODULES = 4, LEAST_ROUTINES_IN_MODULE = 3 };

typedef LIST(Routine *) Routines;

/* Made at the first call, and kept until the process ends. */
static struct {
    JitTarget target;
    Cache cache;
    LLVMOrcLLJITRef linker;
} shared;

static bool check(LLVMErrorRef failure, JitError *error)
{
    if (!failure)
        return true;
    char *message = LLVMGetErrorMessage(failure); /* consumes `failure` */
    snprintf(error->text, sizeof error->text, "%s", message);
    LLVMDisposeErrorMessage(message);
    return false;
}

static bool start(JitError *error)
{
    if (shared.cache.arena)
        return true;
    if (!target_choose(&shared.target, error))
        return false;
    LLVMInitializeNativeTarget();
    LLVMInitializeNativeAsmPrinter();
    if (!shared.target.runs_here) {
        LLVMInitializeAllTargetInfos();
        LLVMInitializeAllTargets();
        LLVMInitializeAllTargetMCs();
        LLVMInitializeAllAsmPrinters();
    }
    shared.cache.arena = arena_new(NULL);
    return true;
}

static bool start_linker(JitError *error)
{
    if (shared.linker)
        return true;
    if (!shared.target.runs_here) {
        snprintf(error->text, sizeof error->text, "this processor cannot run what NETC_ISA names");
        return false;
    }
    /* Code for an old processor calls libm for `floor`. */
    LLVMOrcDefinitionGeneratorRef process;
    if (!check(LLVMOrcCreateLLJIT(&shared.linker, NULL), error) ||
        !check(LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(
                   &process, LLVMOrcLLJITGetGlobalPrefix(shared.linker), NULL, NULL),
               error))
        return false;
    /* The library takes the generator. */
    LLVMOrcJITDylibAddGenerator(LLVMOrcLLJITGetMainJITDylib(shared.linker), process);
    return true;
}

typedef enum { FORM_IR, FORM_ASSEMBLY, FORM_OBJECT } Form;

static LLVMMemoryBufferRef write_module(LLVMModuleRef module, LLVMTargetMachineRef machine,
                                        Form form, JitError *error)
{
    LLVMMemoryBufferRef buffer = NULL;
    char *text;
    if (form == FORM_IR) {
        text = LLVMPrintModuleToString(module);
        buffer = LLVMCreateMemoryBufferWithMemoryRangeCopy(text, strlen(text), "");
        LLVMDisposeMessage(text);
    } else if (LLVMTargetMachineEmitToMemoryBuffer(
                   machine, module, form == FORM_OBJECT ? LLVMObjectFile : LLVMAssemblyFile, &text,
                   &buffer)) {
        error_from_llvm(error, text);
    }
    return buffer;
}

/* Every `step`th routine from `first` on, in a buffer for the caller to dispose of.  It shares
 * nothing in LLVM with other threads. */
static LLVMMemoryBufferRef translate(Routines routines, size_t first, size_t step, Form form,
                                     JitError *error)
{
    LLVMTargetMachineRef machine = target_machine_new(&shared.target, error);
    if (!machine)
        return NULL;
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("netc", context);
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(machine);
    LLVMSetTarget(module, shared.target.triple);
    LLVMSetModuleDataLayout(module, layout);
    LLVMDisposeTargetData(layout);

    Arena *arena = arena_new(NULL);
    for (size_t i = first; i < routines.count; i += step)
        generate_kernel(arena, module, &shared.target, routines.items[i]->pending,
                        routines.items[i]->name);
    arena_free(arena);

    LLVMMemoryBufferRef buffer = write_module(module, machine, form, error);
    LLVMContextDispose(context); /* and its module */
    LLVMDisposeTargetMachine(machine);
    return buffer;
}

static bool link_routines(Routines routines, int threads, JitError *error)
{
    size_t modules = DIVIDE_UP(routines.count, LEAST_ROUTINES_IN_MODULE);
    modules = SMALLER(modules, MOST_MODULES);
    modules = modules < (size_t)threads ? modules : (size_t)threads;
    LLVMMemoryBufferRef objects[MOST_MODULES] = {0};
    JitError errors[MOST_MODULES];
#pragma omp parallel for num_threads(threads_wake((int)modules))
    for (size_t i = 0; i < modules; i++)
        objects[i] = translate(routines, i, modules, FORM_OBJECT, &errors[i]);

    bool ok = true;
    LLVMOrcJITDylibRef library = LLVMOrcLLJITGetMainJITDylib(shared.linker);
    for (size_t i = 0; i < modules; i++) {
        if (!objects[i])
            *error = errors[i];
        /* The linker takes the object. */
        ok &= objects[i] &&
              check(LLVMOrcLLJITAddObjectFile(shared.linker, library, objects[i]), error);
    }
    for (size_t i = 0; ok && i < routines.count; i++) {
        LLVMOrcExecutorAddress address = 0;
        ok = check(LLVMOrcLLJITLookup(shared.linker, &address, routines.items[i]->name), error);
        // NOLINTNEXTLINE(performance-no-int-to-ptr)
        routines.items[i]->code = (KernelCode *)(uintptr_t)address;
    }
    return ok;
}

/* Each kernel's routine, or NULL if it is not for the JIT.  Those with no code join `missing`. */
static Routine **find_routines(Cache *cache, Arena *arena, const Plan *plan, const bool *wanted,
                               Routines *missing)
{
    Routine **routines = ARENA_ARRAY(arena, Routine *, plan->kernel_count);
    for (int i = 0; i < plan->kernel_count; i++) {
        if (!kernel_is_float32(&plan->kernels[i]) || (wanted && !wanted[i]))
            continue;
        Routine *routine = routines[i] = cache_find(cache, arena, &plan->kernels[i]);
        if (!routine->code && !routine->pending) {
            routine->pending = &plan->kernels[i];
            LIST_PUSH(arena, *missing, routine);
        }
    }
    return routines;
}

static bool compile(const Plan *plan, const bool *wanted, int threads, KernelCode **code,
                    JitError *error)
{
    if (!start(error) || !start_linker(error))
        return false;
    Arena *arena = arena_new(NULL);
    Routines missing = {0};
    Routine **routines = find_routines(&shared.cache, arena, plan, wanted, &missing);
    bool ok = missing.count == 0 || link_routines(missing, threads, error);
    for (size_t i = 0; i < missing.count; i++)
        missing.items[i]->pending = NULL;
    for (int i = 0; i < plan->kernel_count; i++)
        code[i] = routines[i] ? routines[i]->code : NULL;
    arena_free(arena);
    return ok;
}

static bool has_bfloat16(void)
{
    JitError error;
    return start(&error) && shared.target.has_bfloat16;
}

static char *listing(const Plan *plan, bool assembly, JitError *error)
{
    if (!start(error))
        return NULL;

    Cache cache = {.arena = arena_new(NULL)};
    Routines all = {0};
    find_routines(&cache, cache.arena, plan, NULL, &all);
    LLVMMemoryBufferRef buffer = translate(all, 0, 1, assembly ? FORM_ASSEMBLY : FORM_IR, error);
    cache_free(&cache);
    if (!buffer)
        return NULL;
    char *text = strndup(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
    return text;
}

__attribute__((visibility("default"))) const Jit netc_jit = {compile, listing, has_bfloat16};
