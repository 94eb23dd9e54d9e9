/* Numbers that reach the network too large, or with heavy tails.  They are judged by what their
 * lines make of the sample, so any stage that tames them counts. */
#include <math.h>

#include "language/stages/statistics.h"
#include "pipeline/advice/adviser.h"
#include "pipeline/model/row_graph.h"

enum { LARGE_SIZE = 15, HEAVY_KURTOSIS = 30, FAR_OUT = 8, FEW_VALUES = 20 };

typedef struct {
    double size;         /* the mean of the magnitudes */
    double kurtosis;     /* 3 for a bell curve */
    double sd, farthest; /* the latter from the mean, with its sign */
} Shape;

/* A line that gives numbers. */
typedef struct {
    const Line *line;
    Signal signal;
    bool is_output;
} Part;

typedef struct {
    const Adviser *adviser;
    SharedWarning large[2], heavy[2]; /* among inputs, and among outputs */
} ScaleWarnings;

static Shape shape_of(const double *values, size_t count)
{
    Shape shape = {0};
    double mean = 0;
    for (size_t i = 0; i < count; i++) {
        mean += values[i];
        shape.size += fabs(values[i]);
    }
    mean /= (double)count;
    shape.size /= (double)count;
    double squares = 0;
    double fourths = 0;
    for (size_t i = 0; i < count; i++) {
        double gap = values[i] - mean;
        squares += gap * gap;
        fourths += gap * gap * gap * gap;
        shape.farthest = fabs(gap) > fabs(shape.farthest) ? gap : shape.farthest;
    }
    shape.sd = sqrt(squares / (double)count);
    shape.kurtosis = squares > 0 ? fourths * (double)count / squares / squares : 0;
    return shape;
}

/* A rare flag, or a pixel that is mostly blank, has a high kurtosis too, and nothing to mend. */
static bool has_heavy_tail(Shape shape, double *values, size_t count)
{
    if (!(shape.kurtosis > HEAVY_KURTOSIS))
        return false;
    sort_values(values, count);
    bool has_bulk = values[count / 4] < values[3 * count / 4];
    return (has_bulk || fabs(shape.farthest) >= FAR_OUT) &&
           sort_distinct(values, count) > FEW_VALUES;
}

/* A shortcut is a linear model, which wants its columns unbent; and a loss other than the squared
 * error was chosen with the tails in mind. */
static bool bears_tails(const Line *line)
{
    const Call *last = line->stages.items[line->stages.count - 1];
    return call_has(last, TRAIT_LOSS) ? loss_is_robust(last) : call_has(last, TRAIT_LINEAR);
}

/* Whether `log1p` can take the column, and would take its tail in: it does not mend an outlier. */
static bool suits_logarithm(const Adviser *adviser, const Line *line, size_t at)
{
    const Column *column =
        &adviser->input.table->columns[adviser->model->columns.fields[line->fields[at]].column];
    if (line->formula || column->field.kind != KIND_NUMBER || column->field.minimum < 0)
        return false;
    double *values = ARENA_ARRAY(adviser->arena, double, adviser->sample.count);
    batch_read(&adviser->batch, line->fields[at], adviser->sample, values, 1);
    size_t count = drop_missing(values, adviser->sample.count);
    for (size_t i = 0; i < count; i++)
        values[i] = log1p(values[i]);
    return shape_of(values, count).kurtosis < HEAVY_KURTOSIS / 2.0;
}

static void offer_taming(const Adviser *adviser, Diag *diag, const Part *part, size_t at,
                         const char *name)
{
    if (part->signal.names && suits_logarithm(adviser, part->line, at))
        diag_help(diag, "take its logarithm in `%s`: `%s | log1p | standardize`",
                  part->is_output ? "outputs" : "inputs", name_in_program(adviser->arena, name));
    else if (part->is_output)
        diag_help(diag, "end its line with `loss(huber)`, so that outliers count for less");
    else
        diag_help(diag, "spread it evenly by rank: end its line of `inputs` with `quantile`");
}

static void judge_unit(ScaleWarnings *warnings, const Part *part, int unit, double *values)
{
    const Adviser *adviser = warnings->adviser;
    const Line *line = part->line;
    size_t at = (size_t)unit % line->selectors.count;
    const char *const *names = part->signal.names;
    const char *name = names        ? names[unit]
                       : line->name ? line->name
                                    : line->selectors.items[at].name;
    Span place = written_or(adviser->program, column_place(adviser->program, line, at),
                            network_place(adviser->program));
    size_t count = drop_missing(values, adviser->sample.count);
    Shape shape = shape_of(values, count);
    SharedWarning *large = &warnings->large[part->is_output];
    SharedWarning *heavy = &warnings->heavy[part->is_output];

    if (!bears_tails(line) && has_heavy_tail(shape, values, count)) {
        if (!warning_add(heavy, name, place))
            return;
        heavy->diag =
            diag_warning(adviser->diags, place,
                         "`%s` has a heavy tail, with values %.0f standard deviations out", name,
                         fabs(shape.farthest) / shape.sd);
        offer_taming(adviser, heavy->diag, part, at, name);
    } else if (shape.size > LARGE_SIZE && warning_add(large, name, place)) {
        large->diag =
            diag_warning(adviser->diags, place,
                         part->is_output ? "the network must predict `%s` unscaled, at around %.6g"
                                         : "`%s` reaches the network unscaled, at around %.6g",
                         name, round(shape.size));
        diag_help(large->diag, "add `| standardize`: a network learns best %s values near 1",
                  part->is_output ? "to give" : "from");
    }
}

typedef LIST(Part) Parts;

static void add_parts(const Adviser *adviser, RowGraph *graph, bool outputs, Parts *parts)
{
    const Program *program = adviser->program;
    const Lines *lines = outputs ? &program->outputs : &program->inputs;
    for (size_t i = 0; i < lines->count; i++) {
        const Line *line = &lines->items[i];
        Kind kind =
            outputs ? adviser->model->heads[i].coded.kind : adviser->model->input_lines[i].kind;
        if (kind == KIND_NUMBER && !(program->recipe && line->span.source == program->recipe))
            LIST_PUSH(adviser->arena, *parts,
                      (Part){line, row_graph_line(graph, line, line->stages.count), outputs});
    }
}

typedef struct {
    double *values; /* unit after unit */
    size_t row_count;
} Units;

static void drain_units(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Units *units = context;
    for (size_t unit = 0; unit < (size_t)outputs->extent[0]; unit++)
        for (size_t row = 0; row < count; row++)
            units->values[unit * units->row_count + first + row] = tensor_get(outputs, unit, row);
}

void advise_on_scales(const Adviser *adviser)
{
    Arena *arena = adviser->arena;
    RowGraph *graph =
        row_graph_new(arena, adviser->model, adviser->model->columns.count, adviser->muted);
    Parts parts = {0};
    add_parts(adviser, graph, false, &parts);
    add_parts(adviser, graph, true, &parts);
    if (parts.count == 0)
        return;
    Node **nodes = ARENA_ARRAY(arena, Node *, parts.count);
    for (size_t i = 0; i < parts.count; i++)
        nodes[i] = parts.items[i].signal.node;
    Node *all = node_concat(nodes, parts.count);
    graph_output(graph->lowering.graph, all, ORDER_BY_UNIT);
    size_t count = adviser->sample.count;
    Units units = {ARENA_ARRAY(arena, double, (size_t)all->extent[0] * count), count};
    if (!row_graph_finish(graph) || !row_graph_compile(graph, SMALL_JOB, count) ||
        !row_graph_run(graph, &adviser->batch, adviser->sample, drain_units, &units))
        return;

    ScaleWarnings warnings = {.adviser = adviser};
    for (const Part *part = parts.items; part < parts.items + parts.count; part++)
        for (int unit = 0; unit < part->signal.width; unit++, units.values += count)
            judge_unit(&warnings, part, unit, units.values);
    for (int side = 0; side < 2; side++) {
        warning_end(&warnings.large[side]);
        warning_end(&warnings.heavy[side]);
    }
}
