#include "cli/explain_rows.h"

#include <string.h>

#include "cli/summary.h"
#include "data/csv/write.h"
#include "tools/explain/reasons.h"

/* More digits than the network resolves, so that the printed numbers add up too. */
enum { DIGITS = 12, ROWS_AT_ONCE = 256 };

static const char *const fixed_headings[] = {"line", "output", "prediction", "baseline"};

typedef struct {
    Invocation *invocation;
    const Model *model;
    FrameStream *input;
    Reasoner *reasoner;
    size_t written;
} Writer;

static const char *party_name(const Writer *writer, size_t party)
{
    FieldSet named = reasoner_fields(writer->reasoner);
    return party < named.count ? writer->model->fields[named.items[party]].name : "(others)";
}

/* As `predict` heads the column that is explained. */
static const char *output_name(Arena *arena, const Target *target, const Reasons *reasons)
{
    return target->classes.count
               ? string_format(arena, "%s:%s", target->name, target->classes.names[reasons->label])
               : target->name;
}

static void add_text_cell(Text *out, const Writer *writer, CellText text)
{
    char *cell = ARENA_ARRAY(out->arena, char, CSV_TEXT_ROOM(text.length));
    char *end = csv_put_text(cell, text.bytes, text.length, writer->invocation->verbatim);
    text_add_bytes(out, cell, (size_t)(end - cell));
}

static void add_number_cell(Text *out, double value)
{
    char cell[CSV_NUMBER_ROOM + 1] = ",";
    text_add_bytes(out, cell, (size_t)(csv_put_number(cell + 1, value, DIGITS) - cell));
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
    for (size_t party = 0; party < reasoner_party_count(writer->reasoner); party++) {
        const char *name = party_name(writer, party);
        bool taken =
            is_among(name, fixed_headings, fixed_count) || is_among(name, kept, kept_count);
        add_heading(out, writer, name, taken ? ":contribution" : "");
    }
    text_add(out, "\n");
}

static void add_csv_row(Text *out, const Writer *writer, uint32_t row, const char *output,
                        const Reasons *reasons)
{
    for (size_t i = 0; i < writer->invocation->keep.count; i++) {
        add_text_cell(out, writer, writer->input->extras[i].texts[row]);
        text_add(out, ",");
    }
    text_addf(out, "%zu,", frame_line(&writer->input->frame, row));
    add_text_cell(out, writer, cell_text(output));
    add_number_cell(out, reasons->prediction);
    add_number_cell(out, reasons->baseline);
    for (size_t party = 0; party < reasoner_party_count(writer->reasoner); party++)
        add_number_cell(out, reasons->contributions[party]);
    text_add(out, "\n");
}

static void add_json_row(Text *out, const Writer *writer, uint32_t row, const char *output,
                         const Reasons *reasons)
{
    json_t *contributions = json_object();
    json_t *json = json_owned(
        out->arena,
        json_pack("{sI ss so so so}", "line", (json_int_t)frame_line(&writer->input->frame, row),
                  "output", output, "prediction", number_json(reasons->prediction), "baseline",
                  number_json(reasons->baseline), "contributions", contributions));
    for (size_t party = 0; party < reasoner_party_count(writer->reasoner); party++)
        json_put(contributions, party_name(writer, party),
                 number_json(reasons->contributions[party]));
    if (writer->invocation->keep.count > 0)
        json_put(json, "kept", json_object());
    for (size_t i = 0; i < writer->invocation->keep.count; i++) {
        const char *name = writer->invocation->keep.items[i];
        const char *cell = name_from_cell(out->arena, writer->input->extras[i].texts[row]);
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
    const Reasons *reasons = reasoner_run(writer->reasoner, scratch, &writer->input->frame, rows);
    Text out = {.arena = scratch};
    if (reasons && writer->written == 0)
        add_opening(&out, writer);
    for (size_t i = 0; reasons && i < rows.count * model->targets.count; i++, writer->written++) {
        const Target *target = &model->targets.items[i % model->targets.count];
        (writer->invocation->json ? add_json_row : add_csv_row)(
            &out, writer, rows.items[i / model->targets.count],
            output_name(scratch, target, &reasons[i]), &reasons[i]);
    }
    fputs(text_string(&out), output);
    arena_free(scratch);
    return reasons != NULL;
}

/* The rows that the background is drawn from.  Of a pipe, only the first chunk is to hand. */
static bool read_background(const Writer *writer, Excerpt *excerpt)
{
    Invocation *invocation = writer->invocation;
    Arena *arena = invocation->arena;
    const Model *model = writer->model;
    const Frame *chunk = &writer->input->frame;
    *excerpt = excerpt_new(arena, writer->input, BACKGROUND_CANDIDATES);
    if (!invocation->against && !file_can_be_read_twice(invocation->operands[1])) {
        excerpt_add(excerpt, chunk, rows_in_order(arena, chunk->row_count));
        return true;
    }
    FrameRequest request = {invocation->against ? invocation->against : invocation->operands[1],
                            .options = &invocation->table_options};
    FrameStream *stream =
        frame_stream_open(arena, model->design, model->fields, &request, invocation->diags);
    if (stream)
        excerpt->frame.name = stream->frame.name;
    return stream && excerpt_read(excerpt, arena, model, stream, false, invocation->diags);
}

static bool report_background(Invocation *invocation, const Excerpt *excerpt)
{
    static const char fix[] = "name a table of typical rows with `--against`, such as the one that "
                              "the model was trained on";
    const char *rows = count_of(invocation->arena, excerpt->seen, "row");
    const char *name = excerpt->frame.name;
    if (excerpt->seen < 2)
        diag_help(diag_error(invocation->diags, NO_SPAN,
                             "reasons compare a row with others, and %s has %s", name, rows),
                  "%s", fix);
    else if (excerpt->seen < BACKGROUND_ROWS)
        diag_help(diag_warning(invocation->diags, NO_SPAN,
                               "the baseline rests on only the %s of %s", rows, name),
                  "%s", fix);
    else
        diag_inform(invocation->diags, NO_SPAN,
                    "the contributions are Shapley values; the baseline is the mean prediction for "
                    "%d rows that stand for %s of %s",
                    BACKGROUND_ROWS, rows, name);
    show_diagnostics(invocation);
    return excerpt->seen >= 2;
}

bool explain_rows(Invocation *invocation, const Model *model, FILE *output)
{
    Arena *arena = invocation->arena;
    Diagnostics *diags = invocation->diags;
    FrameRequest request = {invocation->operands[1], &invocation->table_options,
                            .extras = invocation->keep.items,
                            .extra_count = invocation->keep.count};
    FrameStream *input = frame_stream_open(arena, model->design, model->fields, &request, diags);
    Writer writer = {invocation, model, .input = input};
    Excerpt excerpt;
    if (!input || !frame_stream_next(input, diags) || !read_background(&writer, &excerpt) ||
        !report_background(invocation, &excerpt))
        return false;
    writer.reasoner = reasoner_new(arena, model, &excerpt, invocation->engine,
                                   frame_stream_guess_rows(input), diags);
    bool sound =
        writer.reasoner && (input->frame.row_count > 0 || write_rows(&writer, (RowSet){0}, output));
    while (sound && input->frame.row_count > 0 && !ferror(output)) {
        Arena *scratch = arena_new(arena);
        RowSet chunk = rows_in_order(scratch, input->frame.row_count);
        for (size_t first = 0; sound && first < chunk.count && !ferror(output);
             first += ROWS_AT_ONCE)
            sound = write_rows(&writer, rows_part(chunk, first, ROWS_AT_ONCE), output);
        arena_free(scratch);
        sound = sound && frame_stream_next(input, diags);
    }
    if (!sound)
        return false;
    fputs(invocation->json ? "\n]}\n" : "", output);
    reasoner_report(writer.reasoner, diags);
    return table_stream_finish(input->stream, false, diags);
}
