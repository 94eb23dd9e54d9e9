/* An input column that gives a target away.
 *
 * Put in the order of such a column, the rows are in the order of the target too, or at least in a
 * few runs.  So the steps from each row's target to the next one's are summed, and compared with
 * that sum in a random order and in the best.  One test thus serves numbers, dates and categories
 * on either side, any monotonic disguise, and a column that tells by being missing. */
#include <math.h>

#include "base/sort.h"
#include "language/syntax/print.h"
#include "pipeline/advice/adviser.h"

enum { MOST_TARGETS = 4, GLANCE_ROWS = 48, GLANCE_ROWS_FOR_CLASS = 8, LEAST_STEPS = 8 };

/* On a scale from 0, for the best order, to 1, for a random one. */
static const double most_disorder = 0.025;
static const double most_disorder_at_a_glance = 0.4;

typedef struct {
    double key;
    size_t position;
} KeyedRow;

/* A target on some rows, which come in a random order. */
typedef struct {
    RowSet rows;
    bool is_classes;
    double *marks; /* each row's class, or its rank among these rows */
    double best, random;
    KeyedRow *entries;
} TargetOrder;

static int by_key(const void *left, const void *right)
{
    const KeyedRow *a = left;
    const KeyedRow *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->position > b->position) - (a->position < b->position);
}

static double sum_of_steps(const TargetOrder *order)
{
    double sum = 0;
    for (size_t i = 1; i < order->rows.count; i++) {
        double step =
            order->marks[order->entries[i].position] - order->marks[order->entries[i - 1].position];
        sum += order->is_classes ? step != 0 : fabs(step);
    }
    return sum;
}

static TargetOrder order_of(Arena *arena, RowSet rows, const double *actuals, bool is_classes)
{
    TargetOrder order = {rows, is_classes, ARENA_ARRAY(arena, double, rows.count),
                         .entries = ARENA_ARRAY(arena, KeyedRow, rows.count)};
    for (size_t i = 0; i < rows.count; i++)
        order.entries[i] = (KeyedRow){actuals[i], i};
    sort_items(order.entries, rows.count, sizeof(KeyedRow), by_key);
    for (size_t i = 0, rank = 0; i < rows.count; i++) {
        rank = order.entries[i].key == order.entries[rank].key ? rank : i;
        order.marks[order.entries[i].position] = (double)rank;
    }
    order.best = sum_of_steps(&order);
    for (size_t i = 0; i < rows.count; i++)
        order.entries[i].position = i;
    order.random = sum_of_steps(&order);
    return order;
}

/* Whether the rows have variety enough for a good order not to be luck. */
static bool can_tell(const TargetOrder *order)
{
    return order->best > 0 && order->random >= LEAST_STEPS + 4 * order->best;
}

static double disorder(const Adviser *adviser, const TargetOrder *order, int field)
{
    for (size_t i = 0; i < order->rows.count; i++) {
        double value = batch_value(&adviser->batch, field, order->rows.items[i]);
        order->entries[i] = (KeyedRow){isnan(value) ? INFINITY : value, i};
    }
    sort_items(order->entries, order->rows.count, sizeof(KeyedRow), by_key);
    return (sum_of_steps(order) - order->best) / (order->random - order->best);
}

static void report_leak(const Adviser *adviser, SharedWarning *warning, int field,
                        const Target *target)
{
    const Program *program = adviser->program;
    const char *name = adviser->model->columns.fields[field].name;
    Span place = NO_SPAN;
    for (size_t i = 0; i < program->inputs.count && !place.source; i++)
        for (size_t k = 0; k < program->inputs.items[i].selectors.count; k++)
            if (program->inputs.items[i].fields[k] == field)
                place = column_place(program, &program->inputs.items[i], k);
    Span output = target->head->line->span;
    if (!warning_add(warning, name, place.source ? place : output))
        return;
    warning->diag = diag_warning(
        adviser->diags, place.source ? place : output,
        "`%s` gives `%s` away (target leakage): that column alone almost determines it", name,
        target->name);
    diag_note(warning->diag, NO_SPAN,
              "if it is not known until `%s` is, the scores will be too good to be true",
              target->name);
    const char *written = name_in_program(adviser->arena, name);
    if (place.source)
        diag_help(warning->diag, "leave it out, or keep it from `rest()` with `%s | drop`",
                  written);
    else
        diag_help(warning->diag, "leave it out with `inputs { %s | drop; rest() }`", written);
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

/* A forecast may read its target's present, however much that tells.  In a smooth series so does
 * whatever moves with it, and so a leak must tell much more. */
static double most_disorder_for(const Adviser *adviser, const TargetOrder *order,
                                const Target *target)
{
    const double share = 0.1;
    const Head *head = target->head;
    if (!head->line->present || !can_tell(order))
        return most_disorder;
    int present = head->line->present[target - adviser->model->targets.items - head->first_target];
    return fmin(most_disorder, share * disorder(adviser, order, present));
}

void advise_on_leaks(const Adviser *adviser)
{
    Arena *arena = adviser->arena;
    const Model *model = adviser->model;
    if (model->inputs.count < 2 || predicts_an_input(adviser))
        return;
    RowSet rows = adviser->distinct; /* copies would be neighbours in every column's order */
    size_t stride = (size_t)model->actual_width;
    const double *actuals = read_actuals(arena, model, &adviser->batch, rows, adviser->muted);
    if (!actuals)
        return;

    for (size_t i = 0; i < model->targets.count && i < MOST_TARGETS; i++) {
        const Target *target = &model->targets.items[i];
        size_t classes = (size_t)target->classes.count;
        LIST(uint32_t) known = {0};
        LIST(double) values = {0};
        for (size_t row = 0; row < rows.count; row++) {
            if (isnan(actuals[row * stride + i]))
                continue;
            LIST_PUSH(arena, known, rows.items[row]);
            LIST_PUSH(arena, values, actuals[row * stride + i]);
        }
        if (known.count == 0)
            continue;
        RowSet all = {known.items, known.count};
        RowSet few = rows_part(all, 0, GLANCE_ROWS + GLANCE_ROWS_FOR_CLASS * classes);
        TargetOrder glance = order_of(arena, few, values.items, has_classes(target));
        TargetOrder whole = order_of(arena, all, values.items, has_classes(target));
        double most = most_disorder_for(adviser, &whole, target);
        SharedWarning warning = {0};
        for (int field = 0; can_tell(&whole) && field < model->inputs.count; field++)
            if (!(target->head->line->present && field == model->bound->series->time) &&
                (!can_tell(&glance) ||
                 disorder(adviser, &glance, field) <= most_disorder_at_a_glance) &&
                disorder(adviser, &whole, field) < most)
                report_leak(adviser, &warning, field, target);
        warning_end(&warning);
    }
}
