#include "tools/export/export.h"

#include "core/graph/arithmetic.h"
#include "core/graph/layout.h"
#include "pipeline/device/budget.h"
#include "pipeline/device/single.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/ring_plan.h"
#include "tools/export/c/text.h"
#include "tools/export/onnx/onnx.h"

/* 1 by ROWS: 0, or the place in `names`, counted from 1, of a column that is out of range. */
static Node *range_culprit(const Lowering *lowering, Strings *names)
{
    Graph *graph = lowering->graph;
    Node *culprit = NULL;
    for (size_t i = 0; i < lowering->checks.caution_sites.count; i++) {
        const CautionSite *site = &lowering->checks.caution_sites.items[i];
        if (!(site->caution & RANGE_CAUTIONS))
            continue;
        int width = site->mask->extent[0];
        Tensor *table = tensor_named(graph->arena, "columns.place", TYPE_F64, width);
        for (int unit = 0; unit < width; unit++) {
            LIST_PUSH(graph->arena, *names, site->names ? site->names[unit] : "an input");
            tensor_set(table, unit, 0, (double)names->count);
        }
        Node *places = graph_tensor(graph, table);
        Node *here = node_largest(node_select(site->mask, places, node_number(places, 0)), 0);
        culprit = culprit ? node_max(culprit, here) : here;
    }
    return culprit;
}

/* A graph whose one input holds the row, and after it the scores of each text. */
static RowGraph *rows_with_scores(Arena *arena, const Model *model, Diagnostics *diags)
{
    int count = model->inputs.count, width = count;
    RowGraph *trial = row_graph_new(arena, model, count, diags);
    if (!first_text_field(&model->inputs))
        return trial;
    row_graph_pack(trial, &model->bound->program.inputs);
    TextPorts ports = trial->lowering.text_ports;
    for (size_t i = 0; i < ports.count; i++)
        width += ports.items[i].scores->extent[0];

    RowGraph *rows = row_graph_new(arena, model, width, diags);
    for (size_t i = 0, first = (size_t)count; i < ports.count; i++) {
        int units = ports.items[i].scores->extent[0];
        ports.items[i].scores = node_slice(rows->columns, (int)first, units);
        first += (size_t)units;
    }
    rows->lowering.text_ports = ports;
    rows->columns = node_slice(rows->columns, 0, count);
    return rows;
}

static RowGraph *labelled_rows(Arena *arena, const Model *model, TensorLabels *labels,
                               Diagnostics *diags)
{
    RowGraph *rows = rows_with_scores(arena, model, diags);
    rows->lowering.checks.as_flag = true;
    rows->lowering.labels = labels ? labels
                                   : ARENA_COPY(arena, TensorLabels,
                                                &(TensorLabels){.names = dictionary_new(arena)}, 1);
    return rows;
}

/* The graph that both back ends take: the answers, and then a flag for each status.  Given
 * `range_names` to fill, the flag for a value out of range also says which. */
static Graph *exported_graph(RowGraph *rows, Strings *range_names)
{
    Lowering *lowering = &rows->lowering;
    Node *answers = prediction_answers(rows);
    if (!answers)
        return NULL;
    graph_output(lowering->graph, answers, ORDER_BY_ROW);
    for (RowStatus status = 0; status < STATUS_COUNT; status++) {
        Node *culprit = range_names && status == STATUS_OUT_OF_RANGE
                            ? range_culprit(lowering, range_names)
                            : NULL;
        graph_output(lowering->graph, culprit ? culprit : prediction_status(rows, status),
                     ORDER_BY_ROW);
    }
    return lowering->failed ? NULL : lowering->graph;
}

static CModule *integer_export(Arena *arena, const Model *model, const char *file,
                               Precision precision, Diagnostics *diags)
{
    if (precision.single || precision.int8) {
        diag_help(
            diag_error(diags, NO_SPAN,
                       "`%s` is for floating point, and this model's device has integer arithmetic",
                       option_text(diags, precision.single ? "float" : "int8", "")),
            "leave it out, or train with `arithmetic = float32` in `device`");
        return NULL;
    }
    if (!model->integer) {
        diag_help(diag_error(diags, NO_SPAN,
                             "the model has no integer code, since its training was cut short"),
                  "finish it with `netc run --from`");
        return NULL;
    }
    const RingPlan *plan = NULL;
    if (model->bound->series && !(plan = integer_ring_plan(arena, model, diags)))
        return NULL;
    IntegerLayout layout = model_integer_layout(arena, model, plan);
    CModule module = {file,
                      graph_new(arena),
                      .integer = ARENA_COPY(arena, IntegerLayout, &layout, 1),
                      &model->inputs,
                      &model->answers,
                      .drops_date = ARENA_ARRAY(arena, bool, model->inputs.count + 1),
                      .id = model_id(arena, model)};
    if (plan && !add_series(model, plan, &module, diags))
        return NULL;
    return ARENA_COPY(arena, CModule, &module, 1);
}

static bool can_learn(const Model *model, Diagnostics *diags)
{
    bool is_integer = model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER;
    const char *obstacle = model->bound->series ? "series"
                           : is_integer         ? "integer arithmetic"
                                                : NULL;
    if (!obstacle)
        return true;
    Diag *diag = diag_error(diags, NO_SPAN, "`%s` can't train a model with %s",
                            option_text(diags, "learn", ""), obstacle);
    if (is_integer)
        diag_help(diag, "train it with `arithmetic = float32` in `device`");
    return false;
}

/* Its two graphs have the same tensors. */
static const CLearning *exported_learning(Arena *arena, const Model *model, LearnScope scope,
                                          Diagnostics *diags)
{
    CLearning *learning = ARENA_NEW(arena, CLearning);
    RowGraph *rows = labelled_rows(arena, model, NULL, diags);
    rows->goes_on_learning = scope == LEARN_ALL;
    learning->prediction = exported_graph(rows, &(Strings){0});
    rows = labelled_rows(arena, model, rows->lowering.labels, diags);
    return learning->prediction && lower_learning(rows, scope, learning) ? learning : NULL;
}

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  LearnScope scope, Diagnostics *diags)
{
    if (scope && !can_learn(model, diags))
        return NULL;
    if (model_settings(model)->device.arithmetic == ARITHMETIC_INTEGER)
        return integer_export(arena, model, file, precision, diags);
    precision.single |= model_settings(model)->device.arithmetic == ARITHMETIC_FLOAT32;
    const char *id = model_id(arena, model);
    bool *drops_date = ARENA_ARRAY(arena, bool, model->inputs.count + 1);
    if (precision.single && !(model = model_in_single(arena, model, drops_date, diags)))
        return NULL;
    WideColumns wide =
        precision.single ? (WideColumns){0} : columns_needing_double(arena, model, diags);
    Strings names = {0};
    RowGraph *rows = labelled_rows(arena, model, NULL, diags);
    const TextPorts *ports = &rows->lowering.text_ports;
    if (ports->count == 0 && first_text_field(&model->inputs)) {
        diag_error(
            diags, NO_SPAN,
            "generated C reads free text only for the stage `text`, and no line gives `%s` that",
            first_text_field(&model->inputs)->name);
        return NULL;
    }
    Graph *graph = exported_graph(rows, &names);
    const CLearning *learning = scope ? exported_learning(arena, model, scope, diags) : NULL;
    if (!graph || (scope && !learning))
        return NULL;
    CModule module = {file,
                      graph,
                      precision_for_model(model, precision),
                      .inputs = &model->inputs,
                      .answers = &model->answers,
                      .range_names = {LIST_SLICE(names, 0, names.count)},
                      .drops_date = drops_date,
                      .learning = learning,
                      .id = id,
                      .needs_double = wide.count > 0 ? wide.items[0].field->name : NULL};
    for (size_t i = 0; i < ports->count; i++)
        LIST_PUSH(arena, module.texts, (CText){ports->items[i].field, ports->items[i].model});
    if (model->bound->series && !add_series(model, ring_plan_of(rows, NULL), &module, diags))
        return NULL;
    return ARENA_COPY(arena, CModule, &module, 1);
}

bool onnx_export(Text *file, const Model *model, Diagnostics *diags)
{
    if (model->bound->series) {
        diag_help(diag_error(diags, NO_SPAN,
                             "ONNX keeps nothing from one row to the next, so it can't express a "
                             "model of series"),
                  "emit C instead");
        return false;
    }
    const Field *text = first_text_field(&model->inputs);
    if (text) {
        diag_help(diag_error(diags, NO_SPAN,
                             "ONNX can't express the stage `text`, which reads `%s`: it has no "
                             "operator to hash words with",
                             text->name),
                  "emit C instead, or train without that column");
        return false;
    }
    const Graph *graph = exported_graph(labelled_rows(file->arena, model, NULL, diags), NULL);
    return graph && onnx_write(file, graph, &model->inputs, &model->answers, diags);
}
