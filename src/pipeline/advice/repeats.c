/* Warns of test rows that are copies of training rows.  `split = auto` leaves none, so they come
 * from a test file, or from a split that the program states. */
#include "pipeline/advice/adviser.h"
#include "pipeline/split/copies.h"

enum { MOST_TEST_ROWS = 1000 };

static const double least_share = 0.05; /* of the test rows */

/* Narrow a batch of the model's columns to those that tell a copy, and return them. */
static Schema keep_copied_columns(const Adviser *adviser, Batch *batch)
{
    const Schema *all = &adviser->model->columns;
    Schema copied = copied_columns(adviser->arena, adviser->model->bound, adviser->input.data);
    Field *fields = ARENA_ARRAY(adviser->arena, Field, copied.count);
    Cells *cells = ARENA_ARRAY(adviser->arena, Cells, copied.count);
    for (int i = 0; i < copied.count; i++) {
        int at = 0;
        while (all->fields[at].column != copied.fields[i].column)
            at++;
        fields[i] = all->fields[at];
        cells[i] = batch->columns[at];
    }
    copied.fields = fields;
    batch->columns = cells;
    return copied;
}

void advise_on_repeats(const Adviser *adviser)
{
    Arena *arena = adviser->arena;
    const Split *split = &adviser->input.split;
    const Settings *settings = &adviser->program->settings;
    const RowSource *file = adviser->input.test;
    /* Of a test file, only the first batch is to hand. */
    Batch batch = file ? file->batch : adviser->batch;
    RowSet rows = !file            ? split->test
                  : batch.timeline ? file->waiting
                                   : rows_in_order(arena, batch.row_count);
    if (rows.count == 0 || (!file && settings->split == SPLIT_AUTO))
        return;

    rows = rows_sample(arena, rows, MOST_TEST_ROWS);
    Schema columns = keep_copied_columns(adviser, &batch);
    Overlap overlap = find_overlap(arena, adviser->input.data, &columns,
                                   rows_joined(arena, split->train, split->validation), &batch,
                                   rows, least_share);
    double share = (double)overlap.count / (double)rows.count;
    if (overlap.count == 0)
        return;

    Span place = written_or(adviser->program, setting_value(settings, "split")->span,
                            adviser->program->outputs.items->span);
    Diag *diag = diag_warning(
        adviser->diags, place,
        "%.0f%% of the test rows repeat a training row, so the scores will reward overfitting",
        100 * share);
    FilePlace copy = batch_place(&batch, overlap.copy);
    diag_note(diag, NO_SPAN, "%s has the inputs and outputs of %s",
              place_words(diag->arena, copy, NULL),
              place_words(diag->arena, batch_place(&adviser->batch, overlap.original),
                          file ? NULL : copy.file));
    diag_help(diag, "remove the repeated rows%s",
              file                              ? " from one of the files"
              : settings->split == SPLIT_RANDOM ? ", or keep them together with `split = auto`"
                                                : "");
}
