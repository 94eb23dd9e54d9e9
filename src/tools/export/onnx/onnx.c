/* The two ends of the file: its inputs are coded as the graph takes them, and the graph's answers
 * become its outputs. */
#include "tools/export/onnx/onnx.h"

#include <math.h>
#include <utf8proc.h>

#include "core/graph/verify.h"
#include "data/table/dictionary.h"
#include "data/table/missing.h"
#include "tools/export/onnx/translate.h"

/* The texts that a category's input knows, and their codes. */
typedef struct {
    Arena *arena;
    Dictionary *known;
    LIST(const char *) texts;
    LIST(float) codes;
} OnnxSpellings;

static void add_spelling(OnnxSpellings *spellings, const char *text, float code)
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
static void add_cases(OnnxSpellings *spellings, const char *text, const NameIndex *levels,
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
                                  const Levels *levels, Markers markers)
{
    Arena *scratch = arena_new(arena);
    OnnxSpellings spellings = {arena, .known = dictionary_new(scratch)};
    const NameIndex *index = levels_index(scratch, levels);
    for (int i = 0; i < levels->count; i++)
        add_cases(&spellings, levels->names[i], index, &markers);
    for (size_t i = 0; marker_spelling(&markers, i); i++)
        add_cases(&spellings, marker_spelling(&markers, i), index, &markers);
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

static const char *declare_input(OnnxBuilder *builder, const Field *field)
{
    const char *doc = field->kind == KIND_CATEGORY ? "A category; the empty string is missing."
                      : field->kind == KIND_DATE   ? "Days since 1970; NaN is missing."
                                                   : "A number; NaN is missing.";
    OnnxType type = field->kind == KIND_CATEGORY ? ONNX_STRING : ONNX_DOUBLE;
    return onnx_declare(builder, ONNX_INPUT, field->name, type, doc);
}

static const char *declare_output(OnnxBuilder *builder, const Field *field)
{
    bool is_label = field->kind == KIND_CATEGORY;
    return onnx_declare(builder, ONNX_OUTPUT, field->name, is_label ? ONNX_STRING : ONNX_DOUBLE,
                        is_label ? "Empty if the row is invalid." : "NaN if the row is invalid.");
}

/* The label of the class at `position`, where the one after the last is the empty string. */
static void add_label(Arena *arena, OnnxBuilder *builder, Levels classes, const char *position)
{
    LIST(const char *) labels = {(const char **)classes.names, .count = (size_t)classes.count};
    LIST_PUSH(arena, labels, "");
    position = onnx_cast(builder, position, ONNX_INT64);
    ONNX(builder, "Gather", onnx_strings(builder, labels.items, labels.count), position);
}

/* A label is delivered by itself, and a target's numbers together. */
static void deliver_answers(const Graph *graph, OnnxBuilder *builder, const Schema *answers,
                            const char *const *columns, const char *const *outputs)
{
    OnnxTranslator *it = onnx_translator_new(graph, builder, columns);
    const Node *invalid = graph->outputs.items[1].node;
    const char *nan = onnx_scalar(builder, ONNX_DOUBLE, NAN);
    const char *nan_or_0 = translate_select(it, invalid, nan, onnx_scalar(builder, ONNX_DOUBLE, 0));
    for (int first = 0, end = 1; first < answers->count; first = end++) {
        const Field *field = &answers->fields[first];
        bool is_label = field->kind == KIND_CATEGORY;
        while (!is_label && end < answers->count && answers->fields[end].role != ANSWER_VALUE)
            end++;
        const char *values = translate_units(it, graph->outputs.items[0].node, first, end - first);
        if (is_label) {
            const char *none = onnx_scalar(builder, ONNX_DOUBLE, field->levels.count);
            values = translate_select(it, invalid, none, values);
            add_label(graph->arena, builder, field->levels, values);
        } else {
            values = ONNX(builder, "Add", values, nan_or_0);
        }
        if (end - first > 1)
            onnx_with_integer(builder, ONNX(builder, "Split", values), "axis", 1);
        onnx_deliver(builder, outputs + first, (size_t)(end - first));
    }
}

bool onnx_write(Text *file, const Graph *graph, const Schema *inputs, const Schema *answers,
                Diagnostics *diags)
{
    graph_verify(graph, "building");
    Arena *arena = file->arena;
    OnnxBuilder *builder = onnx_builder_new(arena);

    /* Those that come first keep their names. */
    const char **columns = ARENA_ARRAY(arena, const char *, inputs->count);
    const char **outputs = ARENA_ARRAY(arena, const char *, answers->count);
    for (int i = 0; i < inputs->count; i++)
        columns[i] = declare_input(builder, &inputs->fields[i]);
    for (int i = 0; i < answers->count; i++)
        outputs[i] = declare_output(builder, &answers->fields[i]);

    Markers markers = markers_new(arena, inputs->options);
    for (int i = 0; i < inputs->count; i++) {
        const Field *field = &inputs->fields[i];
        if (field->kind == KIND_CATEGORY)
            columns[i] = category_input(arena, builder, columns[i], &field->levels,
                                        markers_in_text(markers, field));
        else if (field->kind == KIND_NUMBER)
            columns[i] = number_input(builder, columns[i], &markers);
    }
    deliver_answers(graph, builder, answers, columns, outputs);
    return onnx_pack(builder, file, diags);
}
