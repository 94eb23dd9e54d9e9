/* An input column that gives a target away.
 *
 * Put in the order of such a column, the rows are in the order of the target too, or at least in a
 * few runs.  So the steps from each row's target to the next one's are summed, and compared with
 * that sum in a random order and in the best.  One test thus serves numbers, dates and categories
 * on either side, any monotonic disguise, and a column that tells by being missing. */
#include <math.h>
#include <stdlib.h>

#include "pipeline/advice/adviser.h"

enum { MOST_TARGETS = 4, GLANCE_ROWS = 48, GLANCE_ROWS_FOR_CLASS = 8, LEAST_STEPS = 8 };

/* On a scale from 0, for the best order, to 1, for a random one. */
static const double most_disorder = 0.025;
static const double most_disorder_at_a_glance = 0.4;

typedef struct {
    double key;
    size_t position;
} Entry;

/* A target on some rows, which come in a random order. */
typedef struct {
    RowSet rows;
    bool is_classes;
    double *marks; /* each row's class, or its rank among these rows */
    double best, random;
    Entry *entries;
} Yardstick;

static int by_key(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static double sum_of_steps(const Yardstick *stick)
{
    double sum = 0;
    for (size_t i = 1; i < stick->rows.count; i++) {
        double step =
            stick->marks[stick->entries[i].position] - stick->marks[stick->entries[i - 1].position];
        sum += stick->is_classes ? step != 0 : fabs(step);
    }
    return sum;
}

static Yardstick yardstick_of(Arena *arena, RowSet rows, const double *actuals, size_t stride,
                              bool is_classes)
{
    Yardstick stick = {rows, is_classes, ARENA_ARRAY(arena, double, rows.count),
                       .entries = ARENA_ARRAY(arena, Entry, rows.count)};
    for (size_t i = 0; i < rows.count; i++)
        stick.entries[i] = (Entry){actuals[i * stride], i};
    qsort(stick.entries, rows.count, sizeof(Entry), by_key);
    for (size_t i = 0, rank = 0; i < rows.count; i++) {
        rank = stick.entries[i].key == stick.entries[rank].key ? rank : i;
        stick.marks[stick.entries[i].position] = (double)rank;
    }
    stick.best = sum_of_steps(&stick);
    for (size_t i = 0; i < rows.count; i++)
        stick.entries[i].position = i;
    stick.random = sum_of_steps(&stick);
    return stick;
}

/* Whether the rows have variety enough for a good order not to be luck. */
static bool can_tell(const Yardstick *stick)
{
    return stick->best > 0 && stick->random >= LEAST_STEPS + 4 * stick->best;
}

static double disorder(const Adviser *adviser, const Yardstick *stick, int field)
{
    for (size_t i = 0; i < stick->rows.count; i++) {
        double value = batch_value(&adviser->batch, field, stick->rows.items[i]);
        stick->entries[i] = (Entry){isnan(value) ? INFINITY : value, i};
    }
    qsort(stick->entries, stick->rows.count, sizeof(Entry), by_key);
    return (sum_of_steps(stick) - stick->best) / (stick->random - stick->best);
}

static void report_leak(const Adviser *adviser, Finding *finding, int field, const Target *target)
{
    const Program *program = adviser->program;
    const char *name = adviser->model->columns.fields[field].name;
    Span place = NO_SPAN;
    for (size_t i = 0; i < program->inputs.count && !place.source; i++)
        for (size_t k = 0; k < program->inputs.items[i].selectors.count; k++)
            if (program->inputs.items[i].fields[k] == field)
                place = column_place(program, &program->inputs.items[i], k);
    Span output = target->head->line->span;
    if (!finding_add(finding, name, place.source ? place : output))
        return;
    finding->diag = diag_warning(adviser->diags, place.source ? place : output,
                                 "`%s` gives `%s` away: that column alone all but fixes it", name,
                                 target->name);
    diag_note(finding->diag, NO_SPAN,
              "if it is not known until `%s` is, the scores will be too good to be true",
              target->name);
    const char *written = name_in_program(adviser->arena, name);
    if (place.source)
        diag_help(finding->diag, "leave it out, or keep it from `rest()` with `%s | drop`",
                  written);
    else
        diag_help(finding->diag, "leave it out with `inputs { %s | drop; rest() }`", written);
}

/* Binding warns of that. */
static bool predicts_an_input(const Adviser *adviser)
{
    const Lines *lines = &adviser->program->outputs;
    for (const Line *line = lines->items; line < lines->items + lines->count; line++)
        for (size_t i = 0; i < line->selectors.count && !line->formula; i++)
            if (line->fields[i] < adviser->model->inputs.count)
                return true;
    return false;
}

void advise_on_leaks(const Adviser *adviser)
{
    Arena *arena = adviser->arena;
    const Model *model = adviser->model;
    if (model->inputs.count < 2 || predicts_an_input(adviser))
        return;
    RowSet rows = adviser->distinct; /* copies would be neighbours in every column's order */
    size_t stride = model->targets.count;
    const double *actuals = read_actuals(arena, model, &adviser->batch, rows, adviser->muted);
    if (!actuals)
        return;

    for (size_t i = 0; i < stride && i < MOST_TARGETS; i++) {
        const Target *target = &model->targets.items[i];
        size_t classes = (size_t)target->classes.count;
        RowSet few = rows_part(rows, 0, GLANCE_ROWS + GLANCE_ROWS_FOR_CLASS * classes);
        Yardstick glance = yardstick_of(arena, few, actuals + i, stride, has_classes(target));
        Yardstick whole = yardstick_of(arena, rows, actuals + i, stride, has_classes(target));
        Finding finding = {0};
        for (int field = 0; can_tell(&whole) && field < model->inputs.count; field++)
            if ((!can_tell(&glance) ||
                 disorder(adviser, &glance, field) <= most_disorder_at_a_glance) &&
                disorder(adviser, &whole, field) <= most_disorder)
                report_leak(adviser, &finding, field, target);
        finding_end(&finding);
    }
}
