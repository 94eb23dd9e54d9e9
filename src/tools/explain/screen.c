/* Shuffling each column by itself takes time in the square of their number, as each pass is as
 * long as the table is wide.  So columns are shuffled in groups, and those of the quarter of the
 * groups that matter most are split into smaller ones, until they stand alone. */
#include "tools/explain/screen.h"

#include <math.h>
#include <stdlib.h>

#include "base/bytes.h"

enum { SCREENING_ROWS = 64, GROUPS_FOR_EACH_KEPT = 4 };

typedef struct {
    FieldSet fields;
    double movement;
} FieldGroup;

static int by_falling_movement(const void *left, const void *right)
{
    const FieldGroup *a = left;
    const FieldGroup *b = right;
    if (a->movement != b->movement)
        return a->movement < b->movement ? 1 : -1;
    return (a->fields.items > b->fields.items) - (a->fields.items < b->fields.items);
}

/* Numbers count in standard deviations, so that no output drowns the others. */
static double movement(const Model *model, const double *from, const double *to, size_t row_count)
{
    double sum = 0;
    for (size_t row = 0; row < row_count; row++) {
        for (size_t i = 0; i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            size_t at = row * (size_t)model->answers.count;
            for (int k = target->probabilities; has_classes(target) && k < target->end; k++)
                sum += fabs(to[at + k] - from[at + k]);
            if (target->spread > 0)
                sum += fabs(to[at + target->answer] - from[at + target->answer]) / target->spread;
        }
    }
    return sum;
}

FieldSet feature_fields(Arena *arena, const Model *model)
{
    LIST(uint32_t) fields = {0};
    for (int field = 0; field < model->inputs.count; field++)
        if (!is_only_exposure(model, field))
            LIST_PUSH(arena, fields, (uint32_t)field);
    return (FieldSet){fields.items, fields.count};
}

FieldSet screen_fields(Arena *arena, Permuter *permuter, const Batch *batch, RowSet rows,
                       const double *answers, FieldSet candidates, size_t wanted)
{
    size_t total = (size_t)permuter->model->inputs.count;
    bool *dropped = ARENA_ARRAY(arena, bool, total);
    uint32_t *left = ARENA_ARRAY(arena, uint32_t, total);
    FieldGroup *groups = ARENA_ARRAY(arena, FieldGroup, total);
    Random random = random_stream(0, "screen");
    for (;;) {
        size_t count = 0;
        for (size_t i = 0; i < candidates.count; i++)
            if (!dropped[candidates.items[i]])
                left[count++] = candidates.items[i];
        if (count <= wanted)
            return (FieldSet){left, count};

        random_shuffle(&random, left, count);
        RowSet few = rows_part(rows, 0, SCREENING_ROWS);
        RowSet donors = rows_shuffled(arena, rows, &random);
        size_t group_count =
            count < GROUPS_FOR_EACH_KEPT * wanted ? count : GROUPS_FOR_EACH_KEPT * wanted;
        for (size_t i = 0; i < group_count; i++) {
            size_t first = size_share(count, i, group_count);
            FieldSet fields = {left + first, size_share(count, i + 1, group_count) - first};
            Arena *scratch = arena_new(arena);
            const double *mixed =
                permuter_shuffle(permuter, scratch, batch, few, donors, fields, answers);
            groups[i] = (FieldGroup){fields, movement(permuter->model, answers, mixed, few.count)};
            arena_free(scratch);
        }
        qsort(groups, group_count, sizeof *groups, by_falling_movement);
        for (size_t i = wanted; i < group_count; i++)
            for (size_t k = 0; k < groups[i].fields.count; k++)
                dropped[groups[i].fields.items[k]] = true;
    }
}
