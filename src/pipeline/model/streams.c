#include "pipeline/model/streams.h"

#include <assert.h>
#include <string.h>

#include "base/bytes.h"
#include "pipeline/model/prediction.h"
#include "pipeline/model/recorder.h"
#include "runtime/counts.h"

typedef struct {
    Schema schema;
    int time; /* or NO_FIELD */
    LIST(int) keys;
} RowLayout;

int model_time_place(const Model *model)
{
    return SMALLER(model->bound->series->time, model->inputs.count);
}

static RowLayout layout_of(Arena *arena, const Model *model)
{
    const Series *series = model->bound->series;
    RowLayout it = {model->inputs, .time = model_time_place(model)};
    LIST(Field) fields = {(Field *)model->inputs.fields, .count = (size_t)model->inputs.count};
    if (it.time == model->inputs.count)
        LIST_PUSH(arena, fields, model->columns.fields[series->time]);
    for (size_t i = 0; i < series->keys.count; i++) {
        int key = series->keys.items[i];
        Field field = model->columns.fields[key];
        if (field.kind == KIND_CATEGORY || key >= model->inputs.count) {
            key = (int)fields.count;
            field.kind = field.kind == KIND_CATEGORY ? KIND_TEXT : field.kind;
            LIST_PUSH(arena, fields, field);
        }
        LIST_PUSH(arena, it.keys, key);
    }
    it.schema.fields = fields.items;
    it.schema.count = (int)fields.count;
    return it;
}

Schema model_row_schema(Arena *arena, const Model *model)
{
    return model->bound->series ? layout_of(arena, model).schema : model->inputs;
}

/* Where a series stands in the batch at hand. */
typedef struct {
    size_t batch;    /* the last that it was in, counted from 1 */
    uint32_t number; /* among the series of that batch */
    bool has_answered;
} Standing;

struct Streams {
    Arena *arena, *scratch;
    const Model *model;
    RowLayout layout;
    Recorder *recorder;
    size_t batches;
    Timeline timeline;
    StepCounts counts;

    /* Keys as rows spell them, the series of each spelling, and the series' own names. */
    Dictionary *spellings, *names;
    Buffer *series_of_spelling, *key;

    Buffer *paces, *standings, *answers; /* for each series */
    Buffer *ticks, *numbers;             /* for each row */
};

Streams *streams_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                     Diagnostics *diags)
{
    RowGraph *graph = prediction_graph(arena, model, diags);
    Streams it = {arena,
                  arena_new(arena),
                  model,
                  layout_of(arena, model),
                  graph ? recorder_new(graph, engine, expected_rows) : NULL,
                  .timeline.rhythm = model->bound->series->rhythm,
                  .spellings = dictionary_new(arena),
                  .names = dictionary_new(arena)};
    Buffer **buffers[] = {&it.series_of_spelling,
                          &it.key,
                          &it.paces,
                          &it.standings,
                          &it.answers,
                          &it.ticks,
                          &it.numbers};
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        *buffers[i] = buffer_new(arena);
    return it.recorder ? ARENA_COPY(arena, Streams, &it, 1) : NULL;
}

/* A row's keys as one string of bytes.  With an arena, those that name one series are equal. */
static CellText key_of_row(const Streams *it, const Batch *batch, uint32_t row, Arena *arena)
{
    const Field *fields = it->layout.schema.fields;
    assert(fields);
    size_t length = 0;
    for (size_t i = 0; i < it->layout.keys.count; i++) {
        int field = it->layout.keys.items[i];
        double number;
        CellText part = {(const char *)&number, sizeof number};
        if (batch->columns[field].texts) {
            part = batch->columns[field].texts[row];
            if (arena) {
                const char *name = name_from_cell(arena, cell_text_trim(part));
                part = cell_text(fields[field].declared ? name : name_key(arena, name));
            }
        } else {
            number = batch_value(batch, field, row) + 0.0;
        }
        char *key = buffer_reserve(it->key, length + part.length + 1);
        *put_bytes(key + length, part.bytes, part.length) = '\0';
        length += part.length + 1;
    }
    return (CellText){length ? it->key->bytes : "", length};
}

static void add_series(Streams *it)
{
    size_t series = it->timeline.series_count++, count = series + 1;
    memset((char *)buffer_reserve(it->paces, count * pace_size) + series * pace_size, 0, pace_size);
    ((Standing *)buffer_reserve(it->standings, count * sizeof(Standing)))[series] = (Standing){0};
    buffer_reserve(it->answers, size_product(count, it->model->answers.count * sizeof(double)));
}

static uint32_t series_of_row(Streams *it, const Batch *batch, uint32_t row)
{
    size_t known = dictionary_count(it->spellings);
    size_t spelling = dictionary_add(it->spellings, key_of_row(it, batch, row, NULL));
    uint32_t *series = it->series_of_spelling->bytes;
    if (spelling == known) {
        series = buffer_reserve(it->series_of_spelling, (known + 1) * sizeof *series);
        series[spelling] =
            (uint32_t)dictionary_add(it->names, key_of_row(it, batch, row, it->scratch));
        if (series[spelling] == it->timeline.series_count)
            add_series(it);
    }
    return series[spelling];
}

static bool take_row(Streams *it, const Batch *batch, uint32_t row, Tick *tick, Diagnostics *diags)
{
    int field = it->layout.time;
    const Field *clock = field == NO_FIELD ? NULL : &it->layout.schema.fields[field];
    double time = clock ? batch->columns[field].numbers[row] : NAN;
    tick->series = series_of_row(it, batch, row);
    Pace *pace = (Pace *)((char *)it->paces->bytes + tick->series * pace_size);
    if (pace_advance(pace, &it->timeline.rhythm, clock, time, tick))
        return true;
    report_time_fault(pace, clock, time, it->layout.keys.count > 0, batch_place(batch, row), diags);
    return false;
}

bool streams_take(Streams *it, const Batch *batch, RowSet rows, DueRows *due, Diagnostics *diags)
{
    arena_free(it->scratch);
    it->scratch = arena_new(it->arena);
    it->batches++;
    Tick *ticks = buffer_reserve(it->ticks, batch->row_count * sizeof *ticks);
    uint32_t *numbers = buffer_reserve(it->numbers, batch->row_count * sizeof *numbers);
    LIST(uint32_t) due_rows = {0};
    uint32_t present = 0;
    for (size_t i = 0; i < rows.count; i++) {
        uint32_t row = rows.items[i];
        if (!take_row(it, batch, row, &ticks[row], diags))
            return false;
        Standing *standing = (Standing *)it->standings->bytes + ticks[row].series;
        if (standing->batch != it->batches)
            *standing = (Standing){it->batches, present++, standing->has_answered};
        numbers[row] = standing->number;
        step_counts_add(&it->counts, &ticks[row]);
        if (ticks[row].is_due)
            LIST_PUSH(it->scratch, due_rows, row);
    }

    it->timeline.ticks = ticks;
    it->timeline.order = (RowSet){rows_grouped(it->scratch, rows, numbers, present), rows.count};
    *due = (DueRows){*batch, {due_rows.items, due_rows.count}};
    due->batch.timeline = &it->timeline;
    History *history = recorder_run(it->recorder, &due->batch, diags);
    if (history)
        history_carry(history);
    return (due->batch.history = history) != NULL;
}

void streams_spread(Streams *it, RowSet rows, const double *due_answers, double *answers)
{
    size_t width = (size_t)it->model->answers.count;
    for (size_t i = 0; i < rows.count; i++, answers += width) {
        const Tick *tick = &it->timeline.ticks[rows.items[i]];
        double *last = (double *)it->answers->bytes + tick->series * width;
        for (size_t k = 0; k < width && (tick->is_due || tick->known == 1); k++)
            last[k] = tick->is_due ? *due_answers++ : NAN;
        ((Standing *)it->standings->bytes)[tick->series].has_answered |= tick->is_due;
        memcpy(answers, last, width * sizeof *answers);
    }
}

bool streams_report(const Streams *it, const char *file, Severity severity, Diagnostics *diags)
{
    size_t count = it->timeline.series_count, unanswered = 0;
    for (size_t i = 0; i < count; i++)
        unanswered += !((const Standing *)it->standings->bytes)[i].has_answered;
    if (unanswered > 0)
        (unanswered == count ? diag_warning : diag_inform)(
            diags, NO_SPAN, "%s the %d steps that a prediction needs, so %s rows are empty",
            short_series_words(diags->arena, file, unanswered, count), it->timeline.rhythm.warmup,
            unanswered == count ? "all" : "those");
    return step_counts_report(&it->counts, file, severity, diags);
}
