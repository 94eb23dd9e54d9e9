#include "tools/explain/shapley.h"

#include <math.h>

#include "tools/explain/background.h"
#include "tools/explain/screen.h"

enum { ANSWERS_AT_ONCE = 1 << 17 };

static WalkStep *walk_in_order(Arena *arena, const Shapley *shapley, const uint32_t *order,
                               bool backwards)
{
    size_t count = shapley->feature_count;
    WalkStep *steps = ARENA_ARRAY(arena, WalkStep, count);
    uint32_t *fields = ARENA_ARRAY(arena, uint32_t, shapley->named.count + shapley->others.count);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t feature = order[backwards ? count - 1 - i : i];
        FieldSet own = feature < shapley->named.count
                           ? (FieldSet){shapley->named.items + feature, 1}
                           : shapley->others;
        for (size_t k = 0; k < own.count; k++)
            fields[length++] = own.items[k];
        steps[i] = (WalkStep){feature, own, {fields, length}};
    }
    return steps;
}

/* Each order is walked both ways, so that of any two columns each comes first in half the walks. */
static void plan_walks(Arena *arena, Shapley *shapley)
{
    Random random = random_stream(0, "walks");
    RowSet order = rows_in_order(arena, shapley->feature_count);
    for (int i = 0; i < BACKGROUND_ROWS; i++) {
        if (i % 2 == 0)
            order = rows_shuffled(arena, order, &random);
        shapley->walks[i] = walk_in_order(arena, shapley, order.items, i % 2);
    }
}

Shapley *shapley_new(Arena *arena, const Model *model, const Batch *batch, Engine engine,
                     size_t expected_rows, Diagnostics *diags)
{
    size_t steps = (size_t)BACKGROUND_ROWS * (size_t)model->inputs.count;
    Permuter *permuter =
        permuter_new(arena, model, engine, batch->row_count + expected_rows * steps, diags);
    RowSet rows = rows_in_order(arena, batch->row_count);
    const double *answers = permuter ? permuter_answer(permuter, arena, batch, rows) : NULL;
    if (!answers)
        return NULL;

    FieldSet all = rows_in_order(arena, (size_t)model->inputs.count);
    Shapley *it = ARENA_NEW(arena, Shapley);
    *it = (Shapley){
        permuter, batch,
        .named = screen_fields(arena, permuter, batch, rows, answers, all, MOST_CREDITED_COLUMNS)};
    it->others = rows_without(arena, all, it->named);
    it->feature_count = it->named.count + (it->others.count > 0);
    it->background =
        background_rows(arena, model, batch, rows, answers, it->named, BACKGROUND_ROWS);
    it->starts = permuter_answer(permuter, arena, batch, it->background);
    it->baseline = mean_answers(arena, model, it->starts, BACKGROUND_ROWS);
    plan_walks(arena, it);
    return it;
}

static bool changes_row(const Shapley *shapley, int walk, const WalkStep *step, const Batch *batch,
                        uint32_t row)
{
    for (size_t i = 0; i < step->own.count; i++) {
        int field = (int)step->own.items[i];
        double from = batch_value(shapley->batch, field, shapley->background.items[walk]);
        double to = batch_value(batch, field, row);
        if ((from != to && !(isnan(from) && isnan(to))) ||
            permuter_recalls(shapley->permuter, (uint32_t)field))
            return true;
    }
    return false;
}

static void credit(const Model *model, Attribution *reasons, uint32_t feature, const double *from,
                   const double *to)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        int at = reasons[i].answer;
        reasons[i].contributions[feature] += (to[at] - from[at]) / BACKGROUND_ROWS;
    }
}

/* The steps that change anything, on the walks to some rows, as the permuter takes them. */
typedef struct {
    uint32_t *bases, *features;
    Swap *swaps;
    size_t count;
    size_t *ends; /* of each walk to each row */
} WalkBatch;

static WalkBatch plan_batch(const Shapley *shapley, Arena *arena, const Batch *batch, RowSet rows)
{
    size_t walks = rows.count * BACKGROUND_ROWS;
    size_t room = walks * shapley->feature_count;
    WalkBatch walked = {ARENA_ARRAY(arena, uint32_t, room), ARENA_ARRAY(arena, uint32_t, room),
                        ARENA_ARRAY(arena, Swap, room), .ends = ARENA_ARRAY(arena, size_t, walks)};
    for (size_t n = 0; n < walks; n++) {
        uint32_t row = rows.items[n / BACKGROUND_ROWS];
        int walk = (int)(n % BACKGROUND_ROWS);
        for (size_t i = 0; i < shapley->feature_count; i++) {
            const WalkStep *step = &shapley->walks[walk][i];
            if (!changes_row(shapley, walk, step, batch, row))
                continue;
            walked.bases[walked.count] = shapley->background.items[walk];
            walked.features[walked.count] = step->feature;
            walked.swaps[walked.count++] = (Swap){row, step->swapped};
        }
        walked.ends[n] = walked.count;
    }
    return walked;
}

/* A step that lands on an invalid row is credited with nothing, and the next makes up for it. */
static void walk_to_rows(Shapley *shapley, Arena *arena, const Batch *batch, RowSet rows,
                         Attribution *reasons)
{
    const Model *model = shapley->permuter->model;
    WalkBatch walked = plan_batch(shapley, arena, batch, rows);
    const double *to = permuter_run(shapley->permuter, arena, shapley->batch,
                                    (RowSet){walked.bases, walked.count}, batch, walked.swaps);
    for (size_t n = 0, i = 0; n < rows.count * BACKGROUND_ROWS; n++) {
        const double *from = shapley->starts + n % BACKGROUND_ROWS * (size_t)model->answers.count;
        for (; i < walked.ends[n]; i++, to += model->answers.count) {
            if (isnan(*to))
                continue;
            credit(model, reasons + n / BACKGROUND_ROWS * model->targets.count, walked.features[i],
                   from, to);
            from = to;
        }
    }
}

const Attribution *shapley_run(Shapley *shapley, Arena *arena, const Batch *batch, RowSet rows)
{
    const Model *model = shapley->permuter->model;
    const double *answers = permuter_answer(shapley->permuter, arena, batch, rows);
    if (!answers)
        return NULL;
    Attribution *all = ARENA_ARRAY(arena, Attribution, rows.count * model->targets.count);
    for (size_t row = 0; row < rows.count; row++, answers += model->answers.count) {
        Attribution *reasons = all + row * model->targets.count;
        for (size_t i = 0; i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            int at = has_classes(target) && !positive_class(target)
                         ? target->probabilities + (int)answers[target->answer]
                         : target->explained;
            reasons[i] = (Attribution){at, answers[at], shapley->baseline[at],
                                       ARENA_ARRAY(arena, double, shapley->feature_count)};
        }
    }

    size_t step = 1 + ANSWERS_AT_ONCE / BACKGROUND_ROWS / shapley->feature_count /
                          (size_t)model->answers.count;
    for (size_t first = 0; first < rows.count; first += step) {
        Arena *scratch = arena_new(arena);
        walk_to_rows(shapley, scratch, batch, rows_part(rows, first, step),
                     all + first * model->targets.count);
        arena_free(scratch);
    }
    return all;
}
