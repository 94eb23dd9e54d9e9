#include "pipeline/split/likeness.h"

#include <math.h>

#include "base/keys.h"

enum { SAMPLE_ROWS = 16384, MOST_TARGETS = 4, REACH = 4, STANDARD_ERRORS = 4, GLANCE_PAIRS = 200 };

/* One target, on the sampled rows that have it. */
typedef struct {
    const Column *column;
    bool is_classes;
    double *marks;    /* by row of the table: the share of its class, or its rank less the mean */
    double agreement; /* of classes: the chance that two rows have the same */
    double variance;
} TargetMarks;

struct Likeness {
    Arena *arena;
    const Table *table;
    RowSet sample; /* in a random order, so that rows with equal values are too */
    LIST(TargetMarks) targets;
};

/* The rows that have a value, sorted by it. */
static RowSet sorted_sample(Arena *arena, const Likeness *it, const Column *column)
{
    double *values = ARENA_ARRAY(arena, double, it->table->row_count);
    LIST(uint32_t) rows = {0};
    for (size_t i = 0; i < it->sample.count; i++) {
        uint32_t row = it->sample.items[i];
        if (!isnan(values[row] = column_value(column, row)))
            LIST_PUSH(arena, rows, row);
    }
    return rows_sorted(arena, (RowSet){rows.items, rows.count}, values);
}

/* The covariance of two rows' ranks, or of their one-hot classes. */
static double product(const TargetMarks *target, uint32_t a, uint32_t b)
{
    if (!target->is_classes)
        return target->marks[a] * target->marks[b];
    return (column_value(target->column, a) == column_value(target->column, b)) - target->marks[a] -
           target->marks[b] + target->agreement;
}

static TargetMarks marks_of(const Likeness *it, const Column *column, bool is_classes)
{
    TargetMarks target = {column, is_classes,
                          .marks = ARENA_ARRAY(it->arena, double, it->table->row_count)};
    RowSet rows = sorted_sample(it->arena, it, column);
    double count = (double)rows.count;
    for (size_t first = 0, end = 0; first < rows.count; first = end) {
        while (end < rows.count &&
               column_value(column, rows.items[end]) == column_value(column, rows.items[first]))
            end++;
        double share = (double)(end - first) / count;
        target.agreement += share * share;
        for (size_t i = first; i < end; i++)
            target.marks[rows.items[i]] =
                is_classes ? share : (double)(first + end) / (2 * count) - 0.5;
    }
    for (size_t i = 0; i < rows.count; i++)
        target.variance += product(&target, rows.items[i], rows.items[i]) / count;
    return target;
}

const Likeness *likeness_new(Arena *arena, const BoundProgram *own, const Dataset *data)
{
    LIST(uint32_t) rows = {0};
    RowSet sample = rows_sample(arena, data->rows, SAMPLE_ROWS);
    for (const uint32_t *row = sample.items; row < sample.items + sample.count; row++)
        if (!data->originals || data->originals[*row] == *row)
            LIST_PUSH(arena, rows, *row);

    Likeness *it = ARENA_NEW(arena, Likeness);
    *it = (Likeness){arena, data->table, .sample = {rows.items, rows.count}};
    for (const Head *head = own->heads; head < own->heads + own->program.outputs.count; head++) {
        const Line *line = head->line;
        for (size_t i = 0; i < line->selectors.count && it->targets.count < MOST_TARGETS; i++) {
            const Column *column = &data->table->columns[line->fields[i]];
            bool is_classes = column->field.kind == KIND_CATEGORY ||
                              (head->type == &class_head && column->field.whole && !line->formula);
            LIST_PUSH(arena, it->targets, marks_of(it, column, is_classes));
        }
    }
    return it;
}

static double correlation(const TargetMarks *target, RowSet rows, const Column *column,
                          Neighbours neighbours)
{
    double sum = 0, squares = 0, pairs = 0;
    for (size_t i = 0; i < rows.count; i++) {
        for (size_t k = i + 1; k <= i + REACH && k < rows.count; k++) {
            uint32_t a = rows.items[i], b = rows.items[k];
            bool are_equal = column_value(column, a) == column_value(column, b);
            if (neighbours == (are_equal ? NEXT_VALUES : EQUAL_VALUES) ||
                isnan(column_value(target->column, a) + column_value(target->column, b)))
                continue;
            double term = product(target, a, b);
            sum += term;
            squares += term * term;
            pairs++;
        }
    }
    return sum > STANDARD_ERRORS * sqrt(squares) ? sum / pairs / target->variance : 0;
}

/* It goes by how the pairs differ, so a target that is fixed gives 1 however rare its classes. */
double likeness_at_a_glance(const Likeness *likeness, const Column *column)
{
    Arena *arena = arena_new(likeness->arena);
    KeyIndex values = keys_new(arena, 0);
    LIST(uint32_t) latest = {0};
    double gaps[MOST_TARGETS] = {0}, pairs = 0;
    for (size_t i = 0; i < likeness->sample.count && pairs < GLANCE_PAIRS; i++) {
        uint32_t a = likeness->sample.items[i];
        if (isnan(column_value(column, a)))
            continue;
        size_t number = keys_add(values, column_bits(column, a));
        if (number >= latest.count) {
            LIST_PUSH(arena, latest, a);
            continue;
        }
        uint32_t b = latest.items[number];
        latest.items[number] = a;
        pairs++;
        for (size_t k = 0; k < likeness->targets.count; k++) {
            const TargetMarks *target = &likeness->targets.items[k];
            if (!isnan(column_value(target->column, a) + column_value(target->column, b)))
                gaps[k] +=
                    (product(target, a, a) + product(target, b, b)) / 2 - product(target, a, b);
        }
    }
    arena_free(arena);
    double most = 0;
    for (size_t k = 0; k < likeness->targets.count && pairs > 0; k++)
        most = fmax(most, 1 - gaps[k] / pairs / likeness->targets.items[k].variance);
    return most;
}

Correlation likeness_by(const Likeness *likeness, const Column *column, Neighbours neighbours)
{
    Arena *arena = arena_new(likeness->arena);
    RowSet rows = sorted_sample(arena, likeness, column);
    Correlation most = {0};
    for (size_t i = 0; i < likeness->targets.count; i++) {
        const TargetMarks *target = &likeness->targets.items[i];
        double own = correlation(target, rows, column, neighbours);
        most.of_any = fmax(most.of_any, own);
        most.of_classes = fmax(most.of_classes, target->is_classes ? own : 0);
    }
    arena_free(arena);
    return most;
}
