/* Writes each input's contribution to each prediction, with a row for each row and target. */
#include <float.h>
#include <string.h>

#include "base/file.h"
#include "base/render.h"
#include "data/open.h"
#include "data/table/format.h"
#include "pipeline/model/predictor.h"
#include "pipeline/model/scored_series.h"
#include "tools/explain/series_reasons.h"
#include "tools/explain/words.h"
#include "tools/report/row_writer.h"
#include "tools/report/sections.h"
#include "tools/report/waterfall.h"

/* More digits than the network resolves, so that the printed numbers add up too. */
enum { DIGITS = 12, ROWS_WRITTEN_AT_ONCE = 256 };
enum { MOST_WATERFALLS = 20, VALUE_DIGITS = 7 };

enum { LINE, OUTPUT, PREDICTION, BASELINE, FIXED_COUNT };

static const char *const fixed_headings[FIXED_COUNT] = {"line", "output", "prediction", "baseline"};

struct RowExplainer {
    const Model *model;
    const RowsRequest *request;
    RowSource *input;
    Batch background;
    LIST(Waterfall) waterfalls; /* of the first rows */
    Cells *words;       /* for each input of free text, what is said of it in the rows at hand */
    int first_kept;     /* among the input's fields */
    const Batch *whole; /* of series: the input in memory */
    SeriesReasons *series;
};

static bool check_background(const RowSource *source)
{
    Diagnostics *diags = source->diags;
    const char *fix =
        option_advice(diags, "name a table of typical rows with `{against}`, such as the one that "
                             "the model was trained on");
    const char *rows = count_of(diags->arena, source->count, "row");
    const char *name = source->batch.name;
    if (source->count < 2)
        diag_help(diag_error(diags, NO_SPAN,
                             "contributions compare a row with others, and %s has %s", name, rows),
                  "%s", fix);
    else if (source->count < BACKGROUND_ROWS)
        diag_help(
            diag_warning(diags, NO_SPAN, "the baseline rests on only the %s of %s", rows, name),
            "%s", fix);
    else
        diag_inform(diags, NO_SPAN,
                    "the contributions are Shapley values; the baseline is the mean prediction for "
                    "%d rows that stand for %s of %s",
                    BACKGROUND_ROWS, rows, name);
    return source->count >= 2;
}

/* Series are read whole too, for their histories.  The stream says all that is amiss in them. */
static RowSource *open_series(Arena *arena, RowExplainer *it, const Strings *against,
                              Diagnostics *diags)
{
    const RowsRequest *request = it->request;
    Diagnostics *own = diagnostics_new(arena);
    own->spell = diags->spell;
    RowSource *whole = open_whole_series(arena, it->model, request->paths, request->options, own);
    diagnostics_add_errors(diags, own);
    if (!whole)
        return NULL;
    it->whole = &whole->batch;
    whole->diags = diags;
    return against ? open_whole_series(arena, it->model, against, request->options, diags) : whole;
}

RowExplainer *row_explainer_open(Arena *arena, const Model *model, const RowsRequest *request,
                                 const Strings *against, Diagnostics *diags)
{
    const Schema *inputs = &model->inputs;
    if (model->bound->series && !table_can_be_read_twice(request->paths)) {
        diag_help(diag_error(diags, NO_SPAN, "`%s` reads series twice, so they can't be in a pipe",
                             option_text(diags, "rows", "")),
                  "save them to a file");
        return NULL;
    }
    Schema own = model_row_schema(arena, model);
    Schema wanted = schema_for_each_row(arena, own, request->kept.items, request->kept.count);
    RowSource *input = source_open(arena, request->paths, &wanted, request->options, diags);
    if (!input)
        return NULL;
    RowExplainer it = {model, request, input, .first_kept = own.count};
    /* Of a pipe, only the first batch is to hand. */
    RowSource *others = model->bound->series ? open_series(arena, &it, against, diags)
                        : against || table_can_be_read_twice(request->paths)
                            ? source_open(arena, against ? against : request->paths, inputs,
                                          request->options, diags)
                            : source_of_batch(arena, &input->batch, inputs,
                                              rows_in_order(arena, input->batch.row_count), diags);
    if (!others)
        return NULL;
    it.background = source_sample(others, rows_to_sample(inputs, BACKGROUND_CANDIDATES));
    it.words = ARENA_ARRAY(arena, Cells, inputs->count);
    return !others->failed && check_background(others) ? ARENA_COPY(arena, RowExplainer, &it, 1)
                                                       : NULL;
}

/* The rows of several files have a column `file` before the others. */
static bool is_fixed_heading(const RowExplainer *it, const char *name)
{
    return string_is_among(name, fixed_headings, FIXED_COUNT) ||
           (it->input->batch.files && strcmp(name, "file") == 0);
}

/* In CSV a heading that is taken gets a suffix, so that all differ.  JSON nests them instead. */
static void add_kept_columns(Arena *arena, const RowExplainer *it, OutputColumns *columns)
{
    for (size_t i = 0; i < it->request->kept.count; i++) {
        const char *name = it->request->kept.items[i];
        if (it->request->json && string_is_among(name, it->request->kept.items, i))
            continue;
        if (!it->request->json && is_fixed_heading(it, name))
            name = string_format(arena, "%s:kept", name);
        OutputColumn column = kept_column(name, it->input, (size_t)it->first_kept + i);
        column.group = "kept";
        LIST_PUSH(arena, *columns, column);
    }
}

/* The column `output` names the answer that is explained, as `predict` heads it. */
static OutputColumns columns_of(Arena *arena, const RowExplainer *it, const Shapley *shapley)
{
    static const Field number = {.kind = KIND_NUMBER};
    const Schema *answers = &it->model->answers;
    const char **names = ARENA_ARRAY(arena, const char *, answers->count);
    for (int i = 0; i < answers->count; i++)
        names[i] = answers->fields[i].name;
    Field *output = ARENA_NEW(arena, Field);
    *output = (Field){.kind = KIND_CATEGORY, .levels = {answers->count, .names = names}};

    OutputColumns columns = {0};
    Strings kept = it->request->kept;
    if (!it->request->json)
        add_kept_columns(arena, it, &columns);
    if (it->input->batch.files)
        LIST_PUSH(arena, columns,
                  (OutputColumn){"file", .field = file_field(arena, it->input->batch.files)});
    for (int i = 0; i < FIXED_COUNT; i++)
        LIST_PUSH(arena, columns,
                  (OutputColumn){fixed_headings[i], i == OUTPUT ? output : &number,
                                 .digits = i == LINE ? 0 : DBL_DIG,
                                 .stored_format = i == LINE ? "l" : NULL});
    FieldSet named = shapley->named;
    for (size_t i = 0; i < shapley->feature_count; i++) {
        const char *name =
            i < named.count ? it->model->inputs.fields[named.items[i]].name : "(others)";
        if (!it->request->json && (is_fixed_heading(it, name) || strings_include(kept, name)))
            name = string_format(arena, "%s:contribution", name);
        LIST_PUSH(arena, columns,
                  (OutputColumn){name, &number, .digits = DIGITS, .group = "contributions"});
    }
    for (int i = 0; i < it->model->inputs.count; i++) {
        const Field *field = &it->model->inputs.fields[i];
        const char *name =
            it->request->json ? field->name : string_format(arena, "%s:words", field->name);
        if (field->kind == KIND_PROSE && !it->series)
            LIST_PUSH(arena, columns,
                      (OutputColumn){name, .kept = &it->words[i], .group = "words",
                                     .is_by_position = true});
    }
    if (it->request->json)
        add_kept_columns(arena, it, &columns);
    return columns;
}

static const char *cell_words(Arena *arena, const Field *field, double value)
{
    if (isnan(value))
        return "(missing)";
    if (field->kind == KIND_CATEGORY && value == CODE_UNSEEN)
        return "(a new value)";
    return field_value_text(arena, field, value, fabs(value) < 1e4 ? VALUE_DIGITS : DBL_DIG);
}

/* Such as "free (+0.21), you (-0.03)". */
static CellText words_text(Arena *arena, const TellingWords *words)
{
    enum { EFFECT_DIGITS = 2 };
    Text text = {.arena = arena};
    for (int i = 0; i < words->count; i++) {
        char number[NUMBER_ROOM + 1];
        double effect = words->items[i].effect;
        int whole_digits = (int)fmin(log10(fabs(effect) + 1) + 1, DBL_DIG);
        *format_number(number, effect, LARGER(EFFECT_DIGITS, whole_digits)) = '\0';
        text_addf(&text, "%s%s (%s%s)", i ? ", " : "", sighting_of(words->items[i].word, 0).text,
                  effect > 0 ? "+" : "", number);
    }
    return cell_text(text_string(&text));
}

static void find_words(RowExplainer *it, Arena *arena, Shapley *shapley, const Attribution *reasons)
{
    const RowSource *input = it->input;
    size_t targets = it->model->targets.count;
    for (int field = 0; field < it->model->inputs.count; field++) {
        if (it->model->inputs.fields[field].kind != KIND_PROSE)
            continue;
        CellText *texts = ARENA_ARRAY(arena, CellText, input->rows.count * targets);
        it->words[field].texts = texts;
        for (size_t i = 0; i < input->rows.count; i++) {
            const TellingWords *words =
                telling_words(arena, shapley->permuter, &input->batch, input->rows.items[i],
                              (uint32_t)field, reasons + i * targets);
            for (size_t k = 0; k < targets; k++)
                *texts++ = words_text(arena, &words[k]);
        }
    }
}

/* `position` is among the rows that are about to be written. */
static void keep_waterfall(RowExplainer *it, const Shapley *shapley, uint32_t row, size_t position,
                           const Attribution *reasons)
{
    Arena *arena = it->input->arena;
    const Batch *batch = &it->input->batch;
    const Schema *inputs = &it->model->inputs;
    Text title = {.arena = arena};
    FilePlace place = batch_place(batch, row);
    text_addf(&title, "Line %zu%s%s", place.line, batch->files ? " of " : "",
              batch->files ? place.file : "");
    for (size_t i = 0; i < it->request->kept.count; i++)
        text_addf(&title, ", %s %s", it->request->kept.items[i],
                  name_from_cell(arena, batch->columns[it->first_kept + i].texts[row]));
    Waterfall waterfall = {text_string(&title), &it->model->answers.fields[reasons->answer],
                           .baseline = reasons->baseline, .prediction = reasons->prediction};
    for (size_t i = 0; i < shapley->feature_count; i++) {
        WaterfallStep step = {"(others)", .contribution = reasons->contributions[i]};
        if (i < shapley->named.count) {
            int field = (int)shapley->named.items[i];
            step.name = inputs->fields[field].name;
            const Field *own = &inputs->fields[field];
            double value = batch_value(batch, field, row);
            step.value =
                permuter_recalls(shapley->permuter, (uint32_t)field) ? "(its history)"
                : own->kind == KIND_PROSE && !isnan(value)
                    ? name_from_cell(arena,
                                     cell_text(sighting_of(batch_text(batch, field, row), 0).text))
                    : cell_words(arena, own, value);
            if (it->words[field].texts && it->words[field].texts[position].length > 0)
                step.remark = name_from_cell(arena, it->words[field].texts[position]);
        }
        LIST_PUSH(arena, waterfall.steps, step);
    }
    LIST_PUSH(arena, it->waterfalls, waterfall);
}

static bool write_rows(RowExplainer *it, Shapley *shapley, RowWriter *writer)
{
    const Targets *targets = &it->model->targets;
    const RowSource *input = it->input;
    Arena *scratch = arena_new(input->arena);
    bool *is_due = ARENA_ARRAY(scratch, bool, input->rows.count);
    const Attribution *reasons = it->series
                                     ? series_reasons_run(it->series, scratch, input, is_due)
                                     : shapley_run(shapley, scratch, &input->batch, input->rows);
    if (reasons && !it->series)
        find_words(it, scratch, shapley, reasons);
    size_t count = input->rows.count * targets->count, features = shapley->feature_count;
    uint32_t *rows = ARENA_ARRAY(scratch, uint32_t, count);
    size_t width = (input->batch.files != NULL) + FIXED_COUNT + features;
    double *values = ARENA_ARRAY(scratch, double, width *count);
    for (size_t i = 0; reasons && i < count; i++) {
        double *row = values + i * width;
        rows[i] = input->rows.items[i / targets->count];
        FilePlace place = batch_place(&input->batch, rows[i]);
        if (input->batch.files)
            *row++ = (double)place.position;
        row[LINE] = (double)place.line;
        row[OUTPUT] = isnan(reasons[i].prediction) ? NAN : (double)reasons[i].answer;
        row[PREDICTION] = reasons[i].prediction;
        row[BASELINE] = reasons[i].baseline;
        memcpy(row + FIXED_COUNT, reasons[i].contributions, features * sizeof *row);
        if (it->waterfalls.count < MOST_WATERFALLS && (!it->series || is_due[i / targets->count]))
            keep_waterfall(it, shapley, rows[i], i, &reasons[i]);
    }
    if (reasons)
        row_writer_add(writer, (RowSet){rows, count}, values);
    arena_free(scratch);
    return reasons != NULL;
}

bool write_attributions(RowExplainer *explainer, FILE *output)
{
    RowSource *input = explainer->input;
    Arena *arena = input->arena;
    Shapley *shapley = shapley_new(arena, explainer->model, &explainer->background,
                                   explainer->request->engine, input->expected_rows, input->diags);
    if (!shapley)
        return false;
    if (explainer->whole)
        explainer->series = series_reasons_new(arena, shapley, explainer->whole);
    const char *members =
        string_format(arena, "\"method\": \"shapley\", \"background_rows\": %d, ", BACKGROUND_ROWS);
    RowWriter *writer = row_writer_new(arena, explainer->request,
                                       columns_of(arena, explainer, shapley), members, output);
    size_t step = 1 + (ROWS_WRITTEN_AT_ONCE - 1) / explainer->model->targets.count;
    Predictions watched =
        predictions_open(arena, explainer->model, input,
                         engine_for_pass(explainer->request->engine), CAUTIONS_OF_A_FILE);
    watched.capacity = SMALLER(watched.capacity, step);
    while (!ferror(output) && predictions_next(&watched))
        if (!write_rows(explainer, shapley, writer))
            return false;
    if (input->failed)
        return false;
    permuter_report(shapley->permuter, input->diags);
    bool sound = predictions_finish(&watched, SEVERITY_WARNING);
    return row_writer_end(writer, input->diags) && sound;
}

void draw_attributions(const Report *report, const RowExplainer *explainer)
{
    Text *page = report->page;
    size_t count = explainer->input->count * explainer->model->targets.count;
    page_element(
        page, "p",
        "Each figure starts from the baseline, the mean prediction for typical rows of %s. "
        "The row's columns then raise or lower it to the row's own prediction. These "
        "describe the model, not causes.",
        base_name(explainer->background.name));
    page_section(page, count > explainer->waterfalls.count
                           ? string_format(page->arena, "The first %zu of %s",
                                           explainer->waterfalls.count,
                                           count_of(page->arena, count, "prediction"))
                           : count_of(page->arena, count, "prediction"));
    for (size_t i = 0; i < explainer->waterfalls.count; i++)
        draw_waterfall(page, &explainer->waterfalls.items[i]);
    draw_model(page, explainer->model, NULL);
}
