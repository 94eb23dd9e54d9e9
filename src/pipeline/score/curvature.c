/* The guess is a multiple of the inputs' Gram matrix, plus the ridge.  The matrix is kept whole for
 * a block of the bias, the first numbers and the small categories.  Other inputs get only its
 * diagonal, so the work stays in proportion to the table. */
#include "pipeline/score/curvature.h"

#include <math.h>

#include "base/vectors.h"
#include "core/graph/layout.h"
#include "runtime/counts.h"

enum { MOST_NUMBERS = 128, MOST_CATEGORIES = 32, MOST_LEVELS = 192 };

/* Of the loss in a row's prediction: a squared error's, and a typical log loss's. */
static const double squared_bend = 2, logistic_bend = 0.1;

/* Less would let the rounding of gradients move weights that only the ridge decides. */
static const double least_ridge = 2e-5;

typedef struct {
    int position; /* in an example */
    int levels;   /* 0 for a number */
    int input;    /* its first, among the network's */
    int place;    /* the same in the block */
} InputUnit;

typedef struct {
    Arena *arena;
    const Model *model;
    double ridge;
    LIST(InputUnit) numbers, categories, others;
    LIST(int) inputs; /* of each place in the block; the bias follows the network's last input */
    double *factor;   /* the block's, and then its Cholesky factor: a lower triangle, by rows */
    double *diagonal; /* for each input; 0 for those in the block */
    double *block;    /* scratch */
} Curvature;

static void sort_units(Curvature *it)
{
    const Model *model = it->model;
    InputUnit unit = {0};
    int levels = 0;
    for (size_t i = 0; i < model->bound->program.inputs.count; i++) {
        const Signal *line = &model->input_lines[i];
        for (int k = 0; k < line->width; k++, unit.position++) {
            unit.levels = line->kind == KIND_SLOT ? line->levels[k].count : 0;
            if (!unit.levels && it->numbers.count < MOST_NUMBERS) {
                LIST_PUSH(it->arena, it->numbers, unit);
            } else if (unit.levels && it->categories.count < MOST_CATEGORIES &&
                       levels + unit.levels <= MOST_LEVELS) {
                LIST_PUSH(it->arena, it->categories, unit);
                levels += unit.levels;
            } else {
                LIST_PUSH(it->arena, it->others, unit);
            }
            unit.input += LARGER(unit.levels, 1);
        }
    }
    LIST_PUSH(it->arena, it->inputs, unit.input);
    for (size_t i = 0; i < it->numbers.count; i++)
        LIST_PUSH(it->arena, it->inputs, it->numbers.items[i].input);
    for (size_t i = 0; i < it->categories.count; i++) {
        InputUnit *category = &it->categories.items[i];
        category->place = (int)it->inputs.count;
        for (int level = 0; level < category->levels; level++)
            LIST_PUSH(it->arena, it->inputs, category->input + level);
    }
}

static void add_example(const Curvature *it, const float *example, double weight)
{
    size_t size = it->inputs.count, dense = 1 + it->numbers.count;
    double *x = it->block;
    x[0] = 1;
    for (size_t i = 1; i < dense; i++)
        x[i] = example[it->numbers.items[i - 1].position];
    for (size_t i = 0; i < dense; i++)
        vector_add(it->factor + i * size, weight * x[i], x, dense);

    size_t places[MOST_CATEGORIES], count = 0;
    for (size_t i = 0; i < it->categories.count; i++) {
        const InputUnit *unit = &it->categories.items[i];
        if (example[unit->position] < 0)
            continue;
        places[count] = (size_t)unit->place + (size_t)example[unit->position];
        double *line = it->factor + places[count++] * size;
        vector_add(line, weight, x, dense);
        for (size_t k = 0; k < count; k++)
            line[places[k]] += weight;
    }
    for (size_t i = 0; i < it->others.count; i++) {
        const InputUnit *unit = &it->others.items[i];
        double value = example[unit->position];
        if (!unit->levels)
            it->diagonal[unit->input] += weight * value * value;
        else if (value >= 0)
            it->diagonal[unit->input + (int)value] += weight;
    }
}

static void prepare(void *context, const Examples *examples)
{
    const Curvature *it = context;
    bool is_weighted = model_settings(it->model)->weighting != WEIGHTING_NONE;
    double bend = bound_has_classes(it->model->bound) ? logistic_bend : squared_bend;
    double share = bend / (double)examples->train.count;
    for (size_t i = 0; i < examples->train.count; i++) {
        const float *example =
            examples->values + examples->train.items[i] * (size_t)examples->width;
        add_example(it, example, is_weighted ? share * example[examples->width - 1] : share);
    }
    for (size_t i = 0; i < it->others.count; i++)
        for (int k = 0; k < LARGER(it->others.items[i].levels, 1); k++)
            it->diagonal[it->others.items[i].input + k] += it->ridge;
    size_t size = it->inputs.count;
    for (size_t i = 1; i < size; i++)
        it->factor[i * size + i] += it->ridge;
    cholesky_factor(it->factor, size, it->ridge);
}

static void apply(void *context, double *vector)
{
    const Curvature *it = context;
    int extent[2] = {it->model->network_output_width, it->inputs.items[0]};
    size_t outputs = (size_t)extent[0], inputs = (size_t)extent[1], size = it->inputs.count;
    bool by_output = layout_inner_axis(extent) == 1;
    size_t step = by_output ? 1 : outputs;
    for (size_t output = 0; output < outputs; output++) {
        double *weights = vector + output * (by_output ? inputs : 1);
        double *bias = vector + outputs * inputs + output;
        it->block[0] = *bias;
        for (size_t i = 1; i < size; i++)
            it->block[i] = weights[(size_t)it->inputs.items[i] * step];
        cholesky_solve(it->factor, size, it->block);
        *bias = it->block[0];
        for (size_t i = 1; i < size; i++)
            weights[(size_t)it->inputs.items[i] * step] = it->block[i];
        for (size_t i = 0; i < inputs; i++)
            if (it->diagonal[i] > 0)
                weights[i * step] /= it->diagonal[i];
    }
}

Preconditioner linear_preconditioner(Arena *arena, const Model *model, double l2)
{
    Curvature *it = ARENA_NEW(arena, Curvature);
    *it = (Curvature){arena, model, .ridge = fmax(l2, least_ridge)};
    sort_units(it);
    it->factor = ARENA_ARRAY(arena, double, it->inputs.count * it->inputs.count);
    it->diagonal = ARENA_ARRAY(arena, double, it->inputs.items[0]);
    it->block = ARENA_ARRAY(arena, double, it->inputs.count);
    return (Preconditioner){prepare, apply, it};
}
