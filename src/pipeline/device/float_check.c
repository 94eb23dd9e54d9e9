/* Finds out whether a model survives single precision.  Probes, which are rows from all over the
 * training ranges, are preprocessed in both precisions, and the results must nearly agree. */
#include <float.h>
#include <math.h>

#include "core/graph/arithmetic.h"
#include "core/graph/specialize.h"
#include "language/stages/series.h"
#include "pipeline/device/single.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/tracks.h"

enum { PROBES = 128, COLUMNS_REPORTED = 10, FLOAT_WHOLES = 1 << FLT_MANT_DIG };

/* In the network's units, where a column's spread is about 1. */
#define TOLERANCE 1e-3

static Batch make_probes(Arena *arena, const Schema *inputs)
{
    Batch probes = {.row_count = PROBES, .columns = ARENA_ARRAY(arena, Cells, inputs->count)};
    double *values = ARENA_ARRAY(arena, double, PROBES *(size_t)inputs->count);
    Random random = random_stream(1, "probes");
    for (int row = 0; row < PROBES; row++) {
        for (int i = 0; i < inputs->count; i++) {
            const Field *field = &inputs->fields[i];
            double share = row < 2 ? row : random_uniform(&random);
            double value = (1 - share) * field->minimum + share * field->maximum;
            double *column = values + (size_t)i * PROBES;
            column[row] = field->whole && !field->has_time ? round(value) : value;
            probes.columns[i].numbers = column;
        }
    }
    return probes;
}

/* The probes become one series.  In each column that is recalled, every second one differs little
 * from the last, as a slow signal's would: at first by less than single precision keeps. */
static void make_series(Arena *arena, const Model *model, Batch *probes)
{
    const double growth = 1.1;
    Tick *ticks = ARENA_ARRAY(arena, Tick, PROBES);
    for (int row = 0; row < PROBES; row++)
        ticks[row] = (Tick){.steps = 1, .known = row + 1};
    Timeline timeline = {rows_in_order(arena, PROBES), ticks, .series_count = 1};
    probes->timeline = ARENA_COPY(arena, Timeline, &timeline, 1);
    const Lines *lines = &model->bound->program.inputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++) {
        for (size_t i = 0; i < line->selectors.count && line_recalls(line); i++) {
            const Field *field = &model->inputs.fields[line->fields[i]];
            double *column = (double *)probes->columns[line->fields[i]].numbers;
            for (int row = 3; row < PROBES && field->kind == KIND_NUMBER; row += 2) {
                double moved = column[row - 1] * (1 + FLT_EPSILON / 4.0 * pow(growth, row));
                column[row] = field->whole ? round(moved) : moved;
            }
        }
    }
}

/* What the network gets for each probe in turn.  A fault gives NaN here, and is no error. */
static const float *preprocess(Arena *arena, const Model *model, const Batch *probes, bool single,
                               Diagnostics *diags)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diags);
    Node *units = prediction_inputs(rows);
    Node *fault = rows->lowering.checks.fault;
    if (fault)
        units = node_select(node_cast(fault, units->type), node_number(units, NAN), units);
    rows->lowering.checks.fault = NULL;
    graph_output(units->graph, units, ORDER_BY_ROW);
    if (single)
        row_graph_specialize(rows, precision_for_model(model, (Precision){.single = true}));
    float *matrix = ARENA_ARRAY(arena, float, PROBES *(size_t)model->input_width);
    row_graph_run_once(rows, SMALL_JOB, probes, rows_in_order(arena, PROBES), matrix);
    return matrix;
}

static double magnitude(const Field *field)
{
    return fmax(fabs(field->minimum), fabs(field->maximum));
}

/* The column behind a unit of a line: its own, or else the one that is largest beside its range. */
static int culprit(const Field *fields, const Line *line, const char *unit_name)
{
    int worst = line->fields[0];
    double largest = 0;
    for (size_t i = 0; i < line->selectors.count; i++) {
        const Field *field = &fields[line->fields[i]];
        if (field->name == unit_name)
            return line->fields[i];
        double range = field->maximum - field->minimum;
        if (range > 0 && magnitude(field) / range > largest) {
            largest = magnitude(field) / range;
            worst = line->fields[i];
        }
    }
    return worst;
}

static bool unit_survives(const float *exact, const float *single, size_t stride)
{
    for (size_t at = 0; at < PROBES * stride; at += stride)
        if (fabs((double)single[at] - exact[at]) > TOLERANCE * fmaxf(1, fabsf(exact[at])))
            return false;
    return true;
}

/* A window is of values that are rounded already, which must be little beside its spread. */
static void mark_coarse_windows(Arena *arena, const Model *model, bool *is_culprit)
{
    RowGraph *rows = row_graph_new(arena, model, model->inputs.count, diagnostics_new(arena));
    prediction_inputs(rows);
    const Taps *taps = &rows->lowering.taps;
    Tracks tracks = tracks_of(arena, taps);
    for (size_t i = 0; i < taps->count; i++) {
        const Track *track = &tracks.list.items[tracks.of_tap[i]];
        const double *scales = taps->items[i].recall.scales;
        for (int k = 0; k < track->channels && track->is_plain && scales; k++) {
            const Field *field = &model->inputs.fields[track->line.fields[k]];
            double size = magnitude(field);
            is_culprit[track->line.fields[k]] |= !(field->whole && size <= FLOAT_WHOLES) &&
                                                 size * FLT_EPSILON / 2 * scales[k] > TOLERANCE;
        }
    }
}

/* For each input, whether it needs more digits. */
static const bool *find_culprits(Arena *arena, const Model *model, Diagnostics *diags)
{
    Batch probes = make_probes(arena, &model->inputs);
    if (model->bound->series) {
        make_series(arena, model, &probes);
        diags = diagnostics_new(arena); /* a probe's fault before a window is none of the user's */
    }
    const float *exact = preprocess(arena, model, &probes, false, diags);
    const float *single = preprocess(arena, model, &probes, true, diags);
    const Field *fields = model->inputs.fields;
    const Lines *lines = &model->bound->program.inputs;
    bool *is_culprit = ARENA_ARRAY(arena, bool, model->inputs.count);
    for (size_t i = 0; i < lines->count; i++) {
        const Signal *signal = &model->input_lines[i];
        for (int unit = 0; unit < signal->width; unit++, exact++, single++) {
            const char *name = signal->names ? signal->names[unit] : NULL;
            bool survives = unit_survives(exact, single, (size_t)model->input_width);
            if (survives && signal->kind != KIND_SLOT)
                continue;
            /* Probes would miss two large numbers that serve as categories and round to one. */
            int at = culprit(fields, &lines->items[i], name);
            is_culprit[at] |=
                !survives || (fields[at].name == name && magnitude(&fields[at]) > FLOAT_WHOLES);
        }
    }
    if (model->bound->series)
        mark_coarse_windows(arena, model, is_culprit);
    return is_culprit;
}

void refuse_single(const Model *model, const WideColumn *column, Diagnostics *diags)
{
    const Field *field = column->field;
    bool has_device = model_settings(model)->device.arithmetic != ARITHMETIC_HOST;
    const char *cause = has_device ? "float32" : option_text(diags, "float", "");
    Diag *diag = diag_error(
        diags, NO_SPAN, "`%s` needs more digits than `%s` keeps: it reaches %.9g%s", field->name,
        cause, column->size, field->has_time ? " days since 1970, with times of day" : "");
    diag_help(diag, "%s `%s`, or train on %s", has_device ? "set" : "leave out",
              has_device ? "arithmetic = integer" : cause,
              field->has_time ? "the date and the time as two columns"
                              : "a table in which that column has smaller values, such as offsets");
}

WideColumns columns_needing_double(Arena *arena, const Model *model, Diagnostics *diags)
{
    Arena *scratch = arena_new(arena);
    const bool *is_culprit = find_culprits(scratch, model, diags);
    WideColumns wide = {0};
    for (int i = 0; i < model->inputs.count; i++) {
        double size = magnitude(&model->inputs.fields[i]);
        if (is_culprit[i] || (isfinite(size) && size > FLT_MAX))
            LIST_PUSH(arena, wide, (WideColumn){&model->inputs.fields[i], size});
    }
    for (int i = 0; i < model->answers.count; i++) {
        const Field *field = &model->answers.fields[i];
        double size = fabs(model->constant[i]) + field->spread;
        if (field->role == ANSWER_VALUE && field->spread > 0 &&
            (size > FLT_MAX || size * FLT_EPSILON / 2 > TOLERANCE * field->spread))
            LIST_PUSH(arena, wide, (WideColumn){field, size});
    }
    arena_free(scratch);
    return wide;
}

const Model *model_in_single(Arena *arena, const Model *model, bool *drops_date, Diagnostics *diags)
{
    if (columns_needing_double(arena, model, diags).count == 0)
        return model;
    model = without_unread_dates(arena, model, drops_date);
    WideColumns wide = columns_needing_double(arena, model, diags);
    for (size_t i = 0; i < wide.count && i < COLUMNS_REPORTED; i++)
        refuse_single(model, &wide.items[i], diags);
    return wide.count == 0 ? model : NULL;
}
