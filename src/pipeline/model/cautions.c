#include "pipeline/model/cautions.h"

#include "runtime/counts.h"

enum { CAUTIONS_SHOWN = 10 };

/* One caution, in one column. */
typedef struct {
    Caution caution;
    const char *column;
    size_t rows, first_line;
} CautionCount;

struct CautionCounts {
    Arena *arena;
    const Model *model;
    unsigned watched;
    Diagnostics *diags;
    RowGraph *graph;            /* NULL until it is needed */
    LIST(CautionCount) columns; /* one for each unit of its output */
    const char *file_name;
    const FileLines *files;
    const Batch *batch;
    RowSet flagged;
};

CautionCounts *cautions_new(Arena *arena, const Model *model, unsigned watched, Diagnostics *diags)
{
    return ARENA_COPY(arena, CautionCounts,
                      (&(CautionCounts){arena, model, watched, .diags = diags}), 1);
}

static bool build_graph(CautionCounts *counts)
{
    Arena *arena = counts->arena;
    RowGraph *rows = counts->graph =
        row_graph_new(arena, counts->model, counts->model->inputs.count, counts->diags);
    RowChecks *checks = &rows->lowering.checks;
    prediction_inputs(rows);
    checks->fault = NULL; /* these rows have passed already */
    LIST(Node *) masks = {0};
    for (size_t i = 0; i < checks->caution_sites.count; i++) {
        const CautionSite *site = &checks->caution_sites.items[i];
        if (!(site->caution & counts->watched))
            continue;
        LIST_PUSH(arena, masks, site->mask);
        for (int unit = 0; unit < site->mask->extent[0]; unit++)
            LIST_PUSH(arena, counts->columns,
                      (CautionCount){site->caution, site->names ? site->names[unit] : "an input",
                                     .first_line = SIZE_MAX});
    }
    graph_output(rows->lowering.graph, node_concat(masks.items, masks.count), ORDER_BY_UNIT);
    return row_graph_finish(rows) && row_graph_compile(rows, SMALL_JOB, 0);
}

/* The graph runs on one thread, so this may write anywhere. */
static void drain_masks(void *context, const Tensor *outputs, size_t first, size_t count)
{
    CautionCounts *counts = context;
    for (size_t unit = 0; unit < counts->columns.count; unit++) {
        CautionCount *it = &counts->columns.items[unit];
        for (size_t row = 0; row < count; row++) {
            if (tensor_get(outputs, unit, row) == 0)
                continue;
            size_t line = batch_line(counts->batch, counts->flagged.items[first + row]);
            it->first_line = SMALLER(line, it->first_line);
            it->rows++;
        }
    }
}

bool cautions_count(CautionCounts *counts, const Batch *batch, RowSet rows, uint32_t *bits)
{
    counts->flagged = (RowSet){bits, 0};
    for (size_t i = 0; i < rows.count; i++)
        if (bits[i] & counts->watched)
            bits[counts->flagged.count++] = rows.items[i];
    counts->batch = batch;
    counts->file_name = batch->name;
    counts->files = batch->files;
    return counts->flagged.count == 0 ||
           ((counts->graph || build_graph(counts)) &&
            row_graph_run(counts->graph, batch, counts->flagged, drain_masks, counts));
}

/* Only a row with a gap, or with a value outside the training range, can have such a caution. */
bool cautions_count_between(CautionCounts *counts, const Batch *batch, RowSet rows)
{
    const Model *model = counts->model;
    if (!(counts->watched & CAUTION_OUT_OF_RANGE) || batch->timeline->rhythm.hop == 1)
        return true;
    const Tensor *minima = store_find(&model->tensors, "columns.minimum");
    const Tensor *maxima = store_find(&model->tensors, "columns.maximum");
    Arena *scratch = arena_new(counts->arena);
    uint32_t *bits = ARENA_ARRAY(scratch, uint32_t, rows.count);
    for (int field = 0; field < model->inputs.count; field++) {
        const double *numbers = batch->columns[field].numbers;
        double least = tensor_get(minima, field, 0), most = tensor_get(maxima, field, 0);
        for (size_t i = 0; model->inputs.fields[field].kind == KIND_NUMBER && i < rows.count; i++)
            if (!(numbers[rows.items[i]] >= least && numbers[rows.items[i]] <= most))
                bits[i] = batch->timeline->ticks[rows.items[i]].is_due ? 0 : CAUTION_OUT_OF_RANGE;
    }
    bool sound = cautions_count(counts, batch, rows, bits);
    arena_free(scratch);
    return sound;
}

static const char *caution_words(Caution caution)
{
    switch (caution) {
    case CAUTION_IMPUTED:
        return "is missing";
    case CAUTION_OUT_OF_RANGE:
        return "is far outside its training range";
    case CAUTION_NEWLY_MISSING:
        return "had no missing values in training, but is missing";
    case CAUTION_NOT_VALID:
        return "is outside its valid range";
    case CAUTION_UNSEEN_LEVEL:
    case CAUTION_UNSEEN_NUMBER:
        break;
    }
    return "has a level that training never saw";
}

/* Several lines may find the same in one column. */
static bool is_repeat(const CautionCounts *counts, const CautionCount *it)
{
    for (const CautionCount *other = counts->columns.items; other < it; other++)
        if (other->column == it->column && other->caution == it->caution && other->rows == it->rows)
            return true;
    return false;
}

bool cautions_report(const CautionCounts *counts, Severity severity)
{
    Diag *(*report)(Diagnostics *, Span, const char *, ...) =
        severity == SEVERITY_ERROR     ? diag_error
        : severity == SEVERITY_WARNING ? diag_warning
                                       : diag_inform;
    size_t found = 0;
    for (size_t i = 0; i < counts->columns.count; i++) {
        const CautionCount *it = &counts->columns.items[i];
        if (it->rows > 0 && !is_repeat(counts, it) && found++ < CAUTIONS_SHOWN)
            report(counts->diags, NO_SPAN, "`%s` %s in %zu row%s of %s, %s %s", it->column,
                   caution_words(it->caution), it->rows, plural_ending(it->rows), counts->file_name,
                   it->rows == 1 ? "on" : "first on",
                   place_words(counts->diags->arena,
                               place_of_line(counts->file_name, counts->files, it->first_line),
                               counts->file_name))
                ->is_routine = true;
    }
    if (found > CAUTIONS_SHOWN)
        report(counts->diags, NO_SPAN, "the same goes for %zu more columns", found - CAUTIONS_SHOWN)
            ->is_routine = true;
    return found == 0 || severity != SEVERITY_ERROR;
}
