#include "pipeline/model/weight_column.h"

#include <math.h>
#include <string.h>

#include "data/open.h"
#include "pipeline/model/scored_series.h"

static const Value *weight_setting(const Model *model)
{
    const Settings *settings = model_settings(model);
    return settings->weighting == WEIGHTING_COLUMN ? setting_value(settings, "weight") : NULL;
}

/* Its position in the schema, or -1.  It is among the model's own columns if a line reads it. */
static int weight_field(const Model *model, const Schema *schema)
{
    const Value *setting = weight_setting(model);
    for (int i = 0; setting && i < schema->count; i++)
        if (schema->fields[i].kind != KIND_TEXT &&
            strcmp(schema->fields[i].name, setting->text) == 0)
            return i;
    return -1;
}

RowSource *open_scored_rows(Arena *arena, const Model *model, const Strings *paths,
                            const TableOptions *options, Diagnostics *diags)
{
    return open_grouped_rows(arena, model, paths, NULL, options, diags);
}

RowSource *open_grouped_rows(Arena *arena, const Model *model, const Strings *paths, const char *by,
                             const TableOptions *options, Diagnostics *diags)
{
    const Value *setting = weight_setting(model);
    Schema *schema = ARENA_COPY(arena, Schema, &model->columns, 1);
    LIST(Field) fields = {(Field *)schema->fields, .count = (size_t)schema->count};
    if (by)
        LIST_PUSH(arena, fields, (Field){by, .kind = KIND_TEXT});
    if (setting && weight_field(model, schema) < 0)
        LIST_PUSH(arena, fields, (Field){setting->text, KIND_NUMBER, .is_optional = true});
    schema->fields = fields.items;
    schema->count = (int)fields.count;
    RowSource *source = model->bound->series
                            ? open_scored_series(arena, model, paths, schema, options, diags)
                            : source_open(arena, paths, schema, options, diags);
    if (setting && source && source->schema.count < schema->count)
        diag_help(diag_warning(diags, NO_SPAN,
                               "%s has no column `%s`, so its scores count all rows alike",
                               source->batch.name, setting->text),
                  "add that column, for scores that are weighted as training was");
    return source;
}

const char *weight_column_name(const Model *model, const Batch *batch, const Schema *schema)
{
    const Value *setting = weight_setting(model);
    return setting && (batch->table || weight_field(model, schema) >= 0) ? setting->text : NULL;
}

double *read_weights(Arena *arena, const Model *model, const Batch *batch, const Schema *schema,
                     RowSet rows, Diagnostics *diags)
{
    const char *name = weight_column_name(model, batch, schema);
    int field = weight_field(model, schema);
    double *weights = ARENA_ARRAY(arena, double, rows.count);
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t row = rows.items[i];
        weights[i] = !name ? 1
                     : batch->table
                         ? batch->table->columns[model->bound->weight_column].numbers[row]
                         : batch_value(batch, field, row);
        if (weights[i] >= 0)
            continue;
        Span place = weight_setting(model)->span;
        diag_help(diag_error(diags, batch->table ? place : NO_SPAN, "the weight `%s` is %s on %s",
                             name, isnan(weights[i]) ? "missing" : "negative",
                             place_words(diags->arena, batch_place(batch, row), NULL)),
                  "give each row a weight of 0 or more");
        return NULL;
    }
    return weights;
}
