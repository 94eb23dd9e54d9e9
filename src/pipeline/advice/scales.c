/* Numbers that reach the network too large.  They are judged by what their
 * lines make of the sample, so any stage that tames them counts. */
#include <math.h>

#include "base/order.h"
#include "pipeline/advice/adviser.h"
#include "pipeline/model/row_graph.h"

enum { LARGE_SIZE = 15 };

/* A line that gives numbers. */
typedef struct {
    const Line *line;
    Signal signal;
    bool is_output;
} Part;

static void judge_unit(const Adviser *adviser, SharedWarning *warning, const Part *part, int unit,
                       double *values)
{
    const Line *line = part->line;
    size_t at = (size_t)unit % line->selectors.count;
    const char *const *names = part->signal.names;
    const char *name = names        ? names[unit]
                       : line->name ? line->name
                                    : line->selectors.items[at].name;
    Span place = written_or(adviser->program, column_place(adviser->program, line, at),
                            network_place(adviser->program));
    size_t count = drop_missing(values, adviser->sample.count);
    double size = 0;
    for (size_t i = 0; i < count; i++)
        size += fabs(values[i]) / (double)count;
    if (size <= LARGE_SIZE || !warning_add(warning, name, place))
        return;
    warning->diag =
        diag_warning(adviser->diags, place,
                     part->is_output ? "the network must predict `%s` unscaled, at around %.6g"
                                     : "`%s` reaches the network unscaled, at around %.6g",
                     name, round(size));
    diag_help(warning->diag, "add `| standardize`: a network learns best %s values near 1",
              part->is_output ? "to give" : "from");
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
} UnitValues;

static void drain_units(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const UnitValues *units = context;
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
    UnitValues units = {ARENA_ARRAY(arena, double, (size_t)all->extent[0] * count), count};
    if (!row_graph_finish(graph) || !row_graph_compile(graph, SMALL_JOB, count) ||
        !row_graph_run(graph, &adviser->batch, adviser->sample, drain_units, &units))
        return;

    SharedWarning warnings[2] = {0}; /* among inputs, and among outputs */
    for (const Part *part = parts.items; part < parts.items + parts.count; part++)
        for (int unit = 0; unit < part->signal.width; unit++, units.values += count)
            judge_unit(adviser, &warnings[part->is_output], part, unit, units.values);
    warning_end(&warnings[0]);
    warning_end(&warnings[1]);
}
