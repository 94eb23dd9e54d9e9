/* The rows of one day or one site lie in a corner of the training range, and must pass.  So a
 * column has moved only if it has left that range, or if a change of unit would put it back in
 * place. */
#include "pipeline/model/drift.h"

#include <math.h>

#include "base/order.h"
#include "runtime/counts.h"

enum { SAMPLE_ROWS = 256, LEAST_VALUES = 50, COLUMNS_SHOWN = 10 };

/* Places among the quantiles. */
enum { LEAST = 0, LOW = 2, MEDIAN = 10, HIGH = 18, GREATEST = 20 };

struct DriftWatch {
    const Model *model;
    const Tensor *quantiles, *longest_runs, *filled; /* NULL if the model has none */
    Reservoir reservoir;
    double *sample; /* column after column */
    const char *file_name;
};

static const Tensor *reference(const Model *model, const char *name, int extent1)
{
    const Tensor *tensor = store_find(&model->tensors, name);
    return tensor && tensor->extent[0] == model->inputs.count && tensor->extent[1] == extent1
               ? tensor
               : NULL;
}

DriftWatch *drift_new(Arena *arena, const Model *model)
{
    DriftWatch watch = {model,
                        reference(model, "columns.quantiles", DRIFT_QUANTILES),
                        reference(model, "columns.longest_run", 1),
                        reference(model, "columns.filled", 1),
                        {.capacity = SAMPLE_ROWS},
                        .sample =
                            ARENA_ARRAY(arena, double, (size_t)model->inputs.count *SAMPLE_ROWS)};
    return ARENA_COPY(arena, DriftWatch, &watch, 1);
}

void drift_add(DriftWatch *watch, const Batch *batch, RowSet rows)
{
    watch->file_name = batch->name;
    /* Each place is filled once, by the last row to draw it. */
    uint32_t drawn[SAMPLE_ROWS];
    bool is_drawn[SAMPLE_ROWS] = {0};
    for (size_t i = 0; i < rows.count; i++) {
        size_t place = reservoir_place(&watch->reservoir);
        if (place < SAMPLE_ROWS) {
            drawn[place] = rows.items[i];
            is_drawn[place] = true;
        }
    }
    for (size_t first = 0, end; first < SAMPLE_ROWS; first = end + 1) {
        end = first;
        while (end < SAMPLE_ROWS && is_drawn[end])
            end++;
        for (int field = 0; end > first && field < watch->model->inputs.count; field++)
            batch_read(batch, field, (RowSet){drawn + first, end - first},
                       watch->sample + (size_t)field * SAMPLE_ROWS + first, 1);
    }
}

/* A column's sampled values, beside its quantiles in training. */
typedef struct {
    double *values;
    size_t count;
    double trained[DRIFT_QUANTILES];
} Shift;

/* The value that nine in ten have, or NaN.  Boyer and Moore's vote finds the only candidate. */
static double stuck_value(const Shift *it)
{
    double candidate = NAN;
    size_t lead = 0, same = 0;
    for (size_t i = 0; i < it->count; i++) {
        candidate = lead ? candidate : it->values[i];
        lead = it->values[i] == candidate ? lead + 1 : lead - 1;
    }
    for (size_t i = 0; 2 * lead >= it->count && i < it->count; i++)
        same += it->values[i] == candidate;
    return 10 * same >= 9 * it->count ? candidate : NAN;
}

/* As no rain is, or a full battery. */
static bool was_common(const double *trained, double value)
{
    int count = 0;
    for (int i = 0; i < DRIFT_QUANTILES; i++)
        count += trained[i] == value;
    return count >= (value == trained[LEAST] || value == trained[GREATEST] ? 2 : 5);
}

static bool is_off_center(const Shift *it)
{
    size_t below = 0, above = 0;
    for (size_t i = 0; i < it->count; i++) {
        below += it->values[i] < it->trained[LOW];
        above += it->values[i] > it->trained[HIGH];
    }
    return 2 * LARGER(below, above) >= it->count;
}

typedef struct {
    double factor, offset;
    const char *words;
} UnitChange;

static const UnitChange unit_changes[] = {
    {1.8, 32, "in Fahrenheit, and had been in Celsius"},
    {1 / 1.8, -32 / 1.8, "in Celsius, and had been in Fahrenheit"},
    {100, 0, "100 times as large"},
    {1000, 0, "1,000 times as large"},
    {0.01, 0, "100 times as small"},
    {0.001, 0, "1,000 times as small"},
};

/* Whether undoing the change gives the training quantiles.  Needs: sorted values. */
static bool explains(const UnitChange *change, const Shift *it)
{
    double tolerance = 0.2 * (it->trained[HIGH] - it->trained[LOW]);
    for (int place = LOW; place <= HIGH; place += (MEDIAN - LOW) / 2) {
        double value = it->values[(it->count - 1) * (size_t)place / GREATEST];
        if (!(fabs((value - change->offset) / change->factor - it->trained[place]) < tolerance))
            return false;
    }
    return true;
}

static const char *describe_shift(Arena *arena, const Shift *it)
{
    if (!is_off_center(it))
        return NULL;
    sort_values(it->values, it->count);
    const UnitChange *change = NULL;
    for (size_t i = 0; i < COUNT_OF(unit_changes) && !change; i++)
        change = explains(&unit_changes[i], it) ? &unit_changes[i] : NULL;
    const double *trained = it->trained;
    double median = it->values[it->count / 2], margin = 0.1 * (trained[HIGH] - trained[LOW]);
    if (!change && median >= trained[LEAST] - margin && median <= trained[GREATEST] + margin)
        return NULL;
    return string_format(arena, "it is mostly %.4g to %.4g, and was mostly %.4g to %.4g%s%s",
                         it->values[it->count / 10], it->values[it->count * 9 / 10], trained[LOW],
                         trained[HIGH], change ? ", as if it were " : "",
                         change ? change->words : "");
}

/* How the column has moved, or NULL if it has not. */
static const char *describe_drift(Arena *arena, const DriftWatch *watch, int field)
{
    size_t rows = SMALLER(watch->reservoir.seen, SAMPLE_ROWS);
    Shift it = {.values = watch->sample + (size_t)field * SAMPLE_ROWS};
    for (size_t i = 0; i < rows; i++)
        if (screen_admits(watch->model->inputs.fields[field].screen, it.values[i]))
            it.values[it.count++] = it.values[i];
    if (it.count == 0 && tensor_get(watch->filled, field, 0) != 0)
        return "all of its values are missing";

    for (int i = 0; i < DRIFT_QUANTILES; i++)
        it.trained[i] = tensor_get(watch->quantiles, field, i);
    if (it.count < LEAST_VALUES || it.trained[LEAST] == it.trained[GREATEST])
        return NULL;
    double run = tensor_get(watch->longest_runs, field, 0), stuck = stuck_value(&it);
    if (!isnan(stuck) && !was_common(it.trained, stuck) && run > 0 &&
        (double)watch->reservoir.seen > 2 * run)
        return string_format(arena, "it is stuck at %.6g, and was mostly %.4g to %.4g", stuck,
                             it.trained[LOW], it.trained[HIGH]);
    return bound_follows_level(watch->model->bound, field) ? NULL : describe_shift(arena, &it);
}

bool drift_report(const DriftWatch *watch, Severity severity, Diagnostics *diags)
{
    if (!watch->quantiles || !watch->longest_runs || !watch->filled ||
        watch->reservoir.seen < DRIFT_LEAST_ROWS)
        return true;
    Diag *(*report)(Diagnostics *, Span, const char *, ...) =
        severity == SEVERITY_ERROR ? diag_error : diag_warning;
    Diag *last = NULL;
    size_t found = 0;
    for (int i = 0; i < watch->model->inputs.count; i++) {
        const char *how = describe_drift(diags->arena, watch, i);
        if (how && found++ < COLUMNS_SHOWN)
            last = report(diags, NO_SPAN, "`%s` has moved far from training in %s: %s",
                          watch->model->inputs.fields[i].name, watch->file_name, how);
    }
    if (found > COLUMNS_SHOWN)
        diag_note(last, NO_SPAN, "the same goes for %zu more columns", found - COLUMNS_SHOWN);
    if (last)
        diag_help(last,
                  "check its unit and its source; if the change is real, train on rows like these");
    return found == 0 || severity != SEVERITY_ERROR;
}
