#include "core/engine/compile.h"

#include <omp.h>
#include <stdlib.h>

#include "base/resources.h"
#include "core/engine/cost.h"
#include "core/engine/loader.h"
#include "core/plan/listing.h"

const char *engine_name(EngineKind kind)
{
    static const char *const names[] = {
        [ENGINE_AUTO] = "auto", [ENGINE_INTERP] = "interp", [ENGINE_JIT] = "jit"};
    return names[kind];
}

int engine_threads(Engine engine)
{
    if (omp_in_parallel())
        return 1;
    return engine.threads > 0 ? engine.threads : available_threads();
}

bool engine_has_bfloat16(Engine engine)
{
    const char *reason;
    const Jit *jit = engine.kind == ENGINE_INTERP ? NULL : jit_load(&reason);
    jit_lock();
    bool has_it = jit && jit->has_bfloat16();
    jit_unlock();
    return has_it;
}

static const Jit *require_jit(Diagnostics *diags)
{
    const char *reason;
    const Jit *jit = jit_load(&reason);
    if (!jit)
        diag_help(diag_error(diags, NO_SPAN, "the JIT is not available: %s", reason), "%s",
                  option_advice(diags, "`{engine interp}` runs everything without it"));
    return jit;
}

bool engine_compile(Arena *arena, const Plan *plan, Engine engine, double runs,
                    Executable *executable, Diagnostics *diags)
{
    *executable = (Executable){.plan = plan, .kind = ENGINE_INTERP};
    const char *reason;
    runs *= engine.jobs > 1 ? engine.jobs : 1;
    /* The count of threads has no say, since the model's last bits depend on the engine. */
    const bool *wanted =
        engine.kind == ENGINE_AUTO ? kernels_worth_compiling(arena, plan, runs) : NULL;
    if (engine.kind == ENGINE_INTERP ||
        (engine.kind == ENGINE_AUTO && (!wanted || !jit_load(&reason))))
        return true;

    const Jit *jit = require_jit(diags);
    if (!jit)
        return false;
    JitError error;
    executable->kind = ENGINE_JIT;
    executable->code = ARENA_ARRAY(arena, KernelCode *, plan->kernel_count);
    jit_lock();
    bool compiled = jit->compile(plan, wanted, engine_threads(engine), executable->code, &error);
    jit_unlock();
    if (!compiled)
        diag_error(diags, NO_SPAN, "the JIT failed: %s", error.text);
    return compiled;
}

Machine engine_machine(Arena *arena, const Executable *executable, int threads)
{
    void *memory = arena_alloc(arena, machine_size(executable->plan, threads), 1);
    return machine_bind(executable->plan, executable->code, memory);
}

const char *engine_listing(Arena *arena, const Plan *plan, Listing listing, Diagnostics *diags)
{
    if (listing == LISTING_PLAN)
        return plan_listing(arena, plan);
    const Jit *jit = require_jit(diags);
    if (!jit)
        return NULL;
    JitError error;
    jit_lock();
    char *text = jit->listing(plan, listing == LISTING_ASM, &error);
    jit_unlock();
    if (text)
        arena_defer(arena, free, text);
    else
        diag_error(diags, NO_SPAN, "the JIT failed: %s", error.text);
    return text;
}
