#include "tools/export/export.h"

#include "pipeline/device/budget.h"
#include "pipeline/device/exported.h"
#include "pipeline/device/single.h"
#include "pipeline/model/model_file.h"
#include "pipeline/model/ring_plan.h"
#include "tools/export/onnx/onnx.h"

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

CModule *c_export(Arena *arena, const Model *model, const char *file, Precision precision,
                  LearnScope scope, Diagnostics *diags)
{
    scope = scope ? scope : stated_learn_scope(model);
    if (scope &&
        !(model_can_learn(model, diags) && check_room_to_learn(arena, model, scope, diags)))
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
    const Learning *learning = scope ? learning_of(arena, model, scope, diags) : NULL;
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
