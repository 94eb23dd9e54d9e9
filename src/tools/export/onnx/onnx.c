/* The two ends of the file: a model's columns become inputs, and its answers outputs.  What lies
 * between is its prediction graph, less the cautions. */
#include "tools/export/onnx/onnx.h"

#include <math.h>
#include <utf8proc.h>

#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "pipeline/model/prediction.h"
#include "tools/export/onnx/graph.h"

/* The texts that a category's input knows, and their codes. */
typedef struct {
    Arena *arena;
    Dictionary *known;
    LIST(const char *) texts;
    LIST(float) codes;
} Spellings;

static void add_spelling(Spellings *spellings, const char *text, float code)
{
    if (dictionary_add(spellings->known, cell_text(text)) < spellings->texts.count)
        return;
    LIST_PUSH(spellings->arena, spellings->texts, text);
    LIST_PUSH(spellings->arena, spellings->codes, code);
}

/* `text` in lower case, but for its first `capitals` characters. */
static const char *recased(Arena *arena, const char *text, size_t capitals)
{
    Text copy = {.arena = arena};
    for (size_t count = 0; *text; count++) {
        utf8proc_int32_t code;
        utf8proc_ssize_t length = utf8proc_iterate((const utf8proc_uint8_t *)text, -1, &code);
        if (length < 0)
            break;
        text += length;
        utf8proc_uint8_t bytes[4];
        code = count < capitals ? utf8proc_toupper(code) : utf8proc_tolower(code);
        text_add_bytes(&copy, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
    }
    return text_string(&copy);
}

/* ONNX compares strings byte by byte, so a text's usual cases are listed too, each with the meaning
 * that the table reader would give it. */
static void add_cases(Spellings *spellings, const char *text, const NameIndex *levels,
                      const Markers *markers)
{
    const char *cases[] = {text, recased(spellings->arena, text, 0),
                           recased(spellings->arena, text, 1),
                           recased(spellings->arena, text, SIZE_MAX)};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t level = name_index_find(levels, cases[i]);
        if (marker_of_cell(markers, cell_text(cases[i])) != NO_MARKER)
            add_spelling(spellings, cases[i], NAN);
        else if (level != NAME_NOT_FOUND)
            add_spelling(spellings, cases[i], (float)level);
    }
}

static const char *category_input(Arena *arena, OnnxBuilder *builder, const char *input,
                                  const Levels *levels, const Markers *markers)
{
    Arena *scratch = arena_new(arena);
    Spellings spellings = {arena, .known = dictionary_new(scratch)};
    const NameIndex *index = name_index_new(scratch, levels->names, (size_t)levels->count);
    for (int i = 0; i < levels->count; i++)
        add_cases(&spellings, levels->names[i], index, markers);
    for (size_t i = 0; marker_spelling(markers, i); i++)
        add_cases(&spellings, marker_spelling(markers, i), index, markers);
    arena_free(scratch);
    const char *codes = onnx_encode(builder, input, spellings.texts.items, spellings.codes.items,
                                    spellings.texts.count, CODE_UNSEEN);
    return onnx_cast(builder, codes, ONNX_DOUBLE);
}

static const char *number_input(OnnxBuilder *builder, const char *x, const Markers *markers)
{
    for (size_t i = 0; i < markers->count; i++) {
        if (isnan(markers->items[i].number))
            continue;
        const char *marker = onnx_scalar(builder, ONNX_DOUBLE, markers->items[i].number);
        const char *marked = ONNX(builder, "Equal", x, marker);
        x = ONNX(builder, "Where", marked, onnx_scalar(builder, ONNX_DOUBLE, NAN), x);
    }
    return x;
}

static const char **declare_inputs(Arena *arena, OnnxBuilder *builder, const Model *model)
{
    const char **inputs = ARENA_ARRAY(arena, const char *, model->inputs.count);
    for (int i = 0; i < model->inputs.count; i++) {
        const Field *field = &model->columns.fields[i];
        const char *doc = field->kind == KIND_CATEGORY ? "A category; the empty string is missing."
                          : field->kind == KIND_DATE   ? "Days since 1970; NaN is missing."
                                                       : "A number; NaN is missing.";
        OnnxType type = field->kind == KIND_CATEGORY ? ONNX_STRING : ONNX_DOUBLE;
        inputs[i] = onnx_input(builder, field->name, type, doc);
    }
    return inputs;
}

/* Replace each input by its value in the coding that the graph expects. */
static void code_inputs(Arena *arena, OnnxBuilder *builder, const Model *model, const char **inputs)
{
    Markers markers = markers_new(arena, &model->bound->program.table_options);
    for (int i = 0; i < model->inputs.count; i++) {
        const Field *field = &model->columns.fields[i];
        if (field->kind == KIND_CATEGORY)
            inputs[i] = category_input(arena, builder, inputs[i], &field->levels, &markers);
        else if (field->kind == KIND_NUMBER)
            inputs[i] = number_input(builder, inputs[i], &markers);
    }
}

/* One output for each answer, named as `netc predict` heads its columns. */
static const char **declare_outputs(Arena *arena, OnnxBuilder *builder, const Model *model)
{
    const char **outputs = ARENA_ARRAY(arena, const char *, model->answers.count);
    for (int i = 0; i < model->answers.count; i++) {
        const Field *field = &model->answers.fields[i];
        outputs[i] =
            field->kind == KIND_CATEGORY
                ? onnx_output(builder, field->name, ONNX_STRING, "Empty if the row is invalid.")
                : onnx_output(builder, field->name, ONNX_DOUBLE, "NaN if the row is invalid.");
    }
    return outputs;
}

typedef struct {
    Translation *translation;
    const Node *answers;
    const char *const *outputs;
    Truth invalid;
    const char *spoiler; /* NaN in an invalid row, and else 0 */
} Delivery;

static void deliver_numbers(const Delivery *delivery, int first, int count)
{
    OnnxBuilder *builder = delivery->translation->builder;
    const char *values = translate_units(delivery->translation, delivery->answers, first, count);
    values = ONNX(builder, "Add", values, delivery->spoiler);
    if (count > 1) {
        ONNX(builder, "Split", values);
        onnx_set_integer(builder, "axis", 1);
    }
    onnx_deliver(builder, delivery->outputs + first, (size_t)count);
}

static void deliver_label(const Delivery *delivery, int answer, const Levels *classes)
{
    OnnxBuilder *builder = delivery->translation->builder;
    const char **labels =
        ARENA_ARRAY(delivery->translation->arena, const char *, classes->count + 1);
    memcpy(labels, classes->names, (size_t)classes->count * sizeof *labels);
    labels[classes->count] = "";
    const char *chosen = translate_units(delivery->translation, delivery->answers, answer, 1);
    chosen = translate_choice(builder, delivery->invalid,
                              onnx_scalar(builder, ONNX_DOUBLE, classes->count), chosen);
    chosen = onnx_cast(builder, chosen, ONNX_INT64);
    ONNX(builder, "Gather", onnx_strings(builder, labels, (size_t)classes->count + 1), chosen);
    onnx_deliver(builder, delivery->outputs + answer, 1);
}

bool onnx_export(Text *file, const Model *model, Diagnostics *diags)
{
    Arena *arena = file->arena;
    const RowGraph *rows = prediction_graph(arena, model, diags);
    if (!rows)
        return false;
    const Graph *graph = rows->lowering.graph;

    /* Those that come first keep their names. */
    OnnxBuilder *builder = onnx_builder_new(arena);
    const char **columns = declare_inputs(arena, builder, model);
    const char **outputs = declare_outputs(arena, builder, model);
    code_inputs(arena, builder, model, columns);

    Translation translation = translation_start(graph, builder, columns);
    Delivery delivery = {&translation, graph->outputs.items[PORT_ANSWERS].node, outputs,
                         .invalid =
                             translate_truth(&translation, graph->outputs.items[PORT_FAULT].node)};
    const char *nan = onnx_scalar(builder, ONNX_DOUBLE, NAN);
    delivery.spoiler =
        translate_choice(builder, delivery.invalid, nan, onnx_scalar(builder, ONNX_DOUBLE, 0));
    for (size_t i = 0; i < model->targets.count; i++) {
        const Target *target = &model->targets.items[i];
        int first = target->answer;
        int end = i + 1 < model->targets.count ? target[1].answer : model->answers.count;
        if (target->classes.count)
            deliver_label(&delivery, first++, &target->classes);
        deliver_numbers(&delivery, first, end - first);
    }
    return onnx_pack(builder, file, diags);
}
