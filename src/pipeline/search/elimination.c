#include "pipeline/search/elimination.h"

#include "pipeline/search/guesses.h"
#include "pipeline/search/schedule.h"
#include "pipeline/search/teaching.h"
#include "runtime/counts.h"

enum { RANKING_WIDTH = 32, CHANNELS_FOR_EACH_DROPPED = 4 };

static bool is_optional_channel(const Feature *feature)
{
    return feature->item == WHOLE_LINE && !feature->is_required;
}

/* What each feature is worth to a student that has no need to fit.  NULL if that can't be made. */
static double *worths_to_student(Arena *arena, SearchState *it, Architecture shape)
{
    Diagnostics *muted = diagnostics_new(arena);
    FitJob job = *it->job;
    double progress = progress_after(it, it->trial_count);
    job.stays_on_host = true;
    job.monitor = monitor_of_part(arena, it->job, progress, progress);
    shape.width = RANKING_WIDTH;
    Prototype made = prototype_of(it, &shape, true, muted);
    Distillation *distillation;
    double *worths =
        made.model && teach_student(it, &made, job, rows_taught(it, true), &(FitResult){0},
                                    &distillation, muted)
            ? feature_worths(arena, it, shape.features, made.model, made.origins, distillation)
            : NULL;
    arena_free(made.arena);
    return worths;
}

/* Move the least of the kept channels to just after the kept features. */
static void drop_least(Architecture *shape, double *worths)
{
    Feature *features = shape->features.items;
    size_t least = shape->count, last = shape->count - 1;
    for (size_t i = 0; i < shape->count; i++)
        if (is_optional_channel(&features[i]) && (least > last || worths[i] < worths[least]))
            least = i;
    Feature dropped = features[least];
    features[least] = features[last];
    features[last] = dropped;
    worths[least] = worths[last];
    shape->count = last;
}

Architecture eliminate_channels(SearchState *it, Features all, double scale)
{
    Architecture shape = {.scale = scale, .depth = 1, .width = NARROW_WIDTH};
    size_t channels = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (!all.items[i].is_plain)
            continue;
        LIST_PUSH(it->arena, shape.features, all.items[i]);
        channels += is_optional_channel(&all.items[i]);
    }
    shape.count = shape.features.count;
    Arena *arena = arena_new(it->arena);
    for (double *worths; channels > 0 && (worths = worths_to_student(arena, it, shape));) {
        if (channels == 1 || is_expected_to_fit(it, &shape)) {
            rank_features(it, &shape, worths);
            break;
        }
        for (size_t left = LARGER(channels / CHANNELS_FOR_EACH_DROPPED, 1); left > 0;
             left--, channels--)
            drop_least(&shape, worths);
    }
    arena_free(arena);
    return shape;
}
