/* A step has one shift for all its sums, and no multiplier: narrow values have bits to spare, so
 * whatever scale the rounding of the weights leaves is handed on to the next step. */
#include "core/integer/dense.h"

#include <float.h>
#include <math.h>

#include "base/numbers.h"
#include "runtime/counts.h"

/* Rounding can double the weights, and a bias may add three times as much again. */
#define SUM_LIMIT 0x1p28
#define BIAS_LIMIT 0x1.8p30

enum { TYPICAL_WEIGHT = 40, LONGEST_DENSE_SHIFT = 15, RECTIFIED_HEADROOM = 3 };

typedef struct {
    ScalarNode *input;
    double weight;
} WeightedInput;

typedef struct {
    LIST(WeightedInput) terms;
    double bias;
} WeightedSum;

static void gather(Arena *arena, const ScalarNode *part, double factor, WeightedSum *sum)
{
    Affine affine;
    if (scalar_as_affine(part, &affine)) {
        sum->bias += factor * affine.offset;
        gather(arena, affine.base, factor * affine.gain, sum);
    } else if (part->kind == SCALAR_MAP) {
        gather(arena, part->args[0], factor, sum);
        gather(arena, part->args[1], part->op == OP_SUB ? -factor : factor, sum);
    }
    for (int k = 0; k < part->arg_count && part->kind == SCALAR_DOT; k++) {
        Affine input = scalar_stripped(part->args[k]);
        double weight = factor * part->numbers[k];
        sum->bias += weight * input.offset;
        if (input.base->kind == SCALAR_CONSTANT)
            sum->bias += weight * input.gain * input.base->value;
        else if (weight * input.gain != 0)
            LIST_PUSH(arena, sum->terms, (WeightedInput){input.base, weight * input.gain});
    }
}

LinearMap linear_map_of(Arena *arena, Scalars sums, const char *label)
{
    LinearMap map = {sums, .biases = ARENA_ARRAY(arena, double, sums.count), .label = label};
    WeightedSum *rows = ARENA_ARRAY(arena, WeightedSum, sums.count);
    size_t id_count = 0;
    for (size_t row = 0; row < sums.count; row++) {
        gather(arena, sums.items[row], 1, &rows[row]);
        id_count = LARGER(id_count, sums.items[row]->id);
    }
    size_t *columns = ARENA_ARRAY(arena, size_t, id_count); /* by id, counting from 1 */
    for (const WeightedSum *row = rows; row < rows + sums.count; row++) {
        for (size_t k = 0; k < row->terms.count; k++) {
            ScalarNode *input = row->terms.items[k].input;
            if (columns[input->id])
                continue;
            LIST_PUSH(arena, map.inputs, input);
            columns[input->id] = map.inputs.count;
        }
    }
    if (map.inputs.count == 0) { /* a step needs an operand, and a constant will do */
        ScalarNode *zero =
            ARENA_COPY(arena, ScalarNode, &(ScalarNode){.node = sums.items[0]->node}, 1);
        LIST_PUSH(arena, map.inputs, zero);
    }
    map.weights = ARENA_ARRAY(arena, double, sums.count *map.inputs.count);
    map.places = ARENA_ARRAY(arena, Placed, map.inputs.count);
    for (size_t row = 0; row < sums.count; row++) {
        map.biases[row] = rows[row].bias;
        for (size_t k = 0; k < rows[row].terms.count; k++) {
            WeightedInput term = rows[row].terms.items[k];
            map.weights[row * map.inputs.count + columns[term.input->id] - 1] += term.weight;
        }
    }
    return map;
}

double linear_map_reach(const LinearMap *map, size_t input)
{
    double reach = 0;
    for (size_t row = 0; row < map->sums.count; row++)
        reach = fmax(reach, fabs(map->weights[row * map->inputs.count + input]));
    return reach;
}

int64_t linear_map_input_limit(const LinearMap *map)
{
    return (int64_t)fmin(NARROW_MAX, ceil(SUM_LIMIT / TYPICAL_WEIGHT / (double)map->inputs.count));
}

/* What one count of that input adds to that sum.  Nothing, if the input never changes. */
static double count_weight(const LinearMap *map, size_t row, size_t input)
{
    const Coding *coding = &map->places[input].coding;
    return coding->high > coding->low
               ? map->weights[row * map->inputs.count + input] / coding->scale
               : 0;
}

/* The least that one count of the sum can stand for. */
static double finest_step(const LinearMap *map, size_t row)
{
    double largest = 0, total = 0;
    for (size_t i = 0; i < map->inputs.count; i++) {
        double size = fabs(count_weight(map, row, i));
        largest = fmax(largest, size);
        total += size * (double)map->places[i].coding.high;
    }
    return fmax(fmax(largest / WEIGHT_MAX, total / SUM_LIMIT), FLT_MIN);
}

/* The bias makes up for the rounding of the weights, on the average row. */
static void add_row(Arena *arena, const LinearMap *map, size_t row, double step, double offset,
                    int shift, IntegerStep *dense)
{
    double bias = (map->biases[row] - offset) / step + floor(ldexp(0.5, shift));
    for (size_t i = 0; i < map->inputs.count; i++) {
        const Coding *coding = &map->places[i].coding;
        const Measured *seen = map->inputs.items[i]->measured;
        double mean = seen && seen->count ? seen->sum / (double)seen->count : coding->offset;
        double weight = round(count_weight(map, row, i) / step);
        bias += map->weights[row * map->inputs.count + i] * mean / step -
                weight * (mean - coding->offset) * coding->scale;
        LIST_PUSH(arena, dense->weights, (int64_t)weight);
    }
    LIST_PUSH(arena, dense->args[ARG_BIAS], llround(clamp(bias, -BIAS_LIMIT, BIAS_LIMIT - 1)));
    LIST_PUSH(arena, dense->args[ARG_SHIFT], shift);
}

static void add_dense(Assembly *assembly, const LinearMap *map, const double *steps, double offset,
                      int shift, int block, Placed *results)
{
    IntegerStep dense = {INTEGER_DENSE, map->label, .is_narrow = true};
    for (size_t i = 0; i < map->inputs.count; i++)
        LIST_PUSH(assembly->arena, dense.operands[0], map->places[i].slot);
    for (size_t row = 0; row < map->sums.count; row++)
        add_row(assembly->arena, map, row, steps[row], offset, shift, &dense);
    int64_t first = assembly_add(assembly, (PendingStep){dense, .block = block});
    for (size_t row = 0; row < map->sums.count; row++)
        results[row] = (Placed){first + (int64_t)row,
                                {ldexp(1 / steps[row], -shift), offset, .high = NARROW_MAX},
                                .is_narrow = true};
}

/* The least shift that brings so many counts within the narrow range, if any is allowed to. */
static int shift_for(double counts)
{
    int shift = 0;
    while (shift < LONGEST_DENSE_SHIFT && ldexp(NARROW_MAX, shift) < counts)
        shift++;
    return shift;
}

void dense_place(Assembly *assembly, const LinearMap *map, double margin, Placed *results)
{
    double least = INFINITY, most = -INFINITY, step = 0;
    for (size_t row = 0; row < map->sums.count; row++) {
        least = fmin(least, map->sums.items[row]->measured->minimum);
        most = fmax(most, map->sums.items[row]->measured->maximum);
        step = fmax(step, finest_step(map, row));
    }
    double width = most > least ? (most - least) * (1 + 2 * margin) : 1;
    int shift = shift_for(width / step);
    step = fmax(step, ldexp(width / NARROW_MAX, -shift));
    double *steps = ARENA_ARRAY(assembly->arena, double, map->sums.count);
    for (size_t row = 0; row < map->sums.count; row++)
        steps[row] = step;
    add_dense(assembly, map, steps, (least + most - ldexp(step * NARROW_MAX, shift)) / 2, shift, 0,
              results);
}

static double largest_grain(const double *reaches, const double *steps, size_t count, int shift)
{
    double grain = 0;
    for (size_t row = 0; row < count; row++)
        grain = fmax(grain, ldexp(reaches[row] * steps[row], shift));
    return grain;
}

/* The shift suits how far the sums vary, so that a unit with a large bias coarsens only itself. */
void dense_place_rectified(Assembly *assembly, const LinearMap *map, const double *reaches,
                           double *grain, int block, Placed *results)
{
    size_t count = map->sums.count;
    double *steps = ARENA_ARRAY(assembly->arena, double, count);
    int shift = 0;
    for (size_t row = 0; row < count; row++) {
        const Measured *seen = map->sums.items[row]->measured;
        steps[row] = finest_step(map, row);
        double variation = seen->maximum - fmax(seen->minimum, 0);
        shift = LARGER(shift, shift_for(RECTIFIED_HEADROOM * variation / steps[row]));
    }
    while (shift < LONGEST_DENSE_SHIFT && 2 * largest_grain(reaches, steps, count, shift) <= *grain)
        shift++;
    for (size_t row = 0; row < count; row++) {
        double top = RECTIFIED_HEADROOM * map->sums.items[row]->measured->maximum;
        steps[row] = fmax(steps[row], ldexp(top / NARROW_MAX, -shift));
    }
    *grain = fmax(*grain, largest_grain(reaches, steps, count, shift));
    add_dense(assembly, map, steps, 0, shift, block, results);
}
