/* Whether a model survives single precision.  Rows from all over the training ranges go through its
 * preprocessing in both precisions, and the network must be handed nearly the same. */
#include <float.h>
#include <math.h>

#include "pipeline/model/prediction.h"
#include "tools/export/export.h"

enum { PROBES = 128, COLUMNS_REPORTED = 10, FLOAT_WHOLES = 1 << FLT_MANT_DIG };

/* In the network's units, where a column's spread is about 1. */
#define TOLERANCE 1e-3

typedef struct {
    const Model *model;
    const Tensor *minima, *maxima;
    double *rows; /* PROBES of them, one after another */
} Probes;

/* What the network is handed for each probe; NaN where preprocessing fails. */
typedef struct {
    const Probes *probes;
    double *units;
} Outcome;

/* A column with whole ends is taken to be whole throughout, unless it has times of day. */
static double probe_value(const Probes *probes, int field, int row, Random *random)
{
    const Field *it = &probes->model->columns.fields[field];
    double least = tensor_get(probes->minima, field, 0);
    double most = tensor_get(probes->maxima, field, 0);
    double share = row < 2 ? row : random_uniform(random);
    double value = (1 - share) * least + share * most;
    return least == floor(least) && most == floor(most) && !it->has_time ? round(value) : value;
}

static void feed(void *context, const Tensor *inputs, size_t first, size_t count)
{
    const Outcome *outcome = context;
    size_t width = (size_t)inputs->extent[0];
    for (size_t row = 0; row < count; row++)
        for (size_t field = 0; field < width; field++)
            tensor_set(inputs, field, row, outcome->probes->rows[(first + row) * width + field]);
}

static void drain(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Outcome *outcome = context;
    size_t width = (size_t)outputs->extent[0];
    for (size_t row = 0; row < count; row++)
        for (size_t unit = 0; unit < width; unit++)
            outcome->units[(first + row) * width + unit] =
                tensor_get(&outputs[1], 0, row) == 0 ? tensor_get(outputs, unit, row) : NAN;
}

static const double *preprocess(Arena *arena, const Probes *probes, RowGraph *rows)
{
    Outcome outcome = {probes,
                       ARENA_ARRAY(arena, double, PROBES *(size_t)rows->model->input_width)};
    row_graph_compile(rows, SMALL_JOB, PROBES);
    evaluator_run(rows->evaluator, PROBES, (RowStream){feed, drain, &outcome});
    return outcome.units;
}

static double magnitude(const Probes *probes, int field)
{
    return fmax(fabs(tensor_get(probes->minima, field, 0)),
                fabs(tensor_get(probes->maxima, field, 0)));
}

/* The column behind a unit of a line: its own, or else the one that is largest beside its range. */
static int culprit(const Probes *probes, const Line *line, const char *unit_name)
{
    int worst = line->fields[0];
    double largest = 0;
    for (size_t i = 0; i < line->selectors.count; i++) {
        int field = line->fields[i];
        if (probes->model->columns.fields[field].name == unit_name)
            return field;
        double range = tensor_get(probes->maxima, field, 0) - tensor_get(probes->minima, field, 0);
        if (range > 0 && magnitude(probes, field) / range > largest) {
            largest = magnitude(probes, field) / range;
            worst = field;
        }
    }
    return worst;
}

static bool unit_survives(const double *exact, const double *single, size_t stride)
{
    for (size_t at = 0; at < PROBES * stride; at += stride)
        if (fabs(single[at] - exact[at]) > TOLERANCE * fmax(1, fabs(exact[at])))
            return false;
    return true;
}

/* Probes would miss two large numbers that serve as categories and round to one float. */
static void find_culprits(Arena *arena, const Probes *probes, bool *is_culprit, Diagnostics *diags)
{
    const Model *model = probes->model;
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    graph_output(rows->lowering.graph, prediction_inputs(rows), ORDER_BY_ROW);
    row_graph_finish(rows);
    const double *single =
        preprocess(arena, probes, row_graph_with_precision(rows, (Precision){.single = true}));
    const double *exact = preprocess(arena, probes, rows);

    const Lines *lines = &model->bound->program.inputs;
    for (size_t i = 0; i < lines->count; i++) {
        const Signal *signal = &model->input_lines[i];
        for (int unit = 0; unit < signal->width; unit++, exact++, single++) {
            const char *name = signal->names ? signal->names[unit] : NULL;
            bool survives = unit_survives(exact, single, (size_t)model->input_width);
            if (survives && signal->kind != KIND_SLOT)
                continue;
            int field = culprit(probes, &lines->items[i], name);
            is_culprit[field] |= !survives || (model->columns.fields[field].name == name &&
                                               magnitude(probes, field) > FLOAT_WHOLES);
        }
    }
}

static void refuse(Diagnostics *diags, const char *name, bool has_time, double magnitude)
{
    if (diags->error_count >= COLUMNS_REPORTED)
        return;
    Diag *diag =
        diag_error(diags, NO_SPAN, "`%s` needs more digits than `%s` keeps: it reaches %.9g%s",
                   name, option_text(diags, "float", ""), magnitude,
                   has_time ? " days since 1970, with times of day" : "");
    diag_help(diag, "leave out `%s`, or train on %s", option_text(diags, "float", ""),
              has_time ? "the date and the time as two columns"
                       : "a table in which that column has smaller values, such as offsets");
}

bool model_suits_float(Arena *arena, const Model *model, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    int count = model->inputs.count;
    Probes probes = {model, store_find(&model->tensors, "columns.minimum"),
                     store_find(&model->tensors, "columns.maximum"),
                     ARENA_ARRAY(scratch, double, PROBES *(size_t)count)};
    Random random = random_stream(1, "probes");
    for (int row = 0; row < PROBES; row++)
        for (int field = 0; field < count; field++)
            probes.rows[(size_t)row * count + field] = probe_value(&probes, field, row, &random);
    bool *is_culprit = ARENA_ARRAY(scratch, bool, count);
    find_culprits(scratch, &probes, is_culprit, diags);

    size_t errors = diags->error_count;
    for (int i = 0; i < count; i++)
        if (is_culprit[i] || (isfinite(magnitude(&probes, i)) && magnitude(&probes, i) > FLT_MAX))
            refuse(diags, model->columns.fields[i].name, model->columns.fields[i].has_time,
                   magnitude(&probes, i));
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        double size = fabs(model->constant[target->answer]) + target->spread;
        if (target->spread > 0 &&
            (size > FLT_MAX || size * FLT_EPSILON / 2 > TOLERANCE * target->spread))
            refuse(diags, target->name, model->answers.fields[target->answer].has_time, size);
    }
    arena_free(scratch);
    return diags->error_count == errors;
}
