#include "pipeline/search/trials.h"

#include <math.h>

#include "base/render.h"
#include "pipeline/device/budget.h"
#include "pipeline/search/elimination.h"
#include "pipeline/search/guesses.h"
#include "pipeline/search/schedule.h"
#include "pipeline/search/teaching.h"
#include "runtime/counts.h"

enum { MOST_DEPTH = 3, GAIN_FOR_FEWER_FEATURES = 2 };

/* Of the features' worth: a first guess that keeps less is short of room. */
static const double ample_share = 0.9;

bool check_smallest(const SearchState *it, Architecture *shape)
{
    *shape = smallest_of(it, features_of(it->arena, it->teacher));
    size_t before = it->diags->list.count;
    Diagnostics *own = own_diagnostics(it);
    Prototype made = prototype_of(it, shape, true, own);
    if (made.model && check_footprint(made.model, &made.footprint, own))
        return true;
    if (own->error_count == 0)
        diag_error(own, NO_SPAN, "no column is of a kind that a model for a device can read");
    diagnostics_add_errors(it->diags, own);
    if (made.model)
        diag_note(it->diags->list.items[before], NO_SPAN,
                  "that is the smallest model that the search makes: a linear one of %s",
                  count_of(it->diags->arena, (size_t)made.model->inputs.count, "column"));
    return false;
}

static bool has_trials_left(const SearchState *it)
{
    return !it->is_cancelled && it->trial_count < trials_allowed(it);
}

/* Whether the second keeps all of the first one's features, and at the same sizes. */
static bool keeps_features_of(const SearchState *it, const Architecture *a, const Architecture *b)
{
    Arena *arena = arena_new(it->arena);
    Architecture alike = *a;
    alike.scale = b->scale;
    bool keeps = true;
    for (const Feature *own = a->features.items; keeps && own < a->features.items + a->count;
         own++) {
        const Feature *other = b->features.items, *end = other + b->count;
        while (other < end && (other->line != own->line || other->column != own->column ||
                               other->item != own->item))
            other++;
        keeps = other < end && feature_bytes(arena, it->teacher, a, own) ==
                                   feature_bytes(arena, it->teacher, &alike, other);
    }
    arena_free(arena);
    return keeps;
}

static bool was_tried(const SearchState *it, const Architecture *shape)
{
    for (size_t i = 0; i < it->tried.count; i++) {
        const Architecture *other = &it->tried.items[i];
        if (other->count == shape->count && other->depth == shape->depth &&
            keeps_features_of(it, shape, other))
            return true;
    }
    return false;
}

static bool beats_best(const SearchState *it, const BestTrial *trial)
{
    bool has_fewer =
        trial->input_width < it->best.input_width || trial->column_count < it->best.column_count;
    return trial->loss * (has_fewer && classifies_windows(it) ? GAIN_FOR_FEWER_FEATURES : 1) <
           it->best.loss;
}

/* Train it briefly, and make it the best if it is.  One that would win but overflows is shrunk and
 * trained again.  One that fails just loses. */
static bool contest(Arena *arena, SearchState *it, Architecture *shape, Prototype *made, FitJob job)
{
    Diagnostics *muted = diagnostics_new(arena);
    for (;;) {
        Distillation *distillation;
        if (!teach_student(it, made, job, rows_taught(it, true), &(FitResult){0}, &distillation,
                           muted))
            return false;
        BestTrial trial = {*shape, distillation_loss(distillation),
                           .input_width = made->model->input_width,
                           .column_count = made->model->inputs.count};
        Footprint actual;
        if (!beats_best(it, &trial) || !measure_trained(arena, it, made->model, &actual))
            return false;
        if (fits_once_trained(it, &made->footprint, &actual)) {
            const double *worths = feature_worths(arena, it, shape->features, made->model,
                                                  made->origins, distillation);
            if (worths)
                rank_features(it, &trial.architecture, worths);
            trial.device = it->device;
            it->best = trial;
            return true;
        }
        if (!shape_shrink(it, shape, made) || was_tried(it, shape))
            return false;
        arena_free(made->arena);
        *made = prototype_of(it, shape, true, muted);
        if (!made->model)
            return false;
        job.monitor = monitor_of_part(arena, it->job, progress_after(it, it->trial_count),
                                      progress_after(it, it->trial_count));
    }
}

/* Whether it beats the best so far, and so takes its place.  It is left as it was made to fit, at
 * first within `room`. */
static bool wins_trial(SearchState *it, Architecture *shape, Device room)
{
    if (it->is_cancelled || was_tried(it, shape))
        return false;
    Arena *arena = arena_new(it->arena);
    FitJob job = *it->job;
    job.stays_on_host = true;
    job.monitor = monitor_of_part(arena, it->job, progress_after(it, it->trial_count),
                                  progress_after(it, it->trial_count + 1));
    it->is_cancelled = !job.monitor.report(job.monitor.context, &(Progress){0});

    Architecture proposed = *shape;
    Device before = it->device;
    it->device = room;
    Prototype made;
    bool is_new =
        shape_size_to_fit(it, shape, &made, diagnostics_new(arena)) && !was_tried(it, shape);
    it->trial_count += is_new;
    Architecture sized = *shape;
    bool wins = is_new && contest(arena, it, shape, &made, job);
    LIST_PUSH(it->arena, it->tried, sized);
    LIST_PUSH(it->arena, it->tried, proposed);
    LIST_PUSH(it->arena, it->tried, *shape);
    it->device = before;
    arena_free(made.arena);
    arena_free(arena);
    return wins;
}

typedef enum {
    MOVE_PRUNE,
    MOVE_FINER,
    MOVE_DEEPER,
    MOVE_COARSER,
    MOVE_RESTORE,
    MOVE_SHALLOWER,
    MOVE_LINEAR,
    MOVE_COUNT
} SearchMove;

/* False if the move leads nowhere. */
static bool make_move(const SearchState *it, SearchMove move, Architecture *shape)
{
    double bytes = kept_bytes(it, shape);
    size_t count = shape->count;
    switch (move) {
    case MOVE_PRUNE:
        return shape_prune_to(it, shape, bytes * (1 - pruned_share));
    case MOVE_RESTORE:
        shape->count = shape->features.count;
        shape_prune_to(it, shape, bytes / (1 - pruned_share));
        shape->count = LARGER(shape->count, count + 1);
        return count < shape->features.count;
    case MOVE_FINER:
        return shape_rescale(it, shape, 2);
    case MOVE_COARSER:
        return shape_rescale(it, shape, 0.5);
    case MOVE_DEEPER:
        return ++shape->depth <= MOST_DEPTH;
    case MOVE_SHALLOWER:
        return --shape->depth >= 0;
    default: /* MOVE_LINEAR */
        shape->depth = 0;
        shape->count = shape->features.count;
        return true;
    }
}

/* A move that gains is made again.  It ends once none gains, or the trials are spent. */
static void climb(SearchState *it)
{
    SearchMove move = 0;
    for (int failures = 0; failures < MOVE_COUNT && has_trials_left(it);) {
        Architecture next = it->best.architecture;
        if (make_move(it, move, &next) && wins_trial(it, &next, it->best.device)) {
            failures = 0;
        } else {
            failures++;
            move = (move + 1) % MOVE_COUNT;
        }
    }
}

static bool drops_plain_feature(const Architecture *shape)
{
    for (size_t i = shape->count; i < shape->features.count; i++)
        if (shape->features.items[i].is_plain)
            return true;
    return false;
}

/* If the broad guess fits only without some statistics or channels, it is broad no longer, and the
 * student of chosen channels needs no margin to beat it. */
static void try_broad(SearchState *it, Architecture broad, Features all, double scale)
{
    wins_trial(it, &broad, it->device);
    if (!drops_plain_feature(&broad))
        return;
    BestTrial before = it->best;
    it->best.input_width = it->best.column_count = 0;
    Architecture chosen = eliminate_channels(it, all, scale);
    if (!wins_trial(it, &chosen, it->device))
        it->best = before;
}

bool choose_architecture(SearchState *it)
{
    if (it->job->validation.count == 0) {
        diag_help(diag_error(it->diags,
                             setting_value(model_settings(it->teacher), "validation")->span,
                             "the search for a model that fits chooses on validation rows, and "
                             "there are none"),
                  "raise `validation` in `train`, or write a `network` block");
        return false;
    }
    Arena *arena = arena_new(it->arena);
    Features features = features_of(it->arena, it->teacher);
    const double *worths =
        feature_worths(arena, it, features, it->teacher, NULL,
                       distillation_new(arena, it->teacher, it->transfer, 0, it->diags));
    if (!worths)
        return false;
    set_worths(features, worths);
    Architecture rich = first_guess(it, features, worths, false);
    Architecture plain = first_guess(it, features, worths, true);
    arena_free(arena);
    Architecture broad = broad_guess(it, rich), linear = plain;
    double scale = rich.scale;
    if (classifies_windows(it))
        try_broad(it, broad, features, scale);
    wins_trial(it, &rich, it->device);
    wins_trial(it, &plain, it->device);
    if (it->teacher->bound->series && features.count > 0) {
        Architecture alone = best_line_guess(it, features);
        wins_trial(it, &alone, it->device);
    }
    if (isinf(it->best.loss) || worth_of_first(rich.features, rich.count) <
                                    ample_share * worth_of_first(features, features.count)) {
        Architecture greedy = greedy_guess(it, features, scale);
        wins_trial(it, &greedy, it->device);
    }
    linear.depth = 0;
    if (isinf(it->best.loss))
        wins_trial(it, &linear, it->device);
    if (isinf(it->best.loss) && !it->is_cancelled)
        return check_smallest(it, &it->best.architecture);
    climb(it);
    return true;
}
