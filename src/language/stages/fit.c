#include "language/stages/fit.h"

#include "base/threads.h"
#include "runtime/counts.h"

enum { BLOCK_CELLS = 1 << 19, LEAST_BLOCK_ROWS = 256, CELLS_FOR_THREADS = 1 << 17 };

/* The first window of a loop is its largest. */
static bool fill(Fit *fit, FitBlock *window)
{
    if (fit->failed || window->row_count == 0 || window->unit_count == 0)
        return false;
    if (!window->values)
        window->values = ARENA_ARRAY(fit->arena, double, window->row_count * window->unit_count);
    fit->failed = !fit->read(fit->context, window);
    return !fit->failed;
}

bool fit_next_rows(Fit *fit, FitBlock *block)
{
    block->unit_count = fit->input.width;
    block->first_row += block->row_count;
    block->row_count = SMALLER(fit->row_count - block->first_row,
                               LEAST_BLOCK_ROWS + BLOCK_CELLS / (size_t)block->unit_count);
    return fill(fit, block);
}

bool fit_next_units(Fit *fit, FitBlock *group)
{
    size_t affordable = fit->budget / (fit->row_count * sizeof(double));
    group->row_count = fit->row_count;
    group->first_unit += group->unit_count;
    group->unit_count =
        (int)SMALLER((size_t)(fit->input.width - group->first_unit), affordable ? affordable : 1);
    return fill(fit, group);
}

int fit_threads(const Fit *fit, const FitBlock *window)
{
    if (window->unit_count < 2 || window->row_count * window->unit_count < CELLS_FOR_THREADS)
        return 1;
    return threads_wake(engine_threads(fit->engine));
}

Tensor *fit_store(Fit *fit, const char *name, int extent0, int extent1)
{
    const char *full_name = string_format(fit->arena, "%s.%s", fit->scope, name);
    return store_add(fit->tensors, full_name, TYPE_F64, extent0, extent1);
}

const char *fit_unit_name(const Fit *fit, int unit)
{
    return fit->input.names ? string_format(fit->arena, "`%s`", fit->input.names[unit]) : "a unit";
}

Diag *fit_fail(Fit *fit, Span span, const char *format, ...)
{
    const char *message;
    FORMAT_ARGUMENTS(message, fit->arena, format);
    Diagnostics *diags = fit->failed ? diagnostics_new(fit->arena) : fit->diags;
    fit->failed = true;
    return diag_error(diags, span, "%s", message);
}

void fit_reject_large(Fit *fit, const Call *call, const char *what)
{
    diag_help(
        fit_fail(fit, call->span, "%s has values too large for `%s`", what, call->signature->name),
        "take a logarithm first, or list a missing-value code under `missing` in `data`");
}

Tensor *fit_store_floats(Fit *fit, const char *name, int count)
{
    return store_add(fit->tensors, string_format(fit->arena, "%s.%s", fit->scope, name), TYPE_F32,
                     count, 1);
}
