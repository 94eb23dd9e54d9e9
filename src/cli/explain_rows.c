#include "cli/explain_rows.h"

#include <string.h>

#include "cli/summary.h"
#include "data/csv/write.h"
#include "tools/explain/shapley.h"

/* More digits than the network resolves, so that the printed numbers add up too. */
enum { DIGITS = 12, ROWS_AT_ONCE = 256 };

static const char *const fixed_headings[] = {"line", "output", "prediction", "baseline"};

typedef struct {
    Invocation *invocation;
    const Model *model;
    RowSource *input;
    Shapley *shapley;
    size_t written;
} Writer;

static const char *feature_name(const Writer *writer, size_t feature)
{
    FieldSet named = shapley_fields(writer->shapley);
    return feature < named.count ? writer->model->columns.fields[named.items[feature]].name
                                 : "(others)";
}

/* As `predict` heads the column that is explained. */
static const char *output_name(const Model *model, const Target *target, const Attribution *reasons)
{
    return model->answers
        .fields[has_classes(target) ? target->probabilities + reasons->label : target->answer]
        .name;
}

static void add_text_cell(Text *out, const Writer *writer, CellText text)
{
    char *cell = ARENA_ARRAY(out->arena, char, CSV_TEXT_ROOM(text.length));
    char *end = csv_put_text(cell, text.bytes, text.length, writer->invocation->verbatim);
    text_add_bytes(out, cell, (size_t)(end - cell));
}

static void add_number_cell(Text *out, double value)
{
    char cell[NUMBER_ROOM + 1] = ",";
    text_add_bytes(out, cell, (size_t)(format_number(cell + 1, value, DIGITS) - cell));
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
    while (count > 0 && strcmp(names[count - 1], name) != 0)
        count--;
    return count > 0;
}

static void add_heading(Text *out, const Writer *writer, const char *name, const char *suffix)
{
    text_add(out, out->length ? "," : "");
    add_text_cell(out, writer, cell_text(string_format(out->arena, "%s%s", name, suffix)));
}

/* A heading that is taken gets a suffix, so that all differ. */
static void add_header(Text *out, const Writer *writer)
{
    const char *const *kept = writer->invocation->keep.items;
    size_t kept_count = writer->invocation->keep.count;
    size_t fixed_count = COUNT_OF(fixed_headings);
    for (size_t i = 0; i < kept_count; i++)
        add_heading(out, writer, kept[i],
                    is_among(kept[i], fixed_headings, fixed_count) ? ":kept" : "");
    for (size_t i = 0; i < fixed_count; i++)
        add_heading(out, writer, fixed_headings[i], "");
    for (size_t feature = 0; feature < shapley_feature_count(writer->shapley); feature++) {
        const char *name = feature_name(writer, feature);
        bool taken =
            is_among(name, fixed_headings, fixed_count) || is_among(name, kept, kept_count);
        add_heading(out, writer, name, taken ? ":contribution" : "");
    }
    text_add(out, "\n");
}

static void add_csv_row(Text *out, const Writer *writer, uint32_t row, const char *output,
                        const Attribution *reasons)
{
    for (size_t i = 0; i < writer->invocation->keep.count; i++) {
        add_text_cell(out, writer,
                      writer->input->batch.columns[writer->model->inputs.count + i].texts[row]);
        text_add(out, ",");
    }
    text_addf(out, "%zu,", batch_line(&writer->input->batch, row));
    add_text_cell(out, writer, cell_text(output));
    add_number_cell(out, reasons->prediction);
    add_number_cell(out, reasons->baseline);
    for (size_t feature = 0; feature < shapley_feature_count(writer->shapley); feature++)
        add_number_cell(out, reasons->contributions[feature]);
    text_add(out, "\n");
}

static void add_json_row(Text *out, const Writer *writer, uint32_t row, const char *output,
                         const Attribution *reasons)
{
    json_t *contributions = json_object();
    json_t *json = json_owned(
        out->arena,
        json_pack("{sI ss so so so}", "line", (json_int_t)batch_line(&writer->input->batch, row),
                  "output", output, "prediction", number_json(reasons->prediction), "baseline",
                  number_json(reasons->baseline), "contributions", contributions));
    for (size_t feature = 0; feature < shapley_feature_count(writer->shapley); feature++)
        json_put(contributions, feature_name(writer, feature),
                 number_json(reasons->contributions[feature]));
    if (writer->invocation->keep.count > 0)
        json_put(json, "kept", json_object());
    for (size_t i = 0; i < writer->invocation->keep.count; i++) {
        const char *name = writer->invocation->keep.items[i];
        const char *cell = name_from_cell(
            out->arena, writer->input->batch.columns[writer->model->inputs.count + i].texts[row]);
        json_put(json_object_get(json, "kept"), name, json_string(cell));
    }
    text_addf(out, "%s\n%s", writer->written ? "," : "",
              json_text(out->arena, json, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DIGITS)));
}

static void add_opening(Text *out, const Writer *writer)
{
    if (writer->invocation->json)
        text_addf(out, "{\"method\": \"shapley\", \"background_rows\": %d, \"rows\": [",
                  BACKGROUND_ROWS);
    else
        add_header(out, writer);
}

static bool write_rows(Writer *writer, RowSet rows, FILE *output)
{
    const Model *model = writer->model;
    Arena *scratch = arena_new(writer->invocation->arena);
    const Attribution *reasons = shapley_run(writer->shapley, scratch, &writer->input->batch, rows);
    Text out = {.arena = scratch};
    if (reasons && writer->written == 0)
        add_opening(&out, writer);
    for (size_t i = 0; reasons && i < rows.count * model->targets.count; i++, writer->written++) {
        const Target *target = &model->targets.items[i % model->targets.count];
        (writer->invocation->json ? add_json_row : add_csv_row)(
            &out, writer, rows.items[i / model->targets.count],
            output_name(model, target, &reasons[i]), &reasons[i]);
    }
    fputs(text_string(&out), output);
    arena_free(scratch);
    return reasons != NULL;
}

/* The rows that the background is drawn from.  Of a pipe, only the first batch is to hand. */
static RowSource *background_source(const Writer *writer)
{
    Invocation *invocation = writer->invocation;
    const Batch *first = &writer->input->batch;
    if (invocation->against || file_can_be_read_twice(invocation->operands[1]))
        return open_rows(invocation,
                         invocation->against ? invocation->against : invocation->operands[1],
                         &writer->model->inputs);
    return source_of_batch(invocation->arena, first, &writer->model->inputs,
                           rows_in_order(invocation->arena, first->row_count), invocation->diags);
}

static bool report_background(Invocation *invocation, const RowSource *source)
{
    static const char fix[] = "name a table of typical rows with `--against`, such as the one that "
                              "the model was trained on";
    const char *rows = count_of(invocation->arena, source->count, "row");
    const char *name = source->batch.name;
    if (source->count < 2)
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "reasons compare a row with others, and %s has %s", name, rows),
                  "%s", fix);
    else if (source->count < BACKGROUND_ROWS)
        diag_help(diag_warning(invocation->diags, NO_SPAN,
                               "the baseline rests on only the %s of %s", rows, name),
                  "%s", fix);
    else
        diag_inform(invocation->diags, NO_SPAN,
                    "the contributions are Shapley values; the baseline is the mean prediction for "
                    "%d rows that stand for %s of %s",
                    BACKGROUND_ROWS, rows, name);
    show_diagnostics(invocation);
    return source->count >= 2;
}

bool explain_rows(Invocation *invocation, const Model *model, FILE *output)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    Schema wanted =
        schema_with_texts(arena, model->inputs, invocation->keep.items, invocation->keep.count);
    RowSource *input = open_rows(invocation, invocation->operands[1], &wanted);
    Writer writer = {invocation, model, .input = input};
    RowSource *background = input ? background_source(&writer) : NULL;
    if (!background)
        return false;
    Batch sample = source_sample(background, rows_to_sample(&model->inputs, BACKGROUND_CANDIDATES));
    if (background->failed || !report_background(invocation, background))
        return false;

    writer.shapley =
        shapley_new(arena, model, &sample, invocation->engine, input->expected_rows, diags);
    bool sound =
        writer.shapley && (input->batch.row_count > 0 || write_rows(&writer, (RowSet){0}, output));
    while (sound && !ferror(output) && source_next(input, ROWS_AT_ONCE))
        sound = write_rows(&writer, input->rows, output);
    if (!sound || input->failed)
        return false;
    fputs(invocation->json ? "\n]}\n" : "", output);
    shapley_report(writer.shapley, diags);
    return source_finish(input);
}
