/* The prediction graph only says that a row calls for care.  Such rows, which are rare, go through
 * a second graph that tells in which columns. */
#include "pipeline/model/predictor.h"

#include "pipeline/model/prediction.h"
#include "runtime/counts.h"

enum { ANSWERS_AT_ONCE = 1 << 20, MOST_ROWS = 1 << 16, LEAST_ROWS = 16, CAUTIONS_SHOWN = 10 };

/* One caution, in one column. */
typedef struct {
    Caution caution;
    const char *column;
    size_t rows, first_line;
} Count;

struct Predictor {
    Arena *arena;
    const Model *model;
    PredictorOptions options;
    Diagnostics *diags;
    RowGraph *graph;
    size_t capacity;
    double *answers;
    uint32_t *cautions; /* of each row; then the rows that have any that are watched */

    RowGraph *details;
    LIST(Count) counts; /* one for each unit of its output */
    const Frame *frame;
    const char *file_name;
};

Predictor *predictor_new(Arena *arena, const Model *model, PredictorOptions options,
                         Diagnostics *diags)
{
    RowGraph *graph = prediction_graph(arena, model, diags);
    if (!graph || !row_graph_compile(graph, options.engine, options.expected_rows))
        return NULL;
    size_t capacity = LEAST_ROWS + ANSWERS_AT_ONCE / (size_t)model->answer_count;
    Predictor *predictor = ARENA_NEW(arena, Predictor);
    *predictor =
        (Predictor){arena, model, options, diags, graph, .capacity = SMALLER(capacity, MOST_ROWS)};
    predictor->answers = ARENA_ARRAY(arena, double, predictor->capacity * model->answer_count);
    predictor->cautions = ARENA_ARRAY(arena, uint32_t, predictor->capacity);
    return predictor;
}

size_t predictor_capacity(const Predictor *predictor)
{
    return predictor->capacity;
}

static bool build_details(Predictor *predictor)
{
    const Model *model = predictor->model;
    RowGraph *rows =
        row_graph_new(predictor->arena, model, model->design->input_field_count, predictor->diags);
    prediction_inputs(rows);
    rows->lowering.fault = NULL; /* these rows have passed already */

    LIST(Node *) masks = {0};
    for (size_t i = 0; i < rows->lowering.caution_sites.count; i++) {
        const CautionSite *site = &rows->lowering.caution_sites.items[i];
        if (!(site->caution & predictor->options.watched))
            continue;
        LIST_PUSH(predictor->arena, masks, site->mask);
        for (int unit = 0; unit < site->mask->extent[0]; unit++)
            LIST_PUSH(predictor->arena, predictor->counts,
                      (Count){site->caution, site->names ? site->names[unit] : "an input",
                              .first_line = SIZE_MAX});
    }
    graph_output(rows->lowering.graph, node_concat(masks.items, masks.count), ORDER_BY_UNIT);
    predictor->details = rows;
    return row_graph_finish(rows) &&
           row_graph_compile(rows, (Engine){ENGINE_INTERP, .threads = 1}, 0);
}

/* The details run on one thread, so this may write anywhere. */
static void drain_details(void *context, const Tensor *outputs, size_t first, size_t count)
{
    Predictor *predictor = context;
    for (size_t unit = 0; unit < predictor->counts.count; unit++) {
        Count *it = &predictor->counts.items[unit];
        for (size_t row = 0; row < count; row++) {
            if (tensor_get(outputs, unit, row) == 0)
                continue;
            size_t line = frame_line(predictor->frame, predictor->cautions[first + row]);
            it->first_line = SMALLER(line, it->first_line);
            it->rows++;
        }
    }
}

static bool count_cautions(Predictor *predictor, const Frame *frame, RowSet rows)
{
    RowSet flagged = {predictor->cautions, 0};
    for (size_t i = 0; i < rows.count; i++)
        if (predictor->cautions[i] & predictor->options.watched)
            predictor->cautions[flagged.count++] = rows.items[i];
    if (flagged.count == 0)
        return true;
    predictor->frame = frame;
    predictor->file_name = frame->name;
    return (predictor->details || build_details(predictor)) &&
           row_graph_run(predictor->details, frame, flagged, drain_details, predictor);
}

static void drain_answers(void *context, const Tensor *outputs, size_t first, size_t count)
{
    const Predictor *predictor = context;
    drain_rows(predictor->answers, &outputs[PORT_ANSWERS], first, count);
    for (size_t row = 0; row < count; row++)
        predictor->cautions[first + row] = (uint32_t)tensor_get(&outputs[PORT_CAUTIONS], 0, row);
}

const double *predictor_run(Predictor *predictor, const Frame *frame, RowSet rows)
{
    bool sound = row_graph_run(predictor->graph, frame, rows, drain_answers, predictor) &&
                 count_cautions(predictor, frame, rows);
    return sound ? predictor->answers : NULL;
}

static const char *caution_words(Caution caution)
{
    switch (caution) {
    case CAUTION_IMPUTED:
        return "is missing";
    case CAUTION_OUT_OF_RANGE:
        return "is far outside its training range";
    case CAUTION_NEWLY_MISSING:
        return "had no gaps in training, but is missing";
    case CAUTION_UNSEEN_LEVEL:
    case CAUTION_UNSEEN_NUMBER:
        break;
    }
    return "has a level that training never saw";
}

bool predictor_report(const Predictor *predictor, Severity severity)
{
    Diag *(*report)(Diagnostics *, Span, const char *, ...) =
        severity == SEVERITY_ERROR     ? diag_error
        : severity == SEVERITY_WARNING ? diag_warning
                                       : diag_inform;
    size_t found = 0;
    for (size_t i = 0; i < predictor->counts.count; i++) {
        const Count *it = &predictor->counts.items[i];
        if (it->rows > 0 && found++ < CAUTIONS_SHOWN)
            report(predictor->diags, NO_SPAN, "`%s` %s in %zu row%s of %s, %s line %zu", it->column,
                   caution_words(it->caution), it->rows, plural_ending(it->rows),
                   predictor->file_name, it->rows == 1 ? "on" : "first on", it->first_line);
    }
    if (found > CAUTIONS_SHOWN)
        report(predictor->diags, NO_SPAN, "the like holds for %zu more columns",
               found - CAUTIONS_SHOWN);
    return found == 0 || severity != SEVERITY_ERROR;
}
