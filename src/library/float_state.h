/* Sets the caller's rounding mode, traps and flags aside, for the calls that skip `enter`. */
#ifndef NETC_LIBRARY_FLOAT_STATE_H
#define NETC_LIBRARY_FLOAT_STATE_H

#include <fenv.h>

#include "runtime/float_bits.h"

typedef struct {
    FloatMode mode;
    fenv_t environment;
} FloatState;

/* On these, the mode governs all arithmetic, and it is far quicker to swap than the environment.
 * On 32-bit x86, libm also uses the x87. */
#if defined __x86_64__ || defined __aarch64__
#define MODE_IS_ENOUGH 1
#else
#define MODE_IS_ENOUGH 0
#endif

static inline void float_state_enter(FloatState *callers)
{
    if (!MODE_IS_ENOUGH) {
        fegetenv(&callers->environment);
        fesetenv(FE_DFL_ENV);
    }
    callers->mode = float_mode_for_kernels();
}

static inline void float_state_leave(const FloatState *callers)
{
    float_mode_set(callers->mode);
    if (!MODE_IS_ENOUGH)
        fesetenv(&callers->environment);
}

#endif
