#include "pipeline/search/guesses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/numbers.h"
#include "pipeline/search/sizing.h"
#include "runtime/counts.h"

enum { BROAD_WIDTH = 48, MOST_MEASURED = 32 };
enum { RAM_FOR_UNIT = 16 }; /* of a first guess, with the inputs' and the stack's share */

/* Of the flash: given to the first inputs, and to any one of those. */
static const double inputs_share = 0.5, feature_share = 0.125;

typedef struct {
    Feature feature;
    double merit;
    size_t position;
} RankedFeature;

static int by_merit(const void *left, const void *right)
{
    const RankedFeature *a = left, *b = right;
    return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit)
                                : (a->position > b->position) - (a->position < b->position);
}

static RankedFeature *best_of_line(RankedFeature *ranking, size_t count, size_t line, bool is_item)
{
    RankedFeature *best = NULL;
    for (RankedFeature *it = ranking; it < ranking + count; it++)
        if (it->feature.line == line && (it->feature.item != WHOLE_LINE) == is_item &&
            (!best || it->merit > best->merit))
            best = it;
    return best;
}

/* Sort the kept features.  Lags and statistics give nothing without a column, so a line's best item
 * goes with its best column.  Other architectures may share the list. */
static void sort_features(const SearchState *it, Architecture *shape, const double *merits)
{
    Arena *arena = arena_new(it->arena);
    RankedFeature *ranking = ARENA_ARRAY(arena, RankedFeature, shape->count);
    for (size_t i = 0; i < shape->count; i++) {
        const Feature *feature = &shape->features.items[i];
        ranking[i] = (RankedFeature){*feature,
                                     feature->is_required ? INFINITY
                                     : isnan(merits[i])   ? 0
                                                          : merits[i],
                                     i};
    }
    for (size_t line = 0; line < it->teacher->bound->program.inputs.count; line++) {
        RankedFeature *column = best_of_line(ranking, shape->count, line, false);
        RankedFeature *item = best_of_line(ranking, shape->count, line, true);
        if (column && item)
            column->merit = item->merit = fmax(column->merit, item->merit);
    }
    qsort(ranking, shape->count, sizeof *ranking, by_merit);
    shape->features.items =
        ARENA_COPY(it->arena, Feature, shape->features.items, shape->features.count);
    for (size_t i = 0; i < shape->count; i++)
        shape->features.items[i] = ranking[i].feature;
    arena_free(arena);
}

void rank_features(const SearchState *it, Architecture *shape, const double *worths)
{
    Arena *arena = arena_new(it->arena);
    double *merits = ARENA_ARRAY(arena, double, shape->count);
    for (size_t i = 0; i < shape->count; i++)
        merits[i] = worths[i] / feature_bytes(arena, it->teacher, shape, &shape->features.items[i]);
    sort_features(it, shape, merits);
    arena_free(arena);
}

double *feature_worths(Arena *arena, const SearchState *it, Features features, const Model *model,
                       const LineOrigin *origins, Distillation *distillation)
{
    double *worths = ARENA_ARRAY(arena, double, features.count);
    return distillation && distillation_importance(
                               distillation, feature_positions(arena, features, model, origins),
                               features.count, search_efforts[it->effort].ranking_work, worths)
               ? worths
               : NULL;
}

void set_worths(Features features, const double *worths)
{
    double mean = 0;
    for (size_t i = 0; i < features.count; i++) {
        features.items[i].worth = fmax(worths[i], 0);
        mean += sqrt(features.items[i].worth) / (double)features.count;
    }
    for (size_t i = 0; i < features.count && mean > 0; i++) {
        double doublings = round(log2(sqrt(features.items[i].worth) / mean) / 2);
        features.items[i].scale = exp2(clamp(doublings, -2, 1));
    }
}

double worth_of_first(Features features, size_t count)
{
    double worth = 0;
    for (size_t i = 0; i < count; i++)
        worth += features.items[i].worth;
    return worth;
}

/* The field that it reads, if that is just one. */
static int field_of(const SearchState *it, const Feature *feature)
{
    const Line *line = &it->teacher->bound->program.inputs.items[feature->line];
    return feature->column == WHOLE_LINE ? NO_FIELD : line->fields[feature->column];
}

/* A feature such as a bank of filters is made coarser until it takes at most that share of flash.
 */
static Feature within_share(const SearchState *it, const Architecture *shape, Feature feature,
                            double most_share)
{
    const double smallest = 1.0 / 64;
    Arena *arena = arena_new(it->arena);
    while (feature.scale > smallest &&
           feature_bytes(arena, it->teacher, shape, &feature) > most_share * flash_room(it))
        feature.scale /= 2;
    arena_free(arena);
    return feature;
}

Architecture first_guess(const SearchState *it, Features all, const double *worths, bool is_plain)
{
    double weights = flash_room(it) / weight_bytes(it->teacher);
    Architecture shape = {.scale = weights >= 8 * USUAL_WEIGHTS   ? 1
                                   : 2 * weights >= USUAL_WEIGHTS ? 0.5
                                                                  : 0.25,
                          .depth = 4 * weights >= USUAL_WEIGHTS ? 2 : 1,
                          .width =
                              2 * (int)clamp(sqrt(weights) / 5, LEAST_WIDTH, MOST_WIDTH / 2.0)};
    if (it->device.ram)
        shape.width = (int)fmin(shape.width,
                                LEAST_WIDTH + 2 * floor((double)it->device.ram / RAM_FOR_UNIT / 2));
    double *passed_on = ARENA_ARRAY(it->arena, double, it->teacher->columns.count + 1);
    for (size_t i = 0; i < all.count && is_plain; i++)
        if (!all.items[i].is_plain && field_of(it, &all.items[i]) != NO_FIELD)
            passed_on[1 + field_of(it, &all.items[i])] += fmax(worths[i], 0);
    double *own = ARENA_ARRAY(it->arena, double, all.count);
    for (size_t i = 0; i < all.count; i++) {
        if (is_plain && !all.items[i].is_plain)
            continue;
        double *extra = &passed_on[1 + field_of(it, &all.items[i])];
        own[shape.count++] = worths[i] + *extra;
        *extra = 0;
        LIST_PUSH(it->arena, shape.features, within_share(it, &shape, all.items[i], feature_share));
    }
    rank_features(it, &shape, own);
    shape_prune_to(it, &shape, inputs_share * flash_room(it));
    return shape;
}

Architecture broad_guess(const SearchState *it, Architecture rich)
{
    double *merits = ARENA_ARRAY(it->arena, double, rich.features.count);
    rich.count = rich.features.count;
    rich.scale = fmax(rich.scale < 1 ? rich.scale / 2 : 1, least_scale);
    rich.depth = 1;
    rich.width = SMALLER(rich.width, BROAD_WIDTH);
    for (size_t i = 0; i < rich.count; i++)
        merits[i] = rich.features.items[i].is_plain;
    sort_features(it, &rich, merits);
    shape_prune_to(it, &rich, inputs_share * flash_room(it));
    return rich;
}

/* All the features, in order of their worth whatever they cost, for one narrow layer. */
static Architecture by_worth(const SearchState *it, Features all, double scale)
{
    Architecture shape = {all, all.count, scale, 1, NARROW_WIDTH};
    double *merits = ARENA_ARRAY(it->arena, double, all.count);
    for (size_t i = 0; i < all.count; i++)
        merits[i] = all.items[i].worth;
    sort_features(it, &shape, merits);
    shape.count = 0;
    return shape;
}

/* Keep one more feature, and leave the others in their order. */
static void keep_feature(Architecture *shape, size_t index)
{
    Feature *next = &shape->features.items[shape->count++], kept = shape->features.items[index];
    memmove(next + 1, next, (index + 1 - shape->count) * sizeof *next);
    *next = kept;
}

Architecture best_line_guess(const SearchState *it, Features all)
{
    Architecture shape = by_worth(it, all, 1);
    shape.width = BROAD_WIDTH / 2;
    Feature *features = shape.features.items;
    size_t best = 0;
    while (best + 1 < all.count && features[best].is_required)
        best++;
    size_t line = features[best].line;
    for (size_t i = 0; i < all.count; i++) {
        features[i] = within_share(it, &shape, features[i], inputs_share);
        if (features[i].is_required || features[i].line == line)
            keep_feature(&shape, i);
    }
    return shape;
}

Architecture greedy_guess(const SearchState *it, Features all, double scale)
{
    Architecture shape = by_worth(it, all, scale);
    for (size_t i = 0; i < all.count; i++) {
        Feature *feature = &shape.features.items[i];
        *feature = within_share(it, &shape, *feature, feature_share);
        bool is_required = feature->is_required;
        if (!is_required && (i >= MOST_MEASURED || feature->worth == 0))
            continue;
        keep_feature(&shape, i);
        shape.count -= !is_required && !is_expected_to_fit(it, &shape);
    }
    return shape;
}

Architecture smallest_of(const SearchState *it, Features features)
{
    Architecture shape = {features, features.count, .scale = least_scale};
    double *worths = ARENA_ARRAY(it->arena, double, features.count);
    for (size_t i = 0; i < features.count; i++)
        worths[i] = features.items[i].item != WHOLE_LINE ? 0
                    : features.items[i].is_plain         ? 1
                                                         : 1e-9;
    rank_features(it, &shape, worths);
    shape_prune_to(it, &shape, 0);
    /* Integer code gives each gate of `monotone` a curve of its own if the gates have a single
     * input, so a second feature may save room. */
    Architecture wider = shape;
    return model_monotone(it->teacher) && ++wider.count <= features.count &&
                   expected_flash(it, &wider) < expected_flash(it, &shape)
               ? wider
               : shape;
}
