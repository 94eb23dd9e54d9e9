#include "tools/explain/reasons.h"

#include <math.h>

#include "tools/explain/background.h"
#include "tools/explain/screen.h"

enum { ANSWERS_AT_ONCE = 1 << 17 };

/* A party takes on the explained row's cells, which makes those of `swapped` its own so far. */
typedef struct {
    uint32_t party;
    FieldSet own, swapped;
} Stride;

struct Reasoner {
    Mixer *mixer;
    const Frame *frame;
    RowSet background;
    const double *starts; /* the background's answers */
    const double *baseline;
    FieldSet named, others;
    size_t party_count;
    Stride *walks[BACKGROUND_ROWS];
};

static FieldSet other_fields(Arena *arena, const Model *model, FieldSet named)
{
    RowSet all = rows_in_order(arena, (size_t)model->design->input_field_count);
    RowSet others = rows_without(arena, all, (RowSet){named.items, named.count});
    return (FieldSet){others.items, others.count};
}

static Stride *walk_in_order(Arena *arena, const Reasoner *reasoner, const uint32_t *order,
                             bool backwards)
{
    size_t count = reasoner->party_count;
    Stride *strides = ARENA_ARRAY(arena, Stride, count);
    uint32_t *fields = ARENA_ARRAY(arena, uint32_t, reasoner->named.count + reasoner->others.count);
    size_t length = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t party = order[backwards ? count - 1 - i : i];
        FieldSet own = party < reasoner->named.count ? (FieldSet){reasoner->named.items + party, 1}
                                                     : reasoner->others;
        for (size_t k = 0; k < own.count; k++)
            fields[length++] = own.items[k];
        strides[i] = (Stride){party, own, {fields, length}};
    }
    return strides;
}

/* Each order is walked both ways, so that of any two columns each comes first in half the walks. */
static void plan_walks(Arena *arena, Reasoner *reasoner)
{
    Random random = random_stream(0, "walks");
    RowSet order = rows_in_order(arena, reasoner->party_count);
    for (int i = 0; i < BACKGROUND_ROWS; i++) {
        if (i % 2 == 0)
            order = rows_shuffled(arena, order, &random);
        reasoner->walks[i] = walk_in_order(arena, reasoner, order.items, i % 2);
    }
}

Reasoner *reasoner_new(Arena *arena, const Model *model, const Excerpt *excerpt, Engine engine,
                       size_t expected_rows, Diagnostics *diags)
{
    const Frame *frame = &excerpt->frame;
    size_t strides = (size_t)BACKGROUND_ROWS * (size_t)model->design->input_field_count;
    Mixer *mixer =
        mixer_new(arena, model, engine, frame->row_count + expected_rows * strides, diags);
    RowSet rows = rows_in_order(arena, frame->row_count);
    const double *answers = mixer ? mixer_answer(mixer, arena, frame, rows) : NULL;
    if (!answers)
        return NULL;

    Reasoner *it = ARENA_NEW(arena, Reasoner);
    *it = (Reasoner){mixer, frame,
                     .named =
                         screen_fields(arena, mixer, frame, rows, answers, MOST_CREDITED_COLUMNS)};
    it->others = other_fields(arena, model, it->named);
    it->party_count = it->named.count + (it->others.count > 0);
    it->background =
        background_rows(arena, model, frame, rows, answers, it->named, BACKGROUND_ROWS);
    it->starts = mixer_answer(mixer, arena, frame, it->background);
    it->baseline = mean_answers(arena, model, it->starts, BACKGROUND_ROWS);
    plan_walks(arena, it);
    return it;
}

FieldSet reasoner_fields(const Reasoner *reasoner)
{
    return reasoner->named;
}

size_t reasoner_party_count(const Reasoner *reasoner)
{
    return reasoner->party_count;
}

static bool changes_row(const Reasoner *reasoner, int walk, const Stride *stride,
                        const Frame *frame, uint32_t row)
{
    for (size_t i = 0; i < stride->own.count; i++) {
        int field = (int)stride->own.items[i];
        double from = frame_value(reasoner->frame, field, reasoner->background.items[walk]);
        double to = frame_value(frame, field, row);
        if (from != to && !(isnan(from) && isnan(to)))
            return true;
    }
    return false;
}

static int explained_answer(const Target *target, const Reasons *reasons)
{
    return target->classes.count ? target->answer + 1 + reasons->label : target->answer;
}

static void credit(const Model *model, Reasons *reasons, uint32_t party, const double *from,
                   const double *to)
{
    for (size_t i = 0; i < model->targets.count; i++) {
        int at = explained_answer(&model->targets.items[i], &reasons[i]);
        reasons[i].contributions[party] += (to[at] - from[at]) / BACKGROUND_ROWS;
    }
}

/* The strides that change anything, on the walks to some rows, as the mixer takes them. */
typedef struct {
    uint32_t *bases, *parties;
    Swap *swaps;
    size_t count;
    size_t *ends; /* of each walk to each row */
} Journey;

static Journey plan_journey(const Reasoner *reasoner, Arena *arena, const Frame *frame, RowSet rows)
{
    size_t walks = rows.count * BACKGROUND_ROWS;
    size_t room = walks * reasoner->party_count;
    Journey journey = {ARENA_ARRAY(arena, uint32_t, room), ARENA_ARRAY(arena, uint32_t, room),
                       ARENA_ARRAY(arena, Swap, room), .ends = ARENA_ARRAY(arena, size_t, walks)};
    for (size_t n = 0; n < walks; n++) {
        uint32_t row = rows.items[n / BACKGROUND_ROWS];
        int walk = (int)(n % BACKGROUND_ROWS);
        for (size_t i = 0; i < reasoner->party_count; i++) {
            const Stride *stride = &reasoner->walks[walk][i];
            if (!changes_row(reasoner, walk, stride, frame, row))
                continue;
            journey.bases[journey.count] = reasoner->background.items[walk];
            journey.parties[journey.count] = stride->party;
            journey.swaps[journey.count++] = (Swap){row, stride->swapped};
        }
        journey.ends[n] = journey.count;
    }
    return journey;
}

/* A stride that lands on an invalid row is credited with nothing, and the next makes up for it. */
static void walk_to_rows(Reasoner *reasoner, Arena *arena, const Frame *frame, RowSet rows,
                         Reasons *reasons)
{
    const Model *model = reasoner->mixer->model;
    Journey journey = plan_journey(reasoner, arena, frame, rows);
    const double *to = mixer_run(reasoner->mixer, arena, reasoner->frame,
                                 (RowSet){journey.bases, journey.count}, frame, journey.swaps);
    for (size_t n = 0, i = 0; n < rows.count * BACKGROUND_ROWS; n++) {
        const double *from = reasoner->starts + n % BACKGROUND_ROWS * (size_t)model->answer_count;
        for (; i < journey.ends[n]; i++, to += model->answer_count) {
            if (isnan(*to))
                continue;
            credit(model, reasons + n / BACKGROUND_ROWS * model->targets.count, journey.parties[i],
                   from, to);
            from = to;
        }
    }
}

const Reasons *reasoner_run(Reasoner *reasoner, Arena *arena, const Frame *frame, RowSet rows)
{
    const Model *model = reasoner->mixer->model;
    const double *answers = mixer_answer(reasoner->mixer, arena, frame, rows);
    if (!answers)
        return NULL;
    Reasons *all = ARENA_ARRAY(arena, Reasons, rows.count * model->targets.count);
    for (size_t row = 0; row < rows.count; row++, answers += model->answer_count) {
        Reasons *reasons = all + row * model->targets.count;
        for (size_t i = 0; i < model->targets.count; i++) {
            const Target *target = &model->targets.items[i];
            if (target->classes.count > 0)
                reasons[i].label = target->classes.count == 2 ? 1 - target->negative
                                                              : (int)answers[target->answer];
            reasons[i].prediction = answers[explained_answer(target, &reasons[i])];
            reasons[i].baseline = reasoner->baseline[explained_answer(target, &reasons[i])];
            reasons[i].contributions = ARENA_ARRAY(arena, double, reasoner->party_count);
        }
    }

    size_t step =
        1 + ANSWERS_AT_ONCE / BACKGROUND_ROWS / reasoner->party_count / (size_t)model->answer_count;
    for (size_t first = 0; first < rows.count; first += step) {
        Arena *scratch = arena_new(arena);
        walk_to_rows(reasoner, scratch, frame, rows_part(rows, first, step),
                     all + first * model->targets.count);
        arena_free(scratch);
    }
    return all;
}

void reasoner_report(const Reasoner *reasoner, Diagnostics *diags)
{
    mixer_report(reasoner->mixer, diags);
}
