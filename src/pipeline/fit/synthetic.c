#include "pipeline/fit/synthetic.h"

#include <math.h>

#include "runtime/counts.h"

/* A partner is the nearest of up to 2^7 donors, so some are close and some are any row at all. */
enum { MOST_DOUBLINGS = 7, MOST_COLUMNS_COMPARED = 64 };
static const double swap_chance = 0.25, blend_chance = 0.35;

typedef struct {
    const Schema *inputs;
    const Table *table;
    RowSet donors;
    int width;     /* of the columns that are compared */
    float *places; /* row after row: a number's rank from 0 to 1, or a category's code */
    Random random;
} Synthesizer;

static void place_column(Arena *parent, const Synthesizer *it, int field, RowSet rows)
{
    Arena *arena = arena_new(parent);
    const Column *column = &it->table->columns[it->inputs->fields[field].column];
    if (column->numbers && column->field.kind != KIND_CATEGORY)
        rows = rows_sorted(arena, rows, column->numbers);
    for (size_t i = 0, first = 0; i < rows.count && (column->numbers || column->codes); i++) {
        uint32_t row = rows.items[i];
        if (column_bits(column, row) != column_bits(column, rows.items[first]))
            first = i;
        it->places[row * (size_t)it->width + field] = column->field.kind == KIND_CATEGORY
                                                          ? (float)column->codes[row]
                                                          : (float)first / (float)rows.count;
    }
    arena_free(arena);
}

static float distance(const Synthesizer *it, uint32_t a, uint32_t b)
{
    const float furthest = 0.5F;
    const float *x = it->places + a * (size_t)it->width, *y = it->places + b * (size_t)it->width;
    float sum = 0;
    for (int i = 0; i < it->width; i++) {
        float gap = fabsf(x[i] - y[i]);
        sum += gap < furthest ? gap : furthest;
    }
    return sum;
}

static uint32_t partner_of(Synthesizer *it, uint32_t row)
{
    uint32_t nearest = row;
    float least = INFINITY;
    for (int left = 1 << random_below(&it->random, MOST_DOUBLINGS + 1); left > 0; left--) {
        uint32_t other = it->donors.items[random_below(&it->random, (uint32_t)it->donors.count)];
        float gap = distance(it, row, other);
        if (other != row && gap < least) {
            least = gap;
            nearest = other;
        }
    }
    return nearest;
}

/* Between a value and a missing-value code lies nothing real, so screened columns only swap. */
static void mix_row(Synthesizer *it, uint32_t row, Table *made, size_t at)
{
    uint32_t partner = partner_of(it, row);
    for (const Field *field = it->inputs->fields; field < it->inputs->fields + it->inputs->count;
         field++) {
        const Column *from = &it->table->columns[field->column];
        Column *to = &made->columns[field->column];
        double draw = random_uniform(&it->random);
        if (draw >= swap_chance + blend_chance)
            continue;
        if (to->codes)
            to->codes[at] = from->codes[partner];
        if (!to->numbers)
            continue;
        double own = from->numbers[row], other = from->numbers[partner];
        double blend = own + (other - own) * draw / blend_chance;
        bool blends = draw < blend_chance && field->kind == KIND_NUMBER && !field->screen &&
                      !from->field.whole && isfinite(blend);
        to->numbers[at] = blends ? blend : other;
    }
}

static void copy_column(Arena *arena, const Column *from, const RowOrigin *origins, size_t count,
                        Column *to)
{
    to->numbers = from->numbers ? ARENA_ARRAY(arena, double, count) : NULL;
    to->codes = from->codes ? ARENA_ARRAY(arena, int32_t, count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (to->numbers)
            to->numbers[i] = from->numbers[origins[i].row];
        if (to->codes)
            to->codes[i] = from->codes[origins[i].row];
    }
}

const Table *synthetic_table(Arena *arena, const Model *model, const Table *table,
                             const RowOrigin *origins, size_t count, RowSet donors)
{
    Table *made = ARENA_NEW(arena, Table);
    *made = (Table){table->name,
                    table->form,
                    count,
                    table->column_count,
                    ARENA_COPY(arena, Column, table->columns, table->column_count),
                    .names = table->names};
    for (int i = 0; i <= model->columns.count; i++) {
        size_t column = i < model->columns.count ? model->columns.fields[i].column
                                                 : model->bound->weight_column;
        copy_column(arena, &table->columns[column], origins, count, &made->columns[column]);
    }

    Arena *scratch = arena_new(arena);
    int width = SMALLER(model->inputs.count, MOST_COLUMNS_COMPARED);
    Synthesizer synthesizer = {&model->inputs,
                               table,
                               donors,
                               width,
                               ARENA_ARRAY(scratch, float, table->row_count *(size_t)width),
                               random_stream(model_settings(model)->train.seed, "synthetic rows")};
    uint32_t *bases = ARENA_ARRAY(scratch, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        bases[i] = origins[i].row;
    RowSet used =
        rows_joined(scratch, donors, rows_without(scratch, (RowSet){bases, count}, donors));
    for (int field = 0; field < width; field++)
        place_column(scratch, &synthesizer, field, used);
    for (size_t i = 0; i < count; i++)
        if (origins[i].is_mixed)
            mix_row(&synthesizer, origins[i].row, made, i);
    arena_free(scratch);
    return made;
}
