/* Writes a model's answers for each row of a table. */
#include <string.h>

#include "data/open.h"
#include "pipeline/model/predictor.h"
#include "tools/report/row_writer.h"

const char *kept_heading(Arena *arena, const Schema *answers, const char *name)
{
    for (const Field *it = answers->fields; it < answers->fields + answers->count; it++)
        if (it->role == ANSWER_VALUE &&
            strcmp(name_key(arena, name), name_key(arena, it->name)) == 0)
            return string_format(arena, "%s:actual", name);
    return name;
}

bool write_predictions(Arena *arena, const Model *model, const RowsRequest *request, bool strict,
                       FILE *output, Diagnostics *diags)
{
    Strings kept = request->kept;
    Schema own = model_row_schema(arena, model);
    Schema wanted = schema_for_each_row(arena, own, kept.items, kept.count);
    RowSource *source = source_open(arena, request->paths, &wanted, request->options, diags);
    if (!source)
        return false;
    OutputColumns columns = {0};
    for (size_t i = 0; i < kept.count; i++)
        LIST_PUSH(arena, columns,
                  kept_column(kept_heading(arena, &model->answers, kept.items[i]), source,
                              (size_t)own.count + i));
    for (int i = 0; i < model->answers.count; i++)
        LIST_PUSH(
            arena, columns,
            (OutputColumn){model->answers.fields[i].name, .field = &model->answers.fields[i]});

    RowWriter *writer = row_writer_new(arena, request, columns, "", output);
    Predictions it = predictions_open(arena, model, source, request->engine, CAUTIONS_OF_A_FILE);
    while (!ferror(output) && predictions_next(&it))
        row_writer_add(writer, source->rows, it.answers);
    bool sound = predictions_finish(&it, strict ? SEVERITY_ERROR : SEVERITY_WARNING);
    return !source->failed && row_writer_end(writer, diags) && sound;
}
