/* Predicts for series: a row at a time through a state, or for columns that hold whole series. */
#include <string.h>

#include "library/entry.h"
#include "library/float_state.h"

#define PUSHED_NAME "the pushed rows"

struct netc_state {
    Arena *arena;
    const netc_predictor *predictor;
    SeriesState *series;
    int width;    /* of the part of a row that is read */
    double *row;  /* the latest, with its missing-value codes made gaps */
    size_t count; /* of the rows since it was reset */
};

static bool make_state(ApiCall *call, void *arguments)
{
    netc_predictor *predictor = arguments;
    if (!require_argument(call, predictor, "predictor"))
        return false;
    const Predictor *own = &predictor->predictor;
    const Model *model = own->model;
    if (!model->bound->series) {
        diag_help(diag_error(call->diags, NO_SPAN,
                             "the model takes each row by itself, so it needs no state"),
                  "call `netc_predict`");
        return false;
    }
    if (!predictor->follower &&
        !(predictor->follower =
              follower_new(own->arena, model, own->engine, own->expected_rows, call->diags)))
        return false;
    Arena *arena = call->handle_arena;
    int width = model->inputs.count + (model_time_place(model) == model->inputs.count);
    netc_state state = {arena, predictor, series_state_new(arena, predictor->follower), width,
                        .row = ARENA_ARRAY(arena, double, width)};
    call->handle = ARENA_COPY(arena, netc_state, &state, 1);
    return true;
}

netc_status netc_state_new(netc_predictor *predictor, netc_state **state, netc_log *log)
{
    return enter_to_make("state", state, make_state, predictor, log);
}

void netc_state_free(netc_state *state)
{
    if (state)
        arena_free(state->arena);
}

void netc_reset(netc_state *state)
{
    if (!state)
        return;
    series_state_reset(state->series);
    state->count = 0;
}

typedef struct {
    netc_state *state;
    const double *row;
    double *answers;
    int admitted; /* the values before the first that its input cannot have */
} PushArguments;

static bool report_push(ApiCall *call, void *arguments)
{
    const PushArguments *it = arguments;
    const netc_state *state = it->state;
    if (!require_argument(call, state, "state") || !require_argument(call, it->row, "row") ||
        !require_argument(call, it->answers, "answers"))
        return false;
    if (it->admitted < state->width)
        report_unadmitted(&state->predictor->model->coder.schema->fields[it->admitted],
                          it->row[it->admitted], state->count, PUSHED_NAME, call->diags);
    else
        follower_report(state->predictor->follower, state->series, state->row, PUSHED_NAME,
                        state->count, call->diags);
    return false;
}

netc_status netc_push(netc_state *state, const double *row, double *answers, unsigned *cautions,
                      netc_log *log)
{
    PushArguments it = {state, row, answers, 0};
    if (!state || !row || !answers)
        return enter(report_push, &it, log);
    FloatState callers;
    float_state_enter(&callers);
    state->count++;
    memcpy(state->row, row, (size_t)state->width * sizeof *row);
    while (it.admitted < state->width &&
           coder_admit(&state->predictor->model->coder, it.admitted, &state->row[it.admitted]))
        it.admitted++;
    uint32_t bits = 0;
    PushResult result =
        it.admitted < state->width
            ? PUSH_FAULT
            : follower_push(state->predictor->follower, state->series, state->row, answers, &bits);
    float_state_leave(&callers);
    if (result != PUSH_ANSWERED && result != PUSH_PENDING)
        return enter(report_push, &it, log);
    log_clear(log);
    if (result == PUSH_PENDING)
        return NETC_PENDING;
    if (cautions)
        *cautions = public_cautions(bits);
    return NETC_OK;
}

/* The source's batch as a stream takes it.  Keys are as the caller spells them, since codes would
 * make one series of all that training never saw. */
static Batch with_keys(Arena *arena, const Schema *wanted, const RowSource *source,
                       const ColumnArray *columns)
{
    Batch batch = source->batch;
    batch.columns = ARENA_ARRAY(arena, Cells, wanted->count);
    for (int i = 0; i < wanted->count; i++) {
        int own = 0;
        while (strcmp(source->schema.fields[own].name, wanted->fields[i].name) != 0)
            own++;
        const ColumnArray *column = &columns[own];
        if (wanted->fields[i].kind != KIND_TEXT) {
            batch.columns[i] = source->batch.columns[own];
            continue;
        }
        CellText *texts = ARENA_ARRAY(arena, CellText, batch.row_count);
        for (size_t row = 0; row < batch.row_count; row++) {
            size_t at = (batch.lines[row] - 1) * column->stride;
            const char *text = column->texts
                                   ? column->texts[at]
                                   : number_as_label(column->numbers[at],
                                                     ARENA_ARRAY(arena, char, NUMBER_ROOM + 1));
            texts[row] = cell_text(text ? text : "");
        }
        batch.columns[i].texts = texts;
    }
    return batch;
}

bool predict_series(ApiCall *call, Predictor *predictor, RowSource *source,
                    const ColumnArray *columns, DriftWatch *drift, RowResults results)
{
    const Model *model = predictor->model;
    size_t width = (size_t)model->answers.count;
    Schema wanted = model_row_schema(call->arena, model);
    Streams *streams =
        streams_new(call->arena, model, predictor->engine, source->expected_rows, call->diags);
    for (size_t first = 0; streams && source_next(source, SIZE_MAX); first = source->count) {
        if (drift)
            drift_add(drift, &source->batch, source->rows);
        Arena *scratch = arena_new(call->arena);
        Batch batch = with_keys(scratch, &wanted, source, columns);
        DueRows due;
        if (!streams_take(streams, &batch, source->rows, &due, call->diags))
            return false;
        double *answers = ARENA_ARRAY(scratch, double, due.rows.count *width);
        uint32_t *cautions = ARENA_ARRAY(scratch, uint32_t, due.rows.count);
        if (!predictor_run(predictor, &due.batch, due.rows, answers, cautions, call->diags))
            return false;
        streams_spread(streams, source->rows, answers, results.answers + first * width);
        if (results.cautions) {
            memset(results.cautions + first, 0, source->rows.count * sizeof *results.cautions);
            for (size_t i = 0; i < due.rows.count; i++)
                results.cautions[first + due.rows.items[i]] = public_cautions(cautions[i]);
        }
        arena_free(scratch);
    }
    return streams && !source->failed &&
           streams_report(streams, ARRAYS_NAME, SEVERITY_WARNING, call->diags);
}
