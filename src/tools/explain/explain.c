/* The work has a budget, counted in operations and not by the clock.  It sets how many rows are
 * sampled and, in a very wide table, how many columns are ranked. */
#include "tools/explain/explain.h"

#include <math.h>
#include <stdlib.h>

#include "pipeline/score/score.h"
#include "runtime/counts.h"
#include "tools/explain/dependence.h"
#include "tools/explain/excerpt.h"
#include "tools/explain/screen.h"

enum { SHUFFLES = 5, LEAST_ROWS = 200, MOST_ROWS = 5000, LEAST_RANKED = 50 };
enum {
    LEAST_DEPENDENCES = 8,
    MOST_DEPENDENCES = 32,
    LEAST_DEPENDENCE_ROWS = 32,
    MOST_DEPENDENCE_ROWS = 1000
};
enum { LEAST_BRIEF_ROWS = 50, MOST_BRIEF_ROWS = 1000 };

/* In multiply-adds: each is a second or so on one core. */
static const double ranking_budget = 1e11;
static const double dependence_budget = 3e10;

typedef struct {
    Arena *arena;
    const Model *model;
    const Frame *frame;
    RowSet rows; /* in a random order */
    Mixer *mixer;
    const double *answers;
    const double *actuals;
} Inquiry;

static size_t within(double count, size_t least, size_t most)
{
    return (size_t)fmin(fmax(count, (double)least), (double)most);
}

/* `passes` over the rows are to come. */
static bool inquiry_start(Inquiry *inquiry, Engine engine, size_t passes, Diagnostics *diags)
{
    Arena *arena = inquiry->arena;
    const Model *model = inquiry->model;
    RowSet rows = inquiry->rows;
    inquiry->mixer = mixer_new(arena, model, engine, passes * rows.count, diags);
    if (inquiry->mixer)
        inquiry->answers = mixer_answer(inquiry->mixer, arena, inquiry->frame, rows);
    if (inquiry->answers)
        inquiry->actuals = read_actuals(arena, model, inquiry->frame, rows, diags);
    return inquiry->actuals != NULL;
}

static Metric error_of(const Inquiry *inquiry, const double *answers, size_t which)
{
    const Model *model = inquiry->model;
    const Target *target = &model->targets.items[which];
    Arena *scratch = arena_new(inquiry->arena);
    Meter *meter = meter_new(scratch, target);
    for (size_t row = 0; row < inquiry->rows.count; row++)
        meter_add(meter, answers + row * (size_t)model->answer_count + target->answer,
                  inquiry->actuals[row * model->targets.count + which]);
    Metrics metrics = meter_read(meter);
    Metric error = metrics_error(&metrics);
    arena_free(scratch);
    return error;
}

static int by_falling_mean(const void *left, const void *right)
{
    const Importance *a = left;
    const Importance *b = right;
    if (a->mean != b->mean)
        return a->mean < b->mean ? 1 : -1;
    return (a->field > b->field) - (a->field < b->field);
}

static Importance importance_from(const Field *field, const double *rises, int count)
{
    Importance importance = {.field = field};
    for (int i = 0; i < count; i++)
        importance.mean += rises[i] / count;
    for (int i = 0; i < count && count > 1; i++)
        importance.spread =
            hypot(importance.spread, (rises[i] - importance.mean) / sqrt(count - 1));
    return importance;
}

/* Every column meets the same shuffles, so that chance does not reorder columns that are alike. */
static const Ranking *rank_fields(const Inquiry *inquiry, FieldSet fields, int shuffles)
{
    Arena *arena = inquiry->arena;
    const Model *model = inquiry->model;
    size_t count = model->targets.count;
    Ranking *rankings = ARENA_ARRAY(arena, Ranking, count);
    for (size_t i = 0; i < count; i++) {
        Metric error = error_of(inquiry, inquiry->answers, i);
        rankings[i] = (Ranking){error.name, .error = error.value};
    }
    RowSet donors[SHUFFLES];
    Random random = random_stream(0, "importance");
    for (int shuffle = 0; shuffle < shuffles; shuffle++)
        donors[shuffle] = rows_shuffled(arena, inquiry->rows, &random);

    double *rises = ARENA_ARRAY(arena, double, SHUFFLES *count);
    for (const uint32_t *field = fields.items; field < fields.items + fields.count; field++) {
        for (int shuffle = 0; shuffle < shuffles; shuffle++) {
            Arena *scratch = arena_new(arena);
            const double *mixed =
                mixer_shuffle(inquiry->mixer, scratch, inquiry->frame, inquiry->rows,
                              donors[shuffle], (FieldSet){field, 1}, inquiry->answers);
            for (size_t i = 0; i < count; i++)
                rises[i * SHUFFLES + shuffle] =
                    error_of(inquiry, mixed, i).value - rankings[i].error;
            arena_free(scratch);
        }
        for (size_t i = 0; i < count; i++)
            LIST_PUSH(arena, rankings[i].columns,
                      importance_from(&model->fields[*field], rises + i * SHUFFLES, shuffles));
    }
    for (size_t i = 0; i < count; i++)
        if (rankings[i].columns.items)
            qsort(rankings[i].columns.items, fields.count, sizeof(Importance), by_falling_mean);
    return rankings;
}

/* Each target's first column, then each one's second, and so on. */
static void add_dependences(const Inquiry *inquiry, Explanation *explanation)
{
    const Model *model = inquiry->model;
    double cells = dependence_budget / mixer_row_cost(model) / MOST_DEPENDENCE_POINTS;
    size_t count = within(fmin(cells / LEAST_DEPENDENCE_ROWS, MOST_DEPENDENCES), LEAST_DEPENDENCES,
                          explanation->rankings->columns.count);
    RowSet rows =
        rows_part(inquiry->rows, 0,
                  within(cells / (double)count, LEAST_DEPENDENCE_ROWS, MOST_DEPENDENCE_ROWS));
    explanation->dependence_rows = rows.count;

    bool *done = ARENA_ARRAY(inquiry->arena, bool, model->design->input_field_count);
    for (size_t i = 0; explanation->dependences.count < count; i++) {
        const Ranking *ranking = &explanation->rankings[i % model->targets.count];
        uint32_t field =
            (uint32_t)(ranking->columns.items[i / model->targets.count].field - model->fields);
        if (!done[field])
            LIST_PUSH(inquiry->arena, explanation->dependences,
                      dependence_on(inquiry->arena, inquiry->mixer, inquiry->frame, rows, field));
        done[field] = true;
    }
}

bool explain_stream(Arena *arena, const Model *model, FrameStream *stream, Engine engine,
                    Explanation *explanation, Diagnostics *diags)
{
    Excerpt excerpt = excerpt_new(arena, stream, MOST_ROWS);
    if (!excerpt_read(&excerpt, arena, model, stream, true, diags) ||
        !table_stream_finish(stream->stream, false, diags))
        return false;
    if (excerpt.seen < 2) {
        diag_help(diag_error(diags, NO_SPAN, "%s has one row, so there is nothing to shuffle",
                             excerpt.frame.name),
                  "use a table of many rows, or `--rows --against FILE` for this row's reasons");
        return false;
    }

    size_t total = (size_t)model->design->input_field_count;
    double cells = ranking_budget / mixer_row_cost(model) / SHUFFLES;
    size_t wanted = within(cells / LEAST_ROWS, LEAST_RANKED, total);
    RowSet rows = rows_part(rows_in_order(arena, excerpt.frame.row_count), 0,
                            within(cells / (double)wanted, LEAST_ROWS, MOST_ROWS));
    Inquiry inquiry = {arena, model, &excerpt.frame, .rows = rows};
    if (!inquiry_start(&inquiry, engine, wanted * SHUFFLES, diags))
        return false;
    FieldSet fields =
        screen_fields(arena, inquiry.mixer, inquiry.frame, rows, inquiry.answers, wanted);
    *explanation = (Explanation){excerpt.seen, rows.count, SHUFFLES, (int)(total - fields.count),
                                 .rankings = rank_fields(&inquiry, fields, SHUFFLES)};
    add_dependences(&inquiry, explanation);
    mixer_report(inquiry.mixer, diags);
    return true;
}

bool explain_briefly(Arena *arena, const Model *model, const Table *table, RowSet rows,
                     Engine engine, double budget, Explanation *explanation, Diagnostics *diags)
{
    size_t total = (size_t)model->design->input_field_count;
    size_t count = within(budget / mixer_row_cost(model) / (double)total, 0, MOST_BRIEF_ROWS);
    *explanation = (Explanation){rows.count, SMALLER(count, rows.count), .shuffles = 1};
    if (explanation->sample_count < LEAST_BRIEF_ROWS)
        return true;

    Frame frame = frame_of_table(arena, model->design, model->fields, table);
    Inquiry inquiry = {arena, model, &frame, .rows = rows_sample(arena, rows, count)};
    if (!inquiry_start(&inquiry, engine_for_pass(engine), total, diags))
        return false;
    explanation->rankings =
        rank_fields(&inquiry, (FieldSet){rows_in_order(arena, total).items, total}, 1);
    return true;
}
